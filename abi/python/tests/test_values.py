"""Products, distances and conversions against NumPy, SciPy and ml_dtypes."""

import ml_dtypes
import nkernels as nk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import FLOATS, INTEGERS, TYPES, assert_same, random_rows, wide

# Sizes on both sides of a tile's rows, a panel's 16 columns and a group's depth.
cases = given(rows=st.integers(0, 20), columns=st.integers(0, 70), depth=st.integers(0, 130), seed=st.integers(0, 999))


def assert_product(found, a, b):
    """Floats within the bound of any order of summation, depth x epsilon x sum |a b|; integers exact."""
    epsilon = np.finfo(found.dtype).eps if found.dtype.kind == "f" else 0
    assert found.shape == (len(a), len(b))
    assert (abs(found - wide(a) @ wide(b).T) <= a.shape[1] * epsilon * (abs(wide(a)) @ abs(wide(b)).T)).all()


@pytest.mark.parametrize("dtype", TYPES)
@cases
def test_dots_match_numpy(dtype, rows, columns, depth, seed):
    rng = np.random.default_rng(seed)
    a, b = random_rows(rng, dtype, rows, depth), random_rows(rng, dtype, columns, depth)
    found = nk.dots(a, nk.pack(b))
    widened = {"f64": "float64", "f32": "float64"}.get(dtype, {"i": "int32", "u": "uint32"}.get(dtype[0], "float32"))
    assert found.dtype == widened
    assert_product(found, a, b)
    assert_same(nk.dots(a, b, threads=2), found)
    assert_same(nk.dots(a[1:3], b), found[1:3])
    assert_product(nk.dots(b), b, b)


@pytest.mark.parametrize("dtype", TYPES)
def test_f32_rows_are_not_rounded_to_the_pack(rng, dtype):
    a, b = random_rows(rng, "f32", 5, 37), random_rows(rng, dtype, 21, 37)
    assert_product(nk.dots(a, nk.pack(b)), a, b)


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cosine"])
@pytest.mark.parametrize("dtype", FLOATS | INTEGERS)
def test_distances_match_scipy(rng, dtype, metric):
    a, b = random_rows(rng, dtype, 9, 67), random_rows(rng, dtype, 35, 67)
    tolerance = 1e-12 if dtype in ("f64", "f32") else 1e-5
    for found, other in ((nk.cdist(a, nk.pack(b), metric), b), (nk.cdist(a, metric=metric), a)):
        np.testing.assert_allclose(found, cdist(wide(a), wide(other), metric), rtol=tolerance, atol=1e-15)


@cases
def test_bit_distances_match_scipy(rows, columns, depth, seed):
    rng, depth = np.random.default_rng(seed), depth + 1
    a, b = random_rows(rng, "u1", rows, depth), random_rows(rng, "u1", columns, depth)
    np.testing.assert_array_equal(nk.cdist(a, b, "hamming"), np.rint(cdist(a, b, "hamming") * depth))
    np.testing.assert_allclose(nk.cdist(a, b, "jaccard"), cdist(a, b, "jaccard"), atol=2**-23)


def test_a_common_offset_does_not_cancel(rng):
    a = random_rows(rng, "f32", 20, 50) + np.float32(1e4)
    np.testing.assert_allclose(nk.cdist(a, a, dtype="f32"), cdist(a, a), rtol=1e-3)


@pytest.mark.parametrize("dtype", [name for name in FLOATS if name not in ("f64", "f32")])
@given(st.lists(st.floats(-500, 500, width=32), min_size=1))
def test_conversion_matches_ml_dtypes(dtype, values):
    largest = float(ml_dtypes.finfo(FLOATS[dtype]).max)
    values = np.array(values, np.float32)
    expected = values.clip(-largest, largest).astype(FLOATS[dtype]).astype(np.float32)
    assert_same(nk.convert(nk.convert(values, dtype), "f32"), expected)


def test_accumulate_adds_to_out(rng):
    a, out = random_rows(rng, "i8", 4, 9), np.full((4, 4), 7, np.int32)
    assert nk.dots(a, a, out=out, accumulate=True) is out
    np.testing.assert_array_equal(out, wide(a) @ wide(a).T + 7)


def test_compensated_sums_keep_what_plain_ones_lose():
    assert nk.dots([1e17, 1.0, -1e17], [1.0, 1.0, 1.0], compensated=True) == 1


def test_signed_bits_count_as_minus_and_plus_one(rng):
    a, bits = random_rows(rng, "i8", 3, 70), random_rows(rng, "u1", 5, 70)
    assert_product(nk.dots(a, bits, signed_bits=True), a, np.where(bits, 1, -1))
