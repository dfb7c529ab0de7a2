"""Convolutions of 8-bit integers, requantized to 8 bits, and their packed filters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, final

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._heads import Shape, count, counts
from ._inputs import describe_output, read_bytes
from ._q_matmul import read_requantization
from ._saving import AnyPath, write_atomically
from ._types import type_name

if TYPE_CHECKING:
    from ._core import _Array, _Out, _Progress

# Where an order keeps the batch, the channels, the height and the width.
_AXES = {"NCHW": (0, 1, 2, 3), "NHWC": (0, 3, 1, 2)}
_BYTE_TYPES = {"i8": np.int8, "u8": np.uint8}


def _read_order(order: str) -> Shape:
    if order not in _AXES:
        raise ValueError(f"order must be 'NCHW' or 'NHWC', not {order!r}")
    return _AXES[order]


def _spread(given: Any, name: str, length: int) -> Shape:
    """One number counts for both directions, and a direction's padding for both its ends."""
    is_list = isinstance(given, Iterable) and getattr(given, "ndim", 1) != 0
    numbers = counts(given, name) if is_list else (count(given, name, 0),)
    if len(numbers) not in (1, 2, length):
        sides = ", or (top, left, bottom, right)" if length == 4 else ""
        raise ValueError(f"{name} must be a number or (down, across){sides}, not {numbers}")
    return numbers * (length // len(numbers))


def _read_window(stride: Any, dilation: Any, padding: Any) -> tuple[Shape, Shape, Shape]:
    return _spread(stride, "stride", 2), _spread(dilation, "dilation", 2), _spread(padding, "padding", 4)


def _result_shape(x_shape: Shape, w_shape: Shape, groups: int, window: tuple[Shape, ...], axes: Shape) -> Shape:
    extents = _core.convolved_shape([x_shape[axis] for axis in axes], w_shape, groups, window)
    return tuple(extents[axes.index(axis)] for axis in range(4))


def _has_elements_apart(array: NDArray[Any]) -> bool:
    """False for broadcast arrays and sliding windows of bytes, which the library refuses."""
    if array.flags.c_contiguous:
        return True
    span = 1
    for stride, extent in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if extent > 1 and stride < span:
            return False
        span += (extent - 1) * stride
    return True


def _read_images(given: Any, name: str) -> NDArray[Any]:
    array = read_bytes(given, name)
    if array.ndim != 4:
        raise ValueError(f"{name} must have 4 axes, not the shape {array.shape}")
    return array if _has_elements_apart(array) else array.copy()


def _prepare_result(out: Any, dtype: object, shape: Shape) -> NDArray[Any]:
    named = None if dtype is None else type_name(dtype)
    array, found = (None, named or "i8") if out is None else describe_output(out, "out")[:2]
    if found not in _BYTE_TYPES:
        raise TypeError(f"dtype or out must be i8 or u8, not {found}")
    if array is None:
        return np.empty(shape, _BYTE_TYPES[found])
    if named not in (None, found):
        raise TypeError(f"dtype is {named}, but out has type {found}")
    if array.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {array.shape}")
    if not array.flags.writeable or not _has_elements_apart(array):
        raise ValueError("out must be writable, and its elements apart")
    return array


@final
class FilterPack:
    """The filters of a convolution, rearranged once into the order in which q_conv2d reads them. It never changes.

    w: [outputs, channels / groups, height, width], in i8 or u8 and with any strides. The groups divide the outputs.
    """

    __slots__ = ("__weakref__", "_bytes", "_dtype", "_groups", "_shape")

    def __init__(self, w: _Array, groups: int = 1, *, threads: int | None = None) -> None:
        self._hold(_core.pack_filter_bytes(_read_images(w, "w"), count(groups, "groups", 0), threads))

    def _hold(self, packed: NDArray[np.uint8]) -> FilterPack:
        self._bytes = packed
        self._shape, self._dtype, self._groups = _core.describe_filters(packed)
        return self

    @classmethod
    def _of(cls, found: object) -> FilterPack:
        if not isinstance(found, np.ndarray):
            raise TypeError("data is another kind of pack, not a FilterPack")
        return cls.__new__(cls)._hold(found)

    @classmethod
    def from_bytes(cls, data: Any, verify: bool = True, *, threads: int | None = None) -> FilterPack:
        """The filters from a copy of what to_bytes gave, checked as by nkernels.load."""
        return cls._of(_core.adopt(np.frombuffer(data, np.uint8), True, bool(verify), threads))

    @property
    def shape(self) -> Shape:
        """(outputs, channels of a group, height, width)"""
        return self._shape

    @property
    def dtype(self) -> str:
        """'i8' or 'u8'"""
        return self._dtype

    @property
    def groups(self) -> int:
        """The groups that share out the channels and the outputs."""
        return self._groups

    @property
    def nbytes(self) -> int:
        """The size in memory, and of what save and to_bytes give."""
        return self._bytes.size

    def to_bytes(self) -> bytes:
        """The filters with their checksums, the same on every CPU."""
        return self._bytes.tobytes()

    def save(self, path: AnyPath) -> None:
        """Writes what to_bytes gives, for nkernels.load. The file is replaced whole or not at all."""
        write_atomically(path, self._bytes)

    def __sizeof__(self) -> int:
        return super().__sizeof__() + self.nbytes

    def __reduce__(self) -> tuple[Any, ...]:
        return FilterPack.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"FilterPack(shape={self._shape}, groups={self._groups}, dtype={self._dtype!r})"


def q_conv2d_shape(
    x_shape: Iterable[int],
    w_shape: Iterable[int],
    *,
    stride: int | Iterable[int] = 1,
    padding: int | Iterable[int] = 0,
    dilation: int | Iterable[int] = 1,
    groups: int = 1,
    order: str = "NCHW",
) -> Shape:
    """The shape of what q_conv2d gives for x and w of these shapes. It refuses the same shapes and settings."""
    shapes = counts(x_shape, "x_shape", 4), counts(w_shape, "w_shape", 4)
    return _result_shape(
        *shapes, count(groups, "groups", 0), _read_window(stride, dilation, padding), _read_order(order)
    )


def q_conv2d(
    x: _Array,
    w: _Array | FilterPack,
    bias: _Array | None = None,
    x_zero: int = 0,
    w_zero: int = 0,
    out_zero: int = 0,
    multiplier: _Array = 1.0,
    *,
    stride: int | Iterable[int] = 1,
    padding: int | Iterable[int] = 0,
    dilation: int | Iterable[int] = 1,
    groups: int | None = None,
    order: str = "NCHW",
    ties: str = "away",
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any:
    """The convolution of images in i8 or u8, requantized as by q_matmul, whose other arguments it shares.

    order: the axes of x and of the result, "NCHW" or "NHWC". x and out may have any strides.
    w: [outputs, channels / groups, height, width] in either order, or its FilterPack, which saves packing it each time.
    bias, multiplier: [outputs]; the multiplier may be one number.
    stride, dilation: a number or (down, across). Input row = output row x stride + tap x dilation - padding.
    padding: likewise, or (top, left, bottom, right). It reads as x_zero.
    groups: by default 1, or those of a FilterPack. With as many as x has channels the convolution is depthwise.
    """
    images, axes, window = _read_images(x, "x"), _read_order(order), _read_window(stride, dilation, padding)
    filters = w if isinstance(w, FilterPack) else FilterPack(w, 1 if groups is None else groups, threads=threads)
    if groups not in (None, filters.groups):
        raise ValueError(f"groups is {groups}, but w was packed for {filters.groups}")
    result = _prepare_result(out, dtype, _result_shape(images.shape, filters.shape, filters.groups, window, axes))
    if out is not None and np.may_share_memory(images, result):
        images = images.copy()
    requantization = read_requantization(filters.shape[0], bias, multiplier, ties)
    settings = (x_zero, w_zero, out_zero, *requantization, threads, progress)
    _core.convolve(result.transpose(axes), images.transpose(axes), filters._bytes, window, settings)
    return result if out is None else out
