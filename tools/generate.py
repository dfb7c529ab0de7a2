"""Writes the parts of the bindings that only repeat the C headers. With --check, it lists those that are stale instead.

usage: generate.py [--check] ROOT

Rust's `sys` is written whole. A table of constants is written where it stands in a binding, between two comments:

    // generate `{lower} = {constant},` for NK_SCALING_(.*)
    none = NK_SCALING_NONE,
    ...
    // end of generated lines

Each constant that matches the regular expression gets a line, in its header's order. The line may use {constant} and
{value}, and the expression's group as {upper}, {lower} or {camel}: MX_CEILING, mx_ceiling or MxCeiling.

The headers keep to a few forms of declaration, which are read with regular expressions. Any other form is an error.
The Rust test `declarations` has the C compiler confirm the translation.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SYS = "abi/rust/src/sys.rs"
STRUCT_FIELDS = "abi/rust/tests/crate/struct_fields.rs"
FILES_WITH_TABLES = ("include/nkernels/cpp/*.hpp", "abi/rust/src/**/*.rs", "abi/python/nkernels/**/*.py")

NOTICE = "// `tools/dev generate` writes this file from the C headers. Do not edit it.\n"
SYS_OPENING = """
//! The raw declarations of the C headers, which document them. A test holds each one against its header.
//!
//! The typed calls, such as `nk_dots_packed_f32`, are left out.
#![allow(non_camel_case_types, missing_docs)]

use std::os::raw::{c_char, c_void};
"""

# The typed calls and the element types that they take, where they share a header with the general calls.
TYPED_NAME = re.compile(r"nk_blas_\w+_[if]\d+|nk_(bf|[efiu])\d\w*_t")
# Constants that follow no typedef of their own are sizes, apart from these.
CONSTANT_TYPES = {"NK_Q10_ONE": "i64"}
STRUCTS_WITH_DEFAULT = re.compile(r"nk_(term|dimension|piece|partitioning|layout|compaction|misfit)_t")
RUST_TYPES = {
    "size_t": "usize",
    "ptrdiff_t": "isize",
    "float": "f32",
    "double": "f64",
    "char": "c_char",
    "void": "c_void",
}
RUST_TYPES |= {f"{sign}int{bits}_t": f"{sign or 'i'}{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
RUST_KEYWORDS = {"as", "box", "fn", "in", "loop", "match", "mod", "move", "ref", "type", "use", "where"}

TABLE_START = re.compile(r"(?P<indent> *)(?://|#) generate `(?P<line>.*)` for (?P<pattern>\S+)\n")
TABLE_END = re.compile(r" *(?://|#) end of generated lines\n")


@dataclass
class Interface:
    """What the headers declare, in their order."""

    rust_items: list[str] = field(default_factory=list)
    constants: dict[str, int] = field(default_factory=dict)
    struct_fields: dict[str, list[str]] = field(default_factory=dict)


def parse(pattern: str, text: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, text.strip()):
        return match
    raise ValueError(f"cannot translate `{text.strip()}`")


def rust_type(c_type: str) -> str:
    const, name, stars = parse(r"(const )?(\w+) ?(\**)", c_type).groups()
    if name not in RUST_TYPES and not name.startswith("nk_"):
        raise ValueError(f"cannot translate the type `{name}`")
    pointers = "*mut " * (len(stars) - 1) + ("*const " if const else "*mut ") if stars else ""
    return pointers + RUST_TYPES.get(name, name)


def rust_variable(declaration: str, *, is_field: bool) -> str:
    """A field or a parameter as `name: type`. C passes a pointer for a parameter that it spells as an array."""
    c_type, name, length = parse(r"(.*[ *])(\w+)(?:\[(\w+)\])?", declaration).groups()
    rust = f"[{rust_type(c_type)}; {length}]" if length and is_field else rust_type(c_type + "*" * bool(length))
    return f"{'r#' * (name in RUST_KEYWORDS)}{name}: {rust}"


def rust_signature(result: str, parameters: str) -> str:
    listed = [] if parameters == "void" else [rust_variable(one, is_field=False) for one in parameters.split(",")]
    return f"({', '.join(listed)})" + ("" if result.strip() == "void" else f" -> {rust_type(result)}")


def rust_struct(name: str, fields: list[str]) -> str:
    derives = "Clone, Copy, Debug" + (", Default" if STRUCTS_WITH_DEFAULT.fullmatch(name) else "")
    return f"#[repr(C)] #[derive({derives})] pub struct {name} {{ pub {', pub '.join(fields)} }}"


def declarations(header: str) -> Iterator[str]:
    """Each declaration of a header on one line, without its semicolon. A numeric macro becomes an enum."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*|#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    text = re.sub(r"#define (NK_\w+) (.*)", r"enum { \1 = \2 };", text)
    text = " ".join(re.sub(r"#.*", "", text).split())
    return (found.strip() for found in re.findall(r"((?:\{.*?\}|[^;{])+);", text))


