"""The element types as NumPy and ml_dtypes spell them, random rows of each, and references."""

import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import gguf
import ml_dtypes
import nkernels as nk
import numpy as np

DOCS = Path(__file__).parents[3] / "docs"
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


def is_gguf_block_type(number):
    try:
        return nk.Format(number).left_format is not None
    except TypeError:
        return False


# The library says which it has, so any other that the gguf package lacks fails in random_gguf.
ONLY_IN_GGML = ("Q1_0", "Q2_0")
GGUF_TYPES = tuple(nk.Format(number).code for number in range(256) if is_gguf_block_type(number))
GGUF_TYPES = tuple(name for name in GGUF_TYPES if name not in ONLY_IN_GGML)
assert "Q4_K" in GGUF_TYPES, "pytest would skip the tests of an empty list"


def random_rows(rng, dtype, *shape):
    if dtype == "u1":
        return rng.random(shape) < 0.5
    if dtype in INTEGERS:
        limits = ml_dtypes.iinfo(INTEGERS[dtype])
        return rng.integers(limits.min, limits.max, shape, endpoint=True).astype(INTEGERS[dtype])
    return rng.standard_normal(shape).astype(FLOATS[dtype])


def random_gguf(rng, name, *shape):
    """(bytes, values) of blocks of random bytes, from those whose values are of an ordinary size."""
    kind = gguf.GGMLQuantizationType[name]
    elements, size = gguf.GGML_QUANT_SIZES[kind]
    drawn = rng.integers(0, 256, (1000, size), np.uint8)
    with np.errstate(all="ignore"):
        largest = np.abs(gguf.dequantize(drawn, kind)).max(axis=1)
    blocks = rng.choice(drawn[(largest > 1e-3) & (largest < 1e4)], (*shape[:-1], shape[-1] // elements))
    raw = blocks.reshape(*shape[:-1], -1)
    return raw, gguf.dequantize(raw, kind).astype(np.float32)


class Lent:
    """An array that can be reached only through DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


def writable_layouts(array):
    """Copies of an array that lie in memory in other ways."""
    spaced = np.zeros([2 * length + 1 for length in array.shape], array.dtype)[(slice(1, None, 2),) * array.ndim]
    unaligned = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    spaced[...] = unaligned[...] = array
    return [np.array(array, order="F"), np.flip(np.flip(array).copy()), spaced, unaligned]


def input_forms(array):
    """The same values in each form that keeps their type."""
    frozen = array.copy()
    frozen.flags.writeable = False
    swapped = array.astype(array.dtype.newbyteorder())
    return [*writable_layouts(array), frozen, swapped, array.view(np.recarray), Lent(np.array(array, order="F"))]


def wide(rows):
    return rows.astype(np.float64)


def assert_same(found, expected):
    """The same type, shape and bits, of two arrays or of two tuples of them."""
    for one, other in zip(found, expected, strict=True) if isinstance(expected, tuple) else [(found, expected)]:
        np.testing.assert_array_equal(one, other, strict=True)
        assert one.tobytes() == other.tobytes()


def allocated_by(call):
    """NumPy tells tracemalloc of its arrays, so a copy of an input shows here."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def run_python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)


def output_of(*arguments, **options):
    result = run_python(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def run_manual(*, with_dask):
    """Runs the first example of python.md, and then those that need a Dask client or all the others."""
    page = (DOCS / "python.md").read_text(encoding="utf-8")
    first, *later = re.finditer(r"```python\n(.*?)```", page, re.DOTALL)
    chosen = [example for example in later if ("dask" in example[1]) == with_dask]
    assert chosen
    names = {}
    for example in (first, *chosen):
        # Blank lines give a traceback the line numbers of the page.
        exec(compile("\n" * page.count("\n", 0, example.start(1)) + example[1], DOCS / "python.md", "exec"), names)
