//! `info.h`.

use super::*;
use std::os::raw::c_char;

pub const NK_VERSION_MAJOR: usize = 1;
pub const NK_VERSION_MINOR: usize = 0;
pub const NK_VERSION_PATCH: usize = 0;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_kernel_info_t {
    pub size: usize,
    pub left: nk_type_t,
    pub right: nk_type_t,
    pub result: nk_type_t,
    pub reserved: i32,
    pub flags: nk_flags_t,
    pub isa: *const c_char,
    pub engine: *const c_char,
    pub tile_rows: usize,
    pub tile_columns: usize,
    pub max_depth: usize,
}

extern "C" {
    pub fn nk_version() -> *const c_char;
    pub fn nk_isa_name() -> *const c_char;
    pub fn nk_cpu_name() -> *const c_char;
    pub fn nk_kernel_count() -> usize;
    pub fn nk_kernel_info(index: usize, info: *mut nk_kernel_info_t) -> nk_status_t;
    pub fn nk_describe(text: *mut c_char, size: usize) -> usize;
}
