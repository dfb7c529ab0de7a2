"""Installs a build into a temporary folder, then builds and runs C, C++ and Go programs through pkg-config alone.
Also configures the project as a Meson subproject.

usage: test_install.py BUILD PREFIX BINDIR LIBDIR C_COMMAND CXX_COMMAND
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD, PREFIX, BINDIR, LIBDIR, C_COMMAND, CXX_COMMAND = sys.argv[1:]
EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
WARNINGS = ["-pedantic", "-Wall", "-Wextra", "-Werror"]


class Installed(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        subprocess.run(
            ["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", self.folder], check=True
        )
        self.prefix = self.folder / PREFIX.lstrip("/")
        self.libraries = self.prefix / LIBDIR

    def output(self, *command):
        environment = dict(os.environ)
        for name, first in (("PKG_CONFIG_PATH", self.libraries / "pkgconfig"), ("LD_LIBRARY_PATH", self.libraries)):
            environment[name] = os.pathsep.join(filter(None, [str(first), environment.get(name)]))
        # The sysroot moves every folder that pkg-config names under the temporary one, as DESTDIR did.
        environment["PKG_CONFIG_SYSROOT_DIR"] = str(self.folder)
        return subprocess.check_output(command, env=environment, text=True)

    def build_c(self, source, *pkg_config_options):
        flags = shlex.split(self.output("pkg-config", "--cflags", "--libs", *pkg_config_options, "nkernels"))
        program = self.folder / source.stem
        self.output(*shlex.split(C_COMMAND), "-std=c99", *WARNINGS, source, "-o", program, *flags)
        return program

    def run_consumer(self, *pkg_config_options):
        """Checks the program's answer, and returns the dynamic section that says what it was linked to."""
        program = self.build_c(Path(__file__).with_name("consumer.c"), *pkg_config_options)
        version = self.output("pkg-config", "--modversion", "nkernels").strip()
        self.assertEqual(self.output(program), f"{version}: 14 -367 -367 32538\n")
        return self.output("readelf", "--dynamic", program)

    def run_go_consumer(self, *build_options):
        """The same with cgo. Go's cache does not notice a new answer from pkg-config, so each run has its own."""
        program = self.folder / "go-consumer"
        settings = [f"CC={C_COMMAND}", "CGO_ENABLED=1", f"GOCACHE={self.folder / 'go-cache'}"]
        source = Path(__file__).with_name("consumer.go")
        self.output("env", *settings, "go", "build", *build_options, "-o", program, source)
        expected = r"^\[1 3\] \[1 4\]\nNK_ERROR_SHAPE_MISMATCH: .*\bqueries\b.*\n\[98\.5 1\]\n$"
        self.assertRegex(self.output(program), expected)
        return self.output("readelf", "--dynamic", program)

    def test_shared(self):
        for linked in self.run_consumer(), self.run_go_consumer():
            self.assertIn("[libnkernels.so.1]", linked)

    def test_static(self):
        # The linker prefers a shared library, and -static is no way out: Debian has no static ISA-L.
        for shared in self.libraries.glob("libnkernels.so*"):
            shared.unlink()
        for linked in self.run_consumer("--static"), self.run_go_consumer("-tags", "static"):
            self.assertNotIn("[libnkernels", linked)
            self.assertIn("[libisal", linked)

    def test_c_example(self):
        self.assertEqual(self.output(self.build_c(EXAMPLES / "first_product.c")), "4 2\n10 5\n")

    def test_cpp_example(self):
        build = self.folder / "cmake"
        compiler = [f"CXX={CXX_COMMAND}", f"CXXFLAGS={shlex.join(WARNINGS)}"]
        self.output("env", *compiler, "cmake", "-G", "Ninja", "-S", EXAMPLES / "cpp", "-B", build)
        self.output("cmake", "--build", build)
        self.assertEqual(self.output(build / "first_search"), "row 3 at 1\nrow 2 at 10\n")

    def test_nk_info(self):
        version = self.output("pkg-config", "--modversion", "nkernels").strip()
        self.assertIn(version, self.output(self.prefix / BINDIR / "nk-info"))


class Subproject(unittest.TestCase):
    def test_keeps_its_standard_and_its_speed_in_an_older_debug_build(self):
        with tempfile.TemporaryDirectory() as name:
            parent = Path(name)
            (parent / "subprojects").mkdir()
            (parent / "subprojects" / "nkernels").symlink_to(EXAMPLES.parents[1])
            (parent / "main.c").write_text((EXAMPLES / "first_product.c").read_text())
            (parent / "meson.build").write_text(
                "project('parent', ['c', 'cpp'], default_options: ['cpp_std=c++14', 'buildtype=debug'])\n"
                "executable('main', 'main.c', dependencies: dependency('nkernels', fallback: 'nkernels'))\n"
            )
            subprocess.run(["meson", "setup", parent / "build", parent], check=True)
            entries = json.loads((parent / "build" / "compile_commands.json").read_text())
        commands = [entry["command"] for entry in entries if entry["file"].endswith(".cpp")]
        self.assertTrue(commands)
        for command in commands:
            self.assertRegex(command, r" -std=c\+\+20 -O[23] ")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
