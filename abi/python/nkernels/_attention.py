"""Attention against a pack, a paged cache or plain arrays, and the merge of partial results."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._attention_pack import AttentionPackedMatrix
from ._codes import Codes
from ._errors import RangeError
from ._heads import Shape, Target, count, depth_of, heads_of, read_heads
from ._inputs import describe_output, integer_list, read_array, typed
from ._plain_cache import PlainCache, read_plain_cache
from ._types import RESULT_ONLY, type_name

if TYPE_CHECKING:
    from ._core import _Array, _Out
    from ._encoded import Encoded

Window = int | tuple[int | None, int | None] | None


def _band(causal: Any, window: Window) -> tuple[int | None, int | None]:
    """How many keys a query sees before and after its own, where None is all."""
    if causal not in (False, True):
        raise TypeError(f"causal must be True or False, not {causal!r}")
    if window is None:
        return None, 0 if causal else None
    if not isinstance(window, tuple | list):
        return count(window, "window", 1) - 1, 0
    if len(window) != 2:
        raise ValueError(f"window must be a number of keys or a pair (before, after), not {window}")
    before, after = (None if reach is None else count(reach, "window", 0) for reach in window)
    return before, 0 if causal else after


def _mask_rows(mask: Any, tokens: int, heads: int) -> Any:
    """The mask with one row, a row for each token, or a row for each token and head."""
    if isinstance(mask, Codes):
        return mask
    array, dtype = read_array(mask, "mask")
    if not 1 <= array.ndim <= 3 or any(
        length not in (1, full) for length, full in zip(array.shape[:-1], (tokens, heads), strict=False)
    ):
        raise ValueError(
            f"mask must have the shape (keys,), ({tokens}, keys) or ({tokens}, {heads}, keys), not {array.shape}"
        )
    if not dtype or dtype in RESULT_ONLY:
        array, dtype = array != 0, "u1"
    if dtype == "u1":
        array = array.view(np.uint8)  # read where it lies, rather than packed into bits
    if array.ndim == 3:
        keys = array.shape[2]
        is_shared = array.shape[1] == 1
        array = (
            array[:, 0] if is_shared else np.broadcast_to(array, (tokens, heads, keys)).reshape(tokens * heads, keys)
        )
    return typed(array, dtype)


def _batch_mask(mask: Any, shape: Shape) -> Any:
    """A mask that broadcasts to [batch, heads, tokens, keys], as one for the tokens of the whole batch."""
    array, dtype = read_array(mask, "mask")
    axes = (1,) * (4 - array.ndim) + array.shape
    if len(axes) != 4 or any(length not in (1, full) for length, full in zip(axes[:3], shape, strict=False)):
        raise ValueError(f"mask must broadcast to {shape[:3]} and the keys, which {array.shape} does not")
    rows = array.reshape(axes).transpose(0, 2, 1, 3)
    if axes[:3] != (1, 1, 1):
        rows = np.broadcast_to(rows, (shape[0], shape[2], axes[1], axes[3]))
    return typed(rows.reshape(rows.shape[0] * rows.shape[1], axes[1], axes[3]), dtype)


def _read_queries(q: Any) -> tuple[Any, Shape]:
    """As read_heads, but also for a batch, whose sequences then follow each other."""
    array, dtype = (q, "") if type(q) is np.ndarray else read_array(q, "q")
    shape = array.shape
    if array.ndim == 4:
        array = array.transpose(0, 2, 1, 3).reshape(shape[0] * shape[2], shape[1], shape[3])
    return read_heads(typed(array, dtype) if dtype else array, "q")[0], shape


def _keys_and_values(kv: Any, v: Any) -> tuple[Any, Any]:
    if v is not None:
        return kv, v
    if not isinstance(kv, tuple) or len(kv) != 2:
        raise TypeError(
            f"kv must be an AttentionPackedMatrix, a PagedCache, a pair (k, v), or keys with v beside them, "
            f"not {type(kv).__name__} alone"
        )
    return kv


def _as_batch(result: NDArray[Any], sums: Any, shape: Shape, out: Any) -> Any:
    """The results have the tokens before the heads in memory, as the next product wants them."""
    batch, heads, tokens, depth = shape
    result = result.reshape(batch, tokens, heads, depth).transpose(0, 2, 1, 3)
    if out is not None:
        target = describe_output(out, "out")[0]
        target[...] = result.view(target.dtype)
        result = out
    return result if sums is None else (result, sums.reshape(batch, tokens, heads).transpose(0, 2, 1))


def _type_of_batch(out: Any, shape: Shape, dtype: object) -> object:
    """Checks an `out` of four axes, which is filled afterwards."""
    array, found, _ = describe_output(out, "out")
    if array.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {array.shape}")
    if dtype is not None and type_name(dtype) != found:
        raise TypeError(f"dtype is {type_name(dtype)}, but out has {found}")
    return found


def _read_offsets(given: Any, tokens: int) -> list[int]:
    """Checked here, since the extension would blame query_offsets or key_offsets."""
    offsets = integer_list(given, "offsets")
    if offsets[:1] != [0] or offsets[-1] != tokens or offsets != sorted(offsets):
        raise RangeError(f"offsets must go from 0 to the {tokens} tokens and never decrease, not {given!r}")
    return offsets


def _has_unequal_slots(key_offsets: Any) -> bool:
    bounds = [key_offsets] if isinstance(key_offsets, int) else integer_list(key_offsets, "key_offsets")
    return len({end - begin for begin, end in itertools.pairwise(bounds)}) > 1


def _shaped(result: Any, shape: Shape, target: Target | None, out: Any) -> Any:
    if target is None:
        return result if len(shape) == 2 else result.reshape(shape)
    target.finish()
    return out


def attention(
    q: _Array,
    kv: AttentionPackedMatrix | _core.Pages | _Array | Encoded | tuple[_Array | Encoded, _Array | Encoded],
    v: _Array | Encoded | None = None,
    *,
    offsets: _Array | None = None,
    query_offsets: _Array | None = None,
    causal: bool = False,
    window: Window = None,
    scale: float | None = None,
    soft_cap: float | None = None,
    sinks: _Array | None = None,
    alibi_slopes: _Array | None = None,
    mask: _Array | Codes | None = None,
    log_sum_exp: bool = False,
    sequences: _Array | None = None,
    layer: int | None = None,
    kv_heads: int | None = None,
    key_offsets: _Array | None = None,
    key_lengths: _Array | None = None,
    key_rows: _Array | None = None,
    round_to_bf16: bool = False,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """softmax(scale q k^T) v for each head. q is [tokens, heads, depth] or [tokens, heads x depth], as is the result.

    kv is an AttentionPackedMatrix, a PagedCache, or plain arrays: attention(q, k, v) or attention(q, (k, v)). Head h
    uses KV head h // (heads // kv_heads). A segment's queries are its last tokens: of n queries against m keys, query r
    is at position r + m - n. A query that sees no key gives zeros.

    Plain keys and values are read where they lie, and may be blocks of Q8_0 or Q4_0, as quantize makes them. With
    them, q, k, v and the result may instead all be [batch, heads, tokens, depth], with a segment for each of the batch.
    The mask's last axis is then the keys, and its others broadcast to [batch, heads, tokens], which is also the shape
    of the log-sum-exp.

    offsets: for self-attention over a ragged batch, both the query_offsets and the key_offsets. A pack or a cache knows
        its keys, so there it cuts only the queries.
    query_offsets: segment s has the queries query_offsets[s]:query_offsets[s + 1]. By default all have equally many,
        with a warning where unequal keys suggest that they should not.
    causal: a query sees no key after its own position.
    window: a query sees only its last `window` keys, its own included. Or a pair: how many keys it sees before and
        after its own, where None is all.
    scale: by default 1 / sqrt(depth). 0.0 is a true zero.
    soft_cap: a score s becomes soft_cap tanh(s / soft_cap).
    sinks: for each head one more score, which has no value.
    alibi_slopes: for each head, what a score loses for each position between the query and the key.
    mask: [keys], [tokens, keys] or [tokens, heads, keys], where column j is key j of the query's own segment. False or
        an integer 0 hides a key. Floats are added to the scores.
    log_sum_exp: return a pair, the result and the [tokens, heads] log-sum-exp of the scores, for merge_attention.
    sequences, layer: for a PagedCache, the segments (by default all its sequences) and the layer.
    kv_heads, key_offsets, key_lengths: for plain arrays, as for AttentionPackedMatrix.
    key_rows: for plain arrays, [segments, keys]: the token that holds each key. No query sees a negative entry.
    round_to_bf16: against a bf16 or 8-bit cache, let a CPU with a bf16 engine round the queries to use it.
    dtype, out: the result is f32, or rounded once more to bf16 or f16.
    threads: how many to use, or 0 for every CPU. The bits are the same with any number.
    """
    queries, query_shape = _read_queries(q)
    is_batch = len(query_shape) == 4
    if is_batch and any(given is not None for given in (offsets, query_offsets, key_offsets, kv_heads)):
        raise TypeError("q has a batch axis, so offsets, query_offsets, key_offsets and kv_heads do not apply")
    is_paged = isinstance(kv, _core.Pages)
    if not is_paged and (sequences is not None or layer is not None):
        raise TypeError(f"sequences and layer are for a PagedCache, not for {type(kv).__name__}")
    if offsets is not None:
        if query_offsets is not None or key_offsets is not None:
            raise TypeError("offsets stands for both query_offsets and key_offsets, so pass either it or them")
        query_offsets = _read_offsets(offsets, query_shape[0] if len(query_shape) > 1 else 1)
    source: _core.KeyStore | _core.Pages | PlainCache
    if isinstance(kv, (_core.Pages, AttentionPackedMatrix)):
        if is_batch:
            raise ValueError(f"q must be [tokens, heads, depth] or [tokens, heads x depth], not {query_shape}")
        if any(given is not None for given in (v, kv_heads, key_offsets, key_lengths, key_rows)):
            raise TypeError(
                f"v, kv_heads, key_offsets, key_lengths and key_rows are for plain keys, not {type(kv).__name__}"
            )
        source = kv if isinstance(kv, _core.Pages) else kv._store
        _, depth, value_depth = source._head_shape
    else:
        key_offsets = key_offsets if offsets is None else query_offsets
        lists = (key_offsets, key_lengths, key_rows)
        source = read_plain_cache(*_keys_and_values(kv, v), query_shape, kv_heads, lists, None if is_batch else out)
        depth, value_depth = source.keys.depth, source.values.depth

    shape: Shape
    target = None
    if is_batch:
        tokens, heads = query_shape[0] * query_shape[2], heads_of(query_shape[:2] + query_shape[3:], "q", depth)
        shape = (*query_shape[:3], value_depth)
        query_offsets = [query_shape[2] * segment for segment in range(query_shape[0] + 1)]
        dtype = dtype if out is None else _type_of_batch(out, shape, dtype)
        mask = None if mask is None else _batch_mask(mask, shape)
    else:
        tokens, heads = query_shape[0] if len(query_shape) > 1 else 1, heads_of(query_shape, "q", depth)
        shape = (*query_shape[:-1], value_depth if len(query_shape) == 3 else heads * value_depth)
        target = None if out is None else Target(out, "out", shape)
    if mask is not None:
        mask = _mask_rows(mask, tokens, heads)
    scoring = (*_band(causal, window), scale, soft_cap, sinks, alibi_slopes, mask)
    written = target and target.matrix
    result, sums = _core.attend(
        source,
        sequences,
        layer,
        queries,
        heads,
        query_offsets,
        query_offsets is None and key_offsets is not None and _has_unequal_slots(key_offsets),
        scoring,
        written,
        dtype,
        log_sum_exp,
        round_to_bf16,
        threads,
    )
    if is_batch:
        return _as_batch(result, sums, shape, out)
    result = _shaped(result, shape, target, out)
    return result if sums is None else (result, sums if len(shape) > 1 else sums[0])


def merge_attention(
    results: Iterable[tuple[_Array, _Array]], *, dtype: object = None, out: _Out = None, threads: int | None = None
) -> tuple[Any, Any]:
    """Joins the (output, log_sum_exp) of calls with the same queries and different keys, into such a pair.

    Give sinks to only one of the calls. The output is f32 unless dtype or out says bf16 or f16.
    """
    shards: list[tuple[object, object]] = []
    shapes: list[tuple[Shape, Shape]] = []
    for index, pair in enumerate(results):
        name = f"results[{index}]"
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(f"{name} must be a pair (output, log_sum_exp), not {type(pair).__name__}")
        (output, shape), (sums, sums_shape) = read_heads(pair[0], name), read_heads(pair[1], name)
        if sums_shape[:-1] != shape[:-1][:1]:
            raise ValueError(f"{name} has an output of the shape {shape}, but a log_sum_exp of the shape {sums_shape}")
        depth_of(shape, name, count(sums_shape[-1], f"the heads of {name}", 1))
        shards.append((output, sums))
        shapes.append((shape, sums_shape))
        if shapes[-1] != shapes[0]:
            raise ValueError(f"{name} has the shapes {shapes[-1]}, but the first has {shapes[0]}")
    if not shards:
        raise ValueError("results must hold at least one pair (output, log_sum_exp), not none")
    target = None if out is None else Target(out, "out", shape)
    merged, sums = _core.merge_shards(shards, target and target.matrix, dtype, threads)
    return _shaped(merged, shape, target, out), sums.reshape(sums_shape)
