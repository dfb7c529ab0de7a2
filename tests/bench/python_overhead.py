"""Measures what a small nk.dots costs over the same product from C, and fails if that is over the target."""

import argparse
import ctypes
import sys
import timeit
from collections.abc import Callable

import nkernels as nk
import numpy as np

TARGET_MICROSECONDS = 3.0
COLUMNS, DEPTH = 16, 64


def microseconds(call: Callable[[], object]) -> float:
    """The best of many short runs, which is the least disturbed."""
    calls = 2000
    return min(timeit.repeat(call, number=calls, repeat=25)) / calls * 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the libnkernels.so of the same build as the package")
    library = ctypes.CDLL(parser.parse_args().library)

    rng = np.random.default_rng(0)
    a = rng.standard_normal((1, DEPTH), dtype=np.float32)
    p = nk.pack(rng.standard_normal((COLUMNS, DEPTH), dtype=np.float32))
    out = np.zeros((1, COLUMNS))
    packed = np.frombuffer(p.to_bytes(), np.uint8)
    arguments = [
        *(ctypes.c_void_p(array.ctypes.data) for array in (a, packed, out)),
        *map(ctypes.c_size_t, (1, COLUMNS, DEPTH, a.nbytes, out.nbytes)),
    ]
    product, nothing = library.nk_dots_packed_f32, library.nk_version
    if product(*arguments) != 0 or not np.array_equal(out, nk.dots(a, p)):
        sys.exit("C and Python must give the same product")
    # A function that ignores the same arguments shows what ctypes itself costs.
    in_c = microseconds(lambda: product(*arguments)) - microseconds(lambda: nothing(*arguments))

    vector = a[0]
    calls: dict[str, Callable[[], object]] = {
        "dots(a, p)": lambda: nk.dots(a, p),
        "dots(vector, p)": lambda: nk.dots(vector, p),
        "dots(a, p, out=out)": lambda: nk.dots(a, p, out=out),
        "dots(a, p, dtype='f64', threads=2)": lambda: nk.dots(a, p, dtype="f64", threads=2),
    }
    print(f"{nk.cpu}, {nk.isa}: f32 1 x {COLUMNS} x {DEPTH} takes {in_c:.2f} us from C")
    overheads = {name: microseconds(call) - in_c for name, call in calls.items()}
    for name, overhead in overheads.items():
        print(f"{name:36} {overhead:+.2f} us (target: under {TARGET_MICROSECONDS:.0f})")
    return int(max(overheads.values()) >= TARGET_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
