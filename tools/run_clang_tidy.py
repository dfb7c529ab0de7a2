"""Runs clang-tidy on each source of a Meson build once.

usage: run_clang_tidy.py BUILD [PATH...]    with paths, only on the sources under them

A kernel source is compiled for every instruction set but linted for one. Each other set is linted through its smallest
source that reaches src/simd/, which covers that set's header there.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Entry = dict[str, str]  # one command of compile_commands.json

ROOT = Path(__file__).resolve().parent.parent
MAIN_UNIT = "avx512"
CLANG_FLAGS = ["-Wno-unknown-warning-option", "-Wreserved-identifier"]
# Switches for gcc's optimizer passes, which clang refuses.
GCC_PASS_FLAG = re.compile(r" -f(no-)?(tree|ipa|gcse|sched)\S*")


def source_of(entry: Entry) -> Path:
    return Path(entry["directory"], entry["file"]).resolve()


def unit_of(entry: Entry) -> str | None:
    unit = re.search(r"libkernels_(\w+)\.a\.p/", entry["output"])
    return unit[1] if unit else None


def reaches_simd(file: Path) -> bool:
    includes = re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
    headers = (ROOT / "src" / name for name in includes)
    return any(header.parent.name == "simd" or (header.is_file() and reaches_simd(header)) for header in headers)


def select(entries: list[Entry]) -> list[Entry]:
    """The commands to lint, the largest sources first so that the workers finish together."""
    entries = sorted(entries, key=lambda entry: source_of(entry).stat().st_size)
    by_source = {source_of(entry): entry for entry in sorted(entries, key=lambda entry: unit_of(entry) == MAIN_UNIT)}
    by_unit = {unit_of(e): e for e in reversed(entries) if unit_of(e) and reaches_simd(source_of(e))}
    chosen = [*by_source.values(), *(entry for unit, entry in by_unit.items() if unit != MAIN_UNIT)]
    return [entry for entry in reversed(entries) if entry in chosen]


def lint(entry: Entry) -> bool:
    start = time.monotonic()
    # clang-tidy runs every command that it finds for a file, so it gets a database of just this one.
    with tempfile.TemporaryDirectory() as folder:
        database = [entry | {"command": GCC_PASS_FLAG.sub("", entry["command"])}]
        Path(folder, "compile_commands.json").write_text(json.dumps(database))
        command = ["clang-tidy", "--quiet", "-p", folder, *(f"--extra-arg={flag}" for flag in CLANG_FLAGS)]
        result = subprocess.run([*command, str(source_of(entry))], capture_output=True, text=True)
    name = " for ".join(filter(None, [str(source_of(entry).relative_to(ROOT)), unit_of(entry)]))
    findings = result.stdout + result.stderr if result.returncode else ""
    print(f"{time.monotonic() - start:5.1f} s  {name}\n{findings}", end="", flush=True)
    return result.returncode == 0


def main() -> str | None:
    if len(sys.argv) < 2:
        return __doc__
    build, *paths = (Path(argument).resolve() for argument in sys.argv[1:])
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    handwritten = [entry for entry in entries if not source_of(entry).is_relative_to(build)]
    chosen = [e for e in select(handwritten) if any(source_of(e).is_relative_to(path) for path in paths or [ROOT])]
    if not chosen:
        return "no source to lint"
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        failures = list(workers.map(lint, chosen)).count(False)
    return f"clang-tidy has findings in {failures} of {len(chosen)} sources" if failures else None


if __name__ == "__main__":
    sys.exit(main())
