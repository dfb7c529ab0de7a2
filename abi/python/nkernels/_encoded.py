"""Matrices of codes: making them from stored parts or from values, and reading their values back."""

from __future__ import annotations

import math
import mmap
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._batches import by_rows, read_rows, with_axes
from ._codes import PER_BYTE, Codes
from ._format import AFFINE, CODEBOOK, GGUF, SCALED, Format, read_format
from ._heads import Shape, count
from ._inputs import describe_input, read_array, read_ids, typed
from ._types import ENCODED_ONLY, NAMES, type_name

if TYPE_CHECKING:
    from ._core import _Array, _Out, _Rows

# The types that the scales of blocks may have: plain bytes, or what the format reads those bytes as.
_BLOCK_SCALE_TYPES = {"mx": ("u8", "i8", "e8m0"), "mx_ceiling": ("u8", "i8", "e8m0"), "nvfp4": ("u8", "i8", "e4m3")}


def _read_bytes(given: Any, name: str) -> tuple[NDArray[Any], str]:
    """As read_array, but also for the types of one byte that only ml_dtypes has, such as that of MX scales."""
    if isinstance(given, np.ndarray) and given.dtype.name.startswith("float8_") and given.dtype.name not in NAMES:
        return _read_bytes(given.view(np.uint8), name)[0], ENCODED_ONLY.get(given.dtype.name, given.dtype.name)
    array, dtype = read_array(given, name)
    if array.itemsize != 1 or array.ndim == 0:
        raise TypeError(f"{name} must be an array of bytes, not of {array.dtype} with the shape {array.shape}")
    return array, dtype


def _matrix(array: NDArray[Any]) -> NDArray[Any]:
    return array.reshape(math.prod(array.shape[:-1]), array.shape[-1])


def _as_codes(raw: NDArray[Any], format: Format, depth: int) -> NDArray[Any] | Codes:
    """The bytes in the element type that the library expects of them."""
    rows = _matrix(raw)
    if format._has_nibbles:
        return Codes(rows, "i4" if format.code == "i4" else "u4", depth)
    return rows.view(np.int8) if format.code == "i8" else rows


def _read_codes(given: Any, format: Format, depth: int | None) -> tuple[NDArray[np.uint8], int]:
    """The bytes of the codes, and the depth."""
    if isinstance(given, Codes):
        raw, dtype, found = given.raw, given.dtype, given.depth
    else:
        raw, dtype = _read_bytes(given, "codes")
        found = raw.shape[-1]
        if dtype in PER_BYTE:
            shared = describe_input(_matrix(raw), "codes", "")[0]
            raw = shared.reshape(*raw.shape[:-1], shared.shape[-1])
        elif format._has_nibbles:
            found = 2 * found if depth is None else depth
    # Bytes and nibbles say nothing of their meaning, but any other type must be the format's own. Against u8, signed
    # bytes are no mere container: they say that the codes are negative.
    containers = ("u8", "i8", "u4") if format._has_nibbles else () if format.code == "u8" else ("u8", "i8")
    if dtype not in (format.code, *containers):
        raise TypeError(f"codes of {dtype} do not fit {format}")
    if depth not in (None, found):
        raise ValueError(f"depth is {depth}, but the codes have depth {found}")
    return raw.view(np.uint8), found


def _read_part(given: Any, name: str, rows: Shape, scaling: str | None = None) -> Any:
    """Scales or zeros, with the leading axes `rows` and optionally one for the blocks, as a matrix."""
    if given is None or isinstance(given, Codes):
        return given
    if scaling in _BLOCK_SCALE_TYPES:
        array, dtype = _read_bytes(given, name)
        if dtype not in (fitting := _BLOCK_SCALE_TYPES[scaling]):
            raise TypeError(f"{name} of {dtype} do not fit the scaling {scaling!r}, which takes {fitting[-1]} or bytes")
    else:
        array, dtype = read_array(given, name)
    if rows not in (array.shape, array.shape[:-1]):
        raise ValueError(f"{name} must have a shape that begins with {rows}, as the codes do, not {array.shape}")
    return typed(_matrix(array[..., None] if array.shape == rows else array), dtype)


