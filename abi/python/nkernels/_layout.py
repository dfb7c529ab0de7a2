"""One description of where a tensor's values live, and copies through it. The library does all the arithmetic."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._batches import with_axes
from ._codes import PER_BYTE
from ._errors import RangeError
from ._heads import Shape, count, counts, entries
from ._inputs import describe_output, read_array, read_ids, typed
from ._partitioning import Partitioning
from ._types import RESULT_ONLY

if TYPE_CHECKING:
    from ._core import _Array, _Out

_Result = TypeVar("_Result")

# Patterns for what the library's messages call an argument, and what it is called here.
_OUR_NAMES = {
    r"\bpage_ids\b": "page_table",
    r"\bpages_per_sequence\b": "page_table.shape[1]",
    r"^(source|target)(?= has \d+ bytes)": "buffer",
    r"^source(?= has type \w+ and the box)": "values",
    r"^target(?= has type \w+ and the box)": "the result",
    r"(?<=and the )box\b": "buffer",
    r"\bthe extents of source\b": "the entries of shape",
    r" of target\b": "",
}


@dataclass(frozen=True)
class Bound:
    """A scale, an offset or a divisor whose value each call gives, as bindings={name: value}.

    limit: a scale lies from 0 to its limit, which it needs. A divisor is its limit or more, by default 1. An offset is
        anything.
    """

    name: str
    limit: int | None = None


@dataclass(frozen=True)
class Dimension:
    """One dimension of a Layout, as the arguments of its with_dimension."""

    extent: int
    scales: tuple[int | Bound, ...]
    offset: int | Bound = 0
    divisor: int | Bound = 1
    wraps: bool = False


@dataclass(frozen=True)
class Compaction:
    """The smallest box that holds what a tile reads: in dimension d, firsts[d] + steps[d] i for i < cells[d].

    layout addresses a row-major array of the cells by the coordinates within the tile.
    """

    steps: Shape
    cells: Shape
    firsts: Shape
    layout: Layout


def _read_buffer(array: NDArray[Any], dtype: str) -> NDArray[Any]:
    if not dtype or dtype in PER_BYTE:
        raise TypeError(f"buffer must have a supported type of 8 bits or more, not {dtype or array.dtype}")
    if not array.flags.c_contiguous:
        raise ValueError("buffer must be C-contiguous: pass the array that owns the memory, and describe the view")
    return array.reshape(-1)


@final
class Layout:
    """Where the values of a tensor of 1 to 8 logical axes live in a buffer. It starts without dimensions.

    Add the buffer's dimensions one at a time, and perhaps split some. Then set paging, and strides or a partitioning;
    the storage is otherwise row-major. Strides and offsets count elements. A layout never changes: each step returns a
    new one.

    >>> transposed = Layout(2).with_axis(1, 2).with_axis(0, 3)
    >>> transposed.gather([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], (3, 2)).tolist()
    [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]
    """

    __slots__ = ("_axes", "_bytes", "_dimensions", "_names", "_paging")

    def __init__(self, axes: int) -> None:
        self.__setstate__((_core.layout_start(count(axes, "axes", 0)), ()))

    def __getstate__(self) -> tuple[bytes, tuple[str, ...]]:
        return self._bytes, self._names

    def __setstate__(self, state: tuple[bytes, tuple[str, ...]]) -> None:
        self._bytes, self._names = state
        self._axes, self._dimensions, self._paging = _core.layout_describe(self._bytes)

    def _after(self, changed: bytes, names: Iterable[str] | None = None) -> Layout:
        layout = Layout.__new__(Layout)
        layout.__setstate__((changed, tuple(self._names if names is None else names)))
        return layout

    @classmethod
    def row_major(cls, shape: Iterable[int]) -> Layout:
        """The layout of a C-contiguous array, with a dimension for each axis."""
        extents = counts(shape, "shape")
        layout = cls(len(extents))
        for axis, extent in enumerate(extents):
            layout = layout.with_axis(axis, extent)
        return layout

    def with_axis(self, axis: int, extent: int) -> Layout:
        """Adds a last dimension whose index is the coordinate of one axis."""
        return self.with_dimension(extent, {axis: 1})

    def with_dimension(
        self,
        extent: int,
        scales: Iterable[int | Bound] | Mapping[int, int | Bound],
        offset: int | Bound = 0,
        divisor: int | Bound = 1,
        wraps: bool = False,
    ) -> Layout:
        """Adds a last dimension whose index is (sum of scale x coordinate + offset) // divisor.

        scales: one for each axis, or {axis: scale} for those that are not 0.
        wraps: take the index modulo the extent. Otherwise one outside range(extent) is out of bounds.
        """
        if isinstance(scales, Mapping):
            if unknown := [axis for axis in scales if axis not in range(self._axes)]:
                raise RangeError(f"there is no axis {unknown[0]!r} among the layout's {self._axes}")
            scales = [scales.get(axis, 0) for axis in range(self._axes)]
        names = list(self._names)

        def read_term(term: int | Bound, usual_limit: int | None) -> tuple[int, int]:
            if not isinstance(term, Bound):
                return term, 0
            limit = usual_limit if term.limit is None else term.limit
            if limit is None:
                raise ValueError(f"the bound scale {term.name!r} needs a limit, its greatest value")
            if term.name not in names:
                names.append(term.name)
            return limit, names.index(term.name) + 1

        terms = [read_term(offset, 0), read_term(divisor, 1)]
        terms += [read_term(scale, None) for scale in entries(scales, "scales", self._axes)]
        return self._after(_core.layout_add_dimension(self._bytes, count(extent, "extent", 0), (*terms,), wraps), names)

    def split(self, dimension: int, block: int) -> Layout:
        """Makes a dimension the number of a block, rounding up, and adds a last one for the place within the block."""
        return self._after(_core.layout_split(self._bytes, count(dimension, "dimension", 0), count(block, "block", 0)))

    def with_paging(self, sequence_dimension: int, position_dimension: int, page_size: int, pages: int) -> Layout:
        """Puts position s of sequence b in row s % page_size of the page page_table[b, s // page_size].

        For the storage, the two dimensions are then the page, of `pages`, and the row. It comes before a partitioning.
        """
        numbers = counts((sequence_dimension, position_dimension, page_size, pages), "the arguments")
        return self._after(_core.layout_set_paging(self._bytes, *numbers))

    def with_strides(self, strides: Iterable[int], start: int = 0) -> Layout:
        """Stores the dimensions with these strides, which may be negative. All indices are 0 at the element `start`."""
        strides = entries(strides, "strides", len(self._dimensions))
        return self._after(_core.layout_set_strides(self._bytes, strides, count(start, "start", 0)))

    def with_partitioning(self, partitioning: Partitioning, start: int = 0) -> Layout:
        """Stores the dimensions in pieces, from the element `start` on. Raises MisfitError if they do not fit."""
        if not isinstance(partitioning, Partitioning):
            raise TypeError(f"partitioning must be a Partitioning(pieces, order), not {type(partitioning).__name__}")
        return self._after(_core.layout_set_partitioning(self._bytes, partitioning._fields, count(start, "start", 0)))

    @property
    def axes(self) -> int:
        """The number of logical axes."""
        return self._axes

    @property
    def dimensions(self) -> tuple[Dimension, ...]:
        """The projection: for each dimension of the buffer, its extent and its terms."""
        found = []
        for extent, terms, wraps in self._dimensions:
            offset, divisor, *scales = (Bound(self._names[at - 1], value) if at else value for value, at in terms)
            found.append(Dimension(extent, tuple(scales), offset, divisor, wraps))
        return tuple(found)

    @property
    def stored_extents(self) -> Shape:
        """The extents that the storage sees: the dimensions', but with paging the pages and the rows of one."""
        extents = [extent for extent, _, _ in self._dimensions]
        if self._paging:
            sequence, position, page_size, pages = self._paging
            extents[sequence], extents[position] = pages, page_size
        return tuple(extents)

    @property
    def elements(self) -> int:
        """The elements that a buffer needs."""
        return _core.layout_elements(self._bytes)

    @property
    def alignment(self) -> int:
        """The gcd, in elements, of the innermost extent, the coarser strides and the start; 1 without a unit stride."""
        return _core.layout_alignment(self._bytes)

    def vector_tile(self, width: int) -> Shape:
        """The logical box that an aligned load of `width` elements brings. MisfitError if not every load brings one."""
        return _core.layout_vector_tile(self._bytes, count(width, "width", 0))

    def compaction(
        self, tile: Iterable[int], origin: Iterable[int] | None = None, bindings: Mapping[str, int] | None = None
    ) -> Compaction:
        """The smallest box that holds what a tile reads. Its steps and cells hold for any origin and bindings.

        Without bindings, the box's layout keeps bound scales and divisors bound, and bound offsets count as 0.
        """
        values = () if bindings is None else self._read_bindings(bindings)
        tile = counts(tile, "tile", self._axes)
        steps, cells, firsts, box = self._run(
            _core.layout_compaction, self._bytes, tile, self._read_origin(origin), values
        )
        return Compaction(steps, cells, firsts, self._after(box))

    def _run(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        """Calls the function, and gives its errors the names that the caller knows."""
        try:
            return function(*arguments)
        except (TypeError, ValueError) as error:
            message = str(error)
            for pattern, name in _OUR_NAMES.items():
                message = re.sub(pattern, name, message)
            message = re.sub(r"(?<=^bindings\[)\d+", lambda index: repr(self._names[int(index[0])]), message)
            if message != str(error):
                error.args = (message,)
            raise

    def _read_origin(self, origin: Iterable[int] | None) -> Shape:
        return () if origin is None else entries(origin, "origin", self._axes)

    def _read_bindings(self, bindings: Mapping[str, int]) -> Shape:
        if not isinstance(bindings, Mapping):
            raise TypeError(f"bindings must be a dict of names and integers, not {type(bindings).__name__}")
        # A compaction's layout has the names of its source, but may not use them all.
        for _, terms, _ in self._dimensions if self._names else ():
            if missing := [self._names[at - 1] for _, at in terms if at and self._names[at - 1] not in bindings]:
                raise ValueError(f"bindings must give a value to {missing[0]!r}")
        return tuple(bindings.get(name, 0) for name in self._names)

    def _read_table(self, page_table: _Array | None) -> NDArray[np.int32] | None:
        if self._paging is None and page_table is None:
            return None
        if self._paging is None or page_table is None:
            raise ValueError("a paged layout needs a page_table, and no other takes one")
        table, sequences = read_ids(page_table, "page_table", np.int32), self._dimensions[self._paging[0]][0]
        if table.ndim != 2 or len(table) != sequences:
            raise ValueError(f"page_table must be [{sequences} sequences, pages of each], not {table.shape}")
        return table

    def _box(self, dtype: str, shape: Shape, origin: Any, fill: float, bindings: Any, table: Any) -> tuple[Any, ...]:
        values = self._read_bindings({} if bindings is None else bindings)
        return self._bytes, dtype, shape, self._read_origin(origin), fill, values, self._read_table(table)

    def gather(
        self,
        buffer: _Array,
        shape: Iterable[int],
        origin: Iterable[int] | None = None,
        *,
        fill: float = 0,
        bindings: Mapping[str, int] | None = None,
        page_table: _Array | None = None,
        dtype: object = None,
        out: _Out = None,
        threads: int | None = None,
    ) -> Any:
        """An array of the box that has this shape and begins at origin, by default zeros.

        buffer: a C-contiguous array or tensor of any shape, with a type of 8 bits or more.
        fill: what lies out of bounds reads as this.
        bindings, page_table: a value for the name of each Bound; and with paging, [sequences, pages of each].
        dtype, out: the result has the buffer's type, or is converted as by convert. i32, u32 and i64 do not convert.
        """
        array, source_type = read_array(buffer, "buffer")
        shape = counts(shape, "shape", self._axes)
        box = self._box(source_type, shape, origin, fill, bindings, page_table)
        if out is not None and (found := describe_output(out, "out")[0].shape) != shape:
            raise ValueError(f"out must have shape {shape}, not {found}")
        elements, rows = _read_buffer(array, source_type), count(math.prod(shape[:-1]), "the rows of shape", 0)
        return self._run(
            with_axes, shape[:-1], _core.layout_gather, out, elements, box, rows, shape[-1], dtype, threads
        )

    def scatter(
        self,
        buffer: _Out,
        values: _Array,
        origin: Iterable[int] | None = None,
        *,
        bindings: Mapping[str, int] | None = None,
        page_table: _Array | None = None,
        threads: int | None = None,
    ) -> None:
        """Writes values, converted to the buffer's type, to the box of their shape. The rest is as for gather.

        What lies out of bounds is left out. If two values have one address it raises ValueError, and writes nothing.
        """
        array, dtype, _ = describe_output(buffer, "buffer")
        elements = _read_buffer(array, dtype)
        if not elements.flags.writeable:
            raise ValueError("buffer must be writable, not read-only")
        if dtype in RESULT_ONLY:
            source, source_type = read_ids(values, "values", array.dtype.type), dtype
        else:
            source, source_type = read_array(values, "values")
        if source.ndim != self._axes:
            raise ValueError(f"values must have the layout's {self._axes} axes, not the shape {source.shape}")
        rows = source.reshape(math.prod(source.shape[:-1]), source.shape[-1])
        rows = rows.copy() if np.may_share_memory(rows, elements) else rows
        box = self._box(dtype, source.shape, origin, 0, bindings, page_table)
        self._run(_core.layout_scatter, elements, box, typed(rows, source_type), threads)

    def pack(
        self,
        buffer: _Array,
        shape: Iterable[int],
        origin: Iterable[int] | None = None,
        *,
        row_axes: int | None = None,
        fill: float = 0,
        bindings: Mapping[str, int] | None = None,
        page_table: _Array | None = None,
        dtype: object = None,
        capacity: int | None = None,
        threads: int | None = None,
    ) -> _core.Pack:
        """The Pack of what gather would give, without that copy. dtype and capacity are those of nkernels.pack.

        row_axes: how many of the first axes are the rows, by default all but the last. The others are the depth.
        """
        array, source_type = read_array(buffer, "buffer")
        shape = counts(shape, "shape", self._axes)
        row_axes = self._axes - 1 if row_axes is None else operator.index(row_axes)
        if not 0 <= row_axes <= self._axes:
            raise RangeError(f"row_axes must be from 0 to the layout's {self._axes} axes, not {row_axes}")
        rows, depth = math.prod(shape[:row_axes]), count(math.prod(shape[row_axes:]), "the depth", 0)
        capacity = count(rows if capacity is None else capacity, "capacity", rows)
        box = self._box(source_type, shape, origin, fill, bindings, page_table)
        return self._run(
            _core.layout_pack, _read_buffer(array, source_type), box, row_axes, capacity, depth, dtype, threads
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(self.__getstate__())

    def __repr__(self) -> str:
        extents = tuple(extent for extent, _, _ in self._dimensions)
        paging = f", page_size={self._paging[2]}, pages={self._paging[3]}" if self._paging else ""
        return f"Layout(axes={self._axes}, extents={extents}{paging})"
