"""What a model needs between its products. Inputs have any leading axes, and everything is computed in f32."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._batches import by_rows, read_rows

if TYPE_CHECKING:
    from ._core import _Array, _Out


def activate(x: _Array, activation: str, *, dtype: object = None, out: _Out = None, threads: int | None = None) -> Any:
    """The activation of each element, with the bits that matmul's own gives. NaN stays NaN.

    activation: relu, gelu, gelu_tanh, silu, sigmoid, tanh, softplus, mish, log_sigmoid, elu, softsign, hard_sigmoid,
        hard_swish, exp, log, sqrt, rsqrt, reciprocal, neg, abs, sign, erf, floor, ceil, round, sin, cos, tan or atan.
    dtype, out: the result is f32, bf16 or f16. out may be x.
    """
    rows, shape = read_rows(x, "x")
    return by_rows(shape, _core.apply_activation, out, rows, activation, dtype, threads)


def gated(
    gate: _Array,
    up: _Array,
    activation: str = "silu",
    *,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """activation(gate) x up, element by element, as in SwiGLU. The other arguments are those of activate."""
    (gates, shape), (ups, up_shape) = read_rows(gate, "gate"), read_rows(up, "up")
    if shape != up_shape:
        raise ValueError(f"gate has the shape {shape}, but up has the shape {up_shape}")
    return by_rows(shape, _core.apply_gate, out, gates, ups, activation, dtype, threads)


def spline(
    x: _Array,
    coefficients: _Array,
    grid_min: float,
    grid_max: float,
    *,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """The spline (KAN) activation of x, [..., channels], with coefficients [channels, knots].

    It is the sum over g of coefficients[channel, g] exp(-((x - grid_min - g h) / h) ** 2), where the step h is
    (grid_max - grid_min) / (knots - 1), or 1 for one knot.
    """
    rows, shape = read_rows(x, "x")
    return by_rows(shape, _core.apply_spline, out, rows, coefficients, grid_min, grid_max, dtype, threads)


def rms_norm(
    x: _Array,
    weight: _Array | None = None,
    epsilon: float = 1e-6,
    *,
    heads: int = 1,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """x / sqrt(mean(x ** 2) + epsilon) x weight, along the last axis.

    heads: the equal sections of that axis, each normalized on its own. weight is as long as one, or as the axis.
    """
    rows, shape = read_rows(x, "x")
    return by_rows(shape, _core.normalize, out, rows, weight, epsilon, heads, dtype, threads)


def route(
    logits: _Array, k: int, *, renormalize: bool = False, threads: int | None = None
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """(weights, ids), each [..., k], of the k largest in the softmax of logits, [..., experts], the largest first.

    Ties go to the lower id. With renormalize=True each row's weights sum to 1.
    """
    rows, shape = read_rows(logits, "logits")
    weights, ids = _core.choose_experts(rows, k, renormalize, threads)
    return (weights, ids) if len(shape) <= 2 else (weights.reshape(*shape[:-1], k), ids.reshape(*shape[:-1], k))
