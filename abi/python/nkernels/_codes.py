"""Rows whose elements share bytes, for which NumPy has no dtype."""

import operator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._types import type_name

PER_BYTE = {"u1": 8, "i4": 2, "u4": 2, "e2m1": 2}


def refuse_mask(given: Any, name: str) -> None:
    """numpy.asarray would drop a mask, and the values under it would count."""
    if isinstance(given, np.ma.MaskedArray):
        raise TypeError(f"{name} must not be a masked array, since its mask would be lost: pass its filled()")


class Codes:
    """Says that the bytes of a uint8 array, [rows, bytes] or [bytes], hold bits or nibbles. Nothing is copied.

    dtype is "u1", "i4", "u4" or "e2m1". Elements fill a byte from its low end, as numpy.packbits does with
    bitorder="little". depth is the number of elements in a row, by default all that its bytes hold.
    """

    __slots__ = ("_depth", "_description", "_dtype", "_lender", "_raw")

    def __init__(self, raw: Any, dtype: Any, depth: int | None = None) -> None:
        self._dtype = type_name(dtype)
        if self._dtype not in PER_BYTE:
            raise ValueError(f"dtype must be one of {', '.join(PER_BYTE)}, not {self._dtype}")
        refuse_mask(raw, "raw")
        # A view of its own keeps its shape whatever is done to the caller's array.
        self._raw: NDArray[np.uint8] = np.asarray(raw).view()
        self._lender = None if isinstance(raw, np.ndarray) else raw  # a tensor must hear of writes to its bytes
        if self._raw.dtype != np.uint8:
            raise TypeError(f"raw must be an array of uint8, not of {self._raw.dtype}")
        if self._raw.ndim not in (1, 2):
            raise ValueError(f"raw must have 1 or 2 axes, not the shape {self._raw.shape}")
        size, per_byte = self._raw.shape[-1], PER_BYTE[self._dtype]
        self._depth: int = size * per_byte if depth is None else operator.index(depth)
        if self._depth < 0 or -(-self._depth // per_byte) != size:
            raise ValueError(
                f"depth is {depth}, but rows of {size} bytes hold from {max(0, (size - 1) * per_byte + 1)} "
                f"to {size * per_byte} elements of {self._dtype}"
            )
        self._description = (self._raw, self._dtype, self._depth)  # what the extension reads

    @property
    def raw(self) -> NDArray[np.uint8]:
        """The bytes."""
        return self._raw.view()

    @property
    def dtype(self) -> str:
        """The name of the element type."""
        return self._dtype

    @property
    def depth(self) -> int:
        """The elements in a row."""
        return self._depth

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape in elements."""
        return (*self._raw.shape[:-1], self._depth)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> "Codes":
        """Selects rows as NumPy does."""
        if self._raw.ndim == 1 or isinstance(rows, tuple):
            raise TypeError("Codes can be indexed by row only: convert them to read elements")
        selected = Codes(self._raw[rows], self._dtype, self._depth)
        if self._lender is not None and np.may_share_memory(selected._raw, self._raw):
            selected._lender = self._lender
        return selected

    def __sizeof__(self) -> int:
        return super().__sizeof__() + self._raw.nbytes

    def __array__(self, *_arguments: object, **_keywords: object) -> NoReturn:
        raise TypeError(
            "Codes are not an array: use codes.raw for the bytes, convert(codes, 'f32') for the elements, "
            "or codes[[0, 2]] rather than a list of rows"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Codes, self._description

    def __repr__(self) -> str:
        return f"Codes(shape={self.shape}, dtype={self._dtype!r})"
