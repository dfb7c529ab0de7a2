"""Arrays of [tokens, heads, depth], [tokens, heads x depth] or one token's [heads x depth], as the matrices of C."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._codes import PER_BYTE
from ._inputs import describe_output, read_array, typed

Shape = tuple[int, ...]


def count(given: Any, name: str, least: int) -> int:
    try:
        number = operator.index(given)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(given).__name__}") from None
    if not least <= number < 2**63:
        raise ValueError(f"{name} must be from {least} to 2**63 - 1, not {number}")
    return number


def entries(given: Any, name: str, length: int | None = None) -> tuple[Any, ...]:
    if not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a sequence, not {type(given).__name__}")
    found = tuple(given)
    if length not in (None, len(found)):
        raise ValueError(f"{name} must have {length} entries, not {len(found)}")
    return found


def counts(given: Any, name: str, length: int | None = None) -> Shape:
    return tuple(count(each, f"each of {name}", 0) for each in entries(given, name, length))


def _flatten(array: NDArray[Any], name: str) -> NDArray[Any]:
    """A view if the heads follow each other evenly, and otherwise a copy."""
    if array.ndim == 2:
        return array
    if array.ndim == 3:
        tokens, heads, depth = array.shape
        return array.reshape(tokens, heads * depth)
    if array.ndim == 1:
        return array[None]
    raise ValueError(f"{name} must be [tokens, heads, depth] or [tokens, heads x depth], not {array.shape}")


def read_heads(given: Any, name: str) -> tuple[Any, Shape]:
    """The matrix for the extension to read, and the shape that came."""
    # The extension itself mends or refuses a plain array's type, and a decoding loop has no time to do so twice.
    if type(given) is np.ndarray:
        return _flatten(given, name), given.shape
    array, dtype = read_array(given, name)
    return typed(_flatten(array, name), dtype), array.shape


def depth_of(shape: Shape, name: str, heads: int) -> int:
    """The depth of an array that must have this many heads."""
    if len(shape) == 3 and shape[1] == heads:
        return shape[2]
    if len(shape) == 3 or shape[-1] % heads:
        raise ValueError(f"{name} must hold {heads} heads of one depth, which the shape {shape} does not")
    return shape[-1] // heads


def heads_of(shape: Shape, name: str, depth: int) -> int:
    """The heads of an array that must have this depth."""
    if len(shape) == 3 and shape[2] == depth:
        return shape[1]
    if len(shape) == 3 or depth == 0 or shape[-1] % depth:
        raise ValueError(f"{name} must hold heads of depth {depth}, which the shape {shape} does not")
    return shape[-1] // depth


class Target:
    """An array to write to or to change in place. Call finish once the extension has written `matrix`."""

    __slots__ = ("_array", "_flat", "matrix", "shape")

    def __init__(self, given: Any, name: str, shape: Shape | None = None) -> None:
        if type(given) is np.ndarray:
            array, dtype = given, ""
        else:
            array, dtype, _ = describe_output(given, name)
        if dtype in PER_BYTE:
            raise TypeError(f"{name} must be an array or a tensor of floats, not Codes")
        if shape is not None and array.shape != shape:
            raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
        self.shape: Shape = array.shape
        self._flat = _flatten(array, name)
        self._array: NDArray[Any] | None = None  # set if _flat is a copy of it
        if array.ndim == 3 and not array.flags.c_contiguous and not np.may_share_memory(array, self._flat):
            if not array.flags.writeable:
                raise ValueError(f"{name} must be writable, not read-only")
            self._array = array
        self.matrix = typed(self._flat, dtype) if dtype else self._flat

    def finish(self) -> None:
        if self._array is not None:
            self._array[...] = self._flat.reshape(self.shape)
