"""nk.sort and nk.argsort beside NumPy's stable sort."""

import ml_dtypes
import nkernels as nk
import numpy as np
import pytest
from dlpack_tensor import Tensor
from numpy.lib.stride_tricks import sliding_window_view
from support import assert_same, input_forms, writable_layouts


def assert_sorts(a, axis, keys=None):
    keys = a if keys is None else keys
    values, keys, along = (a.ravel(), keys.ravel(), 0) if axis is None else (a, keys, axis)
    ascending = np.argsort(keys, along, kind="stable")
    # The reverse of a stable sort of the reversed keys descends, with ties still in their order.
    descending = keys.shape[along] - 1 - np.flip(np.argsort(np.flip(keys, along), along, kind="stable"), along)
    for descends, expected in ((False, ascending), (True, descending)):
        assert_same(nk.argsort(a, axis, descending=descends), expected)
        found = nk.sort(a, axis, descending=descends, threads=2)
        assert (found.dtype, found.shape) == (a.dtype, expected.shape)
        assert found.tobytes() == np.take_along_axis(values, expected, along).tobytes()


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("length", [0, 1, 13, 300, 20_000])
def test_floats_with_ties_zeros_and_nan(rng, dtype, length):
    pool = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, np.finfo(np.float32).smallest_subnormal]
    values = np.where(rng.random(length) < 0.3, rng.choice(pool, length), rng.standard_normal(length)).astype(dtype)
    assert_sorts(values, -1, values.astype(np.float64))


@pytest.mark.parametrize("dtype", [np.int64, np.int32, np.uint64, np.uint32, np.int16, np.uint8, np.longlong])
def test_integers_over_their_whole_range(rng, dtype):
    limits = np.iinfo(dtype)
    pool = rng.integers(limits.min, limits.max, 1000, np.dtype(dtype).name, endpoint=True).view(dtype)
    pool[:2] = limits.min, limits.max
    assert_sorts(rng.choice(pool, 5000), 0)


@pytest.mark.parametrize("shape", [(5, 40, 3), (3, 0, 2), (2,) * 8, (2, 1, 3) * 3 + (4,)])
def test_every_axis(rng, shape):
    a = rng.integers(0, 9, shape).astype(np.float32)
    for axis in (None, -1, *range(len(shape))):
        assert_sorts(a, axis)
        assert_sorts(a.T > 4, axis)


@pytest.mark.parametrize("dtype", [np.float64, np.int16])
def test_inputs_and_out_in_any_form(rng, dtype):
    a = rng.integers(0, 9, (4, 30, 3)).astype(dtype)
    order, values = np.argsort(a, 1, kind="stable"), np.sort(a, 1)
    for form in input_forms(a):
        assert_same((nk.argsort(form, 1), nk.sort(form, 1)), (order, values))
    for repeating in (np.broadcast_to(a[0], a.shape), sliding_window_view(a[0, :, 0], 5)):
        assert_sorts(repeating, 0)
    for out in writable_layouts(a):
        assert nk.sort(out, 1, out=out) is out
        assert_same(out, values)
    assert_same(nk.sort(a, 1, out=a[::-1, ::-1]), values)


def test_lists_tensors_and_indices_over_their_keys():
    assert_same(nk.sort([[3, 1], [2, 0]], None), np.arange(4))
    keys = np.array([30, 10, 20])
    narrow = keys.astype(ml_dtypes.bfloat16)
    assert_same(nk.sort(Tensor(narrow, "bf16")), narrow[[1, 2, 0]])
    assert nk.argsort(keys, out=keys).tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: nk.sort([1.0], 1), nk.RangeError, "no axis 1"),
        (lambda: nk.sort(1.0), nk.RangeError, "no axis -1"),
        (lambda: nk.sort([1.0], 0.0), TypeError, "axis must be an integer"),
        (lambda: nk.sort(["a"]), TypeError, "real numbers"),
        (lambda: nk.sort(np.ma.array([1.0])), TypeError, "masked"),
        (lambda: nk.sort([1.0], descending="yes"), TypeError, "descending"),
        (lambda: nk.argsort([1.0], out=np.zeros(1)), TypeError, "int64, not float64"),
        (lambda: nk.sort([True], out=np.zeros(2, bool)), ValueError, "out must have shape"),
    ],
)
def test_errors_name_the_argument(call, error, words):
    with pytest.raises(error, match=words):
        call()
