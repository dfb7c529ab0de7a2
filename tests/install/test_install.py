"""Installs a build into a temporary folder, then builds and runs C, C++ and Go programs through pkg-config, CMake and
Meson. Also configures the project as a Meson subproject.

usage: test_install.py BUILD PREFIX BINDIR LIBDIR C_COMMAND CXX_COMMAND
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from user_project import ROOT, UserProject, examples

BUILD, PREFIX, BINDIR, LIBDIR, C_COMMAND, CXX_COMMAND = sys.argv[1:]
EXAMPLES = ROOT / "docs" / "examples"
WARNINGS = ["-pedantic", "-Wall", "-Wextra", "-Werror"]


class Installed(UserProject):
    """The files land under another folder than the prefix that the build was configured for."""

    def setUp(self):
        super().setUp()
        self.environment |= {"CC": C_COMMAND, "CXX": CXX_COMMAND}
        self.output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.folder)
        self.prefix = self.folder / PREFIX.lstrip("/")
        self.libraries = self.prefix / LIBDIR


class PkgConfig(Installed):
    def setUp(self):
        super().setUp()
        for name, first in (("PKG_CONFIG_PATH", self.libraries / "pkgconfig"), ("LD_LIBRARY_PATH", self.libraries)):
            self.environment[name] = os.pathsep.join(filter(None, [str(first), os.environ.get(name)]))
        # The sysroot moves every folder that pkg-config names under the temporary one, as DESTDIR did.
        self.environment["PKG_CONFIG_SYSROOT_DIR"] = str(self.folder)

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

    def test_isal_is_a_private_requirement(self):
        self.assertEqual(self.output("pkg-config", "--print-requires-private", "nkernels"), "libisal\n")
        self.assertNotIn("isal", self.output("pkg-config", "--libs", "nkernels"))

    def test_the_commands_of_the_manual(self):
        self.output("sh", "-ec", examples("pkg-config")[0])
        self.assert_shared("app")
        self.output("sh", "-ec", examples("Static linking")[0])
        self.assert_static("app")

    def test_meson(self):
        self.build_with_meson()
        self.assert_shared("build/app")
        self.assert_static("build/app_static")

    def test_nk_info(self):
        version = self.output("pkg-config", "--modversion", "nkernels").strip()
        self.assertIn(version, self.output(self.prefix / BINDIR / "nk-info"))


class CMake(Installed):
    def build_and_run(self, prefix):
        self.write("CMakeLists.txt", examples("CMake")[0])
        self.build_with_cmake(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn(str(prefix), self.assert_shared("build/app"))
        self.assert_static("build/app_static")

    def test_a_moved_prefix(self):
        self.build_and_run(self.prefix.rename(self.folder / "moved prefix"))

    def test_a_multiarch_libdir(self):
        # A second configuration installs the libraries that are built already.
        libdir = Path("lib", self.output(*shlex.split(C_COMMAND), "-print-multiarch").strip())
        self.output("meson", "setup", "-Disa=portable", "--prefix=/absent", f"--libdir={libdir}", "second", ROOT)
        shutil.copy(self.libraries / "libnkernels.a", self.folder / "second" / "src")
        self.output("meson", "install", "-C", "second", "--no-rebuild", "--tags=devel", "--destdir", self.folder)
        for shared in self.libraries.glob("libnkernels.so.*"):
            shared.rename(self.folder / "absent" / libdir / shared.name)
        self.build_and_run(self.folder / "absent")

    def test_versions(self):
        version = json.loads(self.output("meson", "introspect", "--projectinfo", BUILD))["version"]
        major, minor, _ = map(int, version.split("."))
        accepted = [
            "",
            f"{major}",
            f"{major}.0",
            f"{version} EXACT",
            f"{major}.0...<{major + 1}",
            f"{major}...{version}",
        ]
        refused = [f"{major - 1}.9", f"{major}.{minor + 1}", f"{major + 1}.0"]
        if minor:
            refused += [f"{major}.0 EXACT", f"{major}.0...<{major}.{minor}", f"{major}...{major}.{minor - 1}"]
        lines = ["cmake_minimum_required(VERSION 3.19)", "project(app C)"]
        for request in accepted + refused:
            lines += [f"find_package(nkernels {request} CONFIG QUIET)", f'message("[{request}] ${{nkernels_FOUND}}")']
        self.write("CMakeLists.txt", "\n".join(lines))
        printed = self.output("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        for request in accepted + refused:
            self.assertIn(f"[{request}] {int(request in accepted)}\n", printed)

    def test_only_the_static_target_needs_isal(self):
        self.write("CMakeLists.txt", examples("CMake")[0])
        nowhere = ["-DCMAKE_FIND_ROOT_PATH=/absent", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"]
        self.output("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", *nowhere)
        self.output("cmake", "--build", "build", "--target", "app")
        self.assert_shared("build/app")
        self.assertIn("NKERNELS_ISAL_LIBRARY-NOTFOUND", self.refusal("cmake", "--build", "build"))

    def test_cpp_example(self):
        self.environment["CXXFLAGS"] = shlex.join(WARNINGS)
        self.build_with_cmake("-S", EXAMPLES / "cpp", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(self.output("build/first_search"), "row 3 at 1\nrow 2 at 10\n")

    def test_the_checkout_points_to_meson(self):
        self.assertIn("docs/install.md", self.refusal("cmake", "-G", "Ninja", "-S", ROOT, "-B", "build"))


class Subproject(unittest.TestCase):
    def test_keeps_its_standard_and_its_speed_in_an_older_debug_build(self):
        with tempfile.TemporaryDirectory() as name:
            parent = Path(name)
            (parent / "subprojects").mkdir()
            (parent / "subprojects" / "nkernels").symlink_to(ROOT)
            (parent / "main.c").write_text((EXAMPLES / "first_product.c").read_text())
            (parent / "meson.build").write_text(
                "project('parent', ['c', 'cpp'], default_options: ['cpp_std=c++14', 'buildtype=debug'])\n"
                "executable('main', 'main.c', dependencies: dependency('nkernels', fallback: 'nkernels'))\n"
            )
            # Meson would prefer a library that is installed on this machine.
            subprocess.run(["meson", "setup", "--force-fallback-for=nkernels", parent / "build", parent], check=True)
            entries = json.loads((parent / "build" / "compile_commands.json").read_text())
        commands = [entry["command"] for entry in entries if entry["file"].endswith(".cpp")]
        self.assertTrue(commands)
        for command in commands:
            self.assertRegex(command, r" -std=c\+\+20 -O[23] ")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
