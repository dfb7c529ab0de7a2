"""Packs from files and from bytes. The results are Any, since the bytes decide which kind of pack they are."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._attention_pack import AttentionPackedMatrix
from ._errors import PackError
from ._q_conv2d import FilterPack
from ._saving import AnyPath


def _public(found: object) -> _core.Pack | AttentionPackedMatrix | FilterPack:
    if isinstance(found, _core.KeyStore):
        return AttentionPackedMatrix._of(found)
    return found if isinstance(found, _core.Pack) else FilterPack._of(found)


def load(path: AnyPath, verify: bool = True, *, threads: int | None = None) -> Any:
    """Maps a saved Pack, AttentionPackedMatrix or FilterPack. Raises PackError if the file is no sound one.

    verify=False checks the structure but not the checksums, and so reads only the header. The first edit copies the
    pack into memory; the file never changes. The pack holds no file descriptor.
    """
    name = os.fsdecode(path)
    with Path(name).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size == 0:
            raise PackError(f"{name}: the file is empty, so it is not a pack")
        mapping = _core.map_file(file.fileno(), size)
    try:
        return _public(_core.adopt(mapping, False, bool(verify), threads))
    except PackError as error:
        raise PackError(f"{name}: {error}") from None


def from_bytes(data: Any, verify: bool = True, *, threads: int | None = None) -> Any:
    """A pack from a copy of what its to_bytes gave, in any contiguous buffer, checked as by load."""
    return _public(_core.adopt(np.frombuffer(data, np.uint8), True, bool(verify), threads))
