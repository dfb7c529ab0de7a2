"""Warnings for calls that are valid, but hardly ever what the caller meant. Each names the right call."""

import inspect
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

# What spreads values from -1 to 1 over an integer type, or from 0 to 1 over an unsigned one.
_FULL_SCALES = {"i8": 127, "u8": 255, "i4": 7, "u4": 15}


def _warn(message: str) -> None:
    """Blames the first line outside the package, however many of its own functions lie between."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def warn_of_lost_fractions(dtype: str) -> None:
    _warn(
        f"these rows hold fractions between -1 and 1, and {dtype} rounds them to whole numbers, mostly zeros. "
        f"Scale them first, as in nk.pack(rows * {_FULL_SCALES[dtype]}, {dtype!r}), or use a float type such as "
        f"'bf16'. For nk.matmul, nk.quantize(rows, {dtype!r}) keeps a scale for each row"
    )


def warn_of_idle_int8() -> None:
    _warn(
        "precision='int8' has no effect on these weights, because they are not GGUF blocks. precision='fast' also "
        "speeds up affine integers, MXFP4 and NVFP4, and nk.quantize(w, 'Q8_0') makes GGUF blocks of any weights"
    )


def warn_of_equal_shares(queries: int, segments: int) -> None:
    _warn(
        f"the {segments} segments have unequal numbers of keys, but each gets an equal share of the {queries} queries. "
        "For self-attention pass offsets=, which cuts both alike; otherwise pass query_offsets="
    )


def warn_of_repeated_ids() -> None:
    _warn(
        "without ids=, a row's id is its number in its own pack, so rows of different lists get the same ids. "
        "Pass an array of ids for each list, or make the lists views of one pack"
    )


def warn_unless_distances(shards: list[tuple[NDArray[Any], NDArray[np.int64]]]) -> None:
    """For a merge without a metric, which keeps the smallest values. A search by dot product lists no rising values."""
    rises = falls = False
    for values, ids in shards:
        are_hits = (ids[..., :-1] >= 0) & (ids[..., 1:] >= 0)
        rises |= bool((are_hits & (values[..., :-1] < values[..., 1:])).any())
        falls |= bool((are_hits & (values[..., :-1] > values[..., 1:])).any())
    if rises and not falls:
        return
    hits = np.concatenate([values[ids >= 0] for values, ids in shards])
    are_unsorted_cosines = rises and not ((hits < 0) | (hits > 2)).any()
    if not are_unsorted_cosines and (hits != hits[:1]).any():
        _warn(
            "without a metric, merge keeps the smallest values, which are the worst hits if these are dot products. "
            "Pass the metric of the searches, as in nk.merge(results, k, metric='dot')"
        )
