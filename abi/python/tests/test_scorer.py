"""nk.score with along_rows=True, against sums in f64."""

import nkernels as nk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, random_rows, wide


@pytest.mark.parametrize(("query_type", "dtype"), [("f32", "f32"), ("f32", "f16"), ("bf16", "bf16")])
@given(depth=st.integers(1, 200), slots=st.integers(0, 40), threads=st.integers(1, 3))
def test_floats_are_sums_of_squared_differences(query_type, dtype, depth, slots, threads):
    rng = np.random.default_rng(depth)
    queries, vectors = random_rows(rng, query_type, 3, depth), random_rows(rng, dtype, 50, depth)
    candidates = rng.integers(-1, 50, (3, slots))
    values = nk.score(queries, vectors, candidates, "sqeuclidean", along_rows=True, threads=threads)
    exact = ((wide(queries)[:, None] - wide(vectors)[candidates]) ** 2).sum(axis=2)
    assert values.dtype == np.float32
    np.testing.assert_allclose(values, np.where(candidates < 0, np.inf, exact), rtol=(depth + 2) * 2**-24)


@pytest.mark.parametrize(("dtype", "metric"), [("i8", "dot"), ("u8", "cosine"), ("u1", "hamming"), ("u1", "jaccard")])
def test_integers_are_those_of_the_full_matrix(rng, dtype, metric):
    queries, vectors = random_rows(rng, dtype, 4, 133), random_rows(rng, dtype, 50, 133)
    candidates = rng.integers(0, 50, 7)
    expected = nk.cdist(queries, vectors, metric)[:, candidates]
    assert_same(nk.score(queries, vectors, candidates, metric, along_rows=True), expected)


def test_an_f64_query_is_rounded_to_f32():
    vectors = np.array([[3, 4], [6, 8]], np.float32)
    assert_same(nk.score(np.zeros(2), vectors, [1, 0], "euclidean", along_rows=True), np.array([10, 5], np.float32))


def test_what_a_scorer_cannot_take_is_named(rng):
    vectors = random_rows(rng, "f32", 5, 5)
    with pytest.raises(ValueError, match="is a pack"):
        nk.score(vectors, nk.pack(vectors), [0], along_rows=True)
    with pytest.raises(ValueError, match="adjacent elements"):
        nk.score(vectors, vectors.T, [0], along_rows=True)
    with pytest.raises(TypeError, match="f64"):
        nk.score(vectors, vectors, [0], dtype="f64", along_rows=True)
    with pytest.raises(IndexError, match="candidates"):
        nk.score(vectors, vectors, [5], along_rows=True)
