"""Writing a pack to a file."""

import contextlib
import errno
import os
import stat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_OPEN_FILES = Path("/proc/self/fd")
_NEW_FILE_MODE = 0o666  # as for open(), less the umask


def _open_unnamed(folder: int) -> int | None:
    """A file that vanishes with the process unless it gets a name, or None where there are none such, as on NFS."""
    if not _OPEN_FILES.is_dir():
        return None
    try:
        return os.open(".", os.O_TMPFILE | os.O_WRONLY, _NEW_FILE_MODE, dir_fd=folder)
    except OSError as error:
        if error.errno in (errno.EOPNOTSUPP, errno.EISDIR):
            return None
        raise


def _replace(folder: int, name: str, data: NDArray[np.uint8]) -> None:
    temporary = f".nkernels-{os.urandom(8).hex()}.tmp"
    descriptor = unnamed = _open_unnamed(folder)
    if descriptor is None:
        descriptor = os.open(temporary, os.O_CREAT | os.O_EXCL | os.O_WRONLY, _NEW_FILE_MODE, dir_fd=folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with contextlib.suppress(FileNotFoundError):
                os.fchmod(descriptor, stat.S_IMODE(os.stat(name, dir_fd=folder).st_mode))
            file.write(data.data)
            file.flush()
            os.fsync(descriptor)
            if unnamed is not None:
                # A link cannot replace a file. Only then does the new one need a second name, until the rename.
                with contextlib.suppress(FileExistsError):
                    os.link(_OPEN_FILES / str(unnamed), name, dst_dir_fd=folder)
                    return
                os.link(_OPEN_FILES / str(unnamed), temporary, dst_dir_fd=folder)
            os.replace(temporary, name, src_dir_fd=folder, dst_dir_fd=folder)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary, dir_fd=folder)


def write_atomically(path: AnyPath, data: NDArray[np.uint8]) -> None:
    """Writes a new file and then gives it the name, so that readers, mappings and a crash see the old or the new."""
    target = Path(os.path.realpath(os.fsdecode(path)))
    if target.exists() and not target.is_file() and not target.is_dir():
        raise OSError(f"{target} is no regular file, so a pack cannot replace it: write to_bytes() to it instead")
    try:
        folder = os.open(target.parent, os.O_RDONLY | os.O_DIRECTORY)
        try:
            _replace(folder, target.name, data)
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fsdecode(path)) from None
