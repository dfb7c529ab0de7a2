"""Runs clang-tidy on each source of some Meson builds once.

usage: run_clang_tidy.py CLANG_TIDY CACHE BUILD... [PATH...]    with paths, only on the sources under them

A kernel source is compiled for every instruction set but linted for one. Each other set is linted through its smallest
source that reaches src/simd/, which covers that set's header there. A source that several builds have is linted for the
first, so a cross build adds only its own sources and instruction sets.

Where the build precompiles a header, clang precompiles it again for clang-tidy, which saves two thirds of the time.

A source that passes leaves an empty file in the folder CACHE, named by a hash of all that decided the verdict: the
release of clang-tidy, its configuration, the flags, and the text of the source and of every header that it includes.
While that file exists the source is not linted again, in this checkout or any other.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Entry = dict[str, str]  # one command of compile_commands.json

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = "compile_commands.json"
MAIN_UNIT = "avx512"
CLANG_FLAGS = [
    "-Wno-unknown-warning-option",
    "-Wreserved-identifier",
    "-Wno-deprecated-declarations",  # clang blames callers for one inside libstdc++ 12; the build reports real ones
]
DROPPED_WORDS = re.compile(
    r"^.*?(?= -)"  # the compiler
    r"| (-f(no-)?(tree|ipa|gcse|sched)|--param=|-Wa,)\S*"  # for gcc's optimizer and assembler; clang refuses them
    r"| (-fpch-preprocess -include|-include-pch) \S+"  # the build's own precompiled header
    r"| -MD .*"  # the files to read and write, which come last
)


def source_of(entry: Entry) -> Path:
    return Path(entry["directory"], entry["file"]).resolve()


def unit_of(entry: Entry) -> str | None:
    unit = re.search(r"libkernels_(\w+)\.a\.p/", entry["output"])
    return unit[1] if unit else None


def target_of(entry: Entry) -> Path:
    return Path(entry["directory"], entry["output"]).parent


def flags_of(entry: Entry) -> list[str]:
    cross = re.match(r"[^-]*\b(\w+-linux-gnu)-g", entry["command"])
    target = [f"--target={cross[1]}"] if cross else []
    return [*shlex.split(DROPPED_WORDS.sub("", entry["command"])), *target, *CLANG_FLAGS]


def reaches_simd(file: Path) -> bool:
    includes = re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
    headers = (ROOT / "src" / name for name in includes)
    return any(header.parent.name == "simd" or (header.is_file() and reaches_simd(header)) for header in headers)


def select(entries: list[Entry]) -> list[Entry]:
    """The commands to lint, the largest sources first so that the workers finish together."""
    preferred = sorted(entries, key=lambda entry: unit_of(entry) != MAIN_UNIT)
    by_source = {source_of(entry): entry for entry in reversed(preferred)}
    entries = sorted(entries, key=lambda entry: source_of(entry).stat().st_size)
    by_unit = {unit_of(e): e for e in reversed(entries) if unit_of(e) and reaches_simd(source_of(e))}
    chosen = [*by_source.values(), *(entry for unit, entry in by_unit.items() if unit != MAIN_UNIT)]
    return [entry for entry in reversed(entries) if entry in chosen]


def beside(tidy: str, program: str) -> str:
    """The program of clang-tidy's own release, which finds the same headers and writes files that it can read."""
    return str(Path(shutil.which(tidy) or tidy).resolve().with_name(program))


def files_read(tidy: str, entries: list[Entry]) -> list[list[Path]]:
    """For each command, its source and all the headers that it includes. One scan of them all takes seconds."""
    commands = [
        {
            "directory": entry["directory"],
            "file": entry["file"],
            "arguments": [beside(tidy, "clang"), *flags_of(entry), "-c", entry["file"], "-o", str(index)],
        }
        for index, entry in enumerate(entries)
    ]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as database:
        json.dump(commands, database)
        database.flush()
        scan = [beside(tidy, "clang-scan-deps"), f"--compilation-database={database.name}"]
        makefile = subprocess.check_output(scan, text=True)
    rules = dict(rule.split(":", 1) for rule in makefile.replace("\\\n", "").splitlines())
    names = [re.findall(r"(?:\\ |\S)+", rules[str(index)]) for index in range(len(entries))]
    return [
        [Path(e["directory"], name.replace("\\ ", " ")) for name in each]
        for e, each in zip(entries, names, strict=True)
    ]


