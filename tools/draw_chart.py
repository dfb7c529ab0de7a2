"""Draws the benchmark's results as an SVG chart of our speed over each peer's, on one thread.

A bar is the geometric mean of a family of cases, and its whisker runs from the worst case to the best. A family that
did not run beside its peer has no bar.
"""

import argparse
import json
import math
import re
import statistics
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

# For each peer's title: a pattern for the start of a baseline's name, then each bar's label and the same for its cases.
PEERS: dict[str, tuple[str, dict[str, str]]] = {
    "oneDNN": (
        "oneDNN",
        {
            "f32 matmul": r"dots/f32\.f32\.f32/",
            "Matmul, 16-bit float weights": r"dots/[^.]*\.b?f16\.f32/",
            "i8 matmul, 7-bit values": r"dots/i8\.i8\.i32-7bit/",
            "i8 matmul, full bytes": r"dots/[iu]8\.i8\.i32/",
            "i8 convolution, NCHW": "conv-nchw/",
            "i8 convolution, NHWC": "conv-nhwc/",
        },
    ),
    "NumKong": (
        "NumKong",
        {
            "f64 and f32 dots": "types/f(64|32)",
            "16-bit float dots": "types/b?f16",
            "8- and 6-bit float dots": "types/e",
            "Integer and bit dots": "types/[iu]",
        },
    ),
    "ggml": (
        "ggml",
        {
            "GGUF matmul, one row": "gguf-[^/]*/[^/]*/1x",
            "GGUF matmul, more rows": "gguf-[^/]*/[^/]*/(?!1x)",
            "MoE matmul and layers": "(moe-ggml|stack)/",
            "Attention": "attention-ggml/",
        },
    ),
    "FAISS": ("FAISS", {"Exact search, floats and i8": "search/(?!u1)", "Exact search, Hamming": "search/u1"}),
    "PyTorch": (
        "PyTorch",
        {
            "Attention, prefill": "attention-pytorch/[^/]*-prefill-",
            "Attention, decode": "attention-pytorch/[^/]*-decode-",
            "i64 gemm": "blas/i64-",
        },
    ),
    "OpenBLAS, SciPy and NumPy": (
        "OpenBLAS|SciPy|NumPy",
        {
            # Through NumPy, a small product's time is mostly Python's.
            "f32 and f64 gemm and gemv": "blas/f(?![^/]*-numpy)",
            "Factoring and solving": "linalg/",
            "Sorting": "sort/",
        },
    ),
}

WIDTH, MARGIN, ROW = 820, 16, 20
PLOT_LEFT, PLOT_RIGHT, PLOT_TOP = 230, 660, 78

# The chart brings its own background, because a page's theme need not be the one that the browser reports.
STYLE = """
text { font: 13px sans-serif; fill: #1f2328 } .title { font-weight: bold } .note { font-size: 11px; fill: #59636e }
.page { fill: #fff } .grid { stroke: #d8dee4 } .ink { stroke: #1f2328; fill: none }
.win { fill: #6cb0ee } .loss { fill: #f0a050 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .note { fill: #9ea7b1 } .page { fill: #0d1117 } .grid { stroke: #30363d }
  .ink { stroke: #e6edf3 } .win { fill: #2f74c0 } .loss { fill: #b8651b }
}
"""


@dataclass(frozen=True)
class Bar:
    label: str
    ratios: list[float]
    inexact: bool  # in some case the peer's results are wrong


def merged(runs: list[dict[str, Any]]) -> tuple[str, list[dict[str, Any]]]:
    """The machine of the runs, and their results. Of cases with the same name, the last counts."""
    machines = {f"{run['cpu']}, {run['path']} path" for run in runs}
    if len(machines) > 1:
        raise ValueError("the runs are from different machines: " + "; ".join(sorted(machines)))
    if any(run["quick"] for run in runs):
        raise ValueError("the figures of a quick run mean nothing")
    return machines.pop(), list({result["name"]: result for run in runs for result in run["results"]}.values())


