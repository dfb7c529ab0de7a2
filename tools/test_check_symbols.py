"""Shows on small compiled samples that the symbol check rejects each kind of violation, and accepts clean code."""

import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from check_symbols import kernel_problems, library_problems

KERNEL = "namespace nk::avx2 { template <class T> T same(T x) { return x; } int tile(int x) { return same(x); } }\n"
HEADER = "/* nk_comment() */ typedef nk_status_t (*nk_callback_t)(void); int nk_one(void);"
ONE = 'extern "C" int nk_one() { return 1; }\n'
VERSIONED = "-Wl,--version-script=versions"


class SymbolCheck(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def compile(self, source, *flags):
        command = [*shlex.split(os.environ.get("CXX", "c++")), "-std=c++20", "-fPIC", "-xc++", "-", *flags]
        subprocess.run(command, input=source, text=True, cwd=self.folder, check=True)

    def kernel(self, source):
        self.compile(source, "-c", "-o", "kernel.o")
        subprocess.run(["ar", "rcs", "libkernels_avx2.a", "kernel.o"], cwd=self.folder, check=True)
        return "\n".join(kernel_problems(self.folder / "libkernels_avx2.a"))

    def library(self, source, *flags):
        (self.folder / "versions").write_text("NK_1 { global: nk_*; local: *; };")
        (self.folder / "sample.h").write_text(HEADER)
        self.compile(source, "-shared", "-o", "sample.so", *flags)
        return "\n".join(library_problems(self.folder / "sample.so", [self.folder / "sample.h"]))

    def test_clean_kernel(self):
        self.assertEqual(self.kernel(KERNEL), "")

    def test_object_belongs_to_the_unit_of_its_folder(self):
        for unit, clean in ("avx2", True), ("avx512", False):
            file = self.folder / f"libkernels_{unit}.a.p" / "tile.cpp.o"
            file.parent.mkdir()
            self.compile(KERNEL, "-c", "-o", file)
            self.assertEqual(not list(kernel_problems(file)), clean)

    def test_shared_inline_function(self):
        source = "inline int shared() { return 1; } namespace nk::avx2 { int tile() { return shared(); } }"
        self.assertIn("defines shared() outside nk::avx2", self.kernel(source))

    def test_namespace_with_the_same_prefix(self):
        self.assertIn("outside nk::avx2", self.kernel(KERNEL + "namespace nk::avx2x { int table = 1; }"))

    def test_static_initializer(self):
        self.assertIn("static initializer", self.kernel("int probe(); namespace nk::avx2 { int table = probe(); }"))

    def test_empty_kernel(self):
        self.assertIn("defines nothing", self.kernel("namespace nk::avx2 { static int unused; }"))

    def test_clean_library(self):
        self.assertEqual(self.library(ONE, VERSIONED), "")

    def test_missing_and_undeclared_exports(self):
        problems = self.library(ONE.replace("nk_one", "nk_two"), VERSIONED)
        self.assertIn("does not export nk_one", problems)
        self.assertIn("exports nk_two, which no header declares", problems)

    def test_unversioned_export(self):
        self.assertIn("nk_one without a version", self.library(ONE))

    def test_foreign_library(self):
        self.compile("", "-shared", "-o", "libother.so")
        self.assertIn("needs libother.so", self.library(ONE, VERSIONED, "-L.", "-Wl,--no-as-needed", "-lother"))


if __name__ == "__main__":
    unittest.main()
