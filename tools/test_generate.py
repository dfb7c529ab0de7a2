"""Shows on a made-up tree what the generator writes, what it refuses, and that its check notices stale files."""

import tempfile
import unittest
from pathlib import Path

from generate import STRUCT_FIELDS, SYS, main

HEADER = """
#ifdef __cplusplus
extern "C" {
#endif
#define NK_LIMIT 3
typedef int32_t nk_shade_t;
enum {
    NK_SHADE_RED = 1, /* a comment; with { punctuation, */
    NK_SHADE_SKY_BLUE = 4
};
enum { NK_MAX_SHADES = 2 };
typedef uint16_t nk_f16_t;
typedef struct nk_brush_t nk_brush_t;
typedef void (*nk_done_t)(void *context);
typedef struct nk_paint_t {
    const nk_shade_t *type;
    ptrdiff_t steps[NK_LIMIT];
} nk_paint_t;
const char *nk_shade_name(void);
void nk_mix(const size_t parts[2],
            nk_brush_t **brush);
void nk_blas_mix_f32(float *x);
#ifdef __cplusplus
}
#endif
"""
DECLARATIONS = """
pub const NK_LIMIT: usize = 3;
pub type nk_shade_t = i32;
pub const NK_SHADE_RED: nk_shade_t = 1;
pub const NK_SHADE_SKY_BLUE: nk_shade_t = 4;
pub const NK_MAX_SHADES: usize = 2;
#[repr(C)] pub struct nk_brush_t { _opaque: [u8; 0], }
pub type nk_done_t = Option<unsafe extern "C" fn(context: *mut c_void)>;
#[repr(C)] #[derive(Clone, Copy, Debug)]
pub struct nk_paint_t { pub r#type: *const nk_shade_t, pub steps: [isize; NK_LIMIT], }
extern "C" {
    pub fn nk_shade_name() -> *const c_char;
    pub fn nk_mix(parts: *const usize, brush: *mut *mut nk_brush_t);
}
"""
START = "  // generate `{upper} {lower} {camel} {constant} {value}` for NK_SHADE_(.*)\n"
END = "  // end of generated lines\n"


class GenerateTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        self.header, self.binding = self.root / "include/nkernels/paint.h", self.root / "include/nkernels/cpp/paint.hpp"
        for file in (self.binding, self.root / SYS, self.root / STRUCT_FIELDS):
            file.parent.mkdir(parents=True)
        self.header.write_text(HEADER)
        self.binding.write_text(f"before\n{START}  old\n{END}after\n")

    def generate(self, *options):
        return main([*options, str(self.root)])

    def test_each_form_of_declaration_is_translated(self):
        self.generate()
        self.assertEqual((self.root / SYS).read_text().partition("// paint.h")[2].split(), DECLARATIONS.split())
        self.assertIn("measure!(nk_paint_t: r#type steps);", (self.root / STRUCT_FIELDS).read_text())

    def test_a_table_is_replaced_where_it_stands(self):
        self.generate()
        lines = "  RED red Red NK_SHADE_RED 1\n  SKY_BLUE sky_blue SkyBlue NK_SHADE_SKY_BLUE 4\n"
        self.assertEqual(self.binding.read_text(), f"before\n{START}{lines}{END}after\n")

    def test_the_check_names_stale_files_and_writes_nothing(self):
        self.generate()
        self.assertIsNone(self.generate("--check"))
        self.header.write_text(HEADER.replace("BLUE = 4", "BLUE = 4, NK_SHADE_GREEN = 5"))
        self.assertRegex(self.generate("--check"), r"sys.rs is stale.*\n.*paint.hpp is stale[^\n]*$")
        self.assertNotIn("GREEN", self.binding.read_text())

    def test_an_unknown_form_is_refused(self):
        for declaration in ("enum { NK_A };", "long nk_a(void);", "typedef union { float a; } nk_a_t;", "float nk_a;"):
            self.header.write_text(HEADER + declaration)
            with self.subTest(declaration), self.assertRaisesRegex(ValueError, "paint.h: cannot translate"):
                self.generate()

    def test_a_broken_table_is_refused(self):
        for text, cause in (
            (START, "lacks its"),
            (START + START + END, "lacks its"),
            (START.replace("SHADE", "TINT") + END, "no constant"),
        ):
            self.binding.write_text(text)
            with self.subTest(text), self.assertRaisesRegex(ValueError, cause):
                self.generate()


if __name__ == "__main__":
    unittest.main()
