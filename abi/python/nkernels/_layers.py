"""What a model needs between its products. Inputs have any leading axes, and everything is computed in f32."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._batches import by_rows, read_rows, with_axes
from ._heads import Shape

if TYPE_CHECKING:
    from ._core import _Array, _Out

# generate `_{upper} = {value}` for NK_(NORM_.*)
_NORM_LAYER = 0
_NORM_RMS = 1
_NORM_SOFTMAX = 2
# end of generated lines


def _read_like(given: _Array, name: str, shape: Shape, model: str) -> Any:
    """The rows of an argument that must have the shape of the one named `model`."""
    rows, found = read_rows(given, name)
    if found != shape:
        raise ValueError(f"{model} has the shape {shape}, but {name} has the shape {found}")
    return rows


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
    gates, shape = read_rows(gate, "gate")
    return by_rows(shape, _core.apply_gate, out, gates, _read_like(up, "up", shape, "gate"), activation, dtype, threads)


def clamped_swiglu(
    gate: _Array,
    up: _Array,
    *,
    alpha: float = 1.702,
    limit: float = 7.0,
    offset: float = 1.0,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """g sigmoid(alpha g) (u + offset), where g is min(gate, limit) and u is clip(up, -limit, limit).

    The defaults are those of gpt-oss, whose interleaved columns are fast as they lie:
    clamped_swiglu(both[..., ::2], both[..., 1::2]). The other arguments are those of activate.
    """
    gates, shape = read_rows(gate, "gate")
    ups = _read_like(up, "up", shape, "gate")
    return by_rows(shape, _core.apply_swiglu, out, gates, ups, alpha, limit, offset, dtype, threads)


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


def _normalize(
    kind: int,
    x: _Array,
    settings: tuple[object, object, float, int],
    residual: _Array | None,
    sum_out: _Out,
    dtype: object,
    out: _Out,
    threads: int | None,
) -> Any:
    """settings: the weight, the bias, epsilon and the heads."""
    if sum_out is not None and residual is None:
        raise ValueError("sum_out needs a residual")
    rows, shape = read_rows(x, "x")
    addends = None if residual is None else _read_like(residual, "residual", shape, "x")
    if sum_out is None or len(shape) <= 2:
        return by_rows(shape, _core.normalize, out, kind, rows, *settings, addends, sum_out, dtype, threads)
    results = []

    def write(sums: Any) -> None:
        results.append(by_rows(shape, _core.normalize, out, kind, rows, *settings, addends, sums, dtype, threads))

    with_axes(shape[:-1], write, sum_out, name="sum_out")
    return results[0]


def layer_norm(
    x: _Array,
    weight: _Array | None = None,
    bias: _Array | None = None,
    epsilon: float = 1e-5,
    *,
    heads: int = 1,
    residual: _Array | None = None,
    sum_out: _Out = None,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """(x - mean(x)) / sqrt(var(x) + epsilon) x weight + bias, along the last axis.

    heads: the equal sections of that axis, each normalized on its own. weight and bias are as long as one, or as the
        axis.
    residual: an array of the shape of x, which is added to it first, in f32.
    sum_out: receives x + residual, as a pre-norm model needs. It and out may each be x or residual.
    """
    return _normalize(_NORM_LAYER, x, (weight, bias, epsilon, heads), residual, sum_out, dtype, out, threads)


def rms_norm(
    x: _Array,
    weight: _Array | None = None,
    epsilon: float = 1e-6,
    *,
    heads: int = 1,
    residual: _Array | None = None,
    sum_out: _Out = None,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
) -> Any:
    """x / sqrt(mean(x ** 2) + epsilon) x weight, along the last axis.

    heads: the equal sections of that axis, each normalized on its own. weight is as long as one, or as the axis.
    residual, sum_out: as in layer_norm.
    """
    return _normalize(_NORM_RMS, x, (weight, None, epsilon, heads), residual, sum_out, dtype, out, threads)


def softmax(x: _Array, *, dtype: object = None, out: _Out = None, threads: int | None = None) -> Any:
    """exp(x) / sum(exp(x)), along the last axis. out may be x.

    -inf gives 0, even in a row of nothing else. A NaN or +inf makes its row NaN.
    """
    return _normalize(_NORM_SOFTMAX, x, (None, None, 0.0, 1), None, None, dtype, out, threads)


_Routed = tuple[NDArray[np.float32], NDArray[np.int32]]


def _with_leading_axes(routed: _Routed, shape: Shape, k: int) -> _Routed:
    weights, ids = routed
    return routed if len(shape) <= 2 else (weights.reshape(*shape[:-1], k), ids.reshape(*shape[:-1], k))


def route(
    logits: _Array, k: int, *, renormalize: bool = False, threads: int | None = None
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """(weights, ids), each [..., k], of the k largest in the softmax of logits, [..., experts], the largest first.

    Ties go to the lower id. With renormalize=True each row's weights sum to 1.
    """
    rows, shape = read_rows(logits, "logits")
    return _with_leading_axes(_core.choose_experts(rows, k, renormalize, threads), shape, k)


def route_sigmoid(
    logits: _Array,
    k: int,
    bias: _Array | None = None,
    *,
    groups: int = 1,
    chosen_groups: int | None = None,
    renormalize: bool = False,
    scale: float = 1.0,
    threads: int | None = None,
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """(weights, ids) as from route, by the rule of DeepSeek-V3 and GLM.

    It chooses the k experts of the largest merit, sigmoid(logits) + bias. Their weights are their sigmoids alone,
    divided by their sum if renormalize=True, and then multiplied by scale.

    groups, chosen_groups: the experts form equal groups of consecutive ids, each worth the sum of its two largest
        merits. Only those of the chosen_groups best groups can be chosen; None is all of them.
    """
    rows, shape = read_rows(logits, "logits")
    chosen = groups if chosen_groups is None else chosen_groups
    routed = _core.choose_by_sigmoid(rows, k, bias, groups, chosen, scale, renormalize, threads)
    return _with_leading_axes(routed, shape, k)
