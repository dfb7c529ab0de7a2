"""Search past one machine: shards are packed on Dask's workers, searched there, and the results merged.

A shard's pack is the result of a task, never scattered data, so the scheduler packs it again if its worker is lost.
"""

import itertools
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from dask.base import is_dask_collection
from distributed import Client, get_client
from numpy.typing import NDArray

from . import _core, _inputs
from ._codes import Codes
from ._errors import RangeError


def _pack_shard(rows: Any, dtype: object, bits: int | None, threads: int | None) -> _core.Pack:
    return _core.pack(rows, dtype, threads=threads) if bits is None else _core.compress(rows, bits, threads=threads)


def _describe_shard(shard: _core.Pack) -> tuple[int, int, str]:
    return *shard.shape, shard.dtype


def _mask_shares(mask: Any, queries: int, bounds: list[int]) -> list[Codes]:
    """Each shard's columns of the mask. A shard may start inside a byte, so the bits are packed anew."""
    keep = np.unpackbits(_inputs.mask_bits(mask, queries, bounds[-1]), axis=-1, bitorder="little")
    return [
        Codes(np.packbits(keep[..., first:last], axis=-1, bitorder="little"), "u1", last - first)
        for first, last in itertools.pairwise(bounds)
    ]


class ShardedPack:
    """The rows of several shards, one after another, packed and held on the workers for as long as this object lives.

    shards is a Dask array, whose chunks of rows become the shards, or an iterable of dask.delayed values or futures
    that each give what nkernels.pack takes. dtype and threads go to nkernels.pack. With bits, each shard goes through
    nkernels.compress instead, around its own mean, and searches give estimates. Waits until all are packed.
    """

    def __init__(
        self,
        shards: Any,
        dtype: object = None,
        *,
        bits: int | None = None,
        client: Client | None = None,
        threads: int | None = None,
    ) -> None:
        if bits is not None and dtype is not None:
            raise ValueError("dtype is for plain shards and bits for compressed ones, so only one may be given")
        self._client = client or get_client()
        if hasattr(shards, "to_delayed") and hasattr(shards, "rechunk"):
            if shards.ndim != 2:
                raise ValueError(f"shards must have 2 axes, not the shape {shards.shape}")
            shards = shards.rechunk({1: -1}).to_delayed().ravel()
        elif isinstance(shards, np.ndarray) or not isinstance(shards, Iterable):
            raise TypeError(f"shards must be a Dask array, or delayed values or futures, not {type(shards).__name__}")
        sources = [self._client.compute(shard) if is_dask_collection(shard) else shard for shard in shards]
        if not sources:
            raise ValueError("shards must hold at least one shard, not none")
        self._packs = [self._client.submit(_pack_shard, source, dtype, bits, threads, pure=False) for source in sources]
        described = self._client.gather(self._client.map(_describe_shard, self._packs))
        _, depth, packed_type = described[0]
        for index, (_, other_depth, other_type) in enumerate(described):
            if (other_depth, other_type) != (depth, packed_type):
                raise ValueError(
                    f"shard {index} must have rows of {depth} {packed_type} like the first, "
                    f"not of {other_depth} {other_type}"
                )
        self._bounds: list[int] = [0, *itertools.accumulate(rows for rows, _, _ in described)]
        self._depth: int = depth
        self._dtype: str = packed_type

    @property
    def shape(self) -> tuple[int, int]:
        """The rows of all the shards, and the elements in a row."""
        return self._bounds[-1], self._depth

    @property
    def dtype(self) -> str:
        """The name of the element type, which for compressed shards is that of the codes."""
        return self._dtype

    def __len__(self) -> int:
        return self._bounds[-1]

    def __repr__(self) -> str:
        return f"ShardedPack(shape={self.shape}, dtype={self._dtype!r}, shards={len(self._packs)})"

    def search(
        self, q: Any, k: int = 10, metric: str = "cosine", *, mask: Any = None, id_base: int = 0, **options: Any
    ) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """What nkernels.search gives for all the rows in one pack. Ids and the mask count through the shards.

        The options dtype, compensated, signed_bits and threads go to each shard's search.
        """
        searches = self._submit("search", q, (k, metric), mask, id_base, options)
        return _core.merge(self._client.gather(searches), k, metric)

    def search_radius(
        self,
        q: Any,
        radius: float,
        metric: str = "euclidean",
        *,
        limit: int = 10_000_000,
        mask: Any = None,
        id_base: int = 0,
        **options: Any,
    ) -> tuple[NDArray[np.int64], NDArray[Any], NDArray[np.int64]]:
        """What nkernels.search_radius gives for all the rows in one pack. The other arguments are those of search.

        The limit holds for each shard and for their total, which is checked before any matches leave the workers.
        """
        searches = self._submit("search_radius", q, (radius, metric), mask, id_base, {**options, "limit": limit})
        total = sum(self._client.gather(self._client.map(_count_matches, searches)))
        if total > limit:
            raise RangeError(f"{total} pairs are within the radius of {radius}, which is more than limit={limit}")
        offsets, shard_values, shard_ids = zip(*self._client.gather(searches), strict=True)
        queries = np.concatenate([np.repeat(np.arange(len(some) - 1), np.diff(some)) for some in offsets])
        values, ids = np.concatenate(shard_values), np.concatenate(shard_ids)
        # The sort is stable, and each shard's ids are below the next one's, so ties stay with the lower id.
        order = np.lexsort((-values.astype(np.float64) if metric == "dot" else values, queries))
        return np.sum(offsets, axis=0), values[order], ids[order]

    def _submit(
        self, search: str, q: Any, arguments: tuple[Any, ...], mask: Any, id_base: int, options: dict[str, Any]
    ) -> list[Any]:
        """The futures of one search of each shard."""
        masks: Iterable[Codes | None] = itertools.repeat(None)
        if mask is not None:
            shape = np.shape(q)
            masks = _mask_shares(mask, shape[0] if len(shape) == 2 else 1, self._bounds)
        return [
            self._client.submit(
                _search_shard, search, q, shard, arguments, share, operator.index(id_base) + first, options, pure=False
            )
            for shard, first, share in zip(self._packs, self._bounds, masks, strict=False)
        ]


def _search_shard(
    search: str,
    q: Any,
    shard: _core.Pack,
    arguments: tuple[Any, ...],
    mask: Codes | None,
    id_base: int,
    options: dict[str, Any],
) -> Any:
    """The search comes by name, since a function of the extension cannot be pickled."""
    return getattr(_core, search)(q, shard, *arguments, mask=mask, id_base=id_base, **options)


def _count_matches(found: tuple[NDArray[np.int64], ...]) -> int:
    return int(found[0][-1])
