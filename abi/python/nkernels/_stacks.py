"""Mends the arguments of BLAS, linear algebra and sorting that the extension cannot use as they are."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._heads import Shape
from ._inputs import TensorBits, output_array, read_array, typed

# What holds each type of ml_dtypes exactly.
_WIDER_TYPES = dict.fromkeys(("bf16", "e4m3", "e5m2", "e2m3", "e3m2", "e2m1"), "float32") | {"i4": "int8", "u4": "int8"}


def widened(array: NDArray[Any], dtype: str) -> NDArray[Any]:
    """The values of an array from read_array in one of NumPy's own types."""
    if isinstance(typed(array, dtype), TensorBits):
        floats: NDArray[Any] = _core.convert(typed(array.reshape(-1), dtype), "f32")
        return floats.reshape(array.shape)
    return array.astype(_WIDER_TYPES[dtype]) if dtype in _WIDER_TYPES else array


def _kind(array: NDArray[Any], given: Any) -> str:
    """The kind of an argument's numbers. NumPy reads a list of ints as floats if it has both -1 and 2**63."""
    is_rounded = (
        isinstance(given, list | tuple)
        and array.dtype == np.float64
        and array.max(initial=0) >= 2**63
        and all(isinstance(number, int) for number in np.array(given, object).flat)
    )
    return "u" if is_rounded else array.dtype.kind


def promoted(arguments: dict[str, Any], keeps_integers: bool) -> dict[str, NDArray[Any]]:
    """Arrays of one type. Floats promote as in NumPy, but to f32 at least."""
    arrays = {name: widened(*read_array(given, name)) for name, given in arguments.items()}
    kinds = {_kind(array, arguments[name]) for name, array in arrays.items()}
    if keeps_integers and "f" not in kinds:
        for name, array in arrays.items():
            if not np.can_cast(array.dtype, np.int64) and int(array.max(initial=0)) >= 2**63:
                raise OverflowError(f"{name} holds {int(array.max())}, which does not fit int64")
        common: np.dtype[Any] = np.dtype(np.int64)
    elif keeps_integers or kinds == {"f"}:
        common = np.result_type(np.float32, *(array.dtype for array in arrays.values()))
    else:
        common = np.dtype(np.float64)  # numpy.linalg does so for integers of any width
    return {name: array.astype(common, copy=False) for name, array in arrays.items()}


def merged(array: NDArray[Any], item_axes: int, batch: Shape) -> NDArray[Any]:
    """The same items with one leading axis for all of `batch`, or with none if one item serves it all."""
    own, item = array.shape[: array.ndim - item_axes], array.shape[array.ndim - item_axes :]
    if math.prod(own) == 1:
        return array.reshape(item)
    return np.broadcast_to(array, batch + item).reshape(math.prod(batch), *item)


def target_of(out: Any, like: NDArray[Any], shape: Shape) -> NDArray[Any]:
    """The elements of `out`, which must take a result of this shape, with the type of `like`."""
    array = output_array(out, "out")
    if array.dtype != like.dtype:
        raise TypeError(f"out must have the result's type, {like.dtype}, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {array.shape}")
    if not array.flags.writeable:
        raise ValueError("out must be writable, not read-only")
    return array
