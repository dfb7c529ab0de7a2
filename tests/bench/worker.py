"""Runs NumKong, FAISS, NumPy and SciPy for nk-bench. Its jobs, which serving.py runs, are numpy_jobs.py's and:

dots ROTATION TYPE ROWS COLUMNS ROW_BYTES    followed by both operands; packs ROTATION bytes, or one copy
search K TYPE QUERIES VECTORS ROW_BYTES      followed by the queries and the vectors; builds a flat index

The result is the products, or a line that names the way of searching and then the distances as f32. The answer to
"openblas" is the path of NumPy's OpenBLAS, and that to "faiss" the path of FAISS's own library.
"""

import itertools
from pathlib import Path
from typing import Any

import numkong
import numpy
import threadpoolctl
from faiss_jobs import FAISS, faiss_path, search_job
from numpy_jobs import NUMPY, SCIPY, openblas_path, tensors_job
from serving import Job, aligned, receive, serve

# For each of our types: NumKong's name, the bytes of its unit of storage, and the type of its products.
NUMKONG_TYPES = {
    "f64": ("float64", 8, "float64"),
    "f32": ("float32", 4, "float64"),
    "bf16": ("bfloat16", 2, "float32"),
    "f16": ("float16", 2, "float32"),
    "e4m3": ("e4m3", 1, "float32"),
    "e5m2": ("e5m2", 1, "float32"),
    "e2m3": ("e2m3", 1, "float32"),
    "e3m2": ("e3m2", 1, "float32"),
    "i8": ("int8", 1, "int32"),
    "u8": ("uint8", 1, "uint32"),
    "i4": ("int4", 1, "int32"),
    "u4": ("uint4", 1, "uint32"),
    "u1": ("uint1", 1, "uint32"),
}


def tensor(matrix: Any, name: str, unit: int) -> Any:
    return numkong.from_pointer(matrix.ctypes.data, (matrix.shape[0], matrix.shape[1] // unit), name, owner=matrix)


class Dots:
    def __init__(self, rotation_bytes: int, element: str, left: Any, right: Any) -> None:
        name, unit, product = NUMKONG_TYPES[element]
        product_bytes = numpy.dtype(product).itemsize
        weights = tensor(right, name, unit)
        packs = [numkong.dots_pack(weights, dtype=name)]
        while len(packs) * packs[0].nbytes < rotation_bytes:
            packs.append(numkong.dots_pack(weights, dtype=name))
        self.packs = itertools.cycle(packs)
        self.left = tensor(left, name, unit)
        self.products = aligned(len(left), len(right) * product_bytes)
        self.output = tensor(self.products, product, product_bytes)

    def run(self) -> None:
        numkong.dots_packed(self.left, next(self.packs), out=self.output)

    def result(self) -> bytes:
        return bytes(self.products)


def make_job(request: list[str]) -> Job:
    if request[0] == "tensors":
        return tensors_job(*request[1:])
    kind, setting, element, rows, columns, row_bytes = request
    left, right = receive(int(rows), int(row_bytes)), receive(int(columns), int(row_bytes))
    return (Dots if kind == "dots" else search_job)(int(setting), element, left, right)


def with_openblas(peer: str, wheel: str) -> str:
    """Each wheel brings an OpenBLAS of its own. This names it, and the CPU whose kernels it chose."""
    return peer + "".join(
        f" (OpenBLAS {library['version']} for {library['architecture']})"
        for library in threadpoolctl.threadpool_info()
        if library["internal_api"] == "openblas" and Path(library["filepath"]).parent.name == f"{wheel}.libs"
    )


if __name__ == "__main__":
    on_blas = map(with_openblas, (FAISS, NUMPY, SCIPY), ("faiss_cpu", "numpy", "scipy"))
    versions = ", ".join([f"NumKong {numkong.__version__}", *on_blas])
    serve({"versions": versions, "openblas": openblas_path(), "faiss": faiss_path()}, make_job)
