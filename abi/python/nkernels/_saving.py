"""Writing a pack to a file."""

import contextlib
import os
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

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
