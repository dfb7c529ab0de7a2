"""A KV cache that manages its own pages. The library keeps its books, and each edit is one step under the GIL."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

from . import _core
from ._attention import Window, attention
from ._codes import Codes
from ._heads import count, read_heads

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import _Array, _Out


class _Settings(TypedDict, total=False):
    offsets: _Array | None
    query_offsets: _Array | None
    causal: bool
    window: Window
    scale: float | None
    soft_cap: float | None
    sinks: _Array | None
    alibi_slopes: _Array | None
    mask: _Array | Codes | None
    log_sum_exp: bool
    layer: int | None
    round_to_bf16: bool
    dtype: object
    out: _Out
    threads: int | None


def _read(given: _Array, name: str, kv_heads: int, depth: int) -> object:
    matrix, shape = read_heads(given, name)
    fits = shape[1:] == (kv_heads, depth) if len(shape) == 3 else shape[-1] == kv_heads * depth
    if not fits:
        raise ValueError(
            f"{name} must have the shape (tokens, {kv_heads}, {depth}) or (tokens, {kv_heads * depth}), not {shape}"
        )
    return matrix


class PagedCache(_core.Pages):
    """The keys and values of growing sequences, in a fixed pool of pages.

    A page holds page_size tokens, a multiple of 16, for all the layers. dtype is "f32", "bf16", "f16", "e4m3" or "i8";
    converting to an 8-bit type keeps a scale for each token and head. value_depth is by default depth.

    Any threads may use and edit it at once: a call sees its sequences as they were when it began.
    """

    def __init__(
        self,
        pages: int,
        kv_heads: int,
        depth: int,
        dtype: object = "f32",
        *,
        layers: int = 1,
        page_size: int = 16,
        value_depth: int | None = None,
    ) -> None:
        kv_heads = count(kv_heads, "kv_heads", 1)
        super().__init__(
            pages, kv_heads, depth, depth if value_depth is None else value_depth, dtype, layers, page_size
        )

    @property
    def kv_heads(self) -> int:
        """The heads of a token's keys, and of its values."""
        return self._head_shape[0]

    @property
    def depth(self) -> int:
        """The depth of the keys."""
        return self._head_shape[1]

    @property
    def value_depth(self) -> int:
        """The depth of the values."""
        return self._head_shape[2]

    def append(
        self,
        sequences: _Array,
        k: _Array,
        v: _Array,
        offsets: _Array | None = None,
        *,
        layer: int | None = None,
        threads: int | None = None,
    ) -> None:
        """Adds tokens to the end of one sequence or of several, converted to the cache's type.

        sequences[i] gets the rows offsets[i]:offsets[i + 1] of k and v, or by default an equal share. With several
        layers, append to each: the first takes the pages for all. CacheFullError says that too few are free. A failure
        changes nothing.
        """
        kv_heads, depth, value_depth = self._head_shape
        keys, values = _read(k, "k", kv_heads, depth), _read(v, "v", kv_heads, value_depth)
        _core.append_tokens(self, sequences, keys, values, offsets, layer, threads)

    def attend(self, sequences: _Array, q: _Array, **settings: Unpack[_Settings]) -> Any:
        """nkernels.attention of q against one sequence or several, with its keywords.

        The queries are the last tokens of their sequences, so append their keys first. Pass causal=True if a sequence
        has more than one, and the offsets= of append if the sequences have unequal numbers of them.
        """
        return attention(q, self, sequences=sequences, **settings)

    def __sizeof__(self) -> int:
        return super().__sizeof__() + self.nbytes

    def __repr__(self) -> str:
        return (
            f"PagedCache(pages={self.pages}, kv_heads={self.kv_heads}, depth={self.depth}, dtype={self.dtype!r}, "
            f"layers={self.layers}, page_size={self.page_size}, value_depth={self.value_depth}, "
            f"sequences={len(self.sequences)}, free_pages={self.free_pages})"
        )
