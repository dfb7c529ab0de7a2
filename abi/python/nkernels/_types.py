"""The names of element types: ours, and those of NumPy, ml_dtypes and PyTorch."""

import importlib
from typing import Any

import numpy as np

# Our name for each of theirs.
NAMES = {
    "float64": "f64",
    "float32": "f32",
    "bfloat16": "bf16",
    "float16": "f16",
    "float8_e4m3fn": "e4m3",
    "float8_e5m2": "e5m2",
    "float6_e2m3fn": "e2m3",
    "float6_e3m2fn": "e3m2",
    "float4_e2m1fn": "e2m1",
    "int8": "i8",
    "uint8": "u8",
    "int4": "i4",
    "uint4": "u4",
    "bool": "u1",
    "int32": "i32",
    "uint32": "u32",
    "int64": "i64",
}
RESULT_ONLY = ("i32", "u32", "i64")

# Likewise for the types that can be only the codes or the scales of an Encoded.
ENCODED_ONLY = {"float8_e4m3fnuz": "e4m3fnuz", "float8_e5m2fnuz": "e5m2fnuz", "float8_e8m0fnu": "e8m0"}


def type_name(dtype: Any) -> str:
    """Our name for a type. Strings never go to NumPy, for which "i8" and "u1" count bytes."""
    name = np.dtype(dtype).name if isinstance(dtype, type | np.dtype) else str(dtype).removeprefix("torch.")
    if name in NAMES.values():
        return name
    if name in NAMES:
        return NAMES[name]
    elements = ", ".join(ours for ours in NAMES.values() if ours not in RESULT_ONLY)
    raise (ValueError if isinstance(dtype, str) else TypeError)(
        f"dtype must be one of {elements} (for a result also {', '.join(RESULT_ONLY)}) "
        f"or the like from NumPy, ml_dtypes or PyTorch, not {dtype!r}"
        + ('. For GGUF blocks, call nk.quantize(x, "Q8_0") first' if name[:2].upper() in ("Q4", "Q8") else "")
    )


def extension_dtype(name: str) -> np.dtype[Any]:
    """The dtype of a type that NumPy lacks."""
    try:
        ml_dtypes = importlib.import_module("ml_dtypes")
    except ImportError as error:
        raise ImportError(f"an array of {name} needs ml_dtypes: install it, or ask for dtype='f32'") from error
    dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, next(key for key, ours in NAMES.items() if ours == name)))
    return dtype
