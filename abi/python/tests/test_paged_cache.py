"""PagedCache against packs of the same tokens, bit for bit, and its page accounting."""

from concurrent.futures import ThreadPoolExecutor

import nkernels as nk
import numpy as np
import pytest
from attention_reference import assert_close, random_qkv, reference
from support import assert_same


@pytest.mark.parametrize("dtype", ["f32", "bf16", "f16", "e4m3", "i8"])
def test_chunks_and_single_tokens_give_the_bits_of_a_whole_prefill(rng, dtype):
    q, k, v = random_qkv(rng, 50, 50, value_depth=8)
    cache = nk.PagedCache(2, 2, 24, dtype, page_size=32, value_depth=8)
    sequence, found = cache.add(), []
    for rows in [slice(0, 7), slice(7, 40), *(slice(token, token + 1) for token in range(40, 50))]:
        cache.append(sequence, k[rows], v[rows])
        found.append(cache.attend(sequence, q[rows], causal=True))
    assert_same(np.concatenate(found), nk.attention(q, nk.AttentionPackedMatrix(k, v, dtype), causal=True))


def test_prefill_and_decode_in_one_batch(rng):
    q, k, v = random_qkv(rng, 21, 51)
    cache = nk.PagedCache(4, 2, 24)
    old, idle, new = cache.add(), cache.add(), cache.add()
    cache.append(np.int64(old), k[:30], v[:30])
    cache.append(np.array([old, idle, new]), k[30:], v[30:], [0, 1, 1, 21], threads=2)
    found = nk.attention(q, cache, query_offsets=[0, 1, 1, 21], causal=True)
    assert_close(found[:1], reference(q[:1], k[:31], v[:31])[0])
    assert_close(found[1:], reference(q[1:], k[31:], v[31:], after=0)[0])
    assert [cache.length(sequence) for sequence in cache.sequences] == [31, 0, 20]


def test_forks_share_pages_until_they_write(rng):
    _, k, v = random_qkv(rng, 1, 22)
    cache = nk.PagedCache(3, 2, 24)
    parent = cache.add()
    cache.append(parent, k[:20], v[:20])
    child = cache.fork(parent)
    assert cache.free_pages == 1
    cache.append([parent, child], k[20:], v[20:])  # one copy serves, since the other is then alone
    assert cache.free_pages == 0
    cache.free(parent)
    assert cache.free_pages == 1
    cache.truncate(child, 16)
    assert cache.free_pages == 2


def test_a_failed_append_changes_nothing(rng):
    q, k, v = random_qkv(rng, 2, 40)
    cache = nk.PagedCache(3, 2, 24)
    first = cache.add()
    cache.append(first, k[:20], v[:20])
    both = [first, cache.fork(first)]
    before = repr(cache), cache.attend(both, q).tobytes()
    with pytest.raises(nk.CacheFullError, match="needs 2 more of its 3 pages, but 1 are free"):
        cache.append(both, k[20:], v[20:], [0, 1, 20])
    with pytest.raises(ValueError, match="3"):
        cache.append(both, k[:2], v[:3])
    assert (repr(cache), cache.attend(both, q).tobytes()) == before
    assert [cache.length(sequence) for sequence in both] == [20, 20]


def test_a_window_runs_in_the_pages_that_it_releases(rng):
    q, k, v = random_qkv(rng, 100, 100)
    whole = nk.attention(q, k, v, window=(9, 0))
    cache = nk.PagedCache(4, 2, 24)
    batch = [cache.add()]
    for token in range(100):
        if token == 37:
            batch.append(cache.fork(batch[0]))
        for sequence in batch:
            cache.release_before(sequence, max(token - 9, 0))
        rows = [token] * len(batch)
        cache.append(batch, k[rows], v[rows])
        assert_same(cache.attend(batch, q[rows], window=(9, 0)), whole[rows])
    with pytest.raises(nk.RangeError, match="-1"):
        cache.attend(batch[0], q[:1])
    for shorten in cache.truncate, cache.fork:
        with pytest.raises(nk.RangeError, match="first 80 have been released"):
            shorten(batch[0], 79)
    assert (cache.sequences, cache.length(0), cache.free_pages) == ([0, 1], 100, 0)
    cache.truncate(batch[0], 0)
    assert (cache.add(), cache.free_pages) == (2, 2)


def test_the_last_holder_of_a_page_needs_no_copy_even_if_it_is_shorter(rng):
    _, k, v = random_qkv(rng, 1, 10)
    cache = nk.PagedCache(2, 2, 24)
    parent = cache.add()
    cache.append(parent, k[:8], v[:8])
    cache.append([parent, cache.fork(parent, 5)], k[8:], v[8:])
    assert [cache.length(sequence) for sequence in cache.sequences] == [9, 6]


