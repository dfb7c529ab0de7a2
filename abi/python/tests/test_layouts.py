"""Layouts against NumPy's indexing, and their queries on known cases."""

import math
import pickle
from dataclasses import dataclass, field

import nkernels as nk
import numpy as np
import pytest
from support import TYPES, assert_same, random_rows

BLOCKED = nk.Partitioning([(1, 16)], [3, 2, 1, 0])
GRID = nk.Layout.row_major((4, 6))


@dataclass
class Case:
    """A random layout and box. NumPy works out each dimension's index, and then each address, while it is built."""

    rng: np.random.Generator
    indices: list = field(default_factory=list)
    extents: list = field(default_factory=list)
    bindings: dict = field(default_factory=dict)
    page_table: np.ndarray | None = None

    def __post_init__(self):
        axes = self.draw(1, 4)
        self.shape, self.origin = self.rng.integers(1, 6, axes), self.rng.integers(-1, 2, axes)
        self.layout = nk.Layout(axes)
        coordinates = np.moveaxis(np.indices(self.shape), 0, -1) + self.origin
        is_permutation = self.draw(0, 1)
        for axis in self.rng.permutation(axes):
            scales = [1 if at == axis else 0 if is_permutation else self.draw(-1, 2) for at in range(axes)]
            self.add_dimension(coordinates, scales, 1 if is_permutation else self.draw(1, 3))
        if axes > 1 and self.draw(0, 2) == 0:
            self.page()
        elif self.draw(0, 1):
            self.split()
        self.inside = np.all([(at >= 0) & (at < end) for at, end in zip(self.indices, self.extents, strict=True)], 0)
        places = (self.row_major, self.strided, self.partitioned)[self.draw(0, 2)]()
        self.addresses = places[tuple(at * self.inside for at in self.indices)]
        self.elements = places.max() + 1

    def draw(self, least, most):
        return int(self.rng.integers(least, most, endpoint=True))

    def term(self, value, limit):
        if value < 0 or self.draw(0, 3):
            return value
        name = f"term{len(self.bindings)}"
        self.bindings[name] = value
        return nk.Bound(name, limit)

    def add_dimension(self, coordinates, scales, divisor):
        extent, offset = self.draw(4, 9), self.draw(0, 2)
        terms = [self.term(scale, 3) for scale in scales], self.term(offset, None), self.term(divisor, 1)
        self.layout = self.layout.with_dimension(extent, *terms)
        self.indices.append((coordinates @ scales + offset) // divisor)
        self.extents.append(extent)

    def split(self):
        if not isinstance(self.layout.dimensions[0].divisor, nk.Bound):
            block = self.draw(2, 4)
            self.layout = self.layout.split(0, block)
            self.indices = [self.indices[0] // block, *self.indices[1:], self.indices[0] % block]
            self.extents = [-(-self.extents[0] // block), *self.extents[1:], block]

    def page(self):
        (sequence, position), (sequences, length), size = self.indices[:2], self.extents[:2], self.draw(1, 4)
        pages = sequences * -(-length // size)
        self.page_table = self.rng.permutation(pages).reshape(sequences, -1)
        self.layout = self.layout.with_paging(0, 1, size, pages)
        inside = (sequence >= 0) & (sequence < sequences) & (position >= 0) & (position < length)
        found = self.page_table[sequence * inside, position * inside // size]
        self.indices[:2], self.extents[:2] = [np.where(inside, found, -1), position % size], [pages, size]

    def row_major(self):
        return np.arange(math.prod(self.extents)).reshape(self.extents)

    def strided(self):
        """A transposed, stepped and reversed view of a larger array."""
        order, steps = self.rng.permutation(len(self.extents)), self.rng.choice([1, 1, 2, -1], len(self.extents))
        whole = np.array(self.extents) * abs(steps)
        places = np.arange(whole.prod()).reshape(whole[order]).transpose(np.argsort(order))
        places = places[tuple(slice(None, None, step) for step in steps)]
        self.layout = self.layout.with_strides(np.array(places.strides) // places.itemsize, places.flat[0])
        return places

    def partitioned(self):
        dimensions, start = len(self.extents), self.draw(0, 5)
        remainders, pieces = list(self.extents), []
        for dimension, count in self.rng.integers([0, 2], [dimensions, 4], (4, 2)):
            if remainders[dimension] % count == 0:
                remainders[dimension] //= count
                pieces.append((dimension, count))
        order = self.rng.permutation(dimensions)
        self.layout = self.layout.with_partitioning(nk.Partitioning(pieces, order), start)
        coarsest_first = [*pieces, *((dimension, remainders[dimension]) for dimension in order)][::-1]
        places = start + np.arange(math.prod(self.extents)).reshape([count for _, count in coarsest_first])
        return places.transpose(np.argsort([at for at, _ in coarsest_first], kind="stable")).reshape(self.extents)


@pytest.mark.parametrize("dtype", ["f64", "f32", "bf16", "i8"])
def test_random_layouts(dtype):
    for seed in range(60):
        rng = np.random.default_rng([seed, *dtype.encode()])
        case = Case(rng)
        layout, given = case.layout, {"bindings": case.bindings, "page_table": case.page_table}
        assert layout.elements == case.elements
        buffer = random_rows(rng, dtype, case.elements)
        expected = np.where(case.inside, buffer[case.addresses], TYPES[dtype](7))
        assert_same(layout.gather(buffer, case.shape, case.origin, fill=7, **given), expected)
        converted = layout.gather(buffer, case.shape, case.origin, fill=7, dtype="f16", threads=2, **given)
        assert_same(converted, expected.astype(np.float64).astype(np.float16))

        row_axes = case.draw(0, layout.axes)
        packed = layout.pack(buffer, case.shape, case.origin, row_axes=row_axes, fill=7, **given)
        assert packed.to_bytes() == nk.pack(expected.reshape(math.prod(case.shape[:row_axes]), -1)).to_bytes()

        values, written, targets = random_rows(rng, dtype, *case.shape), buffer.copy(), case.addresses[case.inside]
        if len(set(targets)) == len(targets):
            layout.scatter(written, values, case.origin, **given)
            buffer[targets] = values[case.inside]
        else:
            with pytest.raises(ValueError, match=r"overlap|one address"):
                layout.scatter(written, values, case.origin, **given)
        assert_same(written, buffer)


@pytest.mark.parametrize("dtype", [np.float32, np.int32, np.int64])
def test_a_transpose_in_place_and_into_any_strides(dtype):
    layout = nk.Layout(2).with_axis(1, 20).with_axis(0, 20)
    original = np.arange(400, dtype=dtype).reshape(20, 20)
    buffer = original.copy()
    for out in (np.empty((40, 20), dtype)[::-2].T, buffer):
        assert layout.gather(buffer, (20, 20), out=out) is out
        assert_same(out, original.T)
    layout.scatter(buffer, buffer)
    assert_same(buffer, original)
    layout.scatter(buffer, [[-1, -2]], (3, 4))
    assert buffer[4:6, 3].tolist() == [-1, -2]
    assert layout.gather(buffer, (0, 3)).shape == (0, 3)


def test_a_pack_with_another_type_and_room(rng):
    buffer = random_rows(rng, "f32", 4, 6)
    assert GRID.pack(buffer, (4, 6), dtype="u1", capacity=40).to_bytes() == nk.pack(buffer, "u1", 40).to_bytes()


@pytest.mark.parametrize(
    ("scales", "divisor", "step", "cells"),
    [((1, 1), 1, 1, 10), ((2, 2), 1, 2, 10), ((2, 1), 1, 1, 17), ((nk.Bound("s", 2), 2), 1, 1, 19), ((1, 1), 2, 1, 6)],
)
def test_a_compaction_holds_what_a_tile_reads(scales, divisor, step, cells):
    layout, signal, bindings = nk.Layout(2).with_dimension(40, scales, -1, divisor), np.arange(40.0), {"s": 2}
    found = layout.compaction((8, 3), (4, 0), bindings)
    assert (found.steps, found.cells) == ((step,), (cells,))
    box = signal[found.firsts[0] :: step][:cells].copy()
    assert_same(found.layout.gather(box, (8, 3)), layout.gather(signal, (8, 3), (4, 0), bindings=bindings))
    assert layout.compaction((8, 3)).cells == (cells,)


def test_a_reach_that_wraps_64_bits_is_refused():
    with pytest.raises((ValueError, OverflowError), match="2\\^60"):
        nk.Layout(1).with_dimension(40, (2**40,)).compaction((2**24 + 1,))


def test_alignment_and_vector_tiles():
    assert (GRID.alignment, GRID.with_strides((9, 1)).alignment, GRID.with_strides((1, 4)).alignment) == (6, 3, 1)
    blocked = nk.Layout.row_major((1, 32, 4, 4)).with_partitioning(BLOCKED)
    assert (blocked.vector_tile(16), blocked.vector_tile(32)) == ((1, 16, 1, 1), (1, 16, 1, 2))
    with pytest.raises(nk.MisfitError, match="no multiple"):
        GRID.vector_tile(4)
    with pytest.raises(nk.MisfitError, match="dimension 1") as caught:
        nk.Layout.row_major((1, 8)).vector_tile(16)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.dimension, error.reason, str(error)) == (1, "crosses_row", str(caught.value))


def test_a_misfit_names_the_dimension_and_the_reason():
    extents = (1, 32, 4, 6)
    assert BLOCKED.stores(extents)
    assert BLOCKED.holds(extents, (1, 16, 2, 6))
    assert BLOCKED.serves(extents, (1, 16, 1, 2))
    for fit, dimension, reason in (
        (BLOCKED.stores((1, 24, 4, 6)), 1, "not_a_multiple"),
        (BLOCKED.holds(extents, (1, 8, 1, 1)), 1, "cuts_piece"),
        (BLOCKED.holds(extents, (1, 16, 2, 1)), 2, "not_contiguous"),
        (BLOCKED.serves(extents, (1, 16, 2, 6)), 2, "crosses_row"),
    ):
        assert not fit
        assert (fit.dimension, fit.reason) == (dimension, reason)
        assert f"dimension {dimension}" in fit.message


def test_a_layout_is_a_value():
    step = nk.Bound("step", 4)
    whole = nk.Layout(2).with_dimension(10, {1: step}, offset=-1)
    layout = whole.split(0, 4)
    assert whole.dimensions == (nk.Dimension(10, (0, step), -1),)
    assert layout.dimensions == (nk.Dimension(3, (0, step), -1, 4), nk.Dimension(4, (0, step), -1, wraps=True))
    assert len({whole, layout, pickle.loads(pickle.dumps(layout))}) == 2
    assert repr(layout) == "Layout(axes=2, extents=(3, 4))"


DATA = np.zeros((4, 6), np.float32)
PAGED = GRID.with_paging(0, 1, 3, 8)
SHIFTED = nk.Layout(1).with_dimension(24, [nk.Bound("step", 2)])
MISTAKES = {
    "nine axes": (lambda: nk.Layout(9), ValueError, "axes"),
    "no such axis": (lambda: GRID.with_axis(2, 3), nk.RangeError, "no axis 2"),
    "extent 0": (lambda: GRID.with_axis(0, 0), ValueError, "extent"),
    "divisor 0": (lambda: GRID.with_dimension(3, (1, 0), divisor=0), ValueError, "divisor"),
    "stride 0": (lambda: GRID.with_strides((0, 1)), ValueError, "stride"),
    "few scales": (lambda: GRID.with_dimension(3, [1]), ValueError, "scales must have 2"),
    "no limit": (lambda: GRID.with_dimension(3, [1, nk.Bound("s")]), ValueError, "needs a limit"),
    "order": (lambda: nk.Partitioning([], [0, 0]), ValueError, "order"),
    "many pieces": (lambda: nk.Partitioning([(0, 1)] * 17, [0]), ValueError, "at most 16"),
    "misfit": (lambda: GRID.with_partitioning(nk.Partitioning([(1, 4)], [1, 0])), nk.MisfitError, "dimension 1"),
    "a short buffer": (lambda: GRID.gather(DATA[1:], (1, 1)), ValueError, "^buffer has 72 bytes"),
    "a view": (lambda: GRID.gather(DATA.T, (1, 1)), ValueError, "C-contiguous"),
    "bits": (lambda: GRID.gather(DATA > 0, (1, 1)), TypeError, "8 bits or more"),
    "i32 to f32": (
        lambda: GRID.gather(DATA.view(np.int32), (1, 1), dtype="f32"),
        TypeError,
        "^the result has type f32 and the buffer i32",
    ),
    "shape": (lambda: GRID.gather(DATA, (1,)), ValueError, "shape must have 2"),
    "origin": (lambda: GRID.gather(DATA, (1, 1), (0,)), ValueError, "origin must have 2"),
    "out": (lambda: GRID.gather(DATA, (1, 1), out=DATA), ValueError, "out must have shape"),
    "unbound": (lambda: SHIFTED.gather(DATA, [3]), ValueError, "'step'"),
    "beyond the limit": (
        lambda: SHIFTED.gather(DATA, [3], bindings={"step": 3}),
        nk.RangeError,
        r"^bindings\['step'\] is 3",
    ),
    "no table": (lambda: PAGED.gather(DATA, (1, 1)), ValueError, "needs a page_table"),
    "few sequences": (lambda: PAGED.gather(DATA, (1, 1), page_table=[[0, 1]]), ValueError, "4 sequences"),
    "a bad page": (
        lambda: PAGED.gather(DATA, (1, 1), page_table=[[8, 1]] * 4),
        nk.RangeError,
        r"^page_table\[0\]\[0\] is 8",
    ),
    "few pages": (
        lambda: PAGED.gather(DATA, (1, 1), page_table=[[0]] * 4),
        nk.RangeError,
        r"^page_table.shape\[1\] is 1",
    ),
    "read-only": (lambda: GRID.scatter(np.frombuffer(bytes(96), np.float32), DATA), ValueError, "writable"),
    "values": (lambda: GRID.scatter(DATA, [1.0]), ValueError, "2 axes"),
    "capacity": (lambda: GRID.pack(DATA, (4, 6), capacity=3), ValueError, "capacity"),
}


@pytest.mark.parametrize(("call", "error", "message"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()
