"""The loop of a worker, which nk-bench starts and sends one request to a line.

ask QUESTION        replies with a line; every worker answers "versions"
job DESCRIPTION     followed by its operands; each worker has its own kinds
time CALLS CORE     runs the last job, on any core for -1, and replies with the seconds as an f64
result              replies with that job's result

One kind of job is common to the workers: "tensors OPERATION ROTATION OPERAND...". Each operand is described as
TYPE,ORDER,EXTENT,... with NumPy's C or F for the order. Calls go through ROTATION bytes of copies of the first operand,
or one. The result is a line that names who computed it, then each output in row-major order.
"""

import io
import math
import os
import struct
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any, Protocol

import numpy

REQUESTS = io.BufferedReader(io.FileIO(sys.stdin.fileno()))
TRIAL_ROUNDS = 10
TRIAL_SECONDS = 0.3  # no round begins after this long


class Job(Protocol):
    def run(self) -> None: ...

    def result(self) -> bytes: ...


class Call:
    """A job of a function that returns a tensor, or a tuple of them."""

    def __init__(self, name: str, function: Callable[[], Any]) -> None:
        self.name = name
        self.function = function

    def run(self) -> None:
        self.outputs = self.function()

    def result(self) -> bytes:
        outputs = self.outputs if isinstance(self.outputs, tuple) else (self.outputs,)
        return f"{self.name}\n".encode() + b"".join(numpy.asarray(output).tobytes() for output in outputs)


def fastest(calls: list[Call]) -> Call:
    """The best of a peer's ways to do one job, found by trial."""
    if len(calls) == 1:
        return calls[0]
    best = dict.fromkeys(calls, math.inf)
    deadline = timeit.default_timer() + TRIAL_SECONDS
    for _ in range(TRIAL_ROUNDS):
        for call in calls:
            best[call] = min(best[call], timeit.timeit(call.function, number=1))
        if timeit.default_timer() > deadline:
            break
    return min(calls, key=best.__getitem__)


def aligned(rows: int, row_bytes: int) -> Any:
    """Zeroed rows that start on a cache line, as ours do."""
    block = numpy.full(rows * row_bytes + 64, 0, numpy.uint8)
    start = -block.ctypes.data % 64
    return block[start : start + rows * row_bytes].reshape(rows, row_bytes)


def aligned_copy(tensor: Any) -> Any:
    copy = aligned(1, tensor.nbytes).view(tensor.dtype).reshape(tensor.shape)
    copy[...] = tensor
    return copy


def receive(rows: int, row_bytes: int) -> Any:
    matrix = aligned(rows, row_bytes)
    if REQUESTS.readinto(matrix) != matrix.size:
        raise EOFError("nk-bench ended in the middle of a matrix")
    return matrix


def receive_tensor(description: str) -> Any:
    element, order, *extents = description.split(",")
    dtype = numpy.dtype({"f32": "float32", "f64": "float64", "i64": "int64"}[element])
    shape = [int(extent) for extent in extents]
    return receive(1, math.prod(shape) * dtype.itemsize).view(dtype).reshape(shape, order=order)


def seconds_for(job: Job, calls: int, core: int) -> float:
    if core >= 0:
        os.sched_setaffinity(0, {core})  # so that a neighbour on one core slows both contenders
    start = time.perf_counter()
    for _ in range(calls):
        job.run()
    return time.perf_counter() - start


def serve(answers: dict[str, str], make_job: Callable[[list[str]], Job]) -> None:
    job: Job
    for line in REQUESTS:
        match line.decode().split():
            case ["ask", question]:
                reply = f"{answers[question]}\n".encode()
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
