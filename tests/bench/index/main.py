"""Times a vector database's hot loops and the two example indexes beside FAISS, on real data and one thread."""

import argparse
import re
from pathlib import Path

import graph
import inverted
import nkernels as nk
import numpy as np
import threadpoolctl
from data import fashion_mnist, minilm
from faiss_jobs import FAISS
from loops import TASKS
from matplotlib import pyplot, ticker
from timing import Curves, print_heading, print_row

RECALLS = (0.9, 0.95, 0.99)


def print_at_equal_recall(title: str, curves: Curves) -> None:
    """Our curve is the first. It meets the fastest of the others that reach each recall, by interpolation."""

    def milliseconds(points: list[tuple[float, float]], recall: float) -> float:
        recalls, rates = zip(*points, strict=True)
        return float(1e3 / np.exp(np.interp(recall, np.maximum.accumulate(recalls), np.log(rates), right=-np.inf)))

    for recall in RECALLS:
        with np.errstate(divide="ignore"):
            ours, *theirs = ((milliseconds(points, recall), name) for name, points in curves.items())
        best, name = min(theirs)
        if np.isfinite([ours[0], best]).all():
            print_row(f"{title}, each at a recall of {recall}", ours[0] / 1e3, best / 1e3, 1, name)


def draw(charts: dict[str, Curves], path: Path) -> None:
    # Text stays text, and the ids in the file do not change from run to run.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "nkernels", "font.size": 9})
    figure, grid = pyplot.subplots(-(-len(charts) // 3), 3, figsize=(12, 7), layout="constrained", squeeze=False)
    for axes, (title, curves) in zip(grid.flat, charts.items(), strict=False):
        for name, points in curves.items():
            axes.plot(*zip(*points, strict=True), marker=".", label=name)
        axes.set(title=title, xlabel="Recall at 10", ylabel="Queries per second", yscale="log", xlim=(0.6, 1.005))
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_minor_formatter("")
        axes.grid(alpha=0.3)
        axes.legend(loc="lower left")
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev bench-index", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--filter",
        default="",
        help="a regular expression for names such as 'lists/minilm', of the kinds lists, radius, assignment, "
        "compressed1, compressed4, compressed8, removal, ivf and graph",
    )
    parser.add_argument("--chart", type=Path, help="where to draw recall against queries per second, as SVG or PNG")
    arguments = parser.parse_args()
    threadpoolctl.threadpool_limits(1)
    print(f"nkernels on the path {nk.isa} of {nk.cpu}, beside {FAISS}\n")
    print_heading()
    for name, task in TASKS.items():
        if re.search(arguments.filter, name):
            task()

    charts: dict[str, Curves] = {}
    for load in (fashion_mnist, minilm):
        if re.search(arguments.filter, f"ivf/{load.__name__}"):
            charts |= {f"{load().name}, IVF, {way}": curves for way, curves in inverted.curves(load()).items()}
        if re.search(arguments.filter, f"graph/{load.__name__}"):
            data = load()
            charts[f"{data.name}, graph"] = graph.curves(data.vectors, data.queries, data.truth, arguments.build)
    for title, curves in charts.items():
        print_at_equal_recall(title, curves)
    if arguments.chart and charts:
        draw(charts, arguments.chart)


if __name__ == "__main__":
    main()