def bars_by_peer(results: list[dict[str, Any]]) -> dict[str, list[Bar]]:
    compared = [result for result in results if result["name"].endswith("/t1") and "baseline" in result]
    groups: dict[str, list[Bar]] = {}
    for title, (peer, families) in PEERS.items():
        beside_peer = [result for result in compared if re.match(peer, result["baseline"]["name"])]
        for label, pattern in families.items():
            if cases := [result for result in beside_peer if re.match(pattern, result["name"])]:
                inexact = any(case["baseline"]["inexact"] for case in cases)
                groups.setdefault(title, []).append(Bar(label, [case["ratio"] for case in cases], inexact))
    if not groups:
        raise ValueError("no case ran beside a peer")
    return groups


@dataclass(frozen=True)
class Axis:
    """Logarithmic, between two powers of two that are given by their exponents."""

    low: int
    high: int

    def place(self, ratio: float) -> float:
        return round(PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (math.log2(ratio) - self.low) / (self.high - self.low), 1)


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def figure(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:.1f}"


def draw_bar(bar: Bar, axis: Axis, y: int) -> list[str]:
    mean, worst, best = statistics.geometric_mean(bar.ratios), min(bar.ratios), max(bar.ratios)
    left, right = sorted((axis.place(1), axis.place(mean)))
    style = "win" if mean >= 1 else "loss"
    return [
        text(MARGIN + 12, y + 4, bar.label + (" *" if bar.inexact else "")),
        f'<rect class="{style}" x="{left}" y="{y - 7}" width="{right - left:.1f}" height="14"/>',
        f'<path class="ink" d="M{axis.place(worst)} {y - 4}v8m0 -4H{axis.place(best)}m0 -4v8"/>',
        text(PLOT_RIGHT + 50, y + 4, figure(mean), anchor="end"),
        text(PLOT_RIGHT + 60, y + 4, f"{figure(worst)} to {figure(best)}", "note"),
    ]


def draw(machine: str, groups: dict[str, list[Bar]]) -> str:
    bars = [bar for group in groups.values() for bar in group]
    exponents = [-1, 1, *(math.log2(ratio) for bar in bars for ratio in bar.ratios)]
    axis = Axis(math.floor(min(exponents)), math.ceil(max(exponents)))

    rows, y = [], PLOT_TOP
    for title, group in groups.items():
        rows.append(text(MARGIN, y + 14, title, "title"))
        for bar in group:
            y += ROW
            rows += draw_bar(bar, axis, y + 10)
        y += ROW + 6

    grid = []
    for ratio in (2.0**exponent for exponent in range(axis.low, axis.high + 1)):
        x = axis.place(ratio)
        grid.append(f'<path class="{"ink" if ratio == 1 else "grid"}" d="M{x} {PLOT_TOP}V{y}"/>')
        grid += [text(x, line, f"{ratio:g}x", "note", "middle") for line in (PLOT_TOP - 6, y + 14)]

    notes = ["A bar is the geometric mean of a family of cases. Its whisker runs from the worst case to the best."]
    if any(bar.inexact for bar in bars):
        notes.append("* Includes cases in which the peer's results are wrong.")
    heading = "Speed of nkernels over each peer's: right of the line is faster"
    height = y + 34 + 16 * len(notes)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">',
        f"<title>{heading}</title><style>{STYLE}</style>",
        f'<rect class="page" width="{WIDTH}" height="{height}" rx="6"/>',
        text(MARGIN, 26, heading, "title"),
        text(MARGIN, 44, f"One thread of {machine}", "note"),
        *grid,
        *rows,
        *(text(MARGIN, y + 38 + 16 * index, note, "note") for index, note in enumerate(notes)),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "runs", nargs="+", type=Path, help="files of the benchmark's --json; later cases replace earlier"
    )
    parser.add_argument("--output", required=True, type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    try:
        machine, results = merged([json.loads(path.read_text()) for path in arguments.runs])
        arguments.output.write_text(draw(machine, bars_by_peer(results)), encoding="utf-8")
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
