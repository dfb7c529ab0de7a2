"""Search, score, merge and MaxSim against sorting and indexing the full matrix."""

import itertools

import nkernels as nk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, random_rows, wide

KINDS = [("f32", "cosine"), ("bf16", "dot"), ("i8", "euclidean"), ("e4m3", "sqeuclidean"), ("u1", "hamming")]


@pytest.mark.parametrize(("dtype", "metric"), KINDS)
@given(rows=st.integers(0, 200), k=st.integers(1, 30), share=st.floats(0, 1), base=st.integers(0, 2**40))
def test_search_is_a_stable_sort_of_the_kept_rows(dtype, metric, rows, k, share, base):
    rng = np.random.default_rng(rows)
    queries, vectors = random_rows(rng, dtype, 3, 11), random_rows(rng, dtype, rows, 11)
    mask = rng.random((3, rows)) < share
    values, ids = nk.search(queries, nk.pack(vectors), k, metric, mask=mask, id_base=base)
    for query, row in enumerate(nk.cdist(queries, vectors, metric)):
        order = np.argsort(-row if metric == "dot" else row, kind="stable")
        best = order[mask[query, order]][:k]
        assert ids[query].tolist() == [*(best + base), *[-1] * (k - len(best))]
        assert_same(values[query, : len(best)], row[best])


@pytest.mark.parametrize(("dtype", "metric"), KINDS)
@given(cut=st.integers(0, 90), k=st.integers(1, 100))
def test_merged_ranges_give_the_whole_search(dtype, metric, cut, k):
    rng = np.random.default_rng(cut)
    queries, vectors = random_rows(rng, dtype, 3, 11), nk.pack(random_rows(rng, dtype, 90, 11))
    parts = [nk.search(queries, vectors[cut:], k, metric, id_base=cut), nk.search(queries, vectors[:cut], k, metric)]
    assert_same(nk.merge(parts, k, metric), nk.search(queries, vectors, k, metric))


@pytest.mark.parametrize(("dtype", "metric"), KINDS)
def test_score_picks_from_the_full_matrix(rng, dtype, metric):
    queries, vectors = random_rows(rng, dtype, 4, 33), random_rows(rng, dtype, 50, 33)
    candidates = rng.integers(0, 50, (4, 7))
    expected = np.take_along_axis(nk.cdist(queries, vectors, metric), candidates, axis=1)
    assert_same(nk.score(queries, vectors, candidates, metric), expected)


def test_maxsim_matches_numpy(rng):
    queries, documents = random_rows(rng, "f32", 9, 20), random_rows(rng, "f32", 40, 20)
    query_offsets, document_offsets = [0, 4, 9], [0, 1, 18, 40]
    dots = wide(queries) @ wide(documents).T
    expected = [
        [dots[top:bottom, left:right].max(axis=1).sum() for left, right in itertools.pairwise(document_offsets)]
        for top, bottom in itertools.pairwise(query_offsets)
    ]
    np.testing.assert_allclose(nk.maxsim(queries, query_offsets, documents, document_offsets), expected, rtol=1e-12)
