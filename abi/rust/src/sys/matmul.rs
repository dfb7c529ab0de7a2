//! `matmul.h`.

use super::*;

pub type nk_precision_t = i32;
pub const NK_PRECISION_EXACT: nk_precision_t = 0;
pub const NK_PRECISION_INT8: nk_precision_t = 1;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_matmul_t {
    pub size: usize,
    pub precision: nk_precision_t,
    pub activation: nk_activation_t,
    pub bias: *const nk_matrix_t,
    pub x_format: *const nk_format_t,
    pub w_format: *const nk_format_t,
    pub adapters: usize,
    pub lora_a: *const nk_matrix_t,
    pub lora_b: *const nk_matrix_t,
    pub lora_scales: *const f32,
    pub lora_ids: *const i32,
}

extern "C" {
    pub fn nk_matmul(
        x: *const nk_matrix_t,
        w: *const nk_matrix_t,
        matmul: *const nk_matmul_t,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_grouped_matmul(
        x: *const nk_matrix_t,
        bank: *const nk_matrix_t,
        ids: *const nk_matrix_t,
        weights: *const nk_matrix_t,
        matmul: *const nk_matmul_t,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
