"""CPU kernels for dot products, distances and exact search: pack a matrix once, then use it many times.

>>> import nkernels as nk
>>> vectors = nk.pack([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]], "bf16")
>>> values, ids = nk.search([0.1, 0.9], vectors, k=2, metric="cosine")
>>> ids.tolist()
[1, 2]
"""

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
from ._errors import PackError, RangeError
from ._files import from_bytes, load

__all__ = [
    "Codes",
    "Pack",
    "PackError",
    "RangeError",
    "__version__",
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
    "pack",
    "release_scratch",
    "result_type",
    "score",
    "search",
]
