"""Rotary position embedding."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._heads import Target, count, depth_of

if TYPE_CHECKING:
    from ._core import _Array, _Tensor

_Rotated = TypeVar("_Rotated", bound="_Tensor")


def rope(
    x: _Rotated,
    cos: _Array,
    sin: _Array,
    *,
    heads: int | None = None,
    interleaved: bool = False,
    first: int = 0,
    threads: int | None = None,
) -> _Rotated:
    """Rotates each head of x in place, and returns x. A pair (a, b) becomes (a cos - b sin, a sin + b cos).

    x is [tokens, heads, depth], or [tokens, heads x depth] with heads=, in f32, bf16, f16 or e4m3. It may be a section
    of a fused QKV buffer. cos and sin are [tokens, pairs], as rope_angles gives them.

    interleaved: pair i is the elements 2i and 2i + 1. By default it is i and pairs + i, as in NeoX and in Hugging
        Face's Llama weights. A Llama in a GGUF file needs interleaved=True: its converter reorders the rows of Q and K.
    first: the 2 x pairs elements from this one on rotate, and the rest of each head stays as it is.
    """
    target = Target(x, "x")
    if heads is None and len(target.shape) != 3:
        raise ValueError(f"heads is needed, since the shape of x, {target.shape}, does not say how many it has")
    heads = count(target.shape[1] if heads is None else heads, "heads", 1)
    depth_of(target.shape, "x", heads)
    _core.rotate(target.matrix, cos, sin, heads, interleaved, first, threads)
    target.finish()
    return x


def rope_angles(
    positions: _Array,
    depth: int,
    base: float = 10000.0,
    *,
    factors: _Array | None = None,
    magnitude: float = 1.0,
    threads: int | None = None,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """(cos, sin) for rope, each [positions, depth / 2], computed in f64 and rounded once.

    positions are integers, such as range(n), and depth is the number of elements that rotate. Pair i turns by
    position x base ** (-2i / depth) / factors[i]. Both results are multiplied by magnitude.
    """
    return _core.angles(positions, depth, base, factors, magnitude, threads)
