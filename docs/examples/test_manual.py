"""Holds the README and the manual to the product: their C and C++ examples must run, and their links must resolve.

usage: test_manual.py LIBRARY C_COMMAND CXX_COMMAND
"""

import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LIBRARY = Path(sys.argv[1]).resolve()
COMPILERS = {"c": [*shlex.split(sys.argv[2]), "-std=c99"], "cpp": [*shlex.split(sys.argv[3]), "-std=c++17"]}
EXAMPLES = Path(__file__).resolve().parent
ROOT = EXAMPLES.parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = ["-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", f"-I{EXAMPLES}"]
FENCE = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```$", re.MULTILINE)
# What the README says surrounds a C example that has no main of its own.
BEFORE_BODY = '#include <assert.h>\n#include <nkernels/nkernels.h>\n#include "require.h"\nint main(void) {\n'
# Each binding's own tests run the examples of its page.
BINDING_PAGES = {"python.md": "python", "torch.md": "python", "rust.md": "rust"}


def fences():
    """The page, first line, language and text of every fenced block."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for fence in FENCE.finditer(text):
            yield page, text.count("\n", 0, fence.start(2)) + 1, fence[1], fence[2]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub names them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_c_and_cpp_examples_run(self):
        examples = [fence for fence in fences() if fence[2] in COMPILERS]
        self.assertTrue(examples)
        for page, line, language, code in examples:
            with self.subTest(f"{page.name}:{line}"), tempfile.TemporaryDirectory() as folder:
                source, program = Path(folder, f"example.{language}"), Path(folder, "example")
                located = f'#line {line} "{page}"\n{code}'
                source.write_text(located if "int main(" in code else BEFORE_BODY + located + "}\n", encoding="utf-8")
                linking = [LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}"]
                subprocess.run([*COMPILERS[language], *FLAGS, source, *linking, "-o", program], check=True)
                subprocess.run([program], check=True, stdout=subprocess.DEVNULL)

    def test_no_example_escapes_the_tests(self):
        for page, line, language, _ in fences():
            if language not in (*COMPILERS, "sh", "text"):
                with self.subTest(f"{page.name}:{line}"):
                    self.assertEqual(BINDING_PAGES.get(page.name), language, f"nothing runs this '{language}' block")

    def test_links_resolve(self):
        links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(page))]
        self.assertTrue(links)
        for page, link in links:
            with self.subTest(f"{page.name}: {link}"):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), "there is no such file")
                if anchor:
                    self.assertIn(anchor, anchors(target))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
