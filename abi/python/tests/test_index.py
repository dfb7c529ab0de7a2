"""Lists, radius search, compressed vectors and removal against NumPy on the full matrix, and the IVF example."""

import copy
import pickle
import re
import subprocess
import sys

import nkernels as nk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DOCS, assert_same, random_rows

KINDS = [("f32", "cosine"), ("bf16", "dot"), ("i8", "euclidean"), ("u1", "hamming")]


def best_first(values, ids, metric):
    return np.lexsort((ids, -values.astype(np.float64) if metric == "dot" else values))


@pytest.mark.parametrize(("dtype", "metric"), KINDS)
@given(seed=st.integers(0, 999), k=st.integers(1, 40), has_ids=st.booleans(), is_masked=st.booleans())
def test_lists_give_the_best_of_the_probed_rows(dtype, metric, seed, k, has_ids, is_masked):
    rng = np.random.default_rng(seed)
    queries, vectors = random_rows(rng, dtype, 4, 11), random_rows(rng, dtype, 120, 11)
    members = np.split(rng.permutation(120) if has_ids else np.arange(120), np.sort(rng.integers(0, 121, 5)))
    whole, starts = nk.pack(vectors), np.cumsum([0, *map(len, members)])
    lists = [
        nk.pack(vectors[some]) if has_ids else whole[starts[at] : starts[at + 1]] for at, some in enumerate(members)
    ]
    probes, mask = rng.integers(-1, 6, (4, 3)), rng.random((4, 120)) < (0.5 if is_masked else 2)
    values, ids = nk.search_lists(
        queries, lists, probes, k, metric, members if has_ids else None, mask=mask if is_masked else None
    )
    for query, row in enumerate(nk.cdist(queries, vectors, metric)):
        met = np.array([i for number in set(probes[query]) - {-1} for i in members[number] if mask[query, i]], np.int64)
        best = met[best_first(row[met], met, metric)][:k]
        assert ids[query].tolist() == [*best, *[-1] * (k - len(best))]
        assert_same(values[query, : len(best)], row[best])


def test_lists_take_other_forms_and_look_only_at_those_probed(rng):
    rows = random_rows(rng, "f32", 30, 8)
    expected = nk.search(rows[:3], rows, 5, "euclidean")
    ids = [None, list(range(10)), np.arange(10, 30, dtype=np.int32), []]
    lists = ("never read", rows[:10], nk.pack(rows)[10:], np.empty((0, 8), np.float32))
    assert_same(nk.search_lists(rows[:3], lists, [3, 2, 1, 2, -1], 5, ids=ids), expected)
    assert_same(nk.search_lists(rows[0], lists, np.uint8([1, 2]), 5, ids=ids), tuple(part[0] for part in expected))
    for no_lists, no_probes in ((lists, [3]), ([], [-1]), ([nk.pack(rows)], [])):
        values, found = nk.search_lists(rows[:3], no_lists, no_probes, 2)
        assert_same((values, found), (np.full((3, 2), np.inf), np.full((3, 2), -1)))


def test_lists_in_several_packs_warn_without_ids():
    with pytest.warns(UserWarning, match="the same ids"):
        _, ids = nk.search_lists([0.0], [nk.pack([[1.0], [3.0]]), nk.pack([[2.0]])], [0, 1], 3)
    assert ids.tolist() == [0, 0, 1]
    with pytest.warns(UserWarning, match="the same ids"):
        nk.search_lists([0.0], [nk.pack([[1.0], [3.0]]), nk.pack([[2.0]])], [1])


