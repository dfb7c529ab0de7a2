"""The exceptions that Python's own do not cover."""


class Error(Exception):
    """The base of the package's own exceptions. Each is also the built-in one that fits it best."""


class CacheFullError(Error, MemoryError):
    """A PagedCache has too few free pages for an append, which then has changed nothing."""


class MisfitError(Error, ValueError):
    """A layout does not store or serve what was asked, because of `dimension`.

    `reason` is "not_a_multiple", "cuts_piece", "not_contiguous", "crosses_row" or "not_an_axis".
    """

    def __init__(self, message: str, dimension: int, reason: str) -> None:
        super().__init__(message, dimension, reason)  # all three, so that pickle can make it again
        self.dimension, self.reason = dimension, reason

    def __str__(self) -> str:
        return str(self.args[0])


class PackError(Error, ValueError):
    """Bytes or a file are no pack, or a cut, damaged or unsealed one, or one from a later version."""


class RangeError(Error, IndexError, ValueError):
    """An id, a row or an offset lies outside what it refers to."""
