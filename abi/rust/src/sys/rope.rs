//! `rope.h`.

use super::*;

pub type nk_pairing_t = i32;
pub const NK_PAIRING_SPLIT_HALF: nk_pairing_t = 0;
pub const NK_PAIRING_INTERLEAVED: nk_pairing_t = 1;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_rope_t {
    pub size: usize,
    pub heads: usize,
    pub pairing: nk_pairing_t,
    pub reserved: i32,
    pub first: usize,
}

extern "C" {
    pub fn nk_rope(
        x: *const nk_output_t,
        cosines: *const nk_matrix_t,
        sines: *const nk_matrix_t,
        rope: *const nk_rope_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_rope_angles(
        positions: *const i64,
        base: f64,
        factors: *const f64,
        magnitude: f64,
        cosines: *const nk_output_t,
        sines: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