def test_an_empty_list_tells_the_type_and_a_hollow_one_takes_no_time():
    values, _ = nk.search_lists(np.ones(3), [np.empty((0, 3), np.float32)], [0], 1, dtype="f32")
    assert_same(values, np.float32([np.inf]))
    assert nk.search_lists(np.empty(0), [np.empty((2**56, 0))], [0], 2, threads=2)[1].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"probes": [[0, 2]]}, nk.RangeError, r"probes\[0\]\[1\] is 2, but there are 2 lists"),
        ({"probes": [[0], [1]]}, ValueError, "probes has 2 rows"),
        ({"probes": [[0.5]]}, TypeError, "probes must hold integers"),
        ({"lists": [np.ones((2, 3)), np.ones((2, 4))]}, ValueError, r"lists\[1\].*depth 4"),
        ({"lists": [np.ones((2, 4)), np.ones((2, 3))]}, ValueError, r"lists\[0\] has depth 4"),
        ({"lists": [np.ones((2, 3)), nk.compress(np.ones((2, 3)))]}, TypeError, r"lists\[1\]"),
        ({"lists": nk.pack(np.ones((2, 3)))}, TypeError, "lists must be a sequence"),
        ({"ids": [[0, 1]]}, ValueError, "ids has 1 arrays"),
        ({"ids": [[0, 1], [2]]}, ValueError, r"ids\[1\] has the shape \(1,\), but lists\[1\] has 2 rows"),
        ({"ids": [[0, 1], [2, -3]]}, nk.RangeError, r"lists\[1\], ids\[1\] is -3"),
        ({"ids": [[0, 1], [2, 3]], "mask": np.ones(3, bool)}, nk.RangeError, r"ids\[1\] is 3, but mask has only 3"),
    ],
)
def test_mistakes_with_lists_are_named(changes, error, message):
    with pytest.raises(error, match=message):
        nk.search_lists(**{"q": np.ones((1, 3)), "lists": [np.ones((2, 3))] * 2, "probes": [[0, 1]], **changes})


@pytest.mark.parametrize(("dtype", "metric"), KINDS)
@given(seed=st.integers(0, 999), share=st.floats(0, 1), is_against_itself=st.booleans())
def test_radius_search_compares_the_full_matrix(dtype, metric, seed, share, is_against_itself):
    rng = np.random.default_rng(seed)
    vectors = random_rows(rng, dtype, 90, 11)
    queries = vectors if is_against_itself else random_rows(rng, dtype, 5, 11)
    table = nk.cdist(queries, vectors.copy(), metric)
    radius = np.quantile(table, share, method="lower")
    offsets, values, ids = nk.search_radius(queries, None if is_against_itself else nk.pack(vectors), radius, metric)
    assert (offsets[0], len(offsets), offsets[-1]) == (0, len(queries) + 1, len(ids))
    for query, row in enumerate(table):
        within = np.flatnonzero(row >= radius if metric == "dot" else row <= radius)
        within = within[within > query] if is_against_itself else within
        within = within[best_first(row[within], within, metric)]
        assert_same(
            (values[offsets[query] : offsets[query + 1]], ids[offsets[query] : offsets[query + 1]]),
            (row[within], within),
        )


def test_radius_search_keeps_to_its_limit(rng):
    rows = random_rows(rng, "f32", 2000, 4)
    assert len(nk.search_radius(rows[0], rows, np.inf, limit=2000)[2]) == 2000
    for threads in (1, 2):
        with pytest.raises(nk.RangeError, match=r"more than limit=1999 pairs are within the radius of inf"):
            nk.search_radius(rows, rows, np.inf, limit=1999, threads=threads)
        # To go through all these pairs would take hours, even if none were computed.
        with pytest.raises(nk.RangeError, match="more than limit=10 "):
            nk.search_radius(np.ones((2**24, 1), np.int8), None, 1, limit=10, threads=threads)
    with pytest.raises(ValueError, match="radius is NaN"):
        nk.search_radius(rows, rows, np.nan)
    offsets, values, ids = nk.search_radius(rows[:2], rows, 0, mask=np.arange(2000) != 0, id_base=5, dtype="f32")
    assert_same((offsets, values, ids), (np.array([0, 0, 1]), np.zeros(1, np.float32), np.array([6])))


