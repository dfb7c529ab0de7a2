"""Holds the C ABI against the baseline in abi/baseline/, with libabigail, or renews that baseline.

usage: check_abi.py check|renew libnkernels.so.1 C_COMPILER...

The baseline has two parts. exports.xml is the library's soname and versioned symbols. declarations.xml comes from a
probe with a variable for each function, type and constant of the headers: the library's own debug information would
need another build of it, and lacks the constants, whose enums no function names.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from check_symbols import declared_functions, run, without_comments

ROOT = Path(__file__).resolve().parents[1]
BASELINE = ROOT / "abi" / "baseline"
RISING_CONSTANTS = {"NK_VERSION_MINOR", "NK_VERSION_PATCH"}
NOTHING_LOCAL = ["--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed"]


def probe_source(include: Path) -> str:
    headers = sorted(include.glob("nkernels/*.h"))
    code = "\n".join(without_comments(header) for header in headers)
    functions = {name for header in headers for name in declared_functions(header)}
    types = set(re.findall(r"\bnk_\w+_t\b", code))
    constants = set(re.findall(r"\bNK_\w+", code)) - RISING_CONSTANTS
    lines = [f"#include <nkernels/{header.name}>" for header in headers]
    lines += [f"__typeof__({name}) *the_{name};" for name in sorted(functions | types)]
    # An enum for each, because libabigail takes enumerators of one value for each other.
    lines += [f"enum of_{name} {{ value_of_{name} = {name} }} the_{name};" for name in sorted(constants)]
    return "\n".join(lines) + "\n"


def describe(library: Path) -> str:
    return run("abidw", *NOTHING_LOCAL, "--type-id-style", "hash", library)


def describe_headers(include: Path, compiler: list[str]) -> str:
    # A field that is added in what was padding would hold whatever an older caller left there.
    flags = ["-std=c99", "-g", "-shared", "-fPIC", "-nostdlib", "-Wpadded", "-Werror", f"-I{include}"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text(probe_source(include), encoding="utf-8")
        subprocess.run([*compiler, *flags, "probe.c", "-o", "probe.so"], cwd=folder, check=True)
        return describe(Path(folder, "probe.so"))


def without_growth(description: str, baseline: Path) -> ElementTree.ElementTree:
    """Cuts each struct that starts with its size back to the baseline's.

    libabigail's own rule for that, has_data_member_inserted_at, would also excuse other changes to a struct that grew.
    """
    sized = ElementTree.parse(baseline).iterfind(".//data-member[@layout-offset-in-bits='0']/*[@name='size']/../..")
    sizes = {struct.attrib["name"]: int(struct.attrib["size-in-bits"]) for struct in sized}
    corpus = ElementTree.fromstring(description)
    for struct in corpus.iterfind(".//class-decl[@size-in-bits]"):
        size = sizes.get(struct.attrib["name"])
        added = [field for field in struct if size and int(field.attrib["layout-offset-in-bits"]) >= size]
        for field in added:
            struct.remove(field)
        if added:
            struct.set("size-in-bits", added[0].attrib["layout-offset-in-bits"])
    return ElementTree.ElementTree(corpus)


def incompatibilities(description: str, baseline: Path) -> str:
    """libabigail's report, or "" if there are only additions."""
    with tempfile.NamedTemporaryFile() as current:
        without_growth(description, baseline).write(current.name)
        # What it calls harmless, such as a renamed field, still breaks the source of a binding.
        options = ["--no-default-suppression", "--no-added-syms", "--harmless"]
        report = subprocess.run(["abidiff", *options, baseline, current.name], capture_output=True, text=True)
    return f"The ABI breaks {baseline.name}:\n{report.stdout}{report.stderr}" if report.returncode else ""


def additions_to_released_versions(description: str, baseline: Path) -> str:
    """Names the new symbols that have the version of an earlier release, whose library would load and lack them."""

    def versions(corpus: ElementTree.Element) -> dict[str, str | None]:
        return {symbol.attrib["name"]: symbol.get("version") for symbol in corpus.iterfind(".//elf-symbol")}

    released = versions(ElementTree.parse(baseline).getroot())
    return "".join(
        f"{name} is new, but has the released version {version}: list it in a new node of abi/nkernels.map\n"
        for name, version in sorted(versions(ElementTree.fromstring(description)).items())
        if name not in released and version is not None and version in released.values()
    )


def main() -> str | None:
    if len(sys.argv) < 4 or sys.argv[1] not in ("check", "renew"):
        return __doc__
    parts = {
        BASELINE / "exports.xml": describe(Path(sys.argv[2])),
        BASELINE / "declarations.xml": describe_headers(ROOT / "include", sys.argv[3:]),
    }
    if sys.argv[1] == "check":
        checks = (incompatibilities, additions_to_released_versions)
        return "".join(check(text, baseline) for baseline, text in parts.items() for check in checks) or None
    for baseline, description in parts.items():
        baseline.write_text(description, encoding="utf-8")
    return None


if __name__ == "__main__":
    sys.exit(main())
