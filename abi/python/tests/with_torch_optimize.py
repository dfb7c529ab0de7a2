"""nkernels.torch.optimize on small models with random weights, and on the examples of its page in the manual.

pytest takes this file only when it is named, as `tools/dev check torch` does.
"""

import copy
import io
import pickle
import re
import weakref
from pathlib import Path

import nkernels as nk
import pytest
import torch
import transformers
from nkernels.torch import Linear, RMSNorm, optimize
from support import DOCS, output_of
from torch import nn

SIZES = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 96, "vocab_size": 99}
CONFIGS = {
    "bert": transformers.BertConfig(**SIZES),
    "llama": transformers.LlamaConfig(**SIZES, num_key_value_heads=2, tie_word_embeddings=True),
    "mistral": transformers.MistralConfig(**SIZES, num_key_value_heads=1, sliding_window=5),
    "gemma2": transformers.Gemma2Config(**SIZES, num_key_value_heads=2, head_dim=16, sliding_window=5),
    "gpt2": transformers.GPT2Config(n_embd=64, n_layer=2, n_head=4, vocab_size=99, bos_token_id=1, eos_token_id=2),
    "t5": transformers.T5Config(d_model=64, d_kv=16, d_ff=96, num_layers=2, num_heads=4, vocab_size=99),
}
DECODERS = ["llama", "mistral", "gemma2", "gpt2"]


@pytest.fixture(autouse=True)
def seeded_inference():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def perceptron():
    return nn.Sequential(nn.Linear(64, 96), nn.ReLU(), nn.Linear(96, 40, bias=False), nn.Linear(40, 8)).eval()


def transformer(name):
    kind = transformers.AutoModelForCausalLM if name in DECODERS else transformers.AutoModel
    model = kind.from_config(copy.deepcopy(CONFIGS[name])).eval()
    # The library's own initial weights are so small that attention would be a plain mean.
    for parameter in model.parameters():
        parameter.add_(0.1 * torch.randn_like(parameter))
    return model


def padded_batch(name="bert"):
    ids, mask = torch.randint(3, 99, (3, 12)), torch.ones(3, 12, dtype=torch.long)
    mask[1, :4] = 0
    return {"input_ids": ids, "attention_mask": mask} | ({"decoder_input_ids": ids} if name == "t5" else {})


def test_it_reports_what_it_did_and_why_not():
    model, lines = perceptron(), []
    model.append(nn.Linear(32, 32)).append(nn.Linear(32, 32)).append(nn.Linear(32, 32).double())
    model[4].register_forward_hook(lambda *_: None)
    assert optimize(model, filter=lambda name, _: name != "5", report=lines.append) is model
    assert [type(layer) for layer in model] == [Linear, nn.ReLU, Linear, *[nn.Linear] * 4]
    causes = ["0: packed as Q8_0", "2: packed", "40 input features", "hooks", "filter", "no plain float32"]
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))


def test_old_weights_are_freed_and_a_second_call_changes_nothing():
    model = perceptron()
    old = weakref.ref(model[0].weight)
    layers = list(optimize(model))
    assert old() is None
    assert list(optimize(model, "Q4_0")) == layers


def test_bad_arguments_leave_the_model_as_it_is():
    model = perceptron()
    with pytest.raises(ValueError, match="weights must be one of"):
        optimize(model, "int8")
    with pytest.raises(TypeError, match=r"torch\.nn\.Module, not OrderedDict"):
        optimize(model.state_dict())
    assert type(model[0]) is nn.Linear


def test_shared_layers_and_weights_stay_shared():
    first, second, embedding = nn.Linear(32, 32), nn.Linear(32, 32), nn.Embedding(32, 32)
    second.weight = first.weight = embedding.weight
    model, ids = nn.Sequential(embedding, first, second, first), torch.arange(32)
    expected, rows = model(ids), embedding.weight.clone()
    optimize(model, "f32")
    assert model[1] is model[3] and model[1].packed is model[2].packed
    assert torch.equal(model[0].weight, rows)
    torch.testing.assert_close(model(ids), expected, rtol=1e-4, atol=1e-3)


def test_tying_again_keeps_the_answers():
    model, batch = optimize(transformer("llama")), padded_batch()
    expected = model(**batch).logits
    model.tie_weights()
    assert type(model.lm_head) is Linear and torch.equal(model(**batch).logits, expected)