@pytest.mark.parametrize(("bits", "error"), [(1, 0.76), (4, 0.11), (8, 0.011)])
def test_compressed_vectors_estimate_within_the_documented_error(rng, bits, error):
    rows, queries = random_rows(rng, "f32", 500, 200) + 5, random_rows(rng, "f64", 10, 200) + 5
    codes = nk.compress(rows, bits)
    assert (codes.shape, codes.bits, nk.pack(rows).bits) == ((500, 200), bits, None)
    assert codes.nbytes == len(codes.to_bytes()) < 512 * (224 * bits / 8 + 24) + 2000
    values, ids = nk.search(queries, codes, 500, "dot")
    center = rows.mean(axis=0)
    scale = np.linalg.norm(rows - center, axis=1)[ids] * np.linalg.norm(queries - center, axis=1)[:, None] / 200**0.5
    errors = (values - np.take_along_axis(queries @ rows.T, ids, axis=1)) / scale
    assert values.dtype == np.float32
    assert 0.8 * error < errors.std() < 1.05 * error


def test_compressed_vectors_are_edited_and_saved_like_any_pack(rng, tmp_path):
    rows, center = random_rows(rng, "f32", 100, 40) / 9, np.full(40, 0.01)
    codes = nk.compress(rows[:0], 4, center=center)
    for part in np.array_split(rows[::-1], 7):
        codes.append(part)
    codes.replace(0, rows)
    codes.save(tmp_path / "códigos.pack")
    expected = nk.search(rows[:5], nk.compress(rows, 4, center=center))
    for twin in (codes, nk.load(tmp_path / "códigos.pack"), pickle.loads(pickle.dumps(codes)), copy.deepcopy(codes)):
        assert_same(nk.search(rows[:5], twin), expected)
        twin.truncate(50)
        twin.reserve(50)
        assert twin.to_bytes() == nk.compress(rows[:50], 4, center=center).to_bytes()
    assert_same(nk.search(rows[:5], codes[20:40]), nk.search(rows[:5], nk.compress(rows[20:40], 4, center=center)))
    assert repr(codes).startswith("Pack(shape=(50, 40), bits=4,")


def test_calls_that_need_the_rows_refuse_compressed_vectors(rng):
    rows = random_rows(rng, "f32", 5, 8)
    codes = nk.compress(rows)
    for call in (
        codes.unpack,
        codes[1:].to_bytes,
        lambda: codes.pack_into(rows),
        lambda: nk.pack(codes),
        lambda: nk.cdist(rows, codes),
        lambda: nk.score(rows, codes, [0]),
        lambda: nk.matmul(rows, codes),
        lambda: nk.search(rows, codes, metric="hamming"),
        lambda: nk.search_radius(codes, None, 1),
    ):
        with pytest.raises(TypeError, match="compressed"):
            call()
    with pytest.raises(ValueError, match="bits is 3"):
        nk.compress(rows, 3)
    with pytest.raises(ValueError, match=r"nk\.compress"):
        nk.search(rows, nk.quantize(rows, "i8"))


@given(rows=st.lists(st.integers(0, 69)))
def test_removal_reports_the_rows_that_moved(rows):
    ids = np.arange(70)
    packed = nk.pack(np.float32([ids, -ids]).T)
    moved_from, moved_to = packed.remove(rows)
    ids[moved_to] = ids[moved_from]
    ids = ids[: len(packed)]
    assert sorted(ids) == sorted(set(range(70)) - set(rows))
    assert_same(packed.unpack(), np.float32([ids, -ids]).T)
    with pytest.raises(nk.RangeError, match=r"rows\[0\] is 70"):
        packed.remove(70)


def test_the_ivf_example_finds_the_neighbours():
    printed = subprocess.check_output([sys.executable, DOCS / "examples/ivf_index.py"], text=True)
    recalls = [float(figure) for figure in re.findall(r": ([\d.]+)$", printed, re.MULTILINE)]
    assert len(recalls) == 2
    assert min(recalls) > 0.97
