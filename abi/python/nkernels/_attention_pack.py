"""Keys and values that are packed once, for any number of attention calls."""

from __future__ import annotations

import bisect
from typing import TYPE_CHECKING, Any, final

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._heads import Shape, count, depth_of, read_heads
from ._inputs import read_array
from ._saving import AnyPath, write_atomically

if TYPE_CHECKING:
    from ._core import _Array

_CACHE_TYPES = ("f32", "bf16", "f16", "e4m3", "i8")


def count_heads(key_shape: Shape, value_shape: Shape, given: int | None, otherwise: int | None) -> int:
    if given is None:
        given = next((shape[1] for shape in (key_shape, value_shape) if len(shape) == 3), otherwise)
    if given is None:
        raise ValueError(f"kv_heads is needed, since the shape of k, {key_shape}, does not say how many it has")
    kv_heads = count(given, "kv_heads", 1)
    depth_of(key_shape, "k", kv_heads)
    depth_of(value_shape, "v", kv_heads)
    return kv_heads


def _lossless_type(keys: Any, values: Any) -> str:
    """Their own type if they share one that a pack can hold. f32 holds every other but f64 exactly."""
    dtype = read_array(keys, "k")[1]
    return dtype if dtype in _CACHE_TYPES and dtype == read_array(values, "v")[1] else "f32"


@final
class AttentionPackedMatrix:
    """The keys and values of a ragged batch, rearranged once into the order in which attention reads them.

    k and v are [tokens, kv_heads, depth], or [tokens, kv_heads x depth] with kv_heads=. Their depths may differ.

    dtype: "f32", "bf16", "f16", "e4m3" or "i8". By default the one that k and v share, or else "f32". Converting to
        an 8-bit type keeps a scale for each token and head.
    key_offsets: segment s has the slot of rows key_offsets[s]:key_offsets[s + 1]. By default the slots are equal.
    key_lengths: how many rows of each slot are keys, by default all. With neither, there is one segment.
    capacity: the keys to make room for, for a later pack_into.

    Any threads may use and edit it at once: a call sees the keys as they were when it began.
    """

    __slots__ = ("__weakref__", "_store")

    def __init__(
        self,
        k: _Array,
        v: _Array,
        dtype: object = None,
        *,
        kv_heads: int | None = None,
        key_offsets: _Array | None = None,
        key_lengths: _Array | None = None,
        capacity: int | None = None,
        threads: int | None = None,
    ) -> None:
        (keys, key_shape), (values, value_shape) = read_heads(k, "k"), read_heads(v, "v")
        kv_heads = count_heads(key_shape, value_shape, kv_heads, None)
        dtype = _lossless_type(keys, values) if dtype is None else dtype
        self._store = _core.KeyStore()
        _core.pack_keys(self._store, keys, values, kv_heads, key_offsets, key_lengths, dtype, capacity, threads)

    @classmethod
    def _of(cls, store: object) -> AttentionPackedMatrix:
        if not isinstance(store, _core.KeyStore):
            kind = "Pack" if isinstance(store, _core.Pack) else "FilterPack"
            raise TypeError(f"data is a {kind}, not an AttentionPackedMatrix")
        packed = cls.__new__(cls)
        packed._store = store
        return packed

    def pack_into(
        self,
        k: _Array,
        v: _Array,
        dtype: object = None,
        *,
        kv_heads: int | None = None,
        key_offsets: _Array | None = None,
        key_lengths: _Array | None = None,
        threads: int | None = None,
    ) -> None:
        """Replaces the contents, in the same memory if they fit. A failure changes nothing.

        dtype stays as it is by default, and so does kv_heads unless k or v has three axes.
        """
        (keys, key_shape), (values, value_shape) = read_heads(k, "k"), read_heads(v, "v")
        kv_heads = count_heads(key_shape, value_shape, kv_heads, self.shape[0])
        dtype = self.dtype if dtype is None else dtype
        _core.pack_keys(self._store, keys, values, kv_heads, key_offsets, key_lengths, dtype, None, threads)

    def clear(self) -> None:
        """Removes every segment, and keeps the type, the heads, the depths and the memory."""
        kv_heads, *depths = self._store._head_shape
        keys, values = (np.empty((0, kv_heads, depth), np.float32) for depth in depths)
        self.pack_into(keys, values, key_offsets=[0])

    @property
    def shape(self) -> tuple[int, int, int]:
        """(kv_heads, depth, segments), where depth is that of the keys."""
        return *self._store._head_shape[:2], len(self)

    @property
    def value_depth(self) -> int:
        """The depth of the values, and so of each head of a result."""
        return self._store._head_shape[2]

    @property
    def dtype(self) -> str:
        """The name of the element type, such as 'bf16'."""
        return self._store.dtype

    @property
    def tokens(self) -> int:
        """The keys in all segments."""
        return self._store.counts()[1]

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The keys in each segment."""
        return self._store.lengths().astype(np.int64)

    @property
    def nbytes(self) -> int:
        """The size of what save and to_bytes give. Spare capacity is not part of it."""
        return self._store.counts()[2]

    @property
    def capacity(self) -> int:
        """The keys that pack_into can take without more memory, with the present type, heads, depths and segments."""
        room, segments = self._store.room, len(self)
        candidates = range(min(room, 2**32))
        return bisect.bisect_right(candidates, room, key=lambda tokens: self._store.bytes_for(tokens, segments)) - 1

    def reserve(self, capacity: int, segments: int | None = None) -> None:
        """Sets the room to what `capacity` keys need in `segments` segments, by default as many as now.

        The contents stay, so reserve(pack.tokens) gives back the spare room.
        """
        capacity = count(capacity, "capacity", self.tokens)
        room = self._store.bytes_for(capacity, len(self) if segments is None else count(segments, "segments", 0))
        if room != self._store.room:
            self._store.reallocate(room)

    def to_bytes(self) -> bytes:
        """The pack with its checksums, the same on every CPU."""
        return self._store.sealed_bytes().tobytes()

    def save(self, path: AnyPath) -> None:
        """Writes the pack with its checksums, for nkernels.load. The file is replaced whole or not at all."""
        write_atomically(path, self._store.sealed_bytes())

    @classmethod
    def from_bytes(cls, data: Any, verify: bool = True, *, threads: int | None = None) -> AttentionPackedMatrix:
        """A pack from a copy of what to_bytes gave, checked as by nkernels.load."""
        return cls._of(_core.adopt(np.frombuffer(data, np.uint8), True, bool(verify), threads))

    @classmethod
    def peek_shape(cls, data: Any) -> tuple[int, int, int]:
        """The shape of the pack in a buffer, which is neither copied nor held against its checksums."""
        return cls._of(_core.adopt(np.frombuffer(data, np.uint8), False, False, None)).shape

    def __len__(self) -> int:
        return self._store.counts()[0]

    def __sizeof__(self) -> int:
        return super().__sizeof__() + self._store.room

    def __reduce__(self) -> tuple[Any, ...]:
        return AttentionPackedMatrix.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        kv_heads, depth, segments = self.shape
        return (
            f"AttentionPackedMatrix(kv_heads={kv_heads}, depth={depth}, value_depth={self.value_depth}, "
            f"segments={segments}, tokens={self.tokens}, dtype={self.dtype!r})"
        )
