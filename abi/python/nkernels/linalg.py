"""Dense linear algebra in f32 and f64, named and shaped as in NumPy 2 and SciPy. QR and the SVD are thin.

Matrices are the last two axes, and the axes before them broadcast. Integers count as f64, and floats narrower than f32
as f32. An item's bits depend neither on the threads nor on the rest of its stack.
"""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import Error
from ._inputs import read_ids

if TYPE_CHECKING:
    from ._core import _Array, _Flag, _Out

__all__ = [
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "Status",
    "cholesky",
    "det",
    "lu_factor",
    "lu_solve",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
]

_Trans: TypeAlias = Literal[0, 1, 2, "N", "T", "C"]


class Status(enum.IntEnum):
    """What became of one matrix of a stack. The numbers are those of nk_status_t."""

    # generate `{upper} = {value}` for NK_(?:ERROR_)?(SUCCESS|OVERFLOW|SINGULAR|NOT_POSITIVE.*|NOT_FINITE)
    SUCCESS = 0
    OVERFLOW = 23
    SINGULAR = 24
    NOT_POSITIVE_DEFINITE = 25
    NOT_FINITE = 26
    # end of generated lines


class LinAlgError(Error, np.linalg.LinAlgError):
    """A matrix is singular, not positive definite or not finite, or its result is beyond the range of its type.

    statuses: a Status for each item, as an array with the shape of the leading axes.
    result: the array, or the tuple of arrays, that the call computed. It is right for the items whose status is 0.
    """

    def __init__(self, message: str, statuses: ArrayLike, result: Any) -> None:
        super().__init__(message, statuses, result)  # all three, so that pickle can make it again
        self.statuses, self.result = np.asarray(statuses), result

    def __str__(self) -> str:
        return str(self.args[0])


class QRResult(NamedTuple):
    """a = Q @ R."""

    Q: NDArray[Any]
    R: NDArray[Any]


class SVDResult(NamedTuple):
    """a = (U * S[..., None, :]) @ Vh."""

    U: NDArray[Any]
    S: NDArray[Any]
    Vh: NDArray[Any]


class SlogdetResult(NamedTuple):
    """det(a) = sign * exp(logabsdet)."""

    sign: Any
    logabsdet: Any


def _transposes(trans: _Trans) -> bool:
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"trans must be 0, 1, 2, 'N', 'T' or 'C', not {trans!r}")
    return trans not in (0, "N")


def solve(a: _Array, b: _Array, *, vectors: _Flag = False, out: _Out = None, threads: int | None = None) -> Any:
    """The x with a @ x = b, by LU with partial pivoting.

    a is [..., n, n]. b is one vector [n], or else [..., n, count]. out may be b.

    vectors: b and x are [..., n], with one vector for each system. Otherwise a b of [batch, n] is one shared matrix.
    """
    return _core.solve_general(a, b, vectors, out, threads)


def lu_factor(a: _Array, *, threads: int | None = None) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """(lu, piv) of a, [..., n, n], for lu_solve here or in SciPy.

    lu holds U, and below the diagonal L. Step i exchanged the rows i and piv[i].
    """
    return _core.factor_lu(a, threads)


def lu_solve(
    lu_and_piv: tuple[_Array, _Array],
    b: _Array,
    trans: _Trans = 0,
    *,
    vectors: _Flag = False,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """solve(a, b) from lu_factor(a), with the same bits.

    trans: 1 or "T" solves with the transpose of a.
    vectors: as for solve.
    """
    if not isinstance(lu_and_piv, tuple | list) or len(lu_and_piv) != 2:
        raise TypeError(f"lu_and_piv must be the pair that lu_factor returns, not {type(lu_and_piv).__name__}")
    lu, piv = lu_and_piv
    return _core.solve_factored(lu, read_ids(piv, "piv", np.int32), b, vectors, _transposes(trans), out, threads)


def solve_triangular(
    a: _Array,
    b: _Array,
    trans: _Trans = 0,
    lower: _Flag = False,
    unit_diagonal: _Flag = False,
    *,
    vectors: _Flag = False,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """solve(a, b) for a triangular a: upper as in SciPy, unless lower=True. The other triangle is ignored.

    trans: 1 or "T" solves with the transpose of a.
    unit_diagonal: the diagonal counts as ones, whatever is stored there.
    vectors: as for solve.
    """
    return _core.solve_triangle(a, b, vectors, _transposes(trans), lower, unit_diagonal, out, threads)


def cholesky(a: _Array, *, upper: _Flag = False, out: _Out = None, threads: int | None = None) -> Any:
    """The lower triangular L with a = L @ L.T, from the lower triangle of a, [..., n, n].

    upper: gives L.T instead, from the upper triangle.
    """
    return _core.factor_cholesky(a, upper, out, threads)


def det(a: _Array, *, out: _Out = None, threads: int | None = None) -> Any:
    """The determinant of a, [..., n, n]. It is 0 for a singular matrix, and 0 or infinite beyond the type's range."""
    return _core.determinant(a, out, threads)


def slogdet(a: _Array, *, threads: int | None = None) -> SlogdetResult:
    """The sign of the determinant, and the natural logarithm of its magnitude. A singular matrix gives 0 and -inf."""
    return SlogdetResult(*_core.log_determinant(a, threads))


def qr(a: _Array, mode: Literal["reduced", "complete", "r"] = "reduced", *, threads: int | None = None) -> Any:
    """QRResult(Q [..., m, k], R [..., k, n]) of a, [..., m, n], with k = min(m, n).

    mode: "r" gives R alone, in less time. "complete" is accepted where it is the same as "reduced", for m <= n.
    """
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"mode must be 'reduced', 'complete' or 'r', not {mode!r}")
    factors = _core.factor_qr(a, mode != "r", mode == "complete", threads)
    return factors if mode == "r" else QRResult(*factors)


def svd(a: _Array, full_matrices: _Flag = False, compute_uv: _Flag = True, *, threads: int | None = None) -> Any:
    """SVDResult(U [..., m, k], S [..., k], Vh [..., k, n]) of a, [..., m, n], with k = min(m, n). S descends.

    full_matrices: False by default, unlike in NumPy. True is accepted where it changes nothing, for m = n.
    compute_uv: False gives svdvals(a).
    """
    return SVDResult(*_core.factor_svd(a, full_matrices, threads)) if compute_uv else svdvals(a, threads=threads)


def svdvals(a: _Array, *, out: _Out = None, threads: int | None = None) -> Any:
    """The S of svd(a), with the same bits and in less time."""
    return _core.singular_values(a, out, threads)
