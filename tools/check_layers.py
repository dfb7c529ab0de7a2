"""Checks that includes point one way, between layers and between families of operations, and that code for one
instruction set or for Linux stays in the folders made for it.

usage: check_layers.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath

# What each layer of src/ may include besides itself. The public headers are open to all.
BELOW = {
    "api": {"ops", "dispatch", "contract", "runtime", "formats", "base"},
    "ops": {"contract", "runtime", "formats", "base"},
    "dispatch": {"contract", "runtime", "formats", "base"},
    "kernels": {"simd", "contract", "formats", "base"},
    "contract": {"formats", "base"},
    "runtime": {"formats", "base"},
    "formats": {"base"},
    "simd": {"base"},
    "base": set(),
}
# A family of src/ops/ may include those before it. Each is a folder, and a namespace of the same name.
FAMILIES = (
    "convert",
    "pack",
    "encoded",
    "dots",
    "distances",
    "compressed",
    "search",
    "layers",
    "rope",
    "attention",
    "kv_cache",
    "tile",
    "layout",
    "q_matmul",
    "matmul",
    "blas",
    "linalg",
    "sort",
    "seal",
)
FOLDERS = ("abi", "docs", "include", "src", "tests", "tools")
SUFFIXES = {".c", ".h", ".cpp", ".hpp"}
# These see the library as a user does; a reference that shared code with it would share its bugs.
OUTSIDERS = ("abi", "docs", "include", "tests/install", "tests/reference", "tools")

MACHINE_FOLDER = re.compile(r"x86(_64)?|arm|aarch64|avx\w*|amx|neon\w*")
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
INTRINSICS_HEADER = re.compile(r"\w*intrin\.h|cpuid\.h|arm_\w+\.h")
VECTOR_CODE = re.compile(
    r"\b(__m(64|128|256|512)\w*|__mmask\d+|_mm\d*_\w+|(u?int|b?float|poly)\d+x\d+(x\d)?_t"
    r"|(__)?(ext_vector_type|vector_size)(__)?(?=\s*\())"
)
MACHINE_CONDITION = re.compile(
    r"\s*#\s*(?:el)?if.*?\b(__(?:x86_64|amd64|i386|aarch64|arm|ARM_|AVX|AMX|S?SSE|FMA|F16C|BMI|POPCNT)\w*)"
)
# The library runs with musl, and is meant to be ported to macOS, where long double is no wider than double on AArch64.
NOT_PORTABLE = re.compile(r"\b(long double|fpu_control|_SC_LEVEL\w+|__GLIBC\w*)")
LINUX_ONLY = re.compile(r"<(linux|sys)/\w+\.h>|\"/(proc|sys)/|\b(syscall|sched_[gs]etaffinity|pthread_\w+_np)\b")
# A quote after a digit or letter separates digits, as in 1'000.
COMMENT_OR_LITERAL = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'""", re.DOTALL)


def code_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbers the lines, without comments and with continued lines joined."""
    text = COMMENT_OR_LITERAL.sub(lambda m: " " + "\n" * m[0].count("\n") if m[0][0] == "/" else m[0], text)
    number = 1
    for line in re.split(r"(?<!\\)\n", text):
        yield number, line.replace("\\\n", " ")
        number += 1 + line.count("\n")


def layer_of(root: Path, file: Path) -> str | None:
    return file.relative_to(root / "src").parts[0] if file.is_relative_to(root / "src") else None


def family_of(path: PurePath) -> str | None:
    """Takes a path below src/. The files directly in src/ops/ serve every family, and belong to none."""
    return path.parts[1] if len(path.parts) > 2 and path.parts[0] == "ops" else None


def order_problem(family: str | None, name: str) -> str | None:
    included = family_of(PurePath(name))
    if included is None or (family in FAMILIES and included in FAMILIES[: FAMILIES.index(family) + 1]):
        return None
    return f"{family or 'a file of no family'} may not include {name}: see the order of FAMILIES in check_layers.py"


def include_problem(root: Path, file: Path, name: str, quoted: bool) -> str | None:
    layer = layer_of(root, file)
    found = (place.resolve() for place in (file.parent / name, root / "src" / name, root / name) if place.is_file())
    header = next(found, None)
    target = layer_of(root, header) if header else None
    if layer and (quoted or target) and (".." in name or name.split("/")[0] not in BELOW):
        return f'write {name} as "layer/file.hpp"'
    if layer and quoted:
        target = name.split("/")[0]  # a generated header belongs to a layer too
    if target == layer == "ops":
        return order_problem(family_of(file.relative_to(root / "src")), name)
    if target is None or target == layer:
        return None
    if layer:
        return None if target in BELOW[layer] else f"{layer} may not include {name}"
    if any(file.is_relative_to(root / folder) for folder in OUTSIDERS):
        return f"this folder may include nothing from src/, but includes {name}"
    return f"only kernels may include {name}" if target == "simd" else None


def machine_specific(line: str) -> str | None:
    """Names what ties the line to an instruction set, if anything does."""
    if include := INCLUDE.match(line):
        return include[2] if INTRINSICS_HEADER.fullmatch(include[2]) else None
    if condition := MACHINE_CONDITION.match(line):
        return f"#if on {condition[1]}"
    vector = VECTOR_CODE.search(COMMENT_OR_LITERAL.sub("", line))
    return vector[0] if vector else None


def file_problems(root: Path, file: Path) -> Iterator[str]:
    name, layer = file.relative_to(root), layer_of(root, file)
    if layer and layer not in BELOW:
        yield f"{name}:1: lies in no layer of src/"
        return
    text = file.read_text(encoding="utf-8")
    if layer and (family := family_of(file.relative_to(root / "src"))):
        if family not in FAMILIES:
            yield f"{name}:1: add {family} to FAMILIES in check_layers.py, after the families that it includes"
        if f"namespace nk::{family} {{" not in text:
            yield f"{name}:1: belongs in the namespace nk::{family}"
    may_be_specific = layer == "simd" or any(MACHINE_FOLDER.fullmatch(folder) for folder in name.parent.parts)
    for number, line in code_lines(text):
        if (include := INCLUDE.match(line)) and (problem := include_problem(root, file, include[2], include[1] == '"')):
            yield f"{name}:{number}: {problem}"
        if not may_be_specific and (specific := machine_specific(line)):
            yield f"{name}:{number}: {specific} belongs in src/simd/ or in a folder named for an instruction set"
        if layer and (found := NOT_PORTABLE.search(line)):
            yield f"{name}:{number}: {found[0]} is not the same on every system, so the library may not use it"
        if layer and "linux" not in name.parts and (found := LINUX_ONLY.search(line)):
            yield f"{name}:{number}: {found[0]} belongs in src/runtime/linux/, behind system.hpp"


def tree_problems(root: Path) -> list[str]:
    files = sorted(file for folder in FOLDERS for file in (root / folder).rglob("*") if file.suffix in SUFFIXES)
    if not files:
        return [f"{root} holds no sources"]
    return [problem for file in files for problem in file_problems(root, file)]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit("\n".join(tree_problems(Path(sys.argv[1]).resolve())) or None)
