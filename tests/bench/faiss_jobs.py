"""FAISS's flat search at its best, for the `search` jobs that worker.py describes."""

import importlib
import os
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy  # before FAISS, so that NumPy's own OpenBLAS does not see the variable that is meant for FAISS's
from serving import Call, fastest

# OpenBLAS's names for its kernels, the strongest first, and the flags of /proc/cpuinfo that each needs.
CORE_TYPES = {"SkylakeX": {"avx512f", "avx512dq", "avx512bw", "avx512vl"}, "Haswell": {"avx2", "fma"}}


def import_faiss() -> Any:
    """The wheel's old OpenBLAS goes by the CPU's model number, and runs SSE3 or AVX2 kernels on newer models."""
    flags = set(Path("/proc/cpuinfo").read_text(encoding="utf-8").split())
    usable = [name for name, needed in CORE_TYPES.items() if needed <= flags]
    with mock.patch.dict(os.environ, {"OPENBLAS_CORETYPE": usable[0]} if usable else {}):
        return importlib.import_module("faiss")


faiss = import_faiss()
FAISS = f"FAISS {faiss.__version__}"


def faiss_path() -> str:
    """The wheel's C++ library. nk-bench calls its distances itself, since they take less time than a Python call."""
    return str(Path(faiss.__file__).with_name("libfaiss.so"))


def search_floats(index: Any, queries: Any, k: int, by_blas: bool) -> Any:
    """FAISS multiplies matrices for a batch that reaches its threshold, and otherwise takes one pair at a time."""
    faiss.cvar.distance_compute_blas_threshold = 0 if by_blas else 2**31 - 1
    return index.search(queries, k)[0]


def search_bits(index: Any, queries: Any, k: int, by_heap: bool) -> Any:
    """FAISS keeps the nearest rows in a heap, or in a bucket for each distance."""
    index.use_heap = by_heap
    return index.search(queries, k)[0].astype(numpy.float32)


def search_job(k: int, element: str, queries: Any, vectors: Any) -> Call:
    if element == "u1":
        index, search = faiss.IndexBinaryFlat(8 * vectors.shape[1]), search_bits
        ways = {"FAISS IndexBinaryFlat by heap": True, "FAISS IndexBinaryFlat by counting": False}
    else:
        queries, vectors = queries.view(numpy.float32), vectors.view(numpy.float32)
        index, search = faiss.IndexFlatL2(vectors.shape[1]), search_floats  # type: ignore[assignment]
        ways = {"FAISS IndexFlatL2 by BLAS": True, "FAISS IndexFlatL2 by pairs": False}
    index.add(vectors)
    return fastest([Call(name, partial(search, index, queries, k, way)) for name, way in ways.items()])