@functools.cache
def fingerprint(file: Path) -> str:
    return f"{os.path.normpath(file)} {hashlib.sha256(file.read_bytes()).hexdigest()}"


def verdict_names(tidy: str, sources: list[Entry], headers: list[Entry]) -> list[str]:
    """For each source, the hash of all that decides its verdict, less the checkout's own place."""
    common = [fingerprint(file) for file in (Path(beside(tidy, "clang-tidy")), ROOT / ".clang-tidy")]
    files = files_read(tidy, sources + headers)
    precompiled = dict(zip(map(target_of, headers), files[len(sources) :], strict=True))
    names = []
    for entry, own in zip(sources, files[: len(sources)], strict=True):
        facts = [*common, *flags_of(entry), *map(fingerprint, own + precompiled.get(target_of(entry), []))]
        names.append(hashlib.sha256("\n".join(facts).replace(str(ROOT), "").encode()).hexdigest())
    return names


def precompile(tidy: str, entry: Entry, folder: Path) -> Path:
    output = Path(tempfile.mkdtemp(dir=folder), "header.pch")
    command = [
        beside(tidy, "clang++"),
        *flags_of(entry),
        "-fpch-instantiate-templates",
        entry["file"],
        "-o",
        str(output),
    ]
    subprocess.run(command, cwd=entry["directory"], check=True)
    return output


def lint(tidy: str, entry: Entry, precompiled: Path | None, verdict: Path) -> bool:
    start = time.monotonic()
    command = [tidy, "--quiet", str(source_of(entry)), "--", *flags_of(entry)]
    if precompiled:
        command += ["-include-pch", str(precompiled)]
    result = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True)
    name = " for ".join(filter(None, [str(source_of(entry).relative_to(ROOT)), unit_of(entry)]))
    findings = result.stdout + result.stderr if result.returncode else ""
    print(f"{time.monotonic() - start:5.1f} s  {name}\n{findings}", end="", flush=True)
    if result.returncode == 0:
        verdict.touch()
    return result.returncode == 0


def lint_all(tidy: str, cache: Path, sources: list[Entry], headers: list[Entry]) -> list[bool]:
    cache.mkdir(parents=True, exist_ok=True)
    verdicts = zip(verdict_names(tidy, sources, headers), sources, strict=True)
    due = {cache / name: entry for name, entry in verdicts if not (cache / name).exists()}
    print(f"{len(sources) - len(due)} of {len(sources)} sources are unchanged since they passed", flush=True)
    targets = set(map(target_of, due.values()))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        precompiled = {target_of(e): precompile(tidy, e, Path(folder)) for e in headers if target_of(e) in targets}
        return list(
            workers.map(lambda e, verdict: lint(tidy, e, precompiled.get(target_of(e)), verdict), due.values(), due)
        )


def main() -> str | None:
    if len(sys.argv) < 4:
        return __doc__
    arguments = dict.fromkeys(Path(argument).resolve() for argument in sys.argv[3:])
    builds = [path for path in arguments if (path / COMMANDS).is_file()]
    paths = [path for path in arguments if path not in builds]
    entries = [entry for build in builds for entry in json.loads((build / COMMANDS).read_text(encoding="utf-8"))]
    headers = [entry for entry in entries if entry["output"].endswith((".gch", ".pch"))]
    handwritten = [e for e in entries if e not in headers and not source_of(e).is_relative_to(e["directory"])]
    chosen = [e for e in select(handwritten) if any(source_of(e).is_relative_to(path) for path in paths or [ROOT])]
    if not chosen:
        return "no source to lint"
    failures = lint_all(sys.argv[1], Path(sys.argv[2]), chosen, headers).count(False)
    return f"clang-tidy has findings in {failures} of {len(chosen)} sources" if failures else None


if __name__ == "__main__":
    sys.exit(main())
