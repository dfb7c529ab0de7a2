"""Arrays with any number of leading axes, as the matrices of C."""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from . import _core
from ._codes import Codes
from ._heads import Shape
from ._inputs import describe_output, read_array, typed

_MATRICES = (_core.Parts, _core.Pack, Codes)


def read_rows(given: Any, name: str) -> tuple[Any, Shape]:
    """The rows for the extension to read, with one or two axes, and the shape that came."""
    # The extension itself mends or refuses a plain array's type, and a decoding loop has no time to do so twice.
    if type(given) is np.ndarray and 0 < given.ndim <= 2:
        return given, given.shape
    if isinstance(given, _MATRICES):
        return given, cast(Any, given).shape
    array, dtype = (given, "") if type(given) is np.ndarray else read_array(given, name)
    shape = array.shape
    if not shape:
        raise ValueError(f"{name} must have at least 1 axis, not be a single number")
    return typed(array if len(shape) <= 2 else array.reshape(math.prod(shape[:-1]), shape[-1]), dtype), shape


def with_axes(axes: Shape, call: Callable[..., Any], out: Any, *arguments: Any, name: str = "out") -> Any:
    """call(out, *arguments), whose result has a row for each place in `axes`, with those axes in place of its rows."""
    if out is None:
        result = call(None, *arguments)
        return result.reshape(axes + result.shape[1:])
    array, dtype, _ = describe_output(out, name)
    if array.shape[: len(axes)] != axes:
        raise ValueError(f"{name} must have a shape that begins with {axes}, not {array.shape}")
    rows = array.reshape(math.prod(axes), *array.shape[len(axes) :])
    call(typed(rows, dtype), *arguments)
    if not np.may_share_memory(array, rows):
        array[...] = rows.reshape(array.shape)
    return out


def by_rows(shape: Shape, call: Callable[..., Any], out: Any, *arguments: Any) -> Any:
    """call(out, *arguments), whose result has a row for each row of an input that came with this shape."""
    return call(out, *arguments) if len(shape) <= 2 else with_axes(shape[:-1], call, out, *arguments)
