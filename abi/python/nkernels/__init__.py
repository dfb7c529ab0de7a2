"""CPU kernels for dot products, distances, exact search, attention and quantized matmul: pack once, use many times.

>>> import nkernels as nk
>>> vectors = nk.pack([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]], "bf16")
>>> values, ids = nk.search([0.1, 0.9], vectors, k=2, metric="cosine")
>>> ids.tolist()
[1, 2]
"""

import sys as _sys
from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from . import _dynamo, blas, linalg, tile
from ._attention import attention, merge_attention
from ._attention_pack import AttentionPackedMatrix
from ._codes import Codes
from ._core import (
    Pack,
    cdist,
    compress,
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
    search_lists,
    search_radius,
)
from ._core import version as __version__
from ._encoded import Encoded, dequantize, from_codebook, pack_gguf, quantize, view_gguf
from ._errors import CacheFullError, Error, MisfitError, PackError, RangeError
from ._files import from_bytes, load
from ._format import Format
from ._layers import activate, clamped_swiglu, gated, layer_norm, rms_norm, route, route_sigmoid, softmax, spline
from ._layout import Bound, Compaction, Dimension, Layout
from ._matmul import LoRA, grouped_matmul, matmul
from ._paged_cache import PagedCache
from ._partitioning import Fit, Partitioning
from ._q_conv2d import FilterPack, q_conv2d, q_conv2d_shape
from ._q_matmul import q_matmul
from ._rope import rope, rope_angles
from ._sorting import argsort, sort

# Importing the extension turns the GIL on in a free-threaded Python, unless the user has forbidden that.
if not getattr(_sys, "_is_gil_enabled", lambda: True)():
    raise ImportError("nkernels needs the GIL, so Python must run without PYTHON_GIL=0 and -X gil=0")

_dynamo.exempt_from_tracing()


def __getattr__(name: str) -> _ModuleType:
    """nkernels.torch imports PyTorch, so it is itself imported only when it is first used."""
    if name != "torch":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _import_module(f"{__name__}.torch")


__all__ = [
    "AttentionPackedMatrix",
    "Bound",
    "CacheFullError",
    "Codes",
    "Compaction",
    "Dimension",
    "Encoded",
    "Error",
    "FilterPack",
    "Fit",
    "Format",
    "Layout",
    "LoRA",
    "MisfitError",
    "Pack",
    "PackError",
    "PagedCache",
    "Partitioning",
    "RangeError",
    "__version__",
    "activate",
    "argsort",
    "attention",
    "blas",
    "cdist",
    "clamped_swiglu",
    "compress",
    "convert",
    "cpu",
    "default_threads",
    "dequantize",
    "describe",
    "dots",
    "from_bytes",
    "from_codebook",
    "gated",
    "grouped_matmul",
    "isa",
    "kernels",
    "layer_norm",
    "linalg",
    "load",
    "matmul",
    "maxsim",
    "merge",
    "merge_attention",
    "pack",
    "pack_gguf",
    "q_conv2d",
    "q_conv2d_shape",
    "q_matmul",
    "quantize",
    "release_scratch",
    "result_type",
    "rms_norm",
    "rope",
    "rope_angles",
    "route",
    "route_sigmoid",
    "score",
    "search",
    "search_lists",
    "search_radius",
    "softmax",
    "sort",
    "spline",
    "tile",
    "view_gguf",
]
