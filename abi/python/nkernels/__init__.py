"""CPU kernels for dot products, distances, exact search and attention: pack once, then use many times.

>>> import nkernels as nk
>>> vectors = nk.pack([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]], "bf16")
>>> values, ids = nk.search([0.1, 0.9], vectors, k=2, metric="cosine")
>>> ids.tolist()
[1, 2]
"""

from . import tile
from ._attention import attention, merge_attention
from ._attention_pack import AttentionPackedMatrix
from ._codes import Codes
from ._core import (
    Pack,
    cdist,
    convert,
    cpu,
    default_threads,
    describe,
    dots,
    isa,
    kernels,
    maxsim,
    merge,
    pack,
    release_scratch,
    result_type,
    score,
    search,
)
from ._core import version as __version__
from ._errors import CacheFullError, PackError, RangeError
from ._files import from_bytes, load
from ._paged_cache import PagedCache
from ._rope import rope, rope_angles

__all__ = [
    "AttentionPackedMatrix",
    "CacheFullError",
    "Codes",
    "Pack",
    "PackError",
    "PagedCache",
    "RangeError",
    "__version__",
    "attention",
    "cdist",
    "convert",
    "cpu",
    "default_threads",
    "describe",
    "dots",
    "from_bytes",
    "isa",
    "kernels",
    "load",
    "maxsim",
    "merge",
    "merge_attention",
    "pack",
    "release_scratch",
    "result_type",
    "rope",
    "rope_angles",
    "score",
    "search",
    "tile",
]
