"""Products of 8-bit integers, requantized to 8 bits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._batches import by_rows, read_rows
from ._inputs import read_array, read_bytes, read_ids, typed

if TYPE_CHECKING:
    from ._core import _Array, _Out, _Progress


def read_requantization(columns: int, bias: Any, multiplier: Any, ties: str) -> tuple[Any, Any, bool]:
    """Copies of the bias in i32 and of the multipliers in f32, and whether ties go to even."""
    if ties not in ("away", "even"):
        raise ValueError(f"ties must be 'away' or 'even', not {ties!r}")
    if bias is not None:
        bias = read_ids(bias, "bias", np.int32)
        if bias.shape != (columns,):
            raise ValueError(f"bias must have the shape ({columns},), not {bias.shape}")
    array, dtype = read_array(multiplier, "multiplier")
    if array.shape not in ((), (1,), (columns,)):
        raise ValueError(f"multiplier must be a number or have the shape ({columns},), not {array.shape}")
    return bias, _core.convert(typed(array.reshape(-1), dtype), "f32"), ties == "even"


def q_matmul(
    x: _Array | _core.Pack,
    w: _Array | _core.Pack,
    bias: _Array | None = None,
    x_zero: int = 0,
    w_zero: int = 0,
    out_zero: int = 0,
    multiplier: _Array = 1.0,
    *,
    ties: str = "away",
    dtype: object = None,
    out: _Out = None,
    threads: int | None = None,
    progress: _Progress = None,
) -> Any:
    """clamp(round(f32((x - x_zero) @ (w - w_zero) + bias) x multiplier) + out_zero), the same on every CPU.

    x: [..., k], in i8 or u8.
    w: [k, n], in i8 or u8; or pack(w.T), since the rows of a Pack run along k.
    bias: [n] integers that fit i32. A depth at which the i32 sum could overflow is a ValueError.
    multiplier: a number, or [n].
    ties: "away" from zero, or to "even" as in ONNX.
    dtype, out: the result is i8, or u8, and is clamped to that type's range.
    threads, progress: as for dots.
    """
    rows, shape = read_rows(x if isinstance(x, _core.Pack) else read_bytes(x, "x"), "x")
    weights = w if isinstance(w, _core.Pack) else read_bytes(w, "w").T
    w_shape = weights.shape
    if len(w_shape) not in (1, 2) or w_shape[-1] != shape[-1]:
        came = f"a pack of the shape {w_shape}" if isinstance(w, _core.Pack) else w_shape[::-1]
        raise ValueError(f"for x of the shape {shape}, w must be [{shape[-1]}, n] or pack(w.T), not {came}")
    columns = w_shape[0] if len(w_shape) == 2 else 1
    settings = (x_zero, w_zero, out_zero, *read_requantization(columns, bias, multiplier, ties), threads, progress)
    return by_rows(shape, _core.multiply_requantized, out, rows, weights, columns, settings, dtype)
