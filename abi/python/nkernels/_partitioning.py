"""Dense storage that is stated from the finest piece up, and the tensors and tiles that fit it."""

from collections.abc import Iterable
from dataclasses import dataclass

from . import _core
from ._errors import MisfitError
from ._heads import Shape, counts

_REASONS = {
    # generate `{value}: "{lower}",` for NK_REASON_(.*)
    1: "not_a_multiple",
    2: "cuts_piece",
    3: "not_contiguous",
    4: "crosses_row",
    5: "not_an_axis",
    # end of generated lines
}


def misfit_error(message: str, dimension: int, reason: int) -> MisfitError:
    """What the extension raises for an nk_misfit_t."""
    return MisfitError(message, dimension, _REASONS[reason])


@dataclass(frozen=True)
class Fit:
    """A Partitioning's answer: true, or false with the dimension, the reason and the message of a MisfitError."""

    dimension: int | None = None
    reason: str | None = None
    message: str = ""

    def __bool__(self) -> bool:
        return self.reason is None


@dataclass(frozen=True, init=False)
class Partitioning:
    """Dense storage. A piece's stride is the product of the counts before it.

    pieces: (dimension, count), from the finest up.
    order: every dimension once, the finest first. What remains of each after its pieces follows in this order.

    NCHW16c is Partitioning([(1, 16)], [3, 2, 1, 0]).
    """

    pieces: tuple[tuple[int, ...], ...]
    order: tuple[int, ...]

    def __init__(self, pieces: Iterable[Iterable[int]], order: Iterable[int]) -> None:
        object.__setattr__(self, "pieces", tuple(counts(piece, "a piece (dimension, count)", 2) for piece in pieces))
        object.__setattr__(self, "order", counts(order, "order"))
        self.stores([1] * len(self.order))  # raises now if the partitioning itself is unsound

    @property
    def _fields(self) -> tuple[Shape, Shape, Shape]:
        return tuple(piece[0] for piece in self.pieces), tuple(piece[1] for piece in self.pieces), self.order

    def _ask(self, extents: Iterable[int], tile: Iterable[int] | None, is_vector: bool) -> Fit:
        dimensions = len(self.order)
        tile = None if tile is None else counts(tile, "tile", dimensions)
        try:
            _core.layout_require_fit(self._fields, counts(extents, "extents", dimensions), tile, is_vector)
        except MisfitError as misfit:
            return Fit(misfit.dimension, misfit.reason, str(misfit))
        return Fit()

    def stores(self, extents: Iterable[int]) -> Fit:
        """Whether each extent is a multiple of the product of its pieces."""
        return self._ask(extents, None, False)

    def holds(self, extents: Iterable[int], tile: Iterable[int]) -> Fit:
        """Whether it stores the extents, and every aligned tile is one contiguous run that cuts no piece."""
        return self._ask(extents, counts(tile, "tile"), False)

    def serves(self, extents: Iterable[int], tile: Iterable[int]) -> Fit:
        """Whether it holds the tile, and a load of that many elements crosses no row's end."""
        return self._ask(extents, counts(tile, "tile"), True)