def read_header(header: str, interface: Interface) -> None:
    items, functions, previous = interface.rust_items, [], ""
    for declaration in declarations(header):
        if match := re.fullmatch(r"enum \{(.*?),? \}", declaration):
            # An enum takes the type of the integer typedef just before it, and shares its paragraph.
            typedef = re.fullmatch(r"typedef u?int\d+_t (\w+)", previous)
            lines = [items.pop()] if typedef else []
            for enumerator in match[1].split(","):
                name, value = parse(r"(\w+) = (-?\d+)", enumerator).groups()
                interface.constants[name] = int(value)
                lines.append(
                    f"pub const {name}: {typedef[1] if typedef else CONSTANT_TYPES.get(name, 'usize')} = {value};"
                )
            items.append("\n".join(lines))
        elif match := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \1", declaration):
            fields = [rust_variable(one, is_field=True) for one in match[2].split(";")]
            interface.struct_fields[match[1]] = [one.partition(":")[0] for one in fields]
            items.append(rust_struct(match[1], fields))
        elif match := re.fullmatch(r"typedef struct (\w+) \1", declaration):
            items.append(f"#[repr(C)] pub struct {match[1]} {{ _opaque: [u8; 0] }}")
        elif match := re.fullmatch(r"typedef (.*)\(\*(\w+)\)\((.*)\)", declaration):
            items.append(f'pub type {match[2]} = Option<unsafe extern "C" fn{rust_signature(match[1], match[3])}>;')
        elif match := re.fullmatch(r"typedef (\w+) (\w+)", declaration):
            if TYPED_NAME.fullmatch(match[2]):
                continue
            items.append(f"pub type {match[2]} = {rust_type(match[1])};")
        else:
            result, name, parameters = parse(r"(.*?[ *])(nk_\w+)\((.*)\)", declaration).groups()
            if not TYPED_NAME.fullmatch(name):
                functions.append(f"pub fn {name}{rust_signature(result, parameters)};")
        previous = declaration
    if functions:
        items.append(f'extern "C" {{ {" ".join(functions)} }}')


def read_headers(root: Path) -> Interface:
    interface = Interface()
    for header in sorted((root / "include/nkernels").glob("*.h")):
        if header.name != "nkernels.h" and not header.name.endswith("_typed.h"):
            interface.rust_items.append(f"// {header.name}")
            try:
                read_header(header.read_text(encoding="utf-8"), interface)
            except ValueError as error:
                raise ValueError(f"{header.name}: {error}") from error
    return interface


def table_lines(line: str, pattern: str, constants: dict[str, int]) -> list[str]:
    names = {constant: match[1] for constant in constants if (match := re.fullmatch(pattern, constant))}
    if not names:
        raise ValueError(f"no constant matches {pattern}")
    return [
        line.format(
            constant=constant,
            value=constants[constant],
            upper=name,
            lower=name.lower(),
            camel=name.title().replace("_", ""),
        )
        for constant, name in names.items()
    ]


def with_fresh_tables(source: str, constants: dict[str, int]) -> str:
    kept, start = [], None
    for line in source.splitlines(keepends=True):
        if start and TABLE_START.fullmatch(line):
            break
        if start and TABLE_END.fullmatch(line):
            kept += table_lines(f"{start['indent']}{start['line']}\n", start["pattern"], constants)
            start = None
        if not start:
            kept.append(line)
            start = TABLE_START.fullmatch(line)
    if start:
        raise ValueError(f"the table for {start['pattern']} lacks its `end of generated lines`")
    return "".join(kept)


def fresh_files(root: Path) -> Iterator[tuple[Path, str]]:
    """Each file that is or may be generated, with the text that it should have."""
    interface = read_headers(root)
    source = NOTICE + SYS_OPENING + "\n" + "\n\n".join(interface.rust_items)
    yield root / SYS, subprocess.check_output(["rustfmt"], input=source, text=True, cwd=root / "abi/rust")
    calls = [f"    measure!({name}: {' '.join(fields)});\n" for name, fields in interface.struct_fields.items()]
    yield root / STRUCT_FIELDS, NOTICE + "{\n" + "".join(calls) + "}\n"
    for file in sorted({file for pattern in FILES_WITH_TABLES for file in root.glob(pattern)} - {root / SYS}):
        yield file, with_fresh_tables(file.read_text(encoding="utf-8"), interface.constants)


def stale_files(root: Path) -> dict[Path, str]:
    """Only these are written, so that a build finds the others unchanged."""
    return {
        file: text for file, text in fresh_files(root) if not file.exists() or file.read_text(encoding="utf-8") != text
    }


def main(arguments: list[str]) -> str | None:
    """Returns the complaint, if there is one."""
    match arguments:
        case ["--check", root]:
            return "\n".join(f"{file} is stale: run tools/dev generate" for file in stale_files(Path(root))) or None
        case [root]:
            for file, text in stale_files(Path(root)).items():
                file.write_text(text, encoding="utf-8")
            return None
    return __doc__


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
