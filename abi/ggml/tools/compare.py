"""Prints llama.cpp's tokens per second without the plug-in and with it, as llama-bench measures them."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from make_model import SHAPES, write_model

PROMPT_TOKENS = 512
GENERATED_TOKENS = 64


def model_file(folder: Path, name: str, kind: str) -> Path:
    """Makes the file if it is not there yet."""
    path = folder / "models" / f"{name}-{kind}.gguf"
    path.parent.mkdir(exist_ok=True)
    if not path.exists():
        print(f"==> Making {path}", file=sys.stderr)
        if kind == "F16":
            write_model(name, path)
        else:
            partial = path.with_suffix(".partial")
            run([folder / "bin/llama-quantize", model_file(folder, name, "F16"), partial, kind], {})
            partial.replace(path)
    return path


def run(command: list[str | Path], variables: dict[str, str]) -> str:
    finished = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if finished.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{finished.stderr[-2000:]}")
    return finished.stdout


def rates(folder: Path, model: Path, plugin: str, options: list[str]) -> list[list[float]]:
    """The samples of a prompt and of generation, at each depth."""
    tests = ["-p", str(PROMPT_TOKENS), "-n", str(GENERATED_TOKENS), "-r", "3", "-o", "json"]
    output = run([folder / "bin/llama-bench", "-m", model, *tests, *options], {"LD_PRELOAD": plugin})
    return [result["samples_ts"] for result in json.loads(output)]


def row(folder: Path, model: Path, rounds: int, options: list[str]) -> str:
    """The two take turns, so that a slow phase of the machine falls on both."""
    plugin = str(folder / "libggml-nkernels.so")
    turns = [[rates(folder, model, preload, options) for preload in ("", plugin)] for _ in range(rounds)]
    cells = []
    for test in range(len(turns[0][0])):
        stock, ours = (statistics.median(rate for turn in turns for rate in turn[side][test]) for side in (0, 1))
        cells.append(f"{stock:.4g} to {ours:.4g} ({ours / stock:.2f}x)")
    return f"| {model.stem} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev llama", description=__doc__)
    parser.add_argument("folder", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("models", nargs="*", help=f"GGUF files, or any of {', '.join(SHAPES)}; by default smollm2")
    parser.add_argument(
        "--types", default="Q4_K_M,Q4_0,Q8_0", help="what a model that is given by name is quantized to"
    )
    parser.add_argument("--threads", help="by default as llama-bench chooses")
    parser.add_argument("--depths", default="0,4096", help="the tokens that are in the cache beforehand")
    parser.add_argument("--rounds", type=int, default=1, help="more give steadier figures")
    arguments = parser.parse_args()
    models: list[Path] = []
    for given in arguments.models or ["smollm2"]:
        if given in SHAPES:
            models += [model_file(arguments.folder, given, kind) for kind in arguments.types.split(",")]
        elif Path(given).is_file():
            models.append(Path(given))
        else:
            parser.error(f"there is no file {given}")
    options = ["-d", arguments.depths, *(["-t", arguments.threads] if arguments.threads else [])]
    suffixes = [f" after {depth} tokens" if int(depth) else "" for depth in arguments.depths.split(",")]
    columns = [test + suffix for suffix in suffixes for test in ("Prompt", "Generation")]
    print(f"| Tokens/s, without the plug-in and with it | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for model in models:
        print(row(arguments.folder, model, arguments.rounds, options), flush=True)


if __name__ == "__main__":
    main()
