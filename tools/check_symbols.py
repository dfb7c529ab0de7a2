"""Audits the symbols of the kernel objects and of the shared library.

usage: check_symbols.py kernels FILE...    each is libkernels_UNIT.a, or an object in libkernels_UNIT.a.p/
       check_symbols.py library libnkernels.so.1 HEADER...

An inline function or template instance is a weak symbol in each object that uses it, and the linker may keep the
AVX-512 copy for everyone. So a kernel unit may define symbols only in its own namespace, nk::UNIT. It may have no
static initializer either: that would run at load on every CPU.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A pointer that the compiler emits for unwinding; it holds no instructions.
UNWINDING_POINTER = "DW.ref.__gxx_personality_v0"
INITIALIZER_SECTION = re.compile(r"\s\.(init_array|preinit_array|ctors)\b")
ALLOWED_LIBRARY = re.compile(r"(lib(isal|c|m|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi)|ld-linux[\w-]*)\.so[.\d]*")


def run(*command: str | Path) -> str:
    environment = os.environ | {"LC_ALL": "C"}  # binutils translate their output
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", env=environment
    ).stdout


def defined_symbols(file: Path, *options: str) -> set[str]:
    """The global and weak symbols, without the absolute ones that name versions."""
    listing = run("nm", "--defined-only", "--extern-only", *options, file)
    return set(re.findall(r"^[0-9a-f]+ [^A] (\S+)$", listing, re.MULTILINE))


def kernel_problems(file: Path) -> Iterator[str]:
    archive = file.parent if file.suffix == ".o" else file
    unit = archive.name.removeprefix("libkernels_").partition(".")[0]
    # Mangled, a name starts with its namespace; demangled, it may start with a return type from anywhere.
    # Before the namespace may come: a virtual table or type information (T), an enclosing function (Z), qualifiers.
    own = re.compile(rf"_Z(T[VIS])?Z*N[rVK]*[RO]?2nk{len(unit)}{unit}")
    symbols = defined_symbols(file) - {UNWINDING_POINTER}
    foreign = sorted(symbol for symbol in symbols if not own.match(symbol))
    if len(foreign) == len(symbols):
        yield f"{file}: defines nothing in nk::{unit}"
    for symbol in foreign:
        yield f"{file}: defines {run('c++filt', symbol).strip()} outside nk::{unit}"
    if INITIALIZER_SECTION.search(run("readelf", "--wide", "--section-headers", file)):
        yield f"{file}: has a static initializer"


def without_comments(header: Path) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*", "", header.read_text(encoding="utf-8"), flags=re.DOTALL)


def declared_functions(header: Path) -> set[str]:
    return set(re.findall(r"\b(nk_\w+)\s*\((?!\s*\*)", without_comments(header)))


def library_problems(library: Path, headers: list[Path]) -> Iterator[str]:
    declared = {name for header in headers for name in declared_functions(header)}
    symbols = defined_symbols(library, "--dynamic", "--with-symbol-versions")
    exported = {symbol.partition("@")[0] for symbol in symbols}
    for name in sorted(declared - exported):
        yield f"{library}: does not export {name}, which a header declares"
    for name in sorted(exported - declared):
        yield f"{library}: exports {name}, which no header declares"
    for name in sorted(symbol for symbol in symbols if "@" not in symbol):
        yield f"{library}: exports {name} without a version"
    for needed in re.findall(r"\(NEEDED\).*\[(.+)\]", run("readelf", "--wide", "--dynamic", library)):
        if not ALLOWED_LIBRARY.fullmatch(needed):
            yield f"{library}: needs {needed}"


def main() -> str | None:
    files = [Path(argument) for argument in sys.argv[2:]]
    if missing := [str(file) for file in files if not file.is_file()]:
        return f"no such file: {', '.join(missing)}"
    if files and sys.argv[1] == "kernels":
        return "\n".join(problem for file in files for problem in kernel_problems(file)) or None
    if files and sys.argv[1] == "library":
        return "\n".join(library_problems(files[0], files[1:])) or None
    return __doc__


if __name__ == "__main__":
    sys.exit(main())
