"""A user's project in a temporary folder. Its build files are the examples of docs/install.md, so those stay true."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def examples(heading):
    """The fenced blocks under a heading of the page."""
    page = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```$", section, re.MULTILINE | re.DOTALL)


class UserProject(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.environment = dict(os.environ)
        shutil.copy(Path(__file__).with_name("consumer.c"), self.folder / "main.c")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def execute(self, command):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(command, cwd=self.folder, env=self.environment, text=True, **streams)

    def output(self, *command):
        result = self.execute(command)
        self.assertEqual(result.returncode, 0, f"{command} printed:\n{result.stdout}")
        return result.stdout

    def refusal(self, *command):
        result = self.execute(command)
        self.assertNotEqual(result.returncode, 0, f"{command} printed:\n{result.stdout}")
        return result.stdout

    def build_with_cmake(self, *options):
        self.output("cmake", "-G", "Ninja", "-B", "build", *options)
        self.output("cmake", "--build", "build")

    def build_with_meson(self, *options):
        self.write("meson.build", examples("Meson")[0])
        self.output("meson", "setup", "build", *options)
        self.output("meson", "compile", "-C", "build")

    def run_main(self, program):
        """Checks the answer of main.c, and returns the dynamic section that says what it was linked to."""
        self.assertRegex(self.output(self.folder / program), r"^[\d.]+: 14 -367 -367 32538\n$")
        return self.output("readelf", "--dynamic", program)

    def assert_shared(self, program):
        linked = self.run_main(program)
        self.assertIn("[libnkernels.so.1]", linked)
        return linked

    def assert_static(self, program):
        self.assertNotIn("[libnkernels", self.run_main(program))
