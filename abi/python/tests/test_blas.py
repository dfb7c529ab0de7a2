"""nk.blas beside NumPy in a wider type, and for i64 beside Python's own integers."""

import ml_dtypes
import nkernels as nk
import numpy as np
import pytest
from dlpack_tensor import Tensor
from numpy.lib.stride_tricks import as_strided, sliding_window_view
from support import Lent, assert_same, input_forms, writable_layouts

blas = nk.blas
each_type = pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64])


def whole(rng, dtype, *shape):
    """Small integers, whose sums are exact in every type and order."""
    return rng.integers(1, 10, shape).astype(dtype)


def from_q10(numerators):
    return [value // 1024 if value >= 0 else -(-value // 1024) for value in np.ravel(numerators)]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("m", "n", "k"), [(1, 1, 1), (8, 8, 8), (7, 17, 3), (70, 33, 300)])
def test_floats_are_within_the_bound_of_rounding(rng, dtype, m, n, k):
    a, b, c = (rng.standard_normal(shape).astype(dtype) for shape in ((m, k), (k, n), (m, n)))
    calls = [
        (blas.matmul, (a, b), {}, lambda a, b: a @ b),
        (blas.gemm, (a, b, c), {"alpha": 0.5, "beta": 3}, lambda a, b, c: a @ b / 2 + 3 * c),
        (blas.gemv, (a, b[:, 0], c[:, 0]), {"alpha": 2, "beta": 0.25}, lambda a, x, y: 2 * a @ x + y / 4),
        (blas.dot, (a[0], b[:, 0]), {}, lambda x, y: x @ y),
        (blas.axpy, (a[0], b[:, 0]), {"alpha": 1.5}, lambda x, y: 1.5 * x + y),
        (blas.scale, (a[0],), {"alpha": 1.5}, lambda x: 1.5 * x),
    ]
    for function, inputs, factors, reference in calls:
        found, precise = function(*inputs, **factors), [given.astype(np.longdouble) for given in inputs]
        assert found.dtype == dtype
        assert (abs(found - reference(*precise)) <= (k + 2) * np.finfo(dtype).eps * reference(*map(abs, precise))).all()
        assert_same(function(*inputs, **factors, threads=2), found)


@pytest.mark.parametrize("bits", [6, 10, 26, 29])
def test_integers_are_exact(rng, bits):
    a, b, c = (rng.integers(-(2**bits), 2**bits, shape) for shape in ((19, 23), (23, 35), (19, 35)))
    big_a, big_b, big_c = (given.astype(object) for given in (a, b, c))
    assert blas.matmul(a, b).tolist() == (big_a @ big_b).tolist()
    assert blas.gemm(a, b, c, alpha=-1, beta=7).tolist() == (7 * big_c - big_a @ big_b).tolist()
    expected = (777 * big_a) @ big_b - 3001 * big_c
    assert blas.gemm(a, b, c, alpha_q10=777, beta_q10=-3001).ravel().tolist() == from_q10(expected)
    assert blas.gemv(a, b[:, 0], c[:, 0], alpha_q10=777, beta_q10=-3001).tolist() == from_q10(expected[:, 0])
    assert blas.dot(a[0], b[:, 0]) == big_a[0] @ big_b[:, 0]
    assert blas.scale(a[0], alpha_q10=-333).tolist() == from_q10(-333 * big_a[0])
    assert blas.axpy(a[0], a[1], alpha_q10=-333).tolist() == (big_a[1] + from_q10(-333 * big_a[0])).tolist()


def test_intermediates_may_be_beyond_64_bits():
    x, y = [2**62, 2**62, 5], [2**62, -(2**62), 3]
    assert blas.dot(x, y) == 15
    assert blas.gemv([x], y).tolist() == [15]
    assert blas.matmul([x], np.transpose([y])).tolist() == [[15]]
    assert blas.scale([-(2**63), 2**63 - 1]).tolist() == [-(2**63), 2**63 - 1]


def test_overflow_raises_and_leaves_out_as_it_was():
    x = np.array([1, 2**62])
    calls = [
        ((2, 2), lambda out: blas.matmul(np.diag(x), np.diag(x), out=out)),
        ((2, 2), lambda out: blas.gemm(np.diag(x), np.diag([1, 2]), out, out=out)),
        ((2, 1, 1), lambda out: blas.gemm(x[:, None, None], [[2]], 1, out=out)),
        ((2,), lambda out: blas.gemv(np.diag(x), x, out=out)),
        ((2,), lambda out: blas.axpy(x, x, out=out)),
        ((2,), lambda out: blas.axpy(x, out, 2, out=out)),
        ((2,), lambda out: blas.scale(x, 2, out=out)),
        ((), lambda out: blas.dot(x, x, out=out)),
        ((), lambda out: blas.dot([2**63, -1], [1, 1], out=out)),
        ((), lambda out: blas.dot(np.array([2**63], np.uint64), [0], out=out)),
    ]
    for shape, call in calls:
        for out in (np.full(shape, 7), np.full(shape, 7, order="F")):
            with pytest.raises(OverflowError):
                call(out)
            assert (out == 7).all()


@each_type
@pytest.mark.parametrize(
    ("left", "right"),
    [
        *(((3,), (3,)), ((3,), (3, 4)), ((2, 3), (3,)), ((3,), (5, 3, 4)), ((5, 2, 3), (3,))),
        *(((5, 1, 2, 3), (6, 3, 4)), ((2, 0), (0, 4)), ((0, 3), (3, 4)), ((0, 2, 3), (1, 3, 4)), ((2, 2, 0), (0,))),
        *(((2,) * 6 + (2, 3), (3,)), ((2, 1) * 4 + (2, 3), (3, 1, 2, 3, 4)), ((3,), (2,) * 7 + (3, 4))),
    ],
)
def test_shapes_are_numpys(rng, dtype, left, right):
    a, b = whole(rng, dtype, *left), whole(rng, dtype, *right)
    assert_same(blas.matmul(a, b), a @ b)
    out = np.zeros((a @ b).shape, dtype, order="F")
    assert blas.matmul(a, b, out=out) is out
    assert_same(out, np.asarray(a @ b))


@each_type
def test_inputs_and_out_in_any_form(rng, dtype):
    a, b, c = whole(rng, dtype, 2, 5, 3), whole(rng, dtype, 3, 4), whole(rng, dtype, 2, 5, 4)
    for left, right, addend in zip(input_forms(a), input_forms(b), input_forms(c), strict=True):
        assert_same(blas.gemm(left, right, addend), a @ b + c)
    for matrix, x in zip(input_forms(a[0]), input_forms(b[:, 0]), strict=True):
        assert_same(blas.gemv(matrix, x), a[0] @ b[:, 0])
        assert_same(blas.axpy(x, x, 2), blas.scale(x, 3))
        assert_same(blas.dot(x, x), b[:, 0] @ b[:, 0])
    for out in writable_layouts(c):
        assert blas.gemm(a, b, out, beta=2, out=out) is out
        assert_same(out, a @ b + 2 * c)
    lent = Lent(np.zeros_like(c))
    assert blas.gemm(a, b, c[0, 0], out=lent) is lent
    assert_same(lent.array, a @ b + c[0, 0])
    windows = sliding_window_view(whole(rng, dtype, 9), 3)
    for repeating in (windows, *(np.broadcast_to(part, a.shape) for part in (a[0], a[:, :1], a[..., :1]))):
        assert_same(blas.matmul(repeating, b), repeating @ b)


@each_type
def test_out_may_overlap_the_inputs(rng, dtype):
    a, x = whole(rng, dtype, 20, 20), whole(rng, dtype, 20)
    steps = [
        (a, lambda a: blas.matmul(a, a, out=a), a @ a),
        (a, lambda a: blas.gemm(a, a.T, a, out=a), a @ a.T + a),
        (a, lambda a: blas.gemm(a, a, a.T, out=a), a @ a + a.T),
        (x, lambda x: blas.gemv(a, x, x, out=x), a @ x + x),
        (x, lambda x: blas.axpy(x, x, 2, out=x), 3 * x),
        (x, lambda x: blas.axpy(x[::-1], x, out=x), x[::-1] + x),
        (x, lambda x: blas.scale(x[::-1], 2, out=x), 2 * x[::-1]),
    ]
    for given, step, expected in steps:
        assert_same(step(given.copy()), expected)


def test_a_beta_of_zero_ignores_nan():
    c = np.full((7, 17), np.nan)
    assert (blas.gemm(np.ones((7, 3)), np.ones((3, 17)), c, beta=0, out=c) == 3).all()


@pytest.mark.parametrize(
    ("left", "right", "result"),
    [
        *((np.int8, np.uint8, np.int64), (bool, bool, np.int64), (np.uint64, np.longlong, np.int64)),
        *((ml_dtypes.int4, np.int32, np.int64), (np.float16, ml_dtypes.bfloat16, np.float32)),
        *((np.float32, np.int16, np.float32), (np.float32, np.int32, np.float64), (np.float32, float, np.float64)),
    ],
)
def test_types_promote(left, right, result):
    assert_same(blas.matmul(np.ones((1, 300), left), np.ones(300, right)), np.array([300], result))


def test_a_bf16_tensor_counts_as_f32(rng):
    a = whole(rng, ml_dtypes.bfloat16, 2, 3, 3)
    assert_same(blas.matmul(Tensor(a, "bf16"), a), a.astype(np.float32) @ a.astype(np.float32))


ONES = np.ones((2, 2))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: blas.matmul(ONES, np.ones((3, 2))), ValueError, r"a has the shape \(2, 2\), but b .* \(3, 2\)"),
        (lambda: blas.matmul([ONES] * 2, [ONES] * 3), ValueError, "must broadcast"),
        (lambda: blas.matmul(2.0, ONES), ValueError, "a must have at least 1 axis"),
        (lambda: blas.matmul(ONES, None), TypeError, "b must be an array of real numbers"),
        (lambda: blas.matmul(ONES * 1j, ONES), TypeError, "a must be an array of real numbers"),
        (lambda: blas.matmul(np.ma.array(ONES), ONES), TypeError, "masked"),
        (lambda: blas.matmul(ONES, ONES, out=np.ones((2, 2), np.float32)), TypeError, "float64, not float32"),
        (lambda: blas.matmul(ONES, ONES, out=np.ones(4)), ValueError, r"out must have shape \(2, 2\)"),
        (lambda: blas.matmul(ONES, ONES, out=np.broadcast_to(1.0, (2, 2))), ValueError, "read-only"),
        (lambda: blas.matmul(ONES, ONES, out=as_strided(np.ones(3), (2, 2), (8, 8))), ValueError, "apart"),
        (lambda: blas.matmul(ONES, ONES, out=[]), TypeError, "out must be an array"),
        (lambda: blas.matmul(ONES, ONES, threads=-1), ValueError, "threads"),
        (lambda: blas.gemm(ONES, ONES[0]), ValueError, "b must have at least 2 axes"),
        (lambda: blas.gemm(ONES, ONES, np.ones(3)), ValueError, "c has the shape"),
        (lambda: blas.gemm(ONES, ONES, beta=1), ValueError, "beta needs c"),
        (lambda: blas.gemm(ONES, ONES, alpha_q10=1024), TypeError, "for integer operands"),
        (lambda: blas.gemv(ONES, ONES), ValueError, "x must have 1 axis"),
        (lambda: blas.dot([1], [1, 2]), ValueError, "lengths must agree"),
        (lambda: blas.scale([1], 0.5), TypeError, "alpha_q10 in 1024ths"),
        (lambda: blas.scale([1], 1, alpha_q10=1), TypeError, "not both"),
        (lambda: blas.scale([1], 2**53), ValueError, "alpha must be from"),
        (lambda: blas.scale([1.0], "2"), TypeError, "alpha must be a number"),
    ],
)
def test_errors_name_the_argument(call, error, words):
    with pytest.raises(error, match=words):
        call()
