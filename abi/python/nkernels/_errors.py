"""The exceptions that Python's own do not cover."""


class CacheFullError(MemoryError):
    """A PagedCache has too few free pages for an append, which then has changed nothing."""


class PackError(ValueError):
    """Bytes or a file are no pack, or a cut, damaged or unsealed one, or one from a later version."""


class RangeError(IndexError, ValueError):
    """An id, a row or an offset lies outside what it refers to."""
