"""attention on plain keys and values, which it reads where they lie."""

import tracemalloc

import nkernels as nk
import numpy as np
import pytest
from support import Lent, assert_same, random_rows, wide


def expected_batch(q, k, v, mask=0.0):
    k, v = (wide(each).repeat(q.shape[1] // k.shape[1], 1) for each in (k, v))
    scores = wide(q) @ k.swapaxes(2, 3) / np.sqrt(q.shape[3]) + mask
    weights = np.exp(scores)
    return weights @ v / weights.sum(3, keepdims=True), np.log(weights.sum(3))


@pytest.mark.parametrize("dtype", ["f32", "bf16", "f16", "f64"])
@pytest.mark.parametrize("mask_shape", [None, (150,), (5, 150), (3, 1, 1, 150), (1, 4, 5, 150), (3, 4, 5, 150)])
def test_a_batch_of_heads(rng, dtype, mask_shape):
    q, k, v = random_rows(rng, "f32", 3, 4, 5, 32), *(random_rows(rng, dtype, 3, 2, 150, depth) for depth in (32, 20))
    mask = mask_shape and random_rows(rng, "f32", *mask_shape)
    found = nk.attention(q, k, v, mask=mask, log_sum_exp=True)
    for actual, expected in zip(found, expected_batch(q, k, v, 0.0 if mask is None else mask), strict=True):
        assert actual.shape == expected.shape
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


def test_a_batch_has_the_bits_of_its_sequences_in_any_layout(rng):
    q, k, v = (random_rows(rng, "f16", 2, 40, heads, 32) for heads in (4, 2, 2))
    lengths = [40, 33]
    expected = np.stack(
        [nk.attention(q[s], nk.AttentionPackedMatrix(k[s, :n], v[s, :n]), causal=True) for s, n in enumerate(lengths)]
    ).swapaxes(1, 2)
    for form in (np.asarray, np.ascontiguousarray, np.asfortranarray, Lent):
        found = nk.attention(*(form(each.swapaxes(1, 2)) for each in (q, k, v)), causal=True, key_lengths=lengths)
        assert_same(found, expected)
    out = q.swapaxes(1, 2)
    assert nk.attention(out, k.swapaxes(1, 2), v.swapaxes(1, 2), causal=True, key_lengths=lengths, out=out) is out
    assert_same(out, expected.astype(np.float16))


def test_keys_are_not_copied(rng):
    q, k = random_rows(rng, "f32", 2, 8, 1, 64), random_rows(rng, "f16", 1, 2, 4096, 64)
    tracemalloc.start()
    found = nk.attention(q, k[:, :, :4000], k[:, :, 96:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < k.nbytes / 20
    np.testing.assert_allclose(found, expected_batch(q, k[:, :, :4000], k[:, :, 96:])[0], atol=1e-5)


def test_overlapping_and_repeated_elements_and_an_out_over_the_values(rng):
    q, k = random_rows(rng, "f32", 9, 1, 8), np.lib.stride_tricks.sliding_window_view(random_rows(rng, "f32", 16), 8)
    v = np.broadcast_to(random_rows(rng, "f32", 9, 1), (9, 8))
    expected = nk.attention(q, nk.AttentionPackedMatrix(k, v, kv_heads=1))
    assert_same(nk.attention(q, k, v), expected)
    out = v[:, None].copy()
    assert_same(nk.attention(q, k, out, out=out), expected)


def test_quantized_rows_and_lists_of_rows(rng):
    q, k, v = random_rows(rng, "f32", 4, 4, 64), *random_rows(rng, "f32", 2, 50, 2, 64)
    keys, values = nk.quantize(k, "Q8_0"), nk.quantize(v, "Q4_0")
    k, v = nk.dequantize(keys), nk.dequantize(values)
    assert_same(nk.attention(q, keys, values, causal=True), nk.attention(q, k, v, causal=True))
    rows = np.array([[7, 3, -1, 49], [0, 1, 2, 0]])
    expected = [nk.attention(q[2 * s : 2 * s + 2], k[rows[s]], v[rows[s]], mask=rows[s] >= 0) for s in range(2)]
    assert_same(nk.attention(q, keys, values, key_rows=rows), np.concatenate(expected))


Q, K = np.ones((2, 4, 3, 32), np.float32), np.ones((2, 2, 5, 32), np.float32)


@pytest.mark.parametrize(
    ("error", "word", "call"),
    [
        (ValueError, "k must be", lambda: nk.attention(Q, K[0], K[0])),
        (ValueError, "v must be", lambda: nk.attention(Q, K, K[:, :, 1:])),
        (ValueError, "k must be", lambda: nk.attention(Q[0], K, K)),
        (ValueError, "depth 16", lambda: nk.attention(Q, K[..., :16], K)),
        (ValueError, "mask", lambda: nk.attention(Q, K, K, mask=np.ones((2, 5)))),
        (ValueError, "out", lambda: nk.attention(Q, K, K, out=K)),
        (ValueError, "key_lengths", lambda: nk.attention(Q, K, K, key_lengths=[5])),
        (nk.RangeError, "key_lengths", lambda: nk.attention(Q, K, K, key_lengths=[5, 6])),
        (nk.RangeError, "rows", lambda: nk.attention(Q, K, K, key_rows=[[0], [5]])),
        (TypeError, "batch axis", lambda: nk.attention(Q, K, K, offsets=[0, 2])),
        (TypeError, "Q8_0", lambda: nk.attention(Q, nk.quantize(K, "i8"), K)),
    ],
)
def test_errors(error, word, call):
    with pytest.raises(error, match=word):
        call()
