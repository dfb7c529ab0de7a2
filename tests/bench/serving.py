"""The loop of a worker, which nk-bench starts and sends one request to a line.

versions            replies with a line
job DESCRIPTION     followed by its operands; each worker has its own kinds
time CALLS CORE     runs the last job, and replies with the seconds as an f64
result              replies with that job's result
"""

import io
import os
import struct
import sys
import time
from collections.abc import Callable
from typing import Any, Protocol

import numpy

REQUESTS = io.BufferedReader(io.FileIO(sys.stdin.fileno()))


class Job(Protocol):
    def run(self) -> None: ...

    def result(self) -> bytes: ...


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


def seconds_for(job: Job, calls: int, core: int) -> float:
    os.sched_setaffinity(0, {core})  # so that a neighbour on one core slows both contenders
    start = time.perf_counter()
    for _ in range(calls):
        job.run()
    return time.perf_counter() - start


def serve(versions: str, make_job: Callable[[list[str]], Job]) -> None:
    job: Job
    for line in REQUESTS:
        match line.decode().split():
            case ["versions"]:
                reply = f"{versions}\n".encode()
            case ["job", *description]:
                job = make_job(description)
                continue
            case ["time", calls, core]:
                reply = struct.pack("d", seconds_for(job, int(calls), int(core)))
            case ["result"]:
                reply = job.result()
            case _:
                raise ValueError(f"unknown request {line!r}")
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
