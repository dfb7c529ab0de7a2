//! `matrix.h`.

use super::*;
use std::os::raw::{c_char, c_void};

pub type nk_type_t = i32;
pub const NK_TYPE_NONE: nk_type_t = 0;
pub const NK_TYPE_F64: nk_type_t = 1;
pub const NK_TYPE_F32: nk_type_t = 2;
pub const NK_TYPE_BF16: nk_type_t = 3;
pub const NK_TYPE_F16: nk_type_t = 4;
pub const NK_TYPE_I8: nk_type_t = 5;
pub const NK_TYPE_U8: nk_type_t = 6;
pub const NK_TYPE_I32: nk_type_t = 7;
pub const NK_TYPE_U32: nk_type_t = 8;
pub const NK_TYPE_I64: nk_type_t = 9;
pub const NK_TYPE_E4M3: nk_type_t = 10;
pub const NK_TYPE_E5M2: nk_type_t = 11;
pub const NK_TYPE_E2M3: nk_type_t = 12;
pub const NK_TYPE_E3M2: nk_type_t = 13;
pub const NK_TYPE_E2M1: nk_type_t = 14;
pub const NK_TYPE_I4: nk_type_t = 15;
pub const NK_TYPE_U4: nk_type_t = 16;
pub const NK_TYPE_U1: nk_type_t = 17;

pub type nk_storage_t = i32;
pub const NK_STORAGE_STRIDED: nk_storage_t = 0;
pub const NK_STORAGE_PACKED: nk_storage_t = 1;
pub const NK_STORAGE_ENCODED: nk_storage_t = 2;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_matrix_t {
    pub data: *const c_void,
    pub r#type: nk_type_t,
    pub storage: nk_storage_t,
    pub rows: usize,
    pub columns: usize,
    pub row_stride: isize,
    pub column_stride: isize,
    pub first_row: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_output_t {
    pub data: *mut c_void,
    pub r#type: nk_type_t,
    pub reserved: i32,
    pub rows: usize,
    pub columns: usize,
    pub row_stride: isize,
    pub column_stride: isize,
}

extern "C" {
    pub fn nk_type_name(r#type: nk_type_t) -> *const c_char;
    pub fn nk_type_bits(r#type: nk_type_t) -> usize;
    pub fn nk_convert(
        source: *const nk_matrix_t,
        target: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_gather_rows(
        source: *const nk_matrix_t,
        ids: *const i64,
        target: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
