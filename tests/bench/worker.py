"""Runs NumKong and FAISS for nk-bench, which starts this script and sends it one request to a line.

versions                                     replies with a line
dots ROTATION TYPE ROWS COLUMNS ROW_BYTES    followed by both operands; packs ROTATION bytes, or one copy
search K TYPE QUERIES VECTORS ROW_BYTES      followed by the queries and the vectors; builds a flat index
time CALLS CORE                              runs the last of those two, and replies with the seconds as an f64
result                                       replies with its products, or with its distances as f32
"""

import io
import itertools
import os
import struct
import sys
import time
from typing import Any

import faiss
import numkong
import numpy

REQUESTS = io.BufferedReader(io.FileIO(sys.stdin.fileno()))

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


def aligned(rows: int, row_bytes: int) -> Any:
    """Zeroed rows that start on a cache line, as ours do."""
    block = numpy.full(rows * row_bytes + 64, 0, numpy.uint8)
    start = -block.ctypes.data % 64
    return block[start : start + rows * row_bytes].reshape(rows, row_bytes)


def receive(rows: int, row_bytes: int) -> Any:
    matrix = aligned(rows, row_bytes)
    if REQUESTS.readinto(matrix) != matrix.size:
        raise EOFError("nk-bench ended in the middle of a matrix")
    return matrix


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


def seconds_for(job: Dots | Search, calls: int, core: int) -> float:
    os.sched_setaffinity(0, {core})  # so that a neighbour on one core slows both contenders
    start = time.perf_counter()
    for _ in range(calls):
        job.run()
    return time.perf_counter() - start


def main() -> None:
    job: Dots | Search
    for line in REQUESTS:
        match line.decode().split():
            case ["versions"]:
                reply = f"NumKong {numkong.__version__}, FAISS {faiss.__version__}\n".encode()
            case [("dots" | "search") as kind, setting, element, rows, columns, row_bytes]:
                left, right = receive(int(rows), int(row_bytes)), receive(int(columns), int(row_bytes))
                job = (Dots if kind == "dots" else Search)(int(setting), element, left, right)
                continue
            case ["time", calls, core]:
                reply = struct.pack("d", seconds_for(job, int(calls), int(core)))
            case ["result"]:
                reply = job.result()
            case _:
                raise ValueError(f"unknown request {line!r}")
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
