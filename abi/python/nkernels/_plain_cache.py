"""Plain keys and values, as views of four axes that attention reads where they lie."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._attention_pack import count_heads
from ._codes import PER_BYTE
from ._encoded import Encoded
from ._heads import Shape, heads_of
from ._inputs import describe_output, integer_list, read_array, read_ids
from ._types import RESULT_ONLY

_BLOCK_TYPES = ("Q8_0", "Q4_0")


class Rows(NamedTuple):
    array: NDArray[Any]  # in the end [segments or 1, tokens, kv_heads, columns]
    dtype: str
    blocks: int  # a GGUF type, or 0
    depth: int


class PlainCache(NamedTuple):
    keys: Rows
    values: Rows
    segments: int
    key_offsets: list[int] | None
    key_lengths: list[int] | None
    key_rows: NDArray[np.int32] | None  # [segments, listed]


def _read(given: Any, name: str) -> tuple[Rows, Shape]:
    if isinstance(given, Encoded):
        if given.format.code not in _BLOCK_TYPES:
            raise TypeError(f"{name} must be an array or blocks of Q8_0 or Q4_0, not {given.format}")
        return Rows(given.codes, "u8", given.format._fields[1], 0), given.shape
    array, dtype = read_array(given, name)
    if dtype in PER_BYTE:
        raise TypeError(f"{name} has the type {dtype}, but must have one of 8 bits or more")
    if not dtype or dtype in RESULT_ONLY:
        array, dtype = array.astype(np.float64), "f64"
    return Rows(array, dtype, 0, 0), array.shape


def _needs_copy(array: NDArray[Any], out: Any) -> bool:
    """The library takes any strides but those under which elements partly overlap, or a row repeats one element."""
    if out is not None and np.may_share_memory(array, out):
        return True
    if array.flags.c_contiguous:
        return False
    reach = array.itemsize
    for stride, length in sorted(
        (abs(stride), length) for stride, length in zip(array.strides, array.shape, strict=True)
    ):
        if length > 1 and 0 < stride < reach:
            return True
        reach += (length - 1) * stride
    return array.strides[-1] == 0


def _with_four_axes(rows: Rows, shape: Shape, name: str, kv_heads: int, out: Any) -> Rows:
    array = rows.array
    if array.ndim == 4:
        array = array.transpose(0, 2, 1, 3)
    elif array.ndim == 3:
        array = array[None]
    elif array.shape[-1] % kv_heads == 0:
        array = array.reshape(1, len(array) if array.ndim == 2 else 1, kv_heads, array.shape[-1] // kv_heads)
    else:
        raise ValueError(f"each head of {name} must be whole blocks, which {kv_heads} in the shape {shape} are not")
    depth = shape[-1] if len(shape) > 2 else shape[-1] // kv_heads
    return Rows(array.copy() if _needs_copy(array, out) else array, rows.dtype, rows.blocks, depth)


def _count_segments(tokens: int, key_offsets: Any, key_lengths: Any) -> tuple[int, list[int] | None]:
    """For tokens without a batch axis. Lengths alone cut them into equal slots."""
    if key_offsets is not None:
        if not key_offsets:
            raise ValueError("key_offsets must have one entry more than there are segments, not none")
        return len(key_offsets) - 1, key_offsets
    if key_lengths is None:
        return 1, None
    segments = len(key_lengths)
    if tokens % segments if segments else tokens:
        raise ValueError(f"without key_offsets, the {segments} segments must divide the {tokens} rows of k")
    return segments, [tokens // (segments or 1) * segment for segment in range(segments + 1)]


def read_plain_cache(
    k: Any, v: Any, query_shape: Shape, kv_heads: int | None, lists: tuple[Any, Any, Any], out: Any
) -> PlainCache:
    """`lists` is (key_offsets, key_lengths, key_rows). Keys and values that `out` might overwrite are copied."""
    (keys, key_shape), (values, value_shape) = _read(k, "k"), _read(v, "v")
    key_offsets, key_lengths = (
        None if given is None else [given] if isinstance(given, int) else integer_list(given, name)
        for given, name in zip(lists, ("key_offsets", "key_lengths"), strict=False)
    )
    key_rows = None if lists[2] is None else np.atleast_2d(read_ids(lists[2], "key_rows", np.int32))
    if key_rows is not None and (key_rows.ndim != 2 or key_offsets is not None):
        raise ValueError(f"key_rows must be [segments, keys], not {key_rows.shape}, and excludes key_offsets")
    is_batch = len(query_shape) == 4
    for name, shape in (("k", key_shape), ("v", value_shape)):
        if is_batch and (len(shape) != 4 or shape[0] not in (1, query_shape[0]) or shape[:3] != key_shape[:3]):
            raise ValueError(f"{name} must be [batch, kv_heads, keys, depth] beside q of {query_shape}, not {shape}")
        if not is_batch and not 1 <= len(shape) <= 3:
            raise ValueError(f"{name} must be [tokens, heads, depth] or [tokens, heads x depth], not {shape}")
    if is_batch:
        kv_heads = key_shape[1]
    elif kv_heads is None and len(query_shape) == 3:
        kv_heads = count_heads(key_shape, value_shape, heads_of(key_shape, "k", query_shape[2]), None)
    else:
        kv_heads = count_heads(key_shape, value_shape, kv_heads, None)
    written = out if out is None or isinstance(out, np.ndarray) else describe_output(out, "out")[0]
    keys = _with_four_axes(keys, key_shape, "k", kv_heads, written)
    values = _with_four_axes(values, value_shape, "v", kv_heads, written)
    tokens = keys.array.shape[1]
    if values.array.shape[1] != tokens:
        raise ValueError(f"k has {tokens} rows, but v has {values.array.shape[1]}")
    if is_batch or key_rows is not None:
        segments = query_shape[0] if is_batch or key_rows is None else len(key_rows)
    else:
        segments, key_offsets = _count_segments(tokens, key_offsets, key_lengths)
    for name, listed in (("key_lengths", key_lengths), ("key_rows", key_rows)):
        if listed is not None and len(listed) != segments:
            raise ValueError(f"{name} must have {segments} entries, one for each segment, not {len(listed)}")
    return PlainCache(keys, values, segments, key_offsets, key_lengths, key_rows)
