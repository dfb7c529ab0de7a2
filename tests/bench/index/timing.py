"""Times contenders in turn, and prints a row of the table for each comparison."""

import statistics
import timeit
from collections.abc import Callable
from typing import Any

from faiss_jobs import faiss

Work = Callable[[], object]
Curves = dict[str, list[tuple[float, float]]]  # for each contender, its (recall, queries per second)
FEWEST_ROUNDS, MOST_ROUNDS, SECONDS = 3, 15, 1.0


def medians(*contenders: Work) -> list[float]:
    """The median seconds of each. They take turns, so that a busy moment of the machine hits them alike."""
    times: list[list[float]] = [[] for _ in contenders]
    deadline = timeit.default_timer() + SECONDS
    while len(times[0]) < FEWEST_ROUNDS or (len(times[0]) < MOST_ROUNDS and timeit.default_timer() < deadline):
        for seconds, work in zip(times, contenders, strict=True):
            seconds.append(timeit.timeit(work, number=1))
    return [statistics.median(seconds) for seconds in times]


def at_its_best(work: Work) -> Work:
    """FAISS's work, on the better side of its threshold for multiplying matrices."""

    def with_threshold(threshold: int) -> Work:
        def run() -> object:
            faiss.cvar.distance_compute_blas_threshold = threshold
            return work()

        return run

    return min(
        with_threshold(0), with_threshold(2**31 - 1), key=lambda way: min(timeit.repeat(way, number=1, repeat=2))
    )


def one_by_one(search: Callable[[Any], object], queries: Any) -> Work:
    return lambda: [search(query[None]) for query in queries]


def print_heading() -> None:
    print("| Task | Ours, ms | FAISS, ms | Speed over FAISS | Target | Notes |\n|---|---|---|---|---|---|")


def print_row(task: str, ours: float, theirs: float, target: float | None, notes: str = "") -> None:
    verdict = "" if target is None else f"{target:g}" + (" MISSED" if theirs / ours < target else "")
    print(f"| {task} | {ours * 1e3:.3g} | {theirs * 1e3:.3g} | {theirs / ours:.2f} | {verdict} | {notes} |", flush=True)


def require(condition: object, what: str) -> None:
    if not condition:
        raise RuntimeError(f"FAISS disagrees on {what}")
