"""Has CMake, Meson and Cargo each fetch the library from a git URL and compile it for a user's project.

Each test compiles the whole library, so `tools/dev packages` runs them, and Meson's suite does not.
"""

import shutil
import unittest

from user_project import ROOT, UserProject, examples

PORTABLE = "-Disa=portable"


class FromSource(UserProject):
    def setUp(self):
        super().setUp()
        # Only the linking is under test, so the code need not be fast.
        self.environment["CXXFLAGS"] = "-O0"
        for name in "PKG_CONFIG_PATH", "LD_LIBRARY_PATH":
            self.environment.pop(name, None)
        # The repository is made afresh, so that it holds the work tree rather than the last commit.
        self.repository = self.folder / "upstream"
        shutil.copytree(
            ROOT, self.repository, ignore=shutil.ignore_patterns(".*", "build", "build-*", "dist", "target")
        )
        settings = ["-c", "user.name=check", "-c", "user.email=check@localhost", "-c", "commit.gpgsign=false"]
        for step in ["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=Copy the work tree"]:
            self.output("git", "-C", self.repository, *settings, *step)

    def example(self, heading, index):
        return examples(heading)[index].replace("/path/to/nkernels", str(self.repository))

    def test_cmake(self):
        lines = self.example("CMake", 0).splitlines(keepends=True)
        fetching = [self.example("CMake", 1) if line.startswith("find_package") else line for line in lines]
        self.write("CMakeLists.txt", "".join(fetching))
        self.build_with_cmake(f"-DNKERNELS_MESON_OPTIONS={PORTABLE} -Dwerror=false")
        self.assert_shared("build/app")
        self.assert_static("build/app_static")
        self.assertRegex(self.output("build/_deps/nkernels-build/meson/tools/nk-info"), r"built: +portable\n")
        self.assertNotIn("Linking", self.output("cmake", "--build", "build"))
        crossing = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
        self.assertIn("For a cross build", self.refusal("cmake", "-G", "Ninja", "-B", "cross", *crossing))

    def test_meson(self):
        self.write("subprojects/nkernels.wrap", self.example("Meson", 1))
        self.build_with_meson("--force-fallback-for=nkernels", "-Dnkernels:isa=portable")
        self.assert_shared("build/app")
        self.assert_static("build/app_static")

    def test_cargo(self):
        self.environment |= {"CARGO_HOME": str(self.folder / "cargo"), "NKERNELS_MESON_OPTIONS": PORTABLE}
        self.environment["CARGO_TARGET_DIR"] = str(self.folder / "target")
        (self.folder / "main.c").unlink()
        self.write("src/main.rs", (ROOT / "docs" / "examples" / "first_search.rs").read_text(encoding="utf-8"))
        package = '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'
        self.write("Cargo.toml", package)
        self.assertIn("nearest: [90, 91, 89]", self.output("sh", "-ec", self.example("Rust", 0)))
        self.assertIn("nearest: [90, 91, 89]", self.output("target/debug/app"))
        self.assertNotIn("[libnkernels", self.output("readelf", "--dynamic", "target/debug/app"))

        # As a path dependency, the crate must follow its sources and its options.
        dependency = 'nkernels = { path = "upstream/abi/rust", features = ["vendored"] }'
        self.write("Cargo.toml", f"{package}[dependencies]\n{dependency}\n")
        self.write("src/main.rs", 'fn main() { println!("[{}]", nkernels::info::version()); }')
        self.assertRegex(self.output("cargo", "run"), r"\[[\d.]+\]")
        self.assertNotIn("Compiling", self.output("cargo", "build"))
        source = self.repository / "src" / "api" / "info.cpp"
        self.write(source, source.read_text(encoding="utf-8").replace("return NK_VERSION;", 'return "edited";'))
        self.assertIn("[edited]", self.output("cargo", "run"))
        self.environment["NKERNELS_MESON_OPTIONS"] = "-Disa=misspelt"
        self.assertIn("misspelt", self.refusal("cargo", "build"))


if __name__ == "__main__":
    unittest.main()