def test_random_edits_of_layers_that_run_apart(rng):
    cache, q = nk.PagedCache(12, 1, 8, layers=2), random_qkv(rng, 1, 0, heads=1, depth=8)[0]
    held, refusals = {}, 0  # for each sequence and layer, the rows that serve as keys and as values
    for _ in range(400):
        if not held:
            held[cache.add()] = [q[:0], q[:0]]
        sequence, action, layer = rng.choice(list(held)), rng.integers(8), rng.integers(2)
        length = rng.integers(max(map(len, held[sequence])) + 1)
        if action == 0:
            held[cache.fork(sequence, length)] = [rows[:length] for rows in held[sequence]]
        elif action == 1:
            cache.truncate(sequence, length)
            held[sequence] = [rows[:length] for rows in held[sequence]]
        elif action == 2 and len(held) > 3:
            cache.free(sequence)
            del held[sequence]
        else:
            batch = rng.permutation(list(held))[:3]
            rows = rng.standard_normal((len(batch), rng.integers(20), 1, 8), dtype=np.float32)
            try:
                cache.append(batch, np.concatenate(rows), np.concatenate(rows), layer=layer)
                for each, new in zip(batch, rows, strict=True):
                    held[each][layer] = np.concatenate([held[each][layer], new])
            except nk.CacheFullError:
                refusals += 1
        queries, rows = q.repeat(len(held), axis=0), [layers[layer] for layers in held.values()]
        whole, offsets = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        assert_same(nk.attention(queries, cache, layer=layer), nk.attention(queries, whole, whole, key_offsets=offsets))
    assert 0 < refusals < 250
    for sequence, layers in held.items():
        assert (cache.length(sequence), cache.length(sequence, 1)) == (min(map(len, layers)), len(layers[1]))
        cache.free(sequence)
    assert cache.free_pages == 12


def test_a_call_keeps_its_pages_while_another_thread_rewrites_them():
    q, ones = np.ones((64, 2, 32), np.float32), np.ones((250, 2, 32), np.float32)
    cache = nk.PagedCache(48, 2, 32)  # for the sequence, and for what two calls hold
    sequence = cache.add()
    with ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(cache.attend, sequence, q) for _ in range(100)]
        for value in range(300):
            cache.truncate(sequence, 0)
            cache.append(sequence, ones, ones * value)
    assert all(len(np.unique(call.result().round())) == 1 for call in calls)
    assert cache.free_pages == 32


ROWS = np.ones((2, 2, 8), np.float32)
MISTAKES = {
    "freed": (lambda c: (c.free(0), c.add(), c.attend(0, ROWS, layer=0)), nk.RangeError, "sequence 0 has been freed"),
    "unknown": (lambda c: c.fork(5), nk.RangeError, "sequence 5 was never added"),
    "twice": (lambda c: c.append([0, 0], ROWS, ROWS, layer=0), ValueError, "0 comes twice"),
    "no layer": (lambda c: c.append(0, ROWS, ROWS), TypeError, "layer is needed"),
    "layer": (lambda c: c.attend(0, ROWS, layer=-1), nk.RangeError, "layer must be from 0 to 1, not -1"),
    "longer": (lambda c: c.truncate(0, 1), nk.RangeError, "length is 1, but the sequence has 0"),
    "heads": (lambda c: c.append(0, ROWS.reshape(2, 4, 4), ROWS, layer=0), ValueError, r"k must .*\(tokens, 2, 8\)"),
    "offsets": (lambda c: c.append([0, c.add()], ROWS, ROWS, [0, 3, 2], layer=0), nk.RangeError, "never decrease"),
    "page size": (lambda c: nk.PagedCache(4, 2, 8, page_size=10), ValueError, "page_size"),
    "pages": (lambda c: nk.PagedCache(4.0, 2, 8), TypeError, "pages must be an integer"),
    "no heads": (lambda c: nk.PagedCache(4, 0, 8), ValueError, "kv_heads must be from 1"),
    "memory": (lambda c: nk.PagedCache(2**20, 2, 8, layers=2**60), MemoryError, "layers"),
}


@pytest.mark.parametrize(("call", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_errors_name_the_argument(call, error, message):
    cache = nk.PagedCache(4, 2, 8, layers=2)
    cache.add()
    with pytest.raises(error, match=message):
        call(cache)
    assert cache.free_pages == 4
