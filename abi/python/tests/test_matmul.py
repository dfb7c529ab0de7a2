"""matmul and grouped_matmul against NumPy in f64."""

import nkernels as nk
import numpy as np
import pytest
from support import GGUF_TYPES, TYPES, assert_same, random_gguf, random_rows, wide


def assert_product(found, x, w):
    """A sum in f32 is within depth x 2^-24 of the sum of its terms' magnitudes."""
    expected, bound = wide(x) @ wide(w).T, np.abs(wide(x)) @ np.abs(wide(w)).T * x.shape[-1] * 2**-24
    assert (found.shape, found.dtype) == (expected.shape, np.float32)
    assert (np.abs(found - expected) <= bound).all()


def assert_close(found, expected):
    """For sums of at most 100 terms near 1."""
    np.testing.assert_allclose(wide(found), expected, rtol=1e-5, atol=1e-4, strict=True)


@pytest.mark.parametrize("name", GGUF_TYPES)
def test_gguf_at_both_precisions(rng, name):
    (raw, values), x = random_gguf(rng, name, 37, 512), random_rows(rng, "f32", 2, 5, 512)
    packed = nk.pack_gguf(raw, name)
    rounded = nk.quantize(x, packed.format.left_format)
    for precision, left in (("exact", x), ("int8", nk.dequantize(rounded))):
        found = nk.matmul(x, packed, precision=precision)
        assert_product(found, left, values)
        assert_same(nk.matmul(x, nk.view_gguf(raw, name), precision=precision, threads=2), found)
        assert_same(nk.matmul(x[1, 3], packed[5:30], precision=precision), found[1, 3, 5:30])
    assert_same(nk.matmul(rounded, packed, precision="int8"), found)


@pytest.mark.parametrize("dtype", ["f32", "bf16", "f16", "e4m3", "i8"])
def test_plain_weights_with_bias_and_activation(rng, dtype):
    x, w, bias = random_rows(rng, "bf16", 7, 50), random_rows(rng, dtype, 21, 50), random_rows(rng, "f32", 21)
    plain = nk.matmul(x, w)
    assert_product(plain, x, w)
    assert_same(nk.matmul(x, nk.pack(w), bias=bias, activation="silu"), nk.activate(plain + bias, "silu"))
    assert_same(nk.matmul(x.astype(np.float32).tolist(), w[4]), plain[:, 4])


@pytest.mark.parametrize(("left", "right"), [("e4m3", "mxfp4"), ("nvfp4", "nvfp4"), ("i8", nk.Format("u4", block=32))])
def test_formats_on_the_fly_are_those_of_quantize(rng, left, right):
    x, w = random_rows(rng, "f32", 6, 80), random_rows(rng, "f32", 20, 80)
    rows, weights = nk.quantize(x, left), nk.quantize(w, right)
    found = nk.matmul(x, w, x_format=left, w_format=right)
    assert_product(found, nk.dequantize(rows), nk.dequantize(weights))
    assert_same(nk.matmul(rows, weights), found)
    assert_same(nk.matmul(rows, nk.pack(weights)), found)


@pytest.mark.parametrize(
    ("format", "block"), [("i8", 256), (nk.Format("u4", block=128), 128), ("mxfp4", 32), ("nvfp4", 32), ("Q4_0", 32)]
)
def test_precision_fast_rounds_x_in_blocks(rng, format, block):
    x, w = random_rows(rng, "f32", 6, 640), nk.quantize(random_rows(rng, "f32", 20, 640), format)
    found = nk.matmul(x, nk.pack(w), precision="fast")
    assert_product(found, nk.dequantize(nk.quantize(x, nk.Format("i8", block=block))), nk.dequantize(w))
    assert_same(nk.matmul(x[4], w, precision="fast"), found[4])
    assert_same(nk.matmul(nk.quantize(x, w.format.fast_left_format), w, precision="fast"), found)
    assert nk.Format("u4", block=48).fast_left_format is nk.Format("e2m1").fast_left_format is None


def test_a_codebook(rng):
    x, codebook, indices = random_rows(rng, "f32", 3, 40), random_rows(rng, "f32", 16, 4), rng.integers(0, 16, (18, 10))
    assert_product(nk.matmul(x, nk.pack(nk.from_codebook(indices, codebook))), x, codebook[indices].reshape(18, 40))


