"""The ABI check must refuse each kind of incompatible change, and accept growth."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from check_abi import BASELINE, ROOT, additions_to_released_versions, describe, describe_headers, incompatibilities

COMPILER = shlex.split(os.environ.get("CC", "cc"))
GROWN_ROPE = ("rope.h", "} nk_rope_t;", "size_t added; } nk_rope_t;")

# What the report must name, and the edits: a header, a text in it and the replacement.
BREAKS = [
    ("nk_release_scratch", ("threads.h", "void nk_release_scratch(void);", "")),
    ("nk_packed_truncate", ("pack.h", "(void *packed, size_t rows);", "(void *packed, uint32_t rows);")),
    ("nk_packed_seal", ("pack.h", "nk_packed_seal(void *packed,", "nk_packed_seal(void *packed, size_t bytes,")),
    ("nk_version", ("info.h", "const char *nk_version", "const void *nk_version")),
    ("nk_progress_t", ("options.h", "double done", "float done")),
    ("parts", ("options.h", "size_t part;\n    size_t parts;", "size_t parts;\n    size_t part;")),
    ("id_base", ("search.h", "int64_t id_base;", "double id_base;")),
    ("first_row", ("matrix.h", "size_t first_row;", "size_t start_row;")),
    ("nk_rope_t", ("rope.h", "size_t first;", "")),
    ("nk_rope_t", ("rope.h", "size_t heads;", "size_t added; size_t heads;")),
    ("heads", GROWN_ROPE, ("rope.h", "size_t heads;", "double heads;")),
    ("nk_matrix_t", ("matrix.h", "} nk_matrix_t;", "size_t added; } nk_matrix_t;")),
    ("nk_small_float_t", ("encoded.h", "typedef int32_t nk_small_float_t", "typedef uint32_t nk_small_float_t")),
    ("NK_FLAG_MIRROR", ("options.h", "NK_FLAG_MIRROR = 2", "NK_FLAG_MIRROR = 1")),
    ("NK_GGUF_Q4_1", ("encoded.h", "NK_GGUF_Q4_1 = 3,", "")),
]


class Changes(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def report_after(self, *edits):
        shutil.copytree(ROOT / "include", self.folder, dirs_exist_ok=True)
        for name, old, new in edits:
            header = self.folder / "nkernels" / name
            self.assertIn(old, header.read_text())
            header.write_text(header.read_text().replace(old, new))
        return incompatibilities(describe_headers(self.folder, COMPILER), BASELINE / "declarations.xml")

    def library(self, functions, version="ONE", soname="libone.so.1", later=""):
        (self.folder / "one.map").write_text(f"{version} {{ global: nk_*; local: *; }}; {later}")
        (self.folder / "one.c").write_text("".join(f"void nk_{name}(void) {{}}" for name in functions))
        flags = ["-shared", f"-Wl,--version-script=one.map,-soname={soname}"]
        subprocess.run([*COMPILER, *flags, "one.c", "-o", "one.so"], cwd=self.folder, check=True)
        return describe(self.folder / "one.so")

    def test_breaks_fail(self):
        for name, *edits in BREAKS:
            with self.subTest(edits):
                self.assertIn(name, self.report_after(*edits))

    def test_growth_passes(self):
        additions = (
            "typedef struct nk_new_t { size_t size; } nk_new_t; void nk_new(nk_new_t *); typedef struct nk_pool_t"
        )
        report = self.report_after(
            GROWN_ROPE,
            ("options.h", "} nk_options_t;", "const nk_executor_t *second; double third; } nk_options_t;"),
            ("threads.h", "typedef struct nk_pool_t", additions),
            ("options.h", "NK_FLAG_MIRROR =", "NK_FLAG_NEW = 1 << 30, NK_FLAG_MIRROR ="),
            ("info.h", "#define NK_VERSION_MINOR ", "#define NK_VERSION_MINOR 1 + "),
        )
        self.assertEqual(report, "")

    def test_exports(self):
        baseline = self.folder / "exports.xml"
        baseline.write_text(self.library("ab"))
        self.assertEqual(incompatibilities(self.library("abc"), baseline), "")
        self.assertIn("nk_b", incompatibilities(self.library("a"), baseline))
        self.assertIn("nk_a", incompatibilities(self.library("ab", version="TWO"), baseline))
        self.assertIn("libone.so.2", incompatibilities(self.library("ab", soname="libone.so.2"), baseline))

    def test_a_new_symbol_needs_a_new_version(self):
        baseline = self.folder / "exports.xml"
        baseline.write_text(self.library("ab"))
        self.assertIn("nk_c is new", additions_to_released_versions(self.library("abc"), baseline))
        grown = self.library("abc", later="TWO { global: nk_c; } ONE;")
        self.assertEqual(additions_to_released_versions(grown, baseline) + incompatibilities(grown, baseline), "")


if __name__ == "__main__":
    unittest.main()
