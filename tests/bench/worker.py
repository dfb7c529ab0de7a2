"""Runs NumKong, FAISS, NumPy and SciPy for nk-bench. Its jobs, which serving.py runs, are numpy_jobs.py's and:

dots ROTATION TYPE ROWS COLUMNS ROW_BYTES    followed by both operands; packs ROTATION bytes, or one copy
search K TYPE QUERIES VECTORS ROW_BYTES      followed by the queries and the vectors; builds a flat index

The result is the products, or the distances as f32. The answer to "openblas" is the path of NumPy's OpenBLAS.
"""

import itertools
from typing import Any

import faiss
import numkong
import numpy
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


class Search:
    def __init__(self, k: int, element: str, queries: Any, vectors: Any) -> None:
        if element == "u1":
            self.index = faiss.IndexBinaryFlat(8 * vectors.shape[1])
        else:
            queries, vectors = queries.view(numpy.float32), vectors.view(numpy.float32)
            self.index = faiss.IndexFlatL2(vectors.shape[1])
        self.index.add(vectors)
        self.queries = queries
        self.k = k

    def run(self) -> None:
        self.distances, _ = self.index.search(self.queries, self.k)

    def result(self) -> bytes:
        return bytes(self.distances.astype(numpy.float32))


def make_job(request: list[str]) -> Job:
    if request[0] == "tensors":
        return tensors_job(*request[1:])
    kind, setting, element, rows, columns, row_bytes = request
    left, right = receive(int(rows), int(row_bytes)), receive(int(columns), int(row_bytes))
    jobs: dict[str, type[Dots | Search]] = {"dots": Dots, "search": Search}
    return jobs[kind](int(setting), element, left, right)


if __name__ == "__main__":
    versions = f"NumKong {numkong.__version__}, FAISS {faiss.__version__}, {NUMPY}, {SCIPY}"
    serve({"versions": versions, "openblas": openblas_path()}, make_job)
