"""The products of a model's layers: fused, with LoRA, and over a bank of experts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._batches import by_rows, read_rows, with_axes
from ._encoded import Encoded
from ._errors import RangeError
from ._format import Fields, read_format
from ._heads import Shape, count
from ._inputs import read_array, read_ids, typed

if TYPE_CHECKING:
    from ._core import _Array, _Out, _Progress, _Rows


class LoRA:
    """An adapter that adds scale (x a) b to a product, with a [k, rank] and b [rank, n]. It packs copies of them.

    PEFT stores both transposed: pass lora_A.weight.T and lora_B.weight.T, and alpha / rank as the scale.
    """

    __slots__ = ("_parts",)

    def __init__(self, a: _Array, b: _Array, scale: float = 1.0) -> None:
        (down, down_type), (up, up_type) = read_array(a, "a"), read_array(b, "b")
        if down.ndim != 2 or up.ndim != 2 or down.shape[1] != up.shape[0]:
            raise ValueError(f"a must be [k, rank] and b [rank, n], not {down.shape} and {up.shape}")
        self._parts = (_core.pack(typed(down.T, down_type)), _core.pack(typed(up.T, up_type)), float(scale))

    def __repr__(self) -> str:
        down, up, scale = self._parts
        return f"LoRA(k={down.shape[1]}, rank={len(down)}, n={len(up)}, scale={scale})"


def _fields(format: Any) -> Fields | None:
    return None if format is None else read_format(format)._fields


def _read_adapters(lora: Any, lora_ids: Any, rows: Shape) -> tuple[tuple[Any, ...], Any]:
    adapters = [lora] if isinstance(lora, LoRA) else () if lora is None else lora
    if not isinstance(adapters, list | tuple) or not all(isinstance(each, LoRA) for each in adapters):
        raise TypeError("lora must be a LoRA(a, b, scale), or a list of them")
    parts = tuple(each._parts for each in adapters)
    if lora_ids is None:
        if len(parts) > 1:
            raise ValueError(f"lora_ids is needed to choose among {len(parts)} adapters")
        return parts, None
    ids = read_ids(lora_ids, "lora_ids", np.int32)
    if ids.shape != rows[: ids.ndim]:
        raise ValueError(f"lora_ids must have the shape of the rows of x, {rows}, or its first axes, not {ids.shape}")
    if parts:
        return parts, ids.repeat(math.prod(rows[ids.ndim :]))
    if (ids != -1).any():
        raise RangeError("lora_ids chooses an adapter, but lora has none")
    return parts, None


def matmul(
    x: _Rows,
    w: _Rows,
    *,
    bias: _Array | None = None,
    activation: str | None = None,
    precision: str = "exact",
    lora: LoRA | Sequence[LoRA] | None = None,
    lora_ids: _Array | None = None,
    x_format: Any = None,
    w_format: Any = None,
    round_to_bf16: bool = False,
    accumulate: bool = False,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any:
    """activation(x @ w.T + LoRA + bias), for x [..., k] and w [n, k]. Each is an array, a Pack or an Encoded.

    bias: [n].
    activation: any that activate takes.
    precision: "exact" multiplies x by the dequantized weights. "fast" first rounds x to 8 bits in blocks, and is
        several times as fast. It does so against GGUF blocks, MXFP4, NVFP4, and integers with a scale for each row or
        for any multiple of 32 elements; other weights are multiplied exactly. "int8" rounds against GGUF blocks alone,
        and warns of other weights. quantize(x, w.format.fast_left_format) rounds x once for several calls.
    lora, lora_ids: one adapter or several, and for each row of x the index of its own, or -1 for none. Ids with only
        the first axes of x count for all the rows under them.
    x_format, w_format: a format to which that side is rounded on the fly, as by quantize.
    round_to_bf16: against bf16 weights, let a CPU with a bf16 engine round x to use it.
    dtype, out: the result is f32, bf16 or f16. With accumulate=True it is added to out, after the activation.
    threads: how many to use, or 0 for every CPU. The bits are the same with any number, and in any batch.
    progress: as for dots.
    """
    if isinstance(w, Encoded) and len(w.shape) > 2:
        raise ValueError(f"w must have 1 or 2 axes, not the shape {w.shape}: a bank is for grouped_matmul")
    rows, shape = read_rows(x, "x")
    adapters, ids = ((), None) if lora is None and lora_ids is None else _read_adapters(lora, lora_ids, shape[:-1])
    formats = (None, None) if x_format is None and w_format is None else (_fields(x_format), _fields(w_format))
    settings = (bias, activation, precision, *formats, accumulate, round_to_bf16, dtype, threads, progress, False)
    return by_rows(shape, _core.multiply, out, rows, w, settings, adapters, ids)


def _read_bank(bank: Any, experts: int | None) -> tuple[Any, int]:
    matrix, shape = read_rows(bank, "bank")
    if len(shape) not in (2, 3):
        raise ValueError(f"bank must be [experts, n, k] or [experts x n, k], not {shape}")
    known = shape[0] if len(shape) == 3 else getattr(bank, "experts", None)
    if known is None and experts is None:
        raise ValueError(f"experts is needed, since the shape of bank, {shape}, does not say how many it has")
    if known is not None and experts not in (None, known):
        raise ValueError(f"experts is {experts}, but bank has {known}")
    return matrix, count(experts if known is None else known, "experts", 1)


def grouped_matmul(
    x: _Rows,
    bank: _Rows,
    ids: _Array,
    weights: _Array | None = None,
    *,
    experts: int | None = None,
    bias: _Array | None = None,
    activation: str | None = None,
    precision: str = "exact",
    x_format: Any = None,
    w_format: Any = None,
    bank_scale: bool = False,
    round_to_bf16: bool = False,
    accumulate: bool = False,
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any:
    """A mixture of experts: for each id, matmul with that expert of bank, or zeros for -1. The result is [*ids, n].

    x has a row for each id, or one that all the ids along the last axis share: against ids [tokens, slots] it is
    [tokens, slots, k] or [tokens, k].

    bank: [experts, n, k], or [experts x n, k] with experts=, which a Pack of a bank knows itself.
    weights: shaped as ids. The result is then the weighted sum over the last axis of ids, and lacks that axis.
    bank_scale: a tensor scale of w_format is that of the whole bank, not of each expert. Every expert is then read.
    bias: [n] or [experts, n]. The other arguments are those of matmul.
    """
    rows, shape = read_rows(x, "x")
    matrix, experts = _read_bank(bank, experts)
    chosen = read_ids(ids, "ids", np.int32)
    axes = chosen.shape
    if shape[:-1] not in (axes, axes[:-1], (chosen.size,)):
        raise ValueError(f"x must have a row for each of ids, {axes}, or for each of its rows, not the shape {shape}")
    table = (math.prod(axes[:-1]), axes[-1] if axes else 1)
    factors = None
    if weights is not None:
        array, weights_type = read_array(weights, "weights")
        if array.shape != axes:
            raise ValueError(f"weights must have the shape of ids, {axes}, not {array.shape}")
        factors, axes = typed(array.reshape(table), weights_type), axes[:-1]
    formats = (_fields(x_format), _fields(w_format))
    settings = (bias, activation, precision, *formats, accumulate, round_to_bf16, dtype, threads, progress, bank_scale)
    return with_axes(axes, _core.multiply_grouped, out, rows, matrix, settings, experts, chosen.reshape(table), factors)
