"""Packs in files and in bytes."""

import contextlib
import mmap
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import PackError

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def write_atomically(path: AnyPath, data: NDArray[np.uint8]) -> None:
    """Writes beside the file and renames, so that readers, mappings and a crash see the old file or the new."""
    target = Path(os.path.realpath(os.fsdecode(path)))
    if target.exists() and not target.is_file() and not target.is_dir():
        raise OSError(f"{target} is no regular file, so a pack cannot replace it: write to_bytes() to it instead")
    temporary = target.parent / f".nkernels-{os.urandom(8).hex()}.tmp"
    try:
        with temporary.open("xb") as file:
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, temporary)
            file.write(data.data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fsdecode(path)) from None
    finally:
        temporary.unlink(missing_ok=True)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def load(path: AnyPath, verify: bool = True, *, threads: int | None = None) -> _core.Pack:
    """Maps a saved pack. Raises PackError if the file is no sound one.

    verify=False checks the structure but not the checksums, and so reads only the header. The first edit copies the
    pack into memory; the file never changes.
    """
    name = os.fsdecode(path)
    with Path(name).open("rb") as file:
        if os.fstat(file.fileno()).st_size == 0:
            raise PackError(f"{name}: the file is empty, so it is not a pack")
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        return _core.adopt(np.frombuffer(mapping, np.uint8), False, bool(verify), threads)
    except PackError as error:
        raise PackError(f"{name}: {error}") from None


def from_bytes(data: Any, verify: bool = True, *, threads: int | None = None) -> _core.Pack:
    """A pack from a copy of what Pack.to_bytes gave, in any contiguous buffer, checked as by load."""
    return _core.adopt(np.frombuffer(data, np.uint8), True, bool(verify), threads)
