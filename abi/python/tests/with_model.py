"""The language model of docs/examples/generate_text.py beside transformers.

pytest takes this file only when it is named, as `tools/dev models` does. With -s it prints the figures.
"""

import functools
import runpy
from pathlib import Path

import gguf
import numpy as np
import pytest
import torch
from support import assert_same
from transformers import AutoModelForCausalLM

EXAMPLE = runpy.run_path(str(Path(__file__).parents[3] / "docs/examples/generate_text.py"))

# The opening of Lewis Carroll's Alice's Adventures in Wonderland (1865), which is in the public domain.
TEXT = (
    "Alice was beginning to get very tired of sitting by her sister on the bank, and of having nothing to do: once or "
    "twice she had peeped into the book her sister was reading, but it had no pictures or conversations in it, "
    '"and what is the use of a book," thought Alice, "without pictures or conversations?"\n\n'
    "So she was considering in her own mind (as well as she could, for the hot day made her feel very sleepy and "
    "stupid), whether the pleasure of making a daisy-chain would be worth the trouble of getting up and picking the "
    "daisies, when suddenly a White Rabbit with pink eyes ran close by her.\n\n"
    "There was nothing so very remarkable in that; nor did Alice think it so very much out of the way to hear the "
    'Rabbit say to itself, "Oh dear! Oh dear! I shall be too late!" (when she thought it over afterwards, it occurred '
    "to her that she ought to have wondered at this, but at the time it all seemed quite natural); but when the Rabbit "
    "actually took a watch out of its waistcoat-pocket, and looked at it, and then hurried on, Alice started to her "
    "feet, for it flashed across her mind that she had never before seen a rabbit with either a waistcoat-pocket, or a "
    "watch to take out of it."
)
TOKENS = EXAMPLE["load_tokenizer"]().encode(TEXT).ids
SETTINGS = [("bf16", "exact"), ("Q8_0", "exact"), ("Q8_0", "int8"), ("Q4_0", "exact"), ("Q4_0", "int8")]

load = functools.cache(EXAMPLE["Llama"])


def model_for(storage, precision):
    model = load(storage)
    model.settings.update(precision=precision, threads=1)
    return model


@functools.cache
def text_logits(storage, precision):
    model = model_for(storage, precision)
    cache = model.new_cache(32)
    return torch.from_numpy(model.logits(model.step(cache, {cache.add(): TOKENS})))


def perplexity(storage, precision):
    return float(
        torch.nn.functional.cross_entropy(text_logits(storage, precision)[:-1], torch.tensor(TOKENS[1:])).exp()
    )


@pytest.mark.parametrize("storage", ["f32", "Q4_0"])
def test_logits_agree_with_transformers_on_the_same_weights(storage):
    reference = AutoModelForCausalLM.from_pretrained(EXAMPLE["MODEL"], dtype=torch.float32)
    with torch.no_grad():
        for weights in reference.parameters():
            if storage != "f32" and weights.ndim == 2:
                kind = gguf.GGMLQuantizationType[storage]
                weights.copy_(torch.from_numpy(gguf.dequantize(gguf.quantize(weights.numpy(), kind), kind)))
        expected = reference(torch.tensor([TOKENS])).logits[0]
    found = text_logits(storage, "exact")
    difference, largest = float((found - expected).abs().max()), float(expected.abs().max())
    print(f"\n{storage}, {len(TOKENS)} tokens: logits to {largest:.1f} are within {difference:.1e} of transformers")
    # Both sum in f32, in different orders, through 30 layers.
    assert difference < 1e-4 * largest
    assert torch.equal(found.argmax(1), expected.argmax(1))


def test_perplexity_of_each_format_and_precision():
    base = perplexity("f32", "exact")
    found = {setting: perplexity(*setting) for setting in SETTINGS}
    print(f"\nweights  precision  perplexity  against f32  against exact\nf32      exact      {base:10.4f}")
    for (storage, precision), value in found.items():
        changes = value / base - 1, value / found[storage, "exact"] - 1
        print(f"{storage:8} {precision:10} {value:10.4f} {changes[0]:+12.2%} {changes[1]:+14.2%}")
    # The model is stored in bf16. Rounding weights or rows to 8 bits should cost little, and a wrong kernel much.
    assert found["bf16", "exact"] == pytest.approx(base, rel=1e-4)
    assert found["Q8_0", "exact"] == pytest.approx(base, rel=0.03)
    for storage in ("Q8_0", "Q4_0"):
        assert found[storage, "int8"] == pytest.approx(found[storage, "exact"], rel=0.03)


@pytest.mark.parametrize(("storage", "precision"), SETTINGS)
def test_a_prompt_has_the_same_logits_alone_in_a_batch_and_token_by_token(storage, precision):
    model, prompt = model_for(storage, precision), TOKENS[:19]
    cache = model.new_cache(16)
    alone = model.logits(model.step(cache, {cache.add(): prompt}))

    sequence = cache.add()
    pieces = [model.logits(model.step(cache, {sequence: part})) for part in (prompt[:17], prompt[17:18], prompt[18:])]
    assert_same(np.concatenate(pieces), alone)

    model.settings["threads"] = 2
    batch = {cache.add(): TOKENS[40:45], cache.add(): prompt, sequence: TOKENS[19:20]}
    assert_same(model.logits(model.step(cache, batch))[5:24], alone)
