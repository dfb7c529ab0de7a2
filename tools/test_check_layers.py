"""Shows on made-up trees that the layer check rejects each kind of violation, and accepts its legal twin."""

import tempfile
import unittest
from pathlib import Path

from check_layers import BELOW, tree_problems

ACCEPTED = [
    ("src/api/a.cpp", '#include "ops/x.hpp"\n#include "base/x.hpp"\n#include <nkernels/dots.h>\n#include <array>'),
    ("src/kernels/a.cpp", '#include "simd/x.hpp"\n#include "kernels/x.hpp"'),
    ("src/simd/a.hpp", "#if defined(__AVX2__)\n#include <immintrin.h>\n__m256 sum;\n#endif"),
    ("src/runtime/x86/a.cpp", "#ifdef __x86_64__\n#include <cpuid.h>\n#endif"),
    ("src/ops/a.cpp", '// __m512\n/*\n#include "api/x.hpp"\n*/ auto name = "__m256";'),
    ("tests/ops/a.cpp", '#include "ops/x.hpp"'),
    ("src/ops/dots/a.cpp", '#include "ops/x.hpp"\n#include "ops/pack/x.hpp"\nnamespace nk::dots {}'),
    ("src/runtime/linux/a.cpp", "#include <sys/mman.h>\nlong id = syscall(SYS_gettid);"),
    ("tests/reference/a.cpp", "long double sum;"),
]
REJECTED = [
    ("src/runtime/a.cpp", "#include <sys/mman.h>", "belongs in src/runtime/linux/"),
    ("src/runtime/linux/a.cpp", "#include <fpu_control.h>", "fpu_control is not the same"),
    ("src/ops/a.cpp", "long double sum;", "long double is not the same"),
    ("src/base/a.hpp", '#include "formats/x.hpp"', "base may not include"),
    ("src/ops/a.cpp", '#include "dispatch/x.hpp"', "ops may not include"),
    ("src/contract/a.hpp", "#include <runtime/x.hpp>", "contract may not include"),
    ("src/api/a.cpp", '#include "simd/x.hpp"', "api may not include"),
    ("src/kernels/a.cpp", '#include "runtime/generated.hpp"', "kernels may not include"),
    ("src/ops/a.cpp", '#include "../api/x.hpp"', "layer/file.hpp"),
    ("src/ops/a.cpp", '#include "ops/../api/x.hpp"', "layer/file.hpp"),
    ("src/ops/pack/a.cpp", '#include "ops/dots/x.hpp"\nnamespace nk::pack {}', "pack may not include"),
    ("src/ops/a.hpp", '#include "ops/dots/x.hpp"', "no family may not include"),
    ("src/ops/pack/a.cpp", "namespace nk {}", "namespace nk::pack"),
    ("src/ops/novel/a.cpp", "namespace nk::novel {}", "add novel to FAMILIES"),
    ("src/misc/a.cpp", "", "no layer"),
    ("tests/ops/a.cpp", '#include "simd/x.hpp"', "only kernels"),
    ("tests/reference/a.hpp", '#include "formats/x.hpp"', "nothing from src/"),
    ("abi/python/a.cpp", '#include "../../src/base/x.hpp"', "nothing from src/"),
    ("src/kernels/a.cpp", "#include <immintrin.h>", "immintrin.h belongs"),
    ("src/ops/a.cpp", "/* one\n   two */\n__m512i sum;", "a.cpp:3: __m512i belongs"),
    ("src/ops/a.cpp", "float32x4_t sum;", "float32x4_t belongs"),
    ("src/ops/a.cpp", "using lanes = float __attribute__((vector_size(16)));", "vector_size belongs"),
    ("src/runtime/a.cpp", "#if defined(A) || \\\n    defined(__aarch64__)\n#endif", "#if on __aarch64__"),
]


def problems_with(name, text):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for path, content in ({f"src/{layer}/x.hpp": "" for layer in BELOW} | {name: text}).items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(content)
        return tree_problems(root)


class LayerCheck(unittest.TestCase):
    def test_accepts(self):
        for name, text in ACCEPTED:
            with self.subTest(name=name, text=text):
                self.assertEqual(problems_with(name, text), [])

    def test_rejects(self):
        for name, text, message in REJECTED:
            with self.subTest(name=name, text=text):
                self.assertIn(message, "\n".join(problems_with(name, text)))


if __name__ == "__main__":
    unittest.main()
