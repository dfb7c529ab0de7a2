"""Pretrained models after nkernels.torch.optimize, beside eager.

pytest takes this file only when it is named, as `tools/dev models` does.
"""

import copy

import pytest
import torch
from nkernels.torch import optimize
from real_models import BERT, GPT2, MINILM, SMOLLM2, VIT, WHISPER, inputs, load, perplexity, text, worst_cosine

ENCODERS, DECODERS = [MINILM, BERT, VIT, WHISPER], [SMOLLM2, GPT2]


@pytest.fixture(autouse=True)
def inference():
    with torch.no_grad():
        yield


@pytest.mark.parametrize("name", ENCODERS + DECODERS)
def test_the_default_keeps_the_answers_and_f32_has_eagers(name):
    model, batch = load(name), inputs(name)
    expected = model(**batch)[0]
    assert (optimize(copy.deepcopy(model), "f32")(**batch)[0] - expected).norm() < 1e-4 * expected.norm()
    actual = optimize(model)(**batch)[0]
    assert not any(type(each) is torch.nn.Linear for each in model.modules())
    if name == WHISPER:
        assert torch.equal(actual.argmax(2), expected.argmax(2))
        actual, expected = (each(**batch).encoder_last_hidden_state for each in (model, load(name)))
    assert worst_cosine(actual, expected) >= 0.999
    if name in DECODERS:
        assert perplexity(actual, batch) == pytest.approx(perplexity(expected, batch), rel=0.01)


@pytest.mark.parametrize("name", [*DECODERS, WHISPER])
def test_generate_with_f32_weights_gives_eagers_tokens(name):
    model = load(name)
    batch = {"input_features": inputs(name)["input_features"]} if name == WHISPER else text(name, 2, 20)
    expected = model.generate(**batch, max_new_tokens=16, do_sample=False)
    assert torch.equal(optimize(model, "f32").generate(**batch, max_new_tokens=16, do_sample=False), expected)
