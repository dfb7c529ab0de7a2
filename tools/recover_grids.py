"""Recovers the grids of GGUF's IQ1, IQ2 and IQ3 types, and writes them as C++.

A grid is a fixed list of short vectors, from which a block chooses by index. The grids are constants of the format,
which the ggml project designed. This tool dequantizes a block for each index through the `gguf` package, with every
sign positive, and reads the vector off the result. It writes the library's tables, and the tests' own as digits.
"""

import argparse
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gguf import GGML_QUANT_SIZES, GGMLQuantizationType
from gguf.quants import dequantize


@dataclass
class Grid:
    name: str
    entries: int
    length: int  # of an entry
    unit: float  # a block's scale, when its f16 is 1 and its small scales are 0
    place: Callable[[int], dict[int, int]]  # the bytes of a block, by position, that hold its first index
    shift: float = 0  # what the format adds to each element


GRIDS = [
    Grid("IQ2_XXS", 256, 8, 1 / 8, lambda index: {2: index}),
    Grid("IQ2_XS", 512, 8, 1 / 8, lambda index: {2: index % 256, 3: index // 256}),
    Grid("IQ2_S", 1024, 8, 1 / 8, lambda index: {2: index % 256, 66: index // 256}),
    Grid("IQ3_XXS", 256, 4, 1 / 4, lambda index: {2: index}),
    Grid("IQ3_S", 512, 4, 1, lambda index: {2: index % 256, 66: index // 256}),
    Grid("IQ1_S", 2048, 8, 1, lambda index: {2: index % 256, 34: index // 256}, 1 / 8),
]
NOTICE = (
    "// The format is the ggml project's. tools/recover_grids.py wrote this file from the values of the gguf package.\n"
)


def recover(grid: Grid) -> tuple[list[int], list[list[int]]]:
    """The distinct values of a grid in ascending order, and each entry as positions among them."""
    kind = GGMLQuantizationType[grid.name]
    blocks = np.zeros((grid.entries, GGML_QUANT_SIZES[kind][1]), np.uint8)
    blocks[:, :2] = np.ones(1, np.float16).view(np.uint8)
    for index, block in enumerate(blocks):
        for position, byte in grid.place(index).items():
            block[position] = byte
    values = dequantize(blocks, kind)[:, : grid.length] / grid.unit - grid.shift
    levels, positions = np.unique(values, return_inverse=True)
    return [int(level) for level in levels], positions.reshape(values.shape).tolist()


def wrapped(words: list[str]) -> str:
    return textwrap.fill(" ".join(words), 120, initial_indent="    ", subsequent_indent="    ")


def library_table(grid: Grid, levels: list[int], entries: list[list[int]]) -> str:
    bits = 16 // grid.length
    words = [f"0x{sum(level << bits * place for place, level in enumerate(entry)):04X}," for entry in entries]
    head = f"inline constexpr GgufGrid<{grid.entries}, {len(levels)}> {grid.name.lower()}_grid"
    return f"{head} = {{{{\n{wrapped(words)}\n}}, {{{', '.join(map(str, levels))}}}}};\n"


def reference_table(grid: Grid, levels: list[int], entries: list[list[int]]) -> str:
    digits = "".join(str(level) for entry in entries for level in entry)
    lines = wrapped([f'"{line}"' for line in textwrap.wrap(digits, 112)])
    return f"const Grid {grid.name.lower()}_grid = {{{grid.length}, {{{', '.join(map(str, levels))}}},\n{lines}}};\n"


def sources() -> dict[str, str]:
    recovered = [(grid, *recover(grid)) for grid in GRIDS]
    library = f"""\
// The grids of GGUF's IQ1, IQ2 and IQ3 types: fixed lists of short vectors, from which a block chooses by index.
//
{NOTICE}#pragma once

#include "base/basics.hpp"

namespace nk::NK_ISA {{

// An entry is 8 fields of 2 bits, or in IQ3 4 fields of 4 bits, from the lowest on. Each field names a level.
template <size_t entry_count, size_t level_count>
struct alignas(64) GgufGrid {{
    uint16_t entries[entry_count];
    int8_t levels[level_count];
}};

// clang-format off
{chr(10).join(library_table(*each) for each in recovered)}// clang-format on

}} // namespace nk::NK_ISA
"""
    reference = f"""// The grids of GGUF's IQ1, IQ2 and IQ3 types, with a digit for each element.
//
{NOTICE}#include "reference/gguf.hpp"

namespace reference {{

// clang-format off
{chr(10).join(reference_table(*each) for each in recovered)}// clang-format on

}} // namespace reference
"""
    return {"src/kernels/codecs/grid_tables.hpp": library, "tests/reference/gguf_grids.cpp": reference}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the checkout")
    parser.add_argument("--check", action="store_true", help="fail if a file differs, and write nothing")
    arguments = parser.parse_args()
    for name, text in sources().items():
        path = arguments.root / name
        if not arguments.check:
            path.write_text(text)
        elif path.read_text() != text:
            raise SystemExit(f"{name} is not what tools/recover_grids.py writes")


if __name__ == "__main__":
    main()