@pytest.mark.parametrize("name", CONFIGS)
def test_f32_weights_give_eagers_answers(name):
    model, batch = transformer(name), padded_batch(name)
    fast, seen = optimize(copy.deepcopy(model), "f32"), batch["attention_mask"].bool()
    assert not any(type(each) in (nn.Linear, transformers.Conv1D) for each in fast.modules())
    torch.testing.assert_close(fast(**batch)[0][seen], model(**batch)[0][seen], rtol=1e-4, atol=1e-4)
    del batch["attention_mask"]
    torch.testing.assert_close(fast(**batch)[0], model(**batch)[0], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("cache", ["dynamic", "static"])
@pytest.mark.parametrize("name", DECODERS)
def test_generate_gives_eagers_tokens(name, cache):
    model = transformer(name)
    fast = optimize(copy.deepcopy(model), "f32")
    options = {"max_new_tokens": 8, "pad_token_id": 0, "cache_implementation": cache}
    for batch in (padded_batch(), {"input_ids": torch.randint(3, 99, (1, 7))}):
        assert torch.equal(fast.generate(**batch, **options), model.generate(**batch, **options))


def test_activations_norms_and_attention_move_unless_they_are_refused():
    model = optimize(transformer("llama"))
    layer = model.model.layers[0]
    assert (layer.mlp.gate_proj.activation, type(layer.input_layernorm)) == ("silu", RMSNorm)
    assert model.config._attn_implementation == "nkernels"
    model = optimize(transformer("llama"), filter=lambda _, module: isinstance(module, nn.Linear), attention=False)
    layer = model.model.layers[0]
    assert layer.mlp.gate_proj.activation is None and type(layer.input_layernorm) is not RMSNorm
    assert model.config._attn_implementation == "sdpa"


@pytest.mark.parametrize(("weights", "finer"), [("Q4_0", "Q8_0"), ("Q8_0", "bf16"), ("f32", "f32")])
def test_the_output_layer_gets_a_finer_format(weights, finer):
    model = optimize(transformer("llama"), weights)
    assert (model.model.layers[0].mlp.up_proj.weights, model.lm_head.weights) == (weights, finer)


def test_berts_residual_sums_move_into_its_norms():
    lines = []
    optimize(transformer("bert"), report=lines.append)
    assert "embeddings.LayerNorm: runs on nkernels, as LayerNorm" in lines
    assert "encoder.layer.1.output: runs on nkernels, as ResidualOutput" in lines


def test_a_model_that_has_its_own_way_with_sdpa_keeps_it():
    sizes = SIZES | {
        "num_hidden_layers": 1,
        "num_key_value_heads": 4,
        "head_dim": 16,
        "rotary_dim": 8,
        "num_local_experts": 4,
    }
    sparse = {"layer_types": ["minimax_m3_sparse"], "index_block_size": 4, "index_topk_blocks": 2}
    config = transformers.AutoConfig.for_model("minimax_m3_vl_text", **sizes, **sparse, initializer_range=0.2)
    model, ids = transformers.AutoModelForCausalLM.from_config(config).eval().float(), torch.randint(3, 99, (1, 40))
    expected = model(ids).logits
    torch.testing.assert_close(optimize(model, "f32")(ids).logits, expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("size", [1e-6, 1e7])
def test_weights_beyond_the_range_of_the_scales_stay(size):
    layer = nn.Linear(32, 4)
    layer.weight.uniform_(-size, size)
    assert optimize(layer) is layer and type(optimize(layer, "i8")) is Linear


def test_layers_that_were_filtered_out_can_be_trained():
    model = optimize(
        transformer("llama"), filter=lambda name, _: not name.startswith(("model.layers.1", "model.norm", "lm_head"))
    )
    model.requires_grad_(False).model.layers[1].requires_grad_()
    with torch.enable_grad():
        model(**padded_batch()).logits.sum().backward()
    assert model.model.layers[1].self_attn.q_proj.weight.grad.any()


def test_save_pretrained_is_refused_before_it_writes(tmp_path):
    with pytest.raises(RuntimeError, match="before optimize"):
        optimize(transformer("bert")).save_pretrained(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("convert_first", [True, False])
def test_a_bf16_model(convert_first):
    model, batch = transformer("llama"), padded_batch()
    expected = model(**batch).logits[0]
    model = optimize(model.bfloat16()) if convert_first else optimize(model).bfloat16()
    actual = model(**batch).logits[0]
    assert actual.dtype == model.lm_head.weight.dtype == torch.bfloat16
    assert torch.cosine_similarity(actual.float(), expected).min() > 0.99


def test_pytorchs_own_transformer():
    model, x = nn.Transformer(64, 4, 1, 1, 96, batch_first=True).eval(), torch.randn(2, 5, 64)
    torch.testing.assert_close(optimize(copy.deepcopy(model), "f32")(x, x), model(x, x), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("weights", ["Q8_0", "Q4_0", "i8", "bf16", "f32"])
def test_copies_pickles_and_state_dicts(weights):
    original, batch = transformer("gpt2"), padded_batch()
    model, file = optimize(copy.deepcopy(original), weights), io.BytesIO()
    torch.save(model.state_dict(), file)
    file.seek(0)
    twins = [copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    for state in (torch.load(file, weights_only=True), original.state_dict()):
        twins.append(optimize(transformer("gpt2"), weights))
        twins[-1].load_state_dict(state)
    assert all(torch.equal(twin(**batch).logits, model(**batch).logits) for twin in twins)


def test_a_model_that_release_1_1_saved_keeps_its_answers():
    def original():
        return nn.Sequential(nn.Linear(64, 32), nn.LayerNorm(32), nn.Linear(32, 3))

    path = Path(__file__).parents[3] / "tests" / "fixtures" / "torch-1.1.pt"
    model, state, original_state, x = torch.load(path, weights_only=False)
    loaded, eager = optimize(original()), original()
    loaded.load_state_dict(state)
    eager.load_state_dict(original_state)
    assert isinstance(model[0], Linear)
    assert torch.equal(model(x), loaded(x))
    assert torch.equal(model(x), optimize(copy.deepcopy(eager))(x))
    torch.testing.assert_close(model(x), eager(x), rtol=0, atol=0.03)


def test_a_pickle_opens_in_a_new_process(tmp_path):
    model, batch = optimize(transformer("llama")), padded_batch()
    torch.save((model, batch, model(**batch).logits), tmp_path / "modèle.pt")
    program = """if True:
        import sys, torch
        model, batch, logits = torch.load(sys.argv[1], weights_only=False)
        print(torch.allclose(model(**batch).logits, logits, atol=1e-5))
    """
    assert output_of("-c", program, tmp_path / "modèle.pt") == "True\n"


def test_a_state_of_another_format_or_with_damage_is_refused():
    model, x = optimize(perceptron()), torch.randn(64)
    expected, damaged = model(x), copy.deepcopy(model.state_dict())
    damaged["0.packed"][-500] ^= 1
    with pytest.raises(nk.PackError):
        model.load_state_dict(damaged)
    with pytest.raises(RuntimeError, match=r"0\.packed is .*Q4_0.*optimized as .*Q8_0"):
        model.load_state_dict(optimize(perceptron(), "Q4_0").state_dict())
    assert torch.equal(model(x), expected)


@pytest.mark.parametrize("name", ["bert", "llama", "t5"])
def test_compile_makes_one_graph(name):
    model, batch = optimize(transformer(name), "f32"), padded_batch(name) | {"use_cache": False}
    compiled = torch.compile(model, fullgraph=True, backend="aot_eager")
    torch.testing.assert_close(compiled(**batch)[0], model(**batch)[0])


def test_inductor_with_changing_shapes():
    model = optimize(nn.Sequential(nn.Linear(64, 32), nn.Linear(32, 8)))
    compiled = torch.compile(model, fullgraph=True, dynamic=True)
    for rows in (3, 50):
        x = torch.randn(rows, 64)
        assert torch.equal(compiled(x), model(x))


def test_export_saves_and_loads():
    model, file = optimize(transformer("bert")), io.BytesIO()
    tokens = {1: torch.export.Dim("tokens", max=64)}
    batch = padded_batch()
    program = torch.export.export(model, (), batch, dynamic_shapes=dict.fromkeys(batch, tokens), strict=False)
    assert "nkernels.linear" in str(program.graph) and "nkernels.attention" in str(program.graph)
    torch.export.save(program, file)
    file.seek(0)
    batch = {name: tensor[:, :7] for name, tensor in batch.items()}
    assert torch.equal(torch.export.load(file).module()(**batch)[0], model(**batch)[0])


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    """They download all-MiniLM-L6-v2, and compare it with eager."""
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "torch.md").read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