def test_outputs(rng):
    x, w = random_rows(rng, "f32", 2, 3, 20), random_rows(rng, "f32", 20, 20)
    plain = nk.matmul(x, w, activation="relu")
    for dtype in ("bf16", "f16"):
        assert_same(nk.matmul(x, w, activation="relu", dtype=dtype), plain.astype(TYPES[dtype]))
    for out in (np.ones((2, 3, 20), np.float32), np.ones((20, 3, 2), np.float32).T, x):
        expected = out + plain
        assert nk.matmul(x, w, activation="relu", out=out, accumulate=True) is out
        assert_same(out, expected)
    assert nk.matmul(x[:, :0], w).shape == (2, 0, 20)
    shares = []
    nk.matmul(x, w, progress=shares.append)
    assert shares[-1] == 1


def test_an_adapter_or_none_for_each_row(rng):
    x, w = random_rows(rng, "f32", 2, 3, 40), nk.quantize(random_rows(rng, "f32", 17, 40), "mxfp4")
    parts = [(random_rows(rng, "f32", 40, rank), random_rows(rng, "bf16", rank, 17), 0.5 / rank) for rank in (2, 5)]
    adapters, base = [nk.LoRA(*each) for each in parts], wide(x) @ wide(nk.dequantize(w)).T
    choices = np.stack([*(base + scale * wide(x) @ wide(a) @ wide(b) for a, b, scale in parts), base])
    ids = np.array([[0, -1, 1], [1, 1, -1]])
    expected = np.maximum(choices[ids, np.arange(2)[:, None], np.arange(3)], 0)
    assert_close(nk.matmul(x, w, lora=adapters, lora_ids=ids, activation="relu"), expected)
    assert_close(nk.matmul(x, w, lora=adapters, lora_ids=[-1, 0]), choices[[-1, 0], [0, 1]])
    assert_close(nk.matmul(x[0, 0], w, lora=adapters[1]), choices[1, 0, 0])


def test_scalar_experts():
    x, bank = np.float32([[1], [2]]), np.float32([1, 10, 100]).reshape(3, 1, 1)
    assert nk.grouped_matmul(x, bank, [[0, 0], [0, 1]])[..., 0].tolist() == [[1, 1], [2, 20]]
    assert nk.grouped_matmul(x, bank, [2, -1]).tolist() == [[100], [0]]
    assert nk.grouped_matmul(x[1], bank, [2, 1], [0.5, 0.25]).tolist() == [105]
    assert nk.grouped_matmul(x[1], bank, 1).tolist() == [20]


@pytest.mark.parametrize("kind", ["array", "pack", "Q4_K view", "Q4_K pack", "scaled", "on the fly"])
def test_a_slot_gets_what_matmul_gives_with_its_expert(rng, kind):
    raw, values = random_gguf(rng, "Q4_K", 4, 18, 256)
    x, ids, bias = random_rows(rng, "f32", 2, 3, 256), rng.integers(-1, 4, (2, 3, 2)), random_rows(rng, "f32", 4, 18)
    bank, expert, settings = {
        "array": (values, values.__getitem__, {}),
        "pack": (nk.pack(values.reshape(-1, 256)), values.__getitem__, {}),
        "Q4_K view": (nk.view_gguf(raw, "Q4_K"), lambda id: nk.view_gguf(raw[id], "Q4_K"), {}),
        "Q4_K pack": (nk.pack_gguf(raw, "Q4_K"), lambda id: nk.view_gguf(raw[id], "Q4_K"), {"precision": "int8"}),
        "scaled": (nk.pack(nk.quantize(values, "nvfp4")), lambda id: nk.quantize(values[id], "nvfp4"), {}),
        "on the fly": (values, values.__getitem__, {"x_format": "e4m3", "w_format": "nvfp4"}),
    }[kind]
    expected = np.zeros((2, 3, 2, 18), np.float32)
    for place, id in np.ndenumerate(ids):
        if id >= 0:
            expected[place] = nk.matmul(x[place[:2]], expert(id), bias=bias[id], activation="gelu", **settings)
    settings |= {"bias": bias, "activation": "gelu", "experts": 4 if kind == "pack" else None}
    assert_same(nk.grouped_matmul(x, bank, ids, **settings), expected)
    assert_same(nk.grouped_matmul(x[:, :, None].repeat(2, 2), bank, ids, threads=2, **settings), expected)
    weights, out = rng.random(ids.shape), np.ones((2, 3, 18), np.float32)
    terms = weights[..., None] * expected
    nk.grouped_matmul(x, bank, ids, weights, out=out, accumulate=True, **settings)
    assert (np.abs(out - 1 - terms.sum(2)) <= 2**-21 * (1 + np.abs(terms).sum(2))).all()


