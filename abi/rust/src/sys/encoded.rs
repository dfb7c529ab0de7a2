//! `encoded.h`.

use super::*;
use std::os::raw::{c_char, c_void};

pub type nk_encoding_t = i32;
pub const NK_ENCODING_GGUF: nk_encoding_t = 1;
pub const NK_ENCODING_SCALED: nk_encoding_t = 2;
pub const NK_ENCODING_AFFINE: nk_encoding_t = 3;
pub const NK_ENCODING_CODEBOOK: nk_encoding_t = 4;

pub type nk_gguf_t = i32;
pub const NK_GGUF_F32: nk_gguf_t = 0;
pub const NK_GGUF_F16: nk_gguf_t = 1;
pub const NK_GGUF_Q4_0: nk_gguf_t = 2;
pub const NK_GGUF_Q4_1: nk_gguf_t = 3;
pub const NK_GGUF_Q5_0: nk_gguf_t = 6;
pub const NK_GGUF_Q5_1: nk_gguf_t = 7;
pub const NK_GGUF_Q8_0: nk_gguf_t = 8;
pub const NK_GGUF_Q2_K: nk_gguf_t = 10;
pub const NK_GGUF_Q3_K: nk_gguf_t = 11;
pub const NK_GGUF_Q4_K: nk_gguf_t = 12;
pub const NK_GGUF_Q5_K: nk_gguf_t = 13;
pub const NK_GGUF_Q6_K: nk_gguf_t = 14;
pub const NK_GGUF_IQ4_NL: nk_gguf_t = 20;
pub const NK_GGUF_IQ4_XS: nk_gguf_t = 23;
pub const NK_GGUF_BF16: nk_gguf_t = 30;
pub const NK_GGUF_TQ1_0: nk_gguf_t = 34;
pub const NK_GGUF_TQ2_0: nk_gguf_t = 35;
pub const NK_GGUF_MXFP4: nk_gguf_t = 39;
pub const NK_GGUF_NVFP4: nk_gguf_t = 40;

pub type nk_small_float_t = i32;
pub const NK_FLOAT_E4M3: nk_small_float_t = 1;
pub const NK_FLOAT_E5M2: nk_small_float_t = 2;
pub const NK_FLOAT_E4M3FNUZ: nk_small_float_t = 3;
pub const NK_FLOAT_E5M2FNUZ: nk_small_float_t = 4;
pub const NK_FLOAT_E2M3: nk_small_float_t = 5;
pub const NK_FLOAT_E3M2: nk_small_float_t = 6;
pub const NK_FLOAT_E2M1: nk_small_float_t = 7;
pub const NK_FLOAT_CUSTOM: nk_small_float_t = 8;

pub type nk_scaling_t = i32;
pub const NK_SCALING_NONE: nk_scaling_t = 0;
pub const NK_SCALING_TENSOR: nk_scaling_t = 1;
pub const NK_SCALING_ROW: nk_scaling_t = 2;
pub const NK_SCALING_MX: nk_scaling_t = 3;
pub const NK_SCALING_MX_CEILING: nk_scaling_t = 4;
pub const NK_SCALING_NVFP4: nk_scaling_t = 5;

pub const NK_MX_BLOCK: usize = 32;
pub const NK_NVFP4_BLOCK: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_gguf_info_t {
    pub size: usize,
    pub name: *const c_char,
    pub block_elements: usize,
    pub block_bytes: usize,
    pub left_block: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_format_t {
    pub size: usize,
    pub encoding: nk_encoding_t,
    pub code: i32,
    pub scaling: nk_scaling_t,
    pub exponent_bits: i32,
    pub mantissa_bits: i32,
    pub bias_offset: i32,
    pub block: usize,
    pub global_scale: f32,
    pub reserved: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_encoded_t {
    pub size: usize,
    pub rows: usize,
    pub format: *const nk_format_t,
    pub codes: *const nk_matrix_t,
    pub scales: *const nk_matrix_t,
    pub zeros: *const nk_matrix_t,
    pub global_scales: *const nk_matrix_t,
    pub codebook: *const nk_matrix_t,
}

extern "C" {
    pub fn nk_gguf_info(r#type: nk_gguf_t, info: *mut nk_gguf_info_t) -> nk_status_t;
    pub fn nk_gguf_type(name: *const c_char, r#type: *mut nk_gguf_t) -> nk_status_t;
    pub fn nk_quantize(
        source: *const nk_matrix_t,
        format: *const nk_format_t,
        codes: *const nk_output_t,
        scales: *const nk_output_t,
        zeros: *const nk_output_t,
        global_scales: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_encoded_pack_size(source: *const nk_matrix_t, bytes: *mut usize) -> nk_status_t;
    pub fn nk_encoded_pack(
        source: *const nk_matrix_t,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_packed_format(packed: *const c_void, format: *mut nk_format_t) -> nk_status_t;
}
