"""Stable sorting along any axis, of any real type."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import RangeError
from ._inputs import read_array, with_dtype
from ._stacks import target_of, widened

if TYPE_CHECKING:
    from ._core import _Array, _Flag, _Out

_LIBRARY_TYPES = frozenset(map(np.dtype, (np.float32, np.float64, np.int32, np.int64)))


def _keys(array: NDArray[Any], dtype: str) -> NDArray[Any]:
    """Values in the same order, of a type that the library sorts."""
    array = widened(array, dtype)
    if array.dtype.kind == "u" and array.itemsize >= 4:
        signed = np.dtype(f"i{array.itemsize}")
        shifted: NDArray[Any] = array.view(signed) ^ signed.type(np.iinfo(signed).min)
        return shifted
    return array.astype(np.promote_types(array.dtype, np.float32 if array.dtype.kind == "f" else np.int32), copy=False)


def _arrange(
    a: Any, axis: SupportsIndex | None, descending: _Flag, gives_indices: bool, out: _Out, threads: int | None
) -> Any:
    array, dtype = (a, "") if type(a) is np.ndarray and a.dtype in _LIBRARY_TYPES else read_array(a, "a")
    if axis is None:
        array, axis = array.reshape(-1), 0
    try:
        axis = operator.index(axis)
    except TypeError:
        raise TypeError(f"axis must be an integer or None, not {type(axis).__name__}") from None
    if not -array.ndim <= axis < array.ndim:
        raise RangeError(f"a has the shape {array.shape}, and so no axis {axis}")
    if array.dtype in _LIBRARY_TYPES and array.ndim <= _core.max_rank:
        return _core.sort_along(array, axis, descending, gives_indices, out, threads)

    shape, axis = array.shape, axis % array.ndim
    lines = array.reshape(math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :]))
    gathers = not gives_indices and array.dtype not in _LIBRARY_TYPES
    result = _core.sort_along(_keys(lines, dtype), 1, descending, gives_indices or gathers, None, threads)
    if gathers:
        result = with_dtype(np.take_along_axis(lines, result, 1), dtype)
    if out is None:
        return result.reshape(shape)
    target_of(out, result, shape)[...] = result.reshape(shape)
    return out


def sort(
    a: _Array,
    axis: SupportsIndex | None = -1,
    *,
    descending: _Flag = False,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """The elements of a in order along an axis, or all of them in one row for axis=None. out may be a.

    Equal elements keep their order, in either direction. -0 equals +0, and NaN is above infinity.
    """
    return _arrange(a, axis, descending, False, out, threads)


def argsort(
    a: _Array,
    axis: SupportsIndex | None = -1,
    *,
    descending: _Flag = False,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """The int64 positions along the axis from which sort would take its elements."""
    return _arrange(a, axis, descending, True, out, threads)
