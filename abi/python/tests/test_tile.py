"""nkernels.tile: each step against NumPy, and attention built from them."""

import nkernels as nk
import numpy as np
import pytest
from attention_reference import assert_close, random_qkv, reference
from support import assert_same, random_rows, wide


@pytest.mark.parametrize("apart", [False, True])
def test_causal_attention_from_tiles(rng, apart):
    arrays = random_qkv(rng, 9, 40, heads=1, kv_heads=1)
    q, k, v = (each[:, 0] for each in arrays)
    maxima, sums = np.full(9, -np.inf, np.float32), np.zeros(9, np.float32)
    scores, accumulator = np.empty((9, 8), np.float32), np.zeros_like(q)
    weights = np.empty_like(scores) if apart else scores
    for first in range(0, 40, 8):
        nk.tile.zero(scores)
        nk.tile.multiply_add(q, k[first : first + 8], scores)
        nk.tile.scale_band(scores, 24**-0.5, 31 - first, keys_before=12, keys_after=0)
        nk.tile.multiply_rows(accumulator, nk.tile.softmax_step(scores, maxima, sums, weights if apart else None))
        nk.tile.multiply_add(weights, v[first : first + 8].T, accumulator)
    output, log_sum_exp = reference(*arrays, before=12, after=0)
    assert_close(nk.tile.write_results(accumulator, sums, maxima), (output[:, 0], log_sum_exp[:, 0]))
    assert_close(nk.tile.write_results(accumulator, sums, dtype="f16"), output[:, 0], 2**-11)


def test_a_masked_softmax_step_by_step(rng):
    source, keep = random_rows(rng, "bf16", 5, 19), rng.random((5, 19)) < 0.7
    keep[2] = False
    tile = np.empty((19, 10), np.float32).T[::2]
    nk.tile.copy(source, tile)
    nk.tile.scale_mask(tile, 0.5, keep)
    expected = np.where(keep, 0.5 * wide(source), -np.inf)
    assert_same(wide(tile), expected)
    base = np.ones(5, np.float32)
    assert nk.tile.row_max(tile, base, out=base) is base
    assert_same(wide(base), expected.max(axis=1, initial=1))
    nk.tile.exp_difference(tile, nk.tile.row_max(tile))
    nk.tile.divide_rows(tile, nk.tile.row_sum(tile))
    assert_close(tile, np.exp(expected) / np.maximum(np.exp(expected).sum(axis=1, keepdims=True), 1e-300))


@pytest.mark.parametrize("apart", [False, True])
def test_the_softmax_step_scales_and_masks(rng, apart):
    raw, added = rng.standard_normal((2, 4, 9), np.float32)
    ahead = np.arange(9) - np.arange(3, 7)[:, None]
    expected = np.where((ahead >= -2) & (ahead <= 1), 0.5 * wide(raw) + added, -np.inf)
    scores, maxima, sums = raw.copy(), np.full(4, -np.inf, np.float32), np.zeros(4, np.float32)
    weights = np.empty_like(raw) if apart else None
    nk.tile.softmax_step(scores, maxima, sums, weights, scale=0.5, mask=added, position=3, keys_before=2, keys_after=1)
    exact = np.exp(expected - expected.max(axis=1, keepdims=True))
    assert_close((weights if apart else scores, maxima, sums), (exact, expected.max(axis=1), exact.sum(axis=1)))
    assert (scores == raw).all() == apart


@pytest.mark.parametrize(
    ("left", "right", "result"), [("f8", "f8", "f8"), ("i1", "i1", "i4"), ("u1", "i1", "i4"), ("u1", "u1", "u4")]
)
def test_filling_and_adding_products_in_f64_and_in_bytes(rng, left, right, result):
    a, b = (rng.integers(0, 256, (rows, 70)).astype(dtype) for rows, dtype in ((5, left), (19, right)))
    c = np.empty((19, 5), result).T
    nk.tile.fill(c, 2**30 + 1)
    nk.tile.multiply_add(a, b, c)
    assert_same(c, (2**30 + 1 + a.astype(np.int64) @ b.astype(np.int64).T).astype(result))


def test_filling_rounds_to_the_type():
    for dtype, value, expected in ((np.float16, -np.inf, -np.inf), (np.int8, 300, 127), (np.int32, 2.5, 2)):
        tile = np.ones((2, 3), dtype)
        nk.tile.fill(tile, value)
        assert_same(tile, np.full((2, 3), expected, dtype))


TILE, ROW = np.ones((3, 4), np.float32), np.ones(3, np.float32)
MISTAKES = {
    "list": (lambda: nk.tile.zero([[1.0]]), TypeError, "tile must be an array"),
    "axes": (lambda: nk.tile.zero(TILE[None]), ValueError, "tile must have 1 or 2 axes, not 3"),
    "few factors": (lambda: nk.tile.multiply_rows(TILE, [1.0]), ValueError, r"factors must have the shape \(3,\)"),
    "few sums": (lambda: nk.tile.softmax_step(TILE, ROW, ROW[:2]), ValueError, r"sums must have shape \(3,\)"),
    "wide maxima": (lambda: nk.tile.softmax_step(TILE, np.ones(3), ROW), TypeError, "maxima must hold f32, not f64"),
    "value": (lambda: nk.tile.fill(TILE, "1"), TypeError, "value"),
    "mask": (lambda: nk.tile.softmax_step(TILE, ROW, ROW.copy(), mask=TILE[:2]), ValueError, "mask is 2 x 4"),
    "gaps": (lambda: nk.tile.row_sum(TILE, out=TILE.copy()[:, 0]), ValueError, "out must be contiguous"),
}


@pytest.mark.parametrize(("call", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_errors_name_the_argument(call, error, message):
    with pytest.raises(error, match=message):
        call()
