"""Checks that run_clang_tidy.py remembers a pass only for as long as nothing that decides it has changed.

usage: test_run_clang_tidy.py CLANG_TIDY
"""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLANG_TIDY = sys.argv.pop(1)
CONFIGURATION = "Checks: '-*,bugprone-macro-parentheses{}'\nWarningsAsErrors: '*'\nHeaderFilterRegex: '.*'\n"
HEADER = """#define TWICE(x) (2 * x) // NOLINT
#ifdef FAULTY
#define THRICE(x) (3 * x)
#endif
"""


class RememberedPasses(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.folder / "a checkout"
        for name in ("tools", "src", "build"):
            (self.root / name).mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("run_clang_tidy.py"), self.root / "tools")
        (self.root / ".clang-tidy").write_text(CONFIGURATION.format(""))
        (self.root / "src/twice.hpp").write_text(HEADER)
        (self.root / "src/half.cpp").write_text('#include "twice.hpp"\ndouble half(int x) { return x / 2 * 1.0; }\n')
        self.assertEqual(self.lint(), "passed")

    def lint(self, flag="-DSOUND"):
        build = self.root / "build"
        command = f"c++ {flag} -MD -o half.o -c ../src/half.cpp"
        entry = {"directory": str(build), "command": command, "file": "../src/half.cpp", "output": "half.o"}
        (build / "compile_commands.json").write_text(json.dumps([entry]))
        script = [sys.executable, self.root / "tools/run_clang_tidy.py", CLANG_TIDY, self.folder / "passes", build]
        result = subprocess.run(script, capture_output=True, text=True)
        if "has findings" in result.stderr:
            return "failed"
        self.assertEqual(result.returncode, 0, result.stderr)
        return "passed" if "src/half.cpp" in result.stdout else "remembered"

    def test_a_checkout_in_another_folder_shares_them(self):
        self.root = self.root.rename(self.folder / "elsewhere")
        self.assertEqual(self.lint(), "remembered")

    def test_a_comment_in_a_header_counts_and_a_failure_is_not_remembered(self):
        (self.root / "src/twice.hpp").write_text(HEADER.replace("NOLINT", "doubles"))
        self.assertEqual([self.lint(), self.lint()], ["failed", "failed"])

    def test_the_flags_count(self):
        self.assertEqual(self.lint("-DFAULTY"), "failed")

    def test_the_configuration_counts(self):
        (self.root / ".clang-tidy").write_text(CONFIGURATION.format(",bugprone-integer-division"))
        self.assertEqual(self.lint(), "failed")


if __name__ == "__main__":
    unittest.main()
