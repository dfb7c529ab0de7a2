"""attention, merge_attention and the life cycle of an AttentionPackedMatrix."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import nkernels as nk
import numpy as np
import pytest
from attention_reference import assert_close, random_qkv, reference
from dlpack_tensor import Tensor
from support import TYPES, assert_same, wide

HEADS = [0.5, 0.25, 2.0, 0.0]
SETTINGS = {
    "bidirectional": ({}, {}),
    "causal": ({"causal": True}, {"after": 0}),
    "window": ({"window": 5}, {"before": 4, "after": 0}),
    "two-sided window": ({"window": (3, 2)}, {"before": 3, "after": 2}),
    "open window": ({"window": (None, 2)}, {"after": 2}),
    "causal two-sided window": ({"window": (3, 2), "causal": True}, {"before": 3, "after": 0}),
    "scale": ({"scale": 0.3}, {"scale": 0.3}),
    "zero scale": ({"scale": 0.0}, {"scale": 0.0}),
    "scale below f32": ({"scale": 1e-60}, {"scale": 0.0}),
    "soft cap": ({"soft_cap": 1.5}, {"soft_cap": 1.5}),
    "sinks": ({"sinks": HEADS, "causal": True}, {"sinks": HEADS, "after": 0}),
    "alibi": ({"alibi_slopes": HEADS}, {"slopes": HEADS}),
}


@pytest.mark.parametrize(("settings", "meaning"), SETTINGS.values(), ids=SETTINGS)
@pytest.mark.parametrize(("queries", "keys"), [(9, 70), (12, 7)])
def test_settings(rng, settings, meaning, queries, keys):
    q, k, v = random_qkv(rng, queries, keys, value_depth=10)
    assert_close(nk.attention(q, k, v, log_sum_exp=True, **settings), reference(q, k, v, **meaning))


@pytest.mark.parametrize("dtype", ["f64", "f32", "bf16", "f16", "e4m3", "i8"])
def test_element_types_are_kept(rng, dtype):
    q, k, v = random_qkv(rng, 5, 40, dtype)
    packed, scale = nk.AttentionPackedMatrix(k, v), 1e-4 if dtype == "i8" else None
    assert packed.dtype == ("f32" if dtype == "f64" else dtype)
    # A bf16 engine rounds each weight, by up to 2^-8 of it.
    tolerance = 2**-8 * np.abs(wide(v)).max() if dtype in ("bf16", "e4m3", "i8") else 1e-5
    found = nk.attention(q, packed, scale=scale)
    np.testing.assert_allclose(found, reference(q, k, v, scale=scale)[0], rtol=0, atol=tolerance)


def test_conversion_to_i8_has_a_scale_for_each_token_and_head(rng):
    q, k, v = random_qkv(rng, 5, 40)
    scales = [np.abs(each).max(axis=2, keepdims=True) / 127 for each in (k, v)]
    rounded = [np.rint(each / scale) * scale for each, scale in zip((k, v), scales, strict=True)]
    assert_close(nk.attention(q, nk.AttentionPackedMatrix(k, v, "i8")), reference(q, *rounded)[0])


@pytest.mark.parametrize("shape", [(20,), (1, 20), (6, 20), (6, 1, 20), (1, 4, 20), (6, 4, 20)])
def test_masks(rng, shape):
    q, k, v = random_qkv(rng, 6, 20)
    keep, bias = rng.random(shape) < 0.6, rng.standard_normal(shape)
    for mask, added in (
        (keep, np.where(keep, 0, -np.inf)),
        (keep.astype(int), np.where(keep, 0, -np.inf)),
        (bias, bias),
    ):
        expected = reference(q, k, v, added=added[:, None] if len(shape) == 2 else added)
        assert_close(nk.attention(q, k, v, mask=mask, log_sum_exp=True), expected)


def test_a_ragged_batch_with_spare_room_and_empty_segments(rng):
    q, k, v = random_qkv(rng, 10, 60)
    slots, lengths, offsets = [2, 20, 25, 30, 60], [11, 0, 5, 30], [0, 3, 5, 5, 10]
    packed = nk.AttentionPackedMatrix(k, v, key_offsets=np.array(slots), key_lengths=lengths)
    assert (packed.shape, packed.tokens, packed.lengths.tolist(), len(packed)) == ((2, 24, 4), 46, lengths, 4)
    found = nk.attention(q, packed, query_offsets=offsets, causal=True)
    for index, length in enumerate(lengths):
        rows, keys = slice(*offsets[index : index + 2]), slice(slots[index], slots[index] + length)
        assert_close(found[rows], reference(q[rows], k[keys], v[keys], after=0)[0])
    settings = {"key_offsets": slots, "key_lengths": lengths, "query_offsets": offsets, "causal": True, "threads": 2}
    assert_same(nk.attention(q, (k, v), **settings), found)


LAYOUTS = {
    "heads first": lambda x: np.ascontiguousarray(x.transpose(1, 0, 2)).transpose(1, 0, 2),
    "fortran": np.asfortranarray,
    "reversed": lambda x: x[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "padded heads": lambda x: np.concatenate([x, x], axis=2)[..., : x.shape[2]],
    "fused": lambda x: np.concatenate([x, x], axis=1)[:, : x.shape[1]],
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_strides_give_the_same_bits(rng, layout):
    q, k, v = random_qkv(rng, 6, 20)
    out = layout(np.zeros_like(q))
    assert nk.attention(layout(q), layout(k), layout(v), out=out) is out
    assert_same(out, nk.attention(q, k, v))


def test_flat_shapes_lists_and_out_over_the_queries(rng):
    q, k, v = random_qkv(rng, 6, 20)
    expected, flat = nk.attention(q, k, v), [each.reshape(len(each), -1) for each in (q, k, v)]
    assert_same(nk.attention(*flat, kv_heads=2), expected.reshape(6, -1))
    assert_same(nk.attention(q, *flat[1:]), expected)
    assert_same(nk.attention(flat[0][5], k, v), expected[5].ravel())
    assert_same(nk.attention(q.tolist(), k.tolist(), v.astype(">f4")), expected)
    assert_same(nk.attention(q, k, v, dtype="f16"), expected.astype(np.float16))
    assert nk.attention(q[:0], k, v).shape == (0, 4, 24)
    assert_same(nk.attention(q, k, v, out=q), expected)


def test_bf16_tensors(rng):
    arrays = random_qkv(rng, 6, 20, "bf16")
    out = LAYOUTS["heads first"](np.zeros((6, 4, 24), TYPES["bf16"]))
    tensors = [Tensor(each, "bf16") for each in (*arrays, out)]
    nk.attention(*tensors[:3], out=tensors[3])
    assert_same(out, nk.attention(*arrays, dtype="bf16"))
    assert [tensor.loans for tensor in tensors] == [0] * 4


def test_merged_shards_give_the_whole(rng):
    q, k, v = random_qkv(rng, 6, 50)
    shards = [nk.attention(q, k[a:b], v[a:b], log_sum_exp=True) for a, b in ((0, 20), (20, 20), (20, 50))]
    assert_close(nk.merge_attention(shards), reference(q, k, v))
    merged = nk.merge_attention(iter(shards), out=shards[0][0])
    assert merged[0] is shards[0][0]
    assert_close(merged, reference(q, k, v))


def test_pack_into_reuses_the_room(rng):
    q, k, v = random_qkv(rng, 4, 3000)
    packed = nk.AttentionPackedMatrix(k[:10], v[:10], "f16", capacity=3000)
    capacity = packed.capacity
    assert capacity >= 3000
    tracemalloc.start()
    packed.pack_into(k.reshape(3000, -1), v.reshape(3000, -1))
    allocated = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert allocated < packed.nbytes / 10
    assert packed.capacity == capacity
    assert packed.to_bytes() == nk.AttentionPackedMatrix(k, v, "f16").to_bytes()
    packed.pack_into(k[:30], v[:30])
    before = nk.attention(q, packed)
    with pytest.raises(nk.RangeError):
        packed.pack_into(k, v, key_offsets=[0, 9, 5])
    packed.reserve(packed.tokens)
    assert 30 <= packed.capacity < 3000
    packed.reserve(5000)
    assert packed.capacity >= 5000
    assert_same(nk.attention(q, packed), before)


def test_bytes_files_and_pickles(rng, tmp_path):
    q, k, v = random_qkv(rng, 4, 30, value_depth=8)
    packed = nk.AttentionPackedMatrix(k, v, "e4m3", key_lengths=[15, 4])
    data, path = packed.to_bytes(), tmp_path / "keys.nk"
    packed.save(path)
    assert len(data) == packed.nbytes
    assert nk.AttentionPackedMatrix.peek_shape(data) == (2, 24, 2)
    text = "AttentionPackedMatrix(kv_heads=2, depth=24, value_depth=8, segments=2, tokens=19, dtype='e4m3')"
    loaded = nk.load(path), nk.load(path, verify=False), nk.from_bytes(data), pickle.loads(pickle.dumps(packed))
    for other in loaded:
        assert (repr(other), other.to_bytes()) == (text, data)
        assert_same(nk.attention(q, other), nk.attention(q, packed))
        other.pack_into(k[:3], v[:3])
        assert nk.from_bytes(other.to_bytes()).tokens == 3
    assert path.read_bytes() == data
    for damaged in (data[:-1], data[:700] + bytes([data[700] ^ 1]) + data[701:]):
        with pytest.raises(nk.PackError):
            nk.AttentionPackedMatrix.from_bytes(damaged)


def test_a_call_sees_pack_into_whole_or_not_at_all():
    q, ones = np.ones((64, 2, 32), np.float32), np.ones((256, 2, 32), np.float32)
    packed = nk.AttentionPackedMatrix(ones, ones)
    with ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(nk.attention, q, packed) for _ in range(100)]
        for value in range(300):
            packed.pack_into(ones, ones * value)
    assert all(len(np.unique(call.result().round())) == 1 for call in calls)


def test_clear_keeps_the_shape_of_a_head_and_the_memory(rng):
    k, v = rng.standard_normal((40, 2, 16)), rng.standard_normal((40, 2, 8))
    packed = nk.AttentionPackedMatrix(k, v, "bf16", key_offsets=[0, 9, 40])
    packed.clear()
    assert (packed.shape, packed.value_depth, packed.dtype, packed.tokens) == ((2, 16, 0), 8, "bf16", 0)
    assert packed.capacity >= 40


Q, K, V = random_qkv(np.random.default_rng(0), 3, 8)
PACKED = partial(nk.AttentionPackedMatrix, K, V)
MISTAKES = {
    "no values": (lambda: nk.attention(Q, K), TypeError, "ndarray alone"),
    "matrix pack": (lambda: nk.attention(Q, nk.pack(K[0])), TypeError, "not Pack"),
    "depth": (lambda: nk.attention(Q[..., :12], PACKED()), ValueError, "q must hold heads of depth 24"),
    "heads": (lambda: nk.attention(Q[:, :3], K, V), ValueError, "heads"),
    "axes": (lambda: nk.attention(Q[None], K, V), ValueError, r"k must be \[batch.*\(1, 3, 4, 24\)"),
    "unknown heads": (lambda: nk.attention(Q[0], K[0], V[0]), ValueError, "kv_heads is needed"),
    "value heads": (lambda: nk.attention(Q, K, V[:, :1]), ValueError, "v must hold 2 heads"),
    "value rows": (lambda: nk.attention(Q, K, V[:5]), ValueError, "5"),
    "window": (lambda: nk.attention(Q, K, V, window=0), ValueError, "window must be from 1"),
    "scale": (lambda: nk.attention(Q, K, V, scale="1"), TypeError, "scale must be a number, not str"),
    "infinite scale": (lambda: nk.attention(Q, K, V, scale=np.inf), ValueError, "^scale"),
    "sinks": (lambda: nk.attention(Q, K, V, sinks=[1.0]), ValueError, r"sinks must have the shape \(4,\), not \(1,\)"),
    "mask rows": (lambda: nk.attention(Q, K, V, mask=np.ones((12, 8))), ValueError, r"mask.*\(12, 8\)"),
    "mask columns": (lambda: nk.attention(Q, K, V, mask=np.ones(7)), ValueError, "mask"),
    "out": (lambda: nk.attention(Q, K, V, out=np.ones((3, 96))), ValueError, r"out must have shape \(3, 4, 24\)"),
    "layer": (lambda: nk.attention(Q, PACKED(), layer=0), TypeError, "for a PagedCache"),
    "offsets of a pack": (lambda: nk.attention(Q, PACKED(), key_offsets=[0, 8]), TypeError, "for plain keys"),
    "late start": (lambda: nk.attention(Q, K, V, query_offsets=[1, 3]), nk.RangeError, "query_offsets must go from 0"),
    "few offsets": (lambda: nk.attention(Q, K, V, query_offsets=[3]), ValueError, "query_offsets must have 2"),
    "uneven": (lambda: nk.attention(Q, K, V, key_lengths=[1, 1]), ValueError, "pass query_offsets"),
    "past the slot": (lambda: PACKED(key_lengths=[2**32 - 1]), nk.RangeError, "key_lengths"),
    "negative": (lambda: PACKED(key_offsets=[-1, 8]), nk.RangeError, "key_offsets"),
    "few lengths": (lambda: PACKED(key_offsets=[0, 8], key_lengths=[]), ValueError, "key_lengths must have 1"),
    "cache type": (lambda: PACKED(dtype="u4"), TypeError, "u4"),
    "capacity": (lambda: PACKED().reserve(7), ValueError, "capacity must be from 8"),
    "as a Pack": (lambda: nk.Pack.from_bytes(PACKED().to_bytes()), TypeError, "not a Pack"),
    "from a Pack": (lambda: PACKED().from_bytes(nk.pack(K[0]).to_bytes()), TypeError, "is a Pack"),
    "no shards": (lambda: nk.merge_attention([]), ValueError, "at least one"),
    "shards": (lambda: nk.merge_attention([(Q, Q[..., 0]), (K, K[..., 0])]), ValueError, r"results\[1\]"),
}


@pytest.mark.parametrize(("call", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_errors_name_the_argument(call, error, message):
    with pytest.raises(error, match=message):
        call()