def _read_floats(given: Any, name: str) -> NDArray[np.float32]:
    """Scales of a whole tensor, of slabs or of rows, as a column."""
    array, dtype = read_array(given, name)
    column: NDArray[np.float32] = _core.convert(typed(array.reshape(-1, 1), dtype), "f32")
    return column


class Encoded(_core.Parts):
    """A matrix of codes and scales, [..., depth], that is read where its arrays lie. pack makes a faster copy.

    This makes one from stored parts; quantize, view_gguf and from_codebook make the others. Values are code x scale x
    global_scale for small floats, and (code - zero) x scale for integers.

    codes: an array of bytes, or of the format's own type. Codes of 4 bits or fewer share a byte, the first in its
        low half, unless the array is of ml_dtypes' int4, uint4 or float4_e2m1fn. Give depth if it is odd.
    scales: [..., blocks] for each row: bytes or float8_e8m0fnu for MX, bytes or float8_e4m3fn for NVFP4, and any type
        for integers. With the scaling "row" one number for each row, and with "tensor" one, or one for each expert.
    zeros: for integers, shaped as the scales.
    global_scale: for NVFP4, one number, or one for each expert.
    """

    _format: Format
    _shape: Shape
    _stored: tuple[Any, ...]  # codes, scales, zeros, global scale and codebook, as the properties give them

    def __init__(
        self,
        format: Any,
        codes: _Array | Codes,
        scales: _Array | None = None,
        *,
        zeros: _Array | Codes | None = None,
        global_scale: _Array | None = None,
        depth: int | None = None,
    ) -> None:
        chosen = read_format(format)
        if chosen._fields[0] not in (SCALED, AFFINE):
            raise ValueError(f"a matrix of {chosen} comes from view_gguf or from_codebook")
        raw, depth = _read_codes(codes, chosen, depth)
        rows = raw.shape[:-1]
        if global_scale is None:
            global_scale = chosen.global_scale
        if scales is not None and chosen.scaling in ("tensor", "row"):
            scales_read = _read_floats(scales, "scales")
        else:
            scales_read = _read_part(scales, "scales", rows, chosen.scaling)
        parts = (
            _as_codes(raw, chosen, depth),
            scales_read,
            _read_part(zeros, "zeros", rows),
            None if global_scale is None else _read_floats(global_scale, "global_scale"),
            None,
        )
        self._hold(chosen, (*rows, depth), parts, (raw, scales, zeros, global_scale, None))

    def _hold(self, format: Format, shape: Shape, parts: tuple[Any, ...], stored: tuple[Any, ...]) -> Encoded:
        # Only quantizing takes a global scale from the format. In a matrix it is one of the parts.
        fields = (*format._fields[:-1], 0.0)
        super().__init__(fields, parts, math.prod(shape[:-1]), shape[-1], len(shape) == 1)
        self._format, self._shape, self._stored = format, shape, stored
        return self

    @property
    def format(self) -> Format:
        """How the values are stored."""
        return self._format

    @property
    def shape(self) -> Shape:
        """The shape in elements."""
        return self._shape

    @property
    def codes(self) -> NDArray[np.uint8]:
        """The bytes of each row: its codes, its GGUF blocks or its indices into the codebook."""
        raw: NDArray[np.uint8] = self._stored[0]
        return raw.view()

    @property
    def scales(self) -> Any:
        """The scales, or None."""
        return self._stored[1]

    @property
    def zeros(self) -> Any:
        """The zero points of affine integers, or None."""
        return self._stored[2]

    @property
    def global_scale(self) -> Any:
        """The second level of NVFP4's scales, or None."""
        return self._stored[3]

    @property
    def codebook(self) -> Any:
        """The codebook, or None."""
        return self._stored[4]

    def __sizeof__(self) -> int:
        parts = (part for part in self._stored if part is not None)
        return super().__sizeof__() + sum(getattr(part, "nbytes", None) or sys.getsizeof(part) for part in parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self._format, self._shape, *self._stored)

    def __repr__(self) -> str:
        return f"Encoded(shape={self._shape}, format={self._format})"


