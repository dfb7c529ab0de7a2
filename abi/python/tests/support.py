"""The element types as NumPy and ml_dtypes spell them, random rows of each, and references."""

import subprocess
import sys

import ml_dtypes
import numpy as np

FLOATS = {
    "f64": np.float64,
    "f32": np.float32,
    "bf16": ml_dtypes.bfloat16,
    "f16": np.float16,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
    "e2m3": ml_dtypes.float6_e2m3fn,
    "e3m2": ml_dtypes.float6_e3m2fn,
    "e2m1": ml_dtypes.float4_e2m1fn,
}
INTEGERS = {"i8": np.int8, "u8": np.uint8, "i4": ml_dtypes.int4, "u4": ml_dtypes.uint4}
TYPES = FLOATS | INTEGERS | {"u1": np.bool_}


def random_rows(rng, dtype, *shape):
    if dtype == "u1":
        return rng.random(shape) < 0.5
    if dtype in INTEGERS:
        limits = ml_dtypes.iinfo(INTEGERS[dtype])
        return rng.integers(limits.min, limits.max, shape, endpoint=True).astype(INTEGERS[dtype])
    return rng.standard_normal(shape).astype(FLOATS[dtype])


def wide(rows):
    return rows.astype(np.float64)


def assert_same(found, expected):
    """The same type, shape and bits, of two arrays or of two tuples of them."""
    for one, other in zip(found, expected, strict=True) if isinstance(expected, tuple) else [(found, expected)]:
        np.testing.assert_array_equal(one, other, strict=True)
        assert one.tobytes() == other.tobytes()


def run_python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)


def output_of(*arguments, **options):
    result = run_python(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
