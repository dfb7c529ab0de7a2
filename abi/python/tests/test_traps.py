"""Valid calls that are hardly what was meant warn, their right forms do not, and messages name Python's calls."""

import contextlib
import re

import nkernels as nk
import numpy as np
import pytest
from support import assert_same, random_rows

pytestmark = pytest.mark.filterwarnings("error")


@contextlib.contextmanager
def one_warning(advice):
    with pytest.warns(UserWarning, match=re.escape(advice)) as caught:
        yield
    assert [warning.filename for warning in caught] == [__file__]


@pytest.fixture
def units(rng):
    rows = random_rows(rng, "f32", 100, 384)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def edited(method, *arguments):
    def call(rows, dtype):
        packed = nk.pack(np.zeros(rows.shape), dtype)
        getattr(packed, method)(*arguments, rows)
        return packed

    return call


def packed_through_a_layout(rows, dtype):
    layout = nk.Layout(2).with_dimension(len(rows), [1, 0]).with_dimension(rows.shape[1], [0, 1])
    return layout.pack(rows, rows.shape, dtype=dtype)


ROUNDINGS = {
    "pack": nk.pack,
    "convert": nk.convert,
    "unpack": lambda rows, dtype: nk.pack(rows).unpack(dtype),
    "append": edited("append"),
    "replace": edited("replace", 0),
    "pack_into": edited("pack_into"),
    "layout": packed_through_a_layout,
}


@pytest.mark.parametrize("dtype", ["i8", "u8", "i4", "u4"])
@pytest.mark.parametrize("call", ROUNDINGS.values(), ids=ROUNDINGS)
def test_fractions_rounded_to_integers(units, call, dtype):
    with one_warning("nk.quantize"):
        rounded = call(units, dtype)
    assert not nk.convert(rounded, "f32").any()
    for right in (units * 127, np.sign(units), np.zeros_like(units)):
        call(right, dtype)


def test_short_unit_vectors_warn_too_but_floats_and_bits_do_not(units):
    with one_warning("rows * 127"):
        assert nk.pack([[0.6, 0.8]], "i8").unpack().tolist() == [[1, 1]]
    for dtype in ("bf16", "e4m3", "u1"):
        nk.pack(units, dtype)


def searches(units, k, metric):
    return [nk.search(units[:3], units[first : first + 50], k, metric, id_base=first) for first in (0, 50)]


@pytest.mark.parametrize("k", [1, 5, 70])
def test_a_merge_of_dot_products_without_a_metric(units, k):
    results = searches(units, k, "dot")
    with one_warning("metric='dot'"):
        merged = nk.merge(results, k)
    assert_same(merged, nk.merge(results, k, "cosine"))
    assert_same(nk.merge(results, k, metric="dot"), nk.search(units[:3], units, k, "dot"))


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("k", [5, 70])
def test_a_merge_of_distances_needs_no_metric(units, k, metric):
    assert_same(nk.merge(searches(10 * units, k, metric), k), nk.search(10 * units[:3], 10 * units, k, metric))


def test_a_merge_of_scored_candidates(units):
    ids = np.arange(20)
    nk.merge([(nk.score(units[0], units, ids), ids)])
    with one_warning("metric='dot'"):
        nk.merge([(nk.score(units[0], units, ids, "dot"), ids)])


OFFSETS = [0, 2, 12]


@pytest.fixture
def qkv(rng):
    return random_rows(rng, "f32", 3, 12, 2, 16)


def caches(k, v):
    paged = nk.PagedCache(4, 2, 16)
    paged.append([paged.add(), paged.add()], k, v, OFFSETS)
    return paged, nk.AttentionPackedMatrix(k, v, key_offsets=OFFSETS)


def test_offsets_cut_the_queries_and_the_keys(qkv):
    q, k, v = qkv
    expected = np.concatenate([nk.attention(*each, causal=True) for each in np.split(qkv, [2], axis=1)])
    for kv in ((k, v), *caches(k, v)):
        assert_same(nk.attention(q, kv, offsets=np.array(OFFSETS), causal=True), expected)
    for other in ("query_offsets", "key_offsets"):
        with pytest.raises(TypeError, match="either it or them"):
            nk.attention(q, k, v, offsets=OFFSETS, **{other: OFFSETS})
    for wrong in ([], [1, 12], [0, 11], [0, 13, 12]):
        with pytest.raises(nk.RangeError, match=r"^offsets must"):
            nk.attention(q, k, v, offsets=wrong)


def test_equal_shares_of_queries_for_unequal_keys(qkv):
    q, k, v = qkv
    equal = nk.attention(q, k, v, key_offsets=OFFSETS, query_offsets=[0, 6, 12])
    with one_warning("offsets="):
        assert_same(nk.attention(q, k, v, key_offsets=OFFSETS), equal)
    with one_warning("query_offsets="):
        nk.attention(q[:4], k, v, key_offsets=OFFSETS)
    for cache in caches(k, v):
        with one_warning("offsets="):
            assert_same(nk.attention(q, cache), equal)


def test_equal_shares_are_right_for_decoding_and_for_padded_batches(qkv):
    q, k, v = qkv
    nk.attention(q[:2], k, v, key_offsets=OFFSETS)
    nk.attention(q, k, v, key_offsets=[0, 6, 12])
    nk.attention(q, k, v, key_lengths=[2, 5])
    for cache in caches(k, v):
        nk.attention(q[:2], cache)
        nk.attention(q[:4], cache)


ROWS = np.ones((4, 32), np.float32)
ENCODED = nk.quantize(ROWS, "i8")
MESSAGES = {
    "nk.dequantize it first": lambda: nk.search(ROWS, ENCODED),
    "signed_bits for u1": lambda: nk.dots(ROWS, signed_bits=True),
    "cos has 16 pairs and first is 2": lambda: nk.rope(ROWS.copy(), *nk.rope_angles(range(4), 32), heads=1, first=2),
    "k has 4 rows, but v has 3": lambda: nk.attention(ROWS, ROWS, ROWS[:3], kv_heads=1),
    "first_row is 3 and rows has 4 rows, but the pack has": lambda: nk.pack(ROWS).replace(3, ROWS),
    "global_scale is given": lambda: nk.Encoded("i8", ENCODED.codes, ENCODED.scales, global_scale=2.0),
    "q has": lambda: nk.score(ROWS, ROWS, [[0]] * 3),
}


@pytest.mark.parametrize("message", MESSAGES)
def test_messages_are_in_pythons_terms(message):
    with pytest.raises((TypeError, ValueError), match=re.escape(message)) as caught:
        MESSAGES[message]()
    assert not re.search("nk_|NK_|->", str(caught.value))


def test_precision_int8_warns_where_it_has_no_effect(rng):
    x, w = random_rows(rng, "f32", 2, 64), random_rows(rng, "f32", 4, 64)
    channels, blocks = nk.quantize(w, "i8"), nk.quantize(w, "Q8_0")
    for weights in (w, nk.pack(w), channels, nk.pack(channels), nk.view_gguf(w, "F32")):
        with one_warning("precision='fast'"):
            assert_same(nk.matmul(x, weights, precision="int8"), nk.matmul(x, weights))
        nk.matmul(x, weights, precision="fast")
    with one_warning("precision='fast'"):
        nk.grouped_matmul(x, channels, [0, 1], experts=2, precision="int8")
    with one_warning("precision='fast'"):
        nk.matmul(x, blocks, precision="int8", w_format="i8")
    for weights in (blocks, nk.pack(blocks), nk.pack(blocks)[1:]):
        nk.matmul(x, weights, precision="int8")