def _rebuild(format: Format, shape: Shape, codes: Any, scales: Any, zeros: Any, scale: Any, codebook: Any) -> Encoded:
    if format._fields[0] == GGUF:
        return view_gguf(codes, format, shape)
    if format._fields[0] == CODEBOOK:
        return from_codebook(codes, codebook)
    if format.scaling in _BLOCK_SCALE_TYPES:
        # A pickle from version 1.0 may hold these bytes under any type.
        raw, dtype = _read_bytes(scales, "scales")
        scales = scales if dtype in _BLOCK_SCALE_TYPES[format.scaling] else raw.view(np.uint8)
    return Encoded(format, codes, scales, zeros=zeros, global_scale=scale, depth=shape[-1])


def view_gguf(raw: Any, type: Any, shape: Sequence[int] | None = None) -> Encoded:
    """A GGUF tensor that is read where its bytes lie, as in a mapped file. The arguments are those of pack_gguf."""
    format = read_format(type.upper() if isinstance(type, str) else type)
    if format._fields[0] != GGUF:
        raise TypeError(f"type must be a GGUF type such as 'Q4_K', not {type!r}")
    _, name, block, block_bytes, _ = _core.gguf_info(format.code)
    is_buffer = isinstance(raw, bytes | bytearray | memoryview | mmap.mmap)
    array, dtype = read_array(np.frombuffer(raw, np.uint8) if is_buffer else raw, "raw")
    if dtype not in ("u8", "i8", name.lower().removeprefix("f8_")) or array.ndim == 0:
        raise TypeError(f"raw must be the bytes of {name} as an array of uint8, not of {array.dtype}")
    if array.strides[-1] != array.itemsize:
        array = np.ascontiguousarray(array)
    array = array.view(np.uint8)
    implied = (*array.shape[:-1], array.shape[-1] // block_bytes * block)
    if shape is None and array.ndim == 1 and block != 1:
        raise ValueError("shape is needed, since raw has one axis")
    if shape is None and array.shape[-1] % block_bytes:
        raise ValueError(
            f"the rows of raw have {array.shape[-1]} bytes, which are not whole {name} blocks of {block_bytes}"
        )
    extents = implied if shape is None else tuple(count(length, "each of shape", 0) for length in shape)
    if not extents or extents[-1] % block:
        raise ValueError(f"the rows of the shape {extents} are not whole {name} blocks of {block} elements")
    if extents != implied and extents[::-1] == implied and array.shape[-1] != block_bytes:
        raise ValueError(f"shape must be {implied}, as raw has it: GGUF files list the axes backwards")
    stored = (*extents[:-1], extents[-1] // block * block_bytes)
    if math.prod(stored) != array.size:
        raise ValueError(f"raw has {array.size} bytes, but {name} of the shape {extents} has {math.prod(stored)}")
    array = array.reshape(stored)
    absent = (None,) * 4
    return Encoded.__new__(Encoded)._hold(format, extents, (_matrix(array), *absent), (array, *absent))


def pack_gguf(raw: Any, type: Any, shape: Sequence[int] | None = None, *, threads: int | None = None) -> _core.Pack:
    """Packs a GGUF tensor for matmul. The pack holds the same blocks, so it is about as small.

    raw: the tensor's bytes, as a uint8 array or a buffer.
    type: a name such as "Q4_K", or the number in the file. F32, F16, BF16 and F8_E4M3 make a plain pack.
    shape: (n, k), or (experts, n, k) for grouped_matmul. By default it follows from that of raw, whose last axis is
        then the bytes of a row, as the gguf package gives them.

    The Q and K weights of a Llama in a GGUF file are ordered for rope(..., interleaved=True).
    """
    return _core.pack(view_gguf(raw, type, shape), threads=threads)


def from_codebook(indices: _Array, codebook: _Rows) -> Encoded:
    """The matrix whose rows are the entries that `indices`, [..., depth / d], choose of codebook, [entries, d].

    There are at most 256 entries. The codebook may itself be quantized. uint8 indices are read where they lie.
    """
    array, dtype = read_array(indices, "indices")
    if dtype != "u8" or array.ndim == 0:
        array = read_ids(indices, "indices", np.uint8)
    entries, shape = read_rows(codebook, "codebook")
    if len(shape) != 2 or array.ndim == 0:
        raise ValueError(f"codebook must be [entries, d] and indices [..., depth / d], not {shape} and {array.shape}")
    extents, absent = (*array.shape[:-1], array.shape[-1] * shape[1]), (None,) * 3
    parts, stored = (_matrix(array), *absent, entries), (array, *absent, codebook)
    matrix = Encoded.__new__(Encoded)._hold(read_format("codebook"), extents, parts, stored)
    matrix._format = Format("codebook", block=shape[1])
    return matrix


def quantize(x: _Rows, format: Any, *, zeros: bool | None = None, threads: int | None = None) -> Encoded:
    """Rounds x, [..., depth], to scaled small floats or affine integers, or to the GGUF blocks "Q8_0" or "Q4_0".

    A value takes the nearest code, and a tie the even one. GGUF blocks instead have the bytes of the gguf package.
    A GGUF matrix or pack of any block type may be given its own format, which gives back the bytes of its file.

    format: a Format or its code. With more than two axes, each matrix has its own tensor or global scale.
    zeros: whether integers get zero points. u4 and u8 always do, and i4 and i8 by default do not.
    """
    chosen = read_format(format)
    encoding, scaling = chosen._fields[0], chosen.scaling
    is_own_type = encoding == GGUF and getattr(x, "format", None) == chosen
    if encoding not in (SCALED, AFFINE) and chosen.code not in ("Q8_0", "Q4_0") and not is_own_type:
        raise ValueError(f"quantize makes scaled floats, affine integers, Q8_0 and Q4_0, not {chosen}")
    if zeros is not None and not zeros and chosen.code in ("u4", "u8"):
        raise ValueError(f"{chosen.code} codes need zeros; without them, quantize to i{chosen.code[1]}")
    source, shape = read_rows(x, "x")
    rows, depth = shape[:-1], shape[-1]
    if encoding == GGUF:
        if zeros:
            raise ValueError(f"zeros do not apply to {chosen}")
        _, _, block, block_bytes, _ = _core.gguf_info(chosen.code)
        raw = np.empty((*rows, depth // block * block_bytes), np.uint8)
        _core.quantize_into(source, chosen._fields, (_matrix(raw), None, None, None), threads)
        return view_gguf(raw, chosen, shape)
    blocks = (*rows, -(-depth // (chosen.block or depth or 1)))
    raw = np.empty((*rows, (depth + 1) // 2 if chosen._has_nibbles else depth), np.uint8)
    scales: NDArray[Any] | None = None
    if scaling in ("tensor", "row"):
        scales = np.empty(rows if scaling == "row" else rows[:-1], np.float32)
    elif scaling != "none":
        scales = np.empty(blocks, np.float32 if encoding == AFFINE else np.uint8)
    points = np.empty(blocks, np.float32) if (chosen.code in ("u4", "u8") if zeros is None else zeros) else None
    global_scale = np.empty(rows[:-1], np.float32) if scaling == "nvfp4" else None
    parts = (
        _as_codes(raw, chosen, depth),
        None if scales is None else scales.reshape(-1, 1) if scaling in ("tensor", "row") else _matrix(scales),
        None if points is None else _matrix(points),
        None if global_scale is None else global_scale.reshape(-1, 1),
    )
    _core.quantize_into(source, chosen._fields, parts, threads)
    return Encoded.__new__(Encoded)._hold(chosen, shape, (*parts, None), (raw, scales, points, global_scale, None))


def dequantize(
    matrix: _Rows, rows: _Array | None = None, *, dtype: object = None, out: _Out = None, threads: int | None = None
) -> Any:
    """The values of an Encoded or a Pack, in f32 unless dtype or out says otherwise.

    rows: the ids of the rows to read, in any shape, as in an embedding look-up. The rows of a bank count on from one
        expert to the next.
    """
    source, shape = read_rows(matrix, "matrix")
    if dtype is None and out is None:
        dtype = "f32"
    elif dtype is not None and type_name(dtype) in PER_BYTE:
        raise TypeError(f"dtype must be a type of whole bytes, not {type_name(dtype)}")
    if rows is None:
        return by_rows(shape, lambda target: _core.convert(source, dtype, out=target, threads=threads), out)
    ids = read_ids(rows, "rows", np.int64)
    return with_axes(ids.shape, lambda target: _core.take_rows(source, ids.ravel(), dtype, target, threads), out)
