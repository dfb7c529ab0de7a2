"""nk.linalg by LAPACK's measure of accuracy, and beside NumPy and SciPy."""

import itertools
import pickle

import nkernels as nk
import numpy as np
import pytest
import scipy.linalg
from nkernels.linalg import LinAlgError, Status
from support import assert_same, input_forms, wide, writable_layouts

linalg = nk.linalg
each_type = pytest.mark.parametrize("dtype", [np.float32, np.float64])
REGULAR = ("random", "ill-conditioned", "repeated", "tiny", "huge")
ORDERS = (0, 1, 2, 8, 37, 100)


def matrix_of(rng, kind, dtype, m, n, symmetric=False):
    k, is_f64 = min(m, n), dtype == np.float64
    values = {
        "ill-conditioned": np.logspace(0, -15 if is_f64 else -6, k),
        "repeated": np.where(np.arange(k) < k // 2, 2.0, 1.0),
        "rank-deficient": np.where(np.arange(k) < k // 2, 1.0, 0.0),
        "zero": np.zeros(k),
    }.get(kind, rng.uniform(0.1, 1, k))
    left, right = (np.linalg.qr(rng.standard_normal((length, k)))[0] for length in (m, n))
    scale = (1e150 if is_f64 else 1e18) ** {"tiny": -1, "huge": 1}.get(kind, 0)
    return (scale * (left * values) @ (left if symmetric else right).T).astype(dtype)


def norm(a):
    return abs(wide(a)).sum(axis=0).max(initial=0)


def assert_small(error, scale, a):
    """LAPACK's threshold of 30 n eps, where eps is half of NumPy's."""
    assert norm(error) <= 15 * max(a.shape) * float(np.finfo(a.dtype).eps) * scale


def assert_solves(a, x, b):
    assert (x.dtype, x.shape) == (b.dtype, b.shape)
    assert_small(wide(a) @ x - b, norm(a) * norm(x), a)


def assert_orthonormal(columns, a):
    assert_small(wide(columns).T @ columns - np.eye(columns.shape[1]), 1, a)


@pytest.mark.parametrize(
    ("batch", "sides"),
    [((5,), (5,)), ((3,), (3,)), ((), (4,)), ((2, 1), (3,)), ((3,), ()), ((0,), (0,)), ((2,) + (1,) * 7, (3,))],
)
def test_one_vector_for_each_system(rng, batch, sides):
    a, b = rng.standard_normal((*batch, 5, 5)) + 9 * np.eye(5), rng.standard_normal((*sides, 5))
    for found, matrices in (
        (linalg.solve(a, b, vectors=True), a),
        (linalg.lu_solve(linalg.lu_factor(a), b, "T", vectors=True), a.swapaxes(-1, -2)),
        (linalg.solve_triangular(a, b, vectors=True), np.triu(a)),
    ):
        np.testing.assert_allclose(found, np.linalg.solve(matrices, b[..., None])[..., 0], 0, 1e-14, strict=True)


def test_vectors_are_asked_for_and_have_a_status_each():
    a, b = np.stack([2 * np.eye(2), np.zeros((2, 2))]), np.array([[2.0, 4.0], [6.0, 8.0]])
    assert linalg.solve(a[:1], b).tolist() == [[[1, 2], [3, 4]]]
    with pytest.raises(LinAlgError, match="item 1") as caught:
        linalg.solve(a, b, vectors=True, out=b)
    assert (caught.value.statuses.tolist(), b[0].tolist()) == ([Status.SUCCESS, Status.SINGULAR], [1, 2])
    with pytest.raises(ValueError, match="vectors=True"):
        linalg.solve(a, np.ones((3, 2)))


@each_type
@pytest.mark.parametrize("kind", REGULAR)
def test_solving_and_lu(rng, dtype, kind):
    for n in ORDERS:
        a, b = matrix_of(rng, kind, dtype, n, n), rng.standard_normal((n, 3)).astype(dtype)
        x, factors = linalg.solve(a, b), linalg.lu_factor(a)
        assert_solves(a, x, b)
        assert_solves(a, linalg.solve(a, b[:, 0]), b[:, 0])
        assert_same(linalg.lu_solve(factors, b), x)
        assert_solves(a.T, linalg.lu_solve(factors, b, "T"), b)
        assert_solves(a, scipy.linalg.lu_solve(factors, b), b)
        assert_solves(a, linalg.lu_solve(scipy.linalg.lu_factor(a), b), b)


@each_type
@pytest.mark.parametrize("kind", REGULAR)
def test_cholesky(rng, dtype, kind):
    for n in ORDERS:
        a = matrix_of(rng, kind, dtype, n, n, symmetric=True)
        a = np.tril(a) + np.tril(a, -1).T
        junk = np.triu(np.full_like(a, np.nan), 1)
        lower = linalg.cholesky(a + junk)
        assert_small(wide(lower) @ lower.T - a, norm(a), a)
        assert not np.triu(lower, 1).any() and (lower.diagonal() > 0).all()
        assert_same(linalg.cholesky(a + junk.T, upper=True), lower.T)


@each_type
@pytest.mark.parametrize("n", [1, 8, 70])
def test_triangular_systems_agree_with_scipy(rng, dtype, n):
    a, b = (2 * np.eye(n) + rng.uniform(-1, 1, (n, n)) / n).astype(dtype), rng.standard_normal((n, 5)).astype(dtype)
    for settings in [(), *itertools.product((0, 1, 2, "N", "T", "C"), (False, True), (False, True))]:
        expected = scipy.linalg.solve_triangular(a, b, *settings)
        assert_small(linalg.solve_triangular(a, b, *settings) - expected, norm(expected), a)


@each_type
@pytest.mark.parametrize("kind", [*REGULAR, "rank-deficient", "zero"])
def test_qr_and_svd(rng, dtype, kind):
    for m, n in ((0, 0), (0, 3), (3, 0), (1, 1), (1, 5), (8, 8), (90, 7), (20, 45), (70, 70)):
        a, k = matrix_of(rng, kind, dtype, m, n), min(m, n)
        q, r = linalg.qr(a)
        u, s, vh = linalg.svd(a)
        assert [part.shape for part in (q, r, u, s, vh)] == [(m, k), (k, n), (m, k), (k,), (k, n)]
        assert all(part.dtype == dtype for part in (q, r, u, s, vh))
        assert_small(wide(q) @ r - a, norm(a), a)
        assert_small((wide(u) * s) @ vh - a, norm(a), a)
        for columns in (q, u, vh.T):
            assert_orthonormal(columns, a)
        assert not np.tril(r, -1).any() and (np.diff(s) <= 0).all() and (s >= 0).all()
        assert_small((s - scipy.linalg.svdvals(wide(a)))[None], float(s.max(initial=0)), a)
        assert_same((linalg.qr(a, "r"), linalg.svdvals(a), linalg.svd(a, True, compute_uv=False)), (r, s, s))


@each_type
@pytest.mark.parametrize("kind", ["random", "repeated", "tiny", "huge", "zero"])
def test_determinants_agree_with_numpy(rng, dtype, kind):
    for n in ORDERS:
        a = matrix_of(rng, kind, dtype, n, n)
        tolerance = 15 * n * np.finfo(dtype).eps
        sign, logarithm = np.linalg.slogdet(wide(a))
        found = linalg.slogdet(a)
        assert found.sign == sign and type(found.sign) is type(found.logabsdet) is type(linalg.det(a)) is dtype
        np.testing.assert_allclose(found.logabsdet, logarithm, rtol=tolerance, atol=tolerance)
        with np.errstate(over="ignore", under="ignore"):
            expected = dtype(sign * np.exp(logarithm))
        # The reference loses digits in proportion to its logarithm.
        error_of_exp = np.finfo(float).eps * abs(logarithm) if sign else 0
        np.testing.assert_allclose(linalg.det(a), expected, tolerance + error_of_exp, np.finfo(dtype).tiny)


def test_results_are_named_as_in_numpy():
    a = np.eye(2)
    assert linalg.qr(a, "complete")._fields == ("Q", "R")
    assert linalg.svd(a, full_matrices=True)._fields == ("U", "S", "Vh")
    assert linalg.slogdet(a)._fields == ("sign", "logabsdet")


def definite(rng, *shape):
    a = rng.standard_normal(shape)
    return a @ a.swapaxes(-1, -2) + np.eye(shape[-1])


SIDES = np.arange(8.0).reshape(4, 2)
CALLS = {
    "solve": lambda a, **keywords: linalg.solve(a, SIDES, **keywords),
    "solve vector": lambda a, **keywords: linalg.solve(a, SIDES[:, 1], **keywords),
    "solve_triangular": lambda a, **keywords: linalg.solve_triangular(a, SIDES, **keywords),
    "lu_solve": lambda a, **keywords: linalg.lu_solve((a, [1, 1, 3, 3]), SIDES, **keywords),
    **{name: getattr(linalg, name) for name in ("cholesky", "det", "svdvals", "lu_factor", "slogdet", "qr", "svd")},
}


def parts_of(result):
    return tuple(result) if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("batch", [(19,), (2, 1, 3), (0, 2), (2, 1) * 4])
def test_a_stack_has_the_bits_of_its_items(rng, name, batch):
    call, a = CALLS[name], definite(rng, *batch, 4, 4)
    stacked = parts_of(call(a, threads=2))
    assert [part.shape for part in stacked] == [batch + part.shape for part in parts_of(call(np.eye(4)))]
    for place in np.ndindex(batch):
        assert_same(tuple(part[place] for part in stacked), parts_of(call(a[place])))


@pytest.mark.parametrize("name", CALLS)
def test_inputs_and_out_in_any_form(rng, name):
    call, a = CALLS[name], definite(rng, 3, 4, 4)
    before, expected = a.copy(), call(a)
    for form in (*input_forms(a), a.tolist()):
        assert_same(call(form), expected)
    repeated = np.broadcast_to(a[0], a.shape)
    assert_same(call(repeated), call(repeated.copy()))
    assert_same(a, before)
    if not isinstance(expected, tuple):
        over_the_input = a.reshape(-1)[: expected.size].reshape(expected.shape)
        for out in (*writable_layouts(np.zeros_like(expected)), over_the_input):
            assert call(a, out=out) is out
            assert_same(out, expected)


@pytest.mark.parametrize(("left", "right"), [((5, 1), (3,)), ((), (2, 3)), ((2, 1) * 4, (3,)), ((), (2,) * 7)])
def test_both_sides_broadcast(rng, left, right):
    a, b = definite(rng, *left, 4, 4), rng.standard_normal((*right, 4, 2))
    x = linalg.solve(a, b)
    np.testing.assert_allclose(x, np.linalg.solve(a, b), atol=1e-13, strict=True)
    assert_same(linalg.lu_solve(linalg.lu_factor(a), b), x)
    for order in "CF":
        sides = np.array(np.broadcast_to(b, x.shape), order=order)
        assert_same(linalg.solve(a, sides, out=sides), x)


@pytest.mark.parametrize(
    ("left", "right", "result"),
    [(int, int, float), (bool, np.int8, float), ("f4", "f8", float), ("f4", np.int8, float), ("f2", "f4", "f4")],
)
def test_types_promote(left, right, result):
    assert_same(linalg.solve(np.eye(2, dtype=left), np.array([3, 4], right)), np.array([3, 4], result))


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_non_finite_items_raise_and_the_rest_are_computed(rng, name, value):
    a = definite(rng, 2, 3, 4, 4)
    expected = parts_of(CALLS[name](a))
    a[1, 1, 2, 2] = value
    with pytest.raises(np.linalg.LinAlgError) as caught:
        CALLS[name](a)
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == str(caught.value) and "4" in str(error)
    assert error.statuses.tolist() == [[0, 0, 0], [0, Status.NOT_FINITE, 0]]
    good = error.statuses == Status.SUCCESS
    assert_same(tuple(part[good] for part in parts_of(error.result)), tuple(part[good] for part in expected))


@pytest.mark.parametrize(
    ("call", "statuses"),
    [
        (lambda: linalg.solve([[1, 2], [2, 4]], [1, 1]), Status.SINGULAR),
        (lambda: linalg.lu_factor(np.zeros((3, 3))), Status.SINGULAR),
        (lambda: linalg.solve_triangular([[1, 2], [3, 0]], [1, 1]), Status.SINGULAR),
        (lambda: linalg.cholesky([[1, 2], [2, 1]]), Status.NOT_POSITIVE_DEFINITE),
        (lambda: linalg.solve([[1.0]], [np.nan]), Status.NOT_FINITE),
        (lambda: linalg.solve([[[1e-300]], [[1]], [[0]]], [1e300]), [Status.OVERFLOW, 0, Status.SINGULAR]),
        (lambda: linalg.svdvals(np.full((2, 2), 3e38, np.float32)), Status.OVERFLOW),
    ],
)
def test_each_failure_has_its_status(call, statuses):
    with pytest.raises(LinAlgError) as caught:
        call()
    assert caught.value.statuses.tolist() == statuses


def test_a_huge_batch_of_empty_items_takes_no_memory():
    items = 2**50
    assert linalg.cholesky(np.empty((items, 0, 0))).shape == (items, 0, 0)
    assert linalg.svdvals(np.empty((items, 3, 0))).shape == (items, 0)
    assert linalg.solve(np.zeros((2, 2)), np.empty((items, 2, 0))).shape == (items, 2, 0)


EYE, TALL = np.eye(2), np.ones((3, 2))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: linalg.solve(TALL, [1, 2, 3]), ValueError, r"a must have square .* \(3, 2\)"),
        (lambda: linalg.solve(EYE, TALL), ValueError, r"b has the shape \(3, 2\)"),
        (lambda: linalg.solve([EYE] * 2, [EYE] * 3), ValueError, "must broadcast"),
        (lambda: linalg.solve(EYE, 1), ValueError, "b must have at least 1 axis"),
        (lambda: linalg.det([1, 2]), ValueError, "a must have at least 2 axes"),
        (lambda: linalg.cholesky(EYE * 1j), TypeError, "real numbers"),
        (lambda: linalg.cholesky(EYE, upper="U"), TypeError, "upper must be True or False"),
        (lambda: linalg.qr(TALL, "complete"), ValueError, "mode='complete'"),
        (lambda: linalg.qr(EYE, "raw"), ValueError, "mode must be"),
        (lambda: linalg.svd(TALL, full_matrices=True), ValueError, "full_matrices"),
        (lambda: linalg.solve_triangular(EYE, EYE, trans=3), ValueError, "trans must be"),
        (lambda: linalg.lu_solve(EYE, EYE), TypeError, "pair"),
        (lambda: linalg.lu_solve((EYE, [0]), EYE), ValueError, "piv has the shape"),
        (lambda: linalg.lu_solve((EYE, [0.0, 1.0]), EYE), TypeError, "piv must hold integers"),
        (lambda: linalg.lu_solve((EYE, [0, 2]), EYE), nk.RangeError, "pivots"),
    ],
)
def test_errors_name_the_argument(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_long_columns_with_a_mean_keep_their_digits(rng, dtype):
    """30 n eps is lax for so many rows. One running sum over them all would be off by thousands of eps."""
    eps = np.finfo(dtype).eps
    for a in (np.ones((200_000, 12), dtype), rng.integers(0, 256, (200_000, 12)).astype(dtype)):
        u, s, _ = nk.linalg.svd(a)
        for columns in (u, nk.linalg.qr(a)[0]):
            exact = np.ascontiguousarray(columns.T, np.longdouble)
            assert max(abs((exact[i] * exact[j]).sum() - (i == j)) for i in (0, 1, 11) for j in (0, 9, 11)) < 300 * eps
        assert np.abs(s - np.linalg.svd(a.astype(np.float64), compute_uv=False)).max() < 300 * eps * s[0]


def test_a_triangle_that_is_singular_and_not_finite_is_not_finite():
    with pytest.raises(LinAlgError, match="infinity or a NaN"):
        nk.linalg.solve_triangular([[0, np.nan], [0, 1]], [1, 1])