def test_one_tensor_scale_for_a_whole_bank():
    # Under the scale of the unused second expert, 1, the nearest e2m1 to 1.2 is 1.
    x, bank, rounding = np.ones((1, 1), np.float32), np.float32([[[1.2]], [[6]]]), nk.Format("e2m1", "tensor")
    assert nk.grouped_matmul(x, bank, [0], w_format=rounding).item() == pytest.approx(1.2)
    assert nk.grouped_matmul(x, bank, [0], w_format=rounding, bank_scale=True).item() == 1


X, W, BANK = np.ones((2, 8), np.float32), np.ones((3, 8), np.float32), np.ones((2, 3, 8), np.float32)
PAIR = (np.ones((8, 2), np.float32), np.ones((2, 3), np.float32))


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (ValueError, "depth 7", lambda out: nk.matmul(X[:, 1:], W, out=out)),
        (ValueError, "bias", lambda out: nk.matmul(X, W, bias=[1.0], out=out)),
        (ValueError, "gelu_tanh", lambda out: nk.matmul(X, W, activation="swish", out=out)),
        (ValueError, "precision", lambda out: nk.matmul(X, W, precision="int4", out=out)),
        (ValueError, "needs out", lambda out: nk.matmul(X, W, accumulate=True)),
        (ValueError, "out must", lambda out: nk.matmul(BANK, W, out=out)),
        (ValueError, "grouped_matmul", lambda out: nk.matmul(X, nk.quantize(BANK, "i8"))),
        (TypeError, "the result has type i8", lambda out: nk.matmul(X, W, dtype="i8")),
        (TypeError, "LoRA", lambda out: nk.matmul(X, W, lora=PAIR, out=out)),
        (ValueError, "rank", lambda out: nk.LoRA(PAIR[0].T, PAIR[1].T)),
        (ValueError, "lora_b", lambda out: nk.matmul(X, W, lora=nk.LoRA(PAIR[0], X), out=out)),
        (ValueError, "lora_ids is needed", lambda out: nk.matmul(X, W, lora=[nk.LoRA(*PAIR)] * 2, out=out)),
        (ValueError, "lora_ids must", lambda out: nk.matmul(X, W, lora=nk.LoRA(*PAIR), lora_ids=[0], out=out)),
        (nk.RangeError, "lora_ids", lambda out: nk.matmul(X, W, lora=nk.LoRA(*PAIR), lora_ids=[0, 1], out=out)),
        (nk.RangeError, "lora_ids", lambda out: nk.matmul(X, W, lora_ids=[0, -1], out=out)),
        (nk.RangeError, "ids", lambda out: nk.grouped_matmul(X, BANK, [0, 2], out=out)),
        (nk.RangeError, "ids", lambda out: nk.grouped_matmul(X, BANK, [0, 2**32], out=out)),
        (ValueError, "x must", lambda out: nk.grouped_matmul(X, BANK, [0, 1, 0], out=out)),
        (ValueError, "weights must", lambda out: nk.grouped_matmul(X, BANK, [[0], [1]], [1.0, 1.0], out=out)),
        (ValueError, "experts is needed", lambda out: nk.grouped_matmul(X, W, [0, 0], out=out)),
        (ValueError, "w_format", lambda out: nk.grouped_matmul(X, BANK, [0, 1], bank_scale=True, out=out)),
        (ValueError, "2 experts", lambda out: nk.grouped_matmul(X, W, [0, 0], experts=2, out=out)),
    ],
)
def test_mistakes_are_named_and_write_nothing(error, message, call):
    out = np.full((2, 3), 7, np.float32)
    with pytest.raises(error, match=message):
        call(out)
    assert (out == 7).all()
