"""Installs a build into a temporary folder, then builds and runs a C program through pkg-config alone.

usage: test_install.py BUILD PREFIX BINDIR LIBDIR C_COMPILER...
"""

import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD, PREFIX, BINDIR, LIBDIR, *COMPILER = sys.argv[1:]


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

    def run_consumer(self, *pkg_config_options):
        """Checks the program's answer, and returns the dynamic section that says what it was linked to."""
        flags = shlex.split(self.output("pkg-config", "--cflags", "--libs", *pkg_config_options, "nkernels"))
        source, program = Path(__file__).with_name("consumer.c"), self.folder / "consumer"
        self.output(*COMPILER, "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", source, "-o", program, *flags)
        version = self.output("pkg-config", "--modversion", "nkernels").strip()
        self.assertEqual(self.output(program), f"{version}: 14 -367 -367 32538\n")
        return self.output("readelf", "--dynamic", program)

    def test_shared(self):
        self.assertIn("[libnkernels.so.1]", self.run_consumer())

    def test_static(self):
        # The linker prefers a shared library, and -static is no way out: Debian has no static ISA-L.
        for shared in self.libraries.glob("libnkernels.so*"):
            shared.unlink()
        self.assertNotIn("[libnkernels", self.run_consumer("--static"))

    def test_nk_info(self):
        version = self.output("pkg-config", "--modversion", "nkernels").strip()
        self.assertIn(version, self.output(self.prefix / BINDIR / "nk-info"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
