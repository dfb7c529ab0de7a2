//! `pack.h`.

use super::*;
use std::os::raw::c_void;

pub type nk_pack_kind_t = i32;
pub const NK_PACK_MATRIX: nk_pack_kind_t = 1;
pub const NK_PACK_ATTENTION: nk_pack_kind_t = 2;
pub const NK_PACK_ENCODED: nk_pack_kind_t = 3;
pub const NK_PACK_FILTERS: nk_pack_kind_t = 4;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_packed_info_t {
    pub size: usize,
    pub format_version: i32,
    pub layout: i32,
    pub kind: nk_pack_kind_t,
    pub r#type: nk_type_t,
    pub rows: usize,
    pub depth: usize,
    pub capacity: usize,
    pub bytes: usize,
}

extern "C" {
    pub fn nk_pack_size(r#type: nk_type_t, capacity: usize, depth: usize, bytes: *mut usize) -> nk_status_t;
    pub fn nk_pack(
        source: *const nk_matrix_t,
        r#type: nk_type_t,
        capacity: usize,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_packed_info(packed: *const c_void, info: *mut nk_packed_info_t) -> nk_status_t;
    pub fn nk_packed_view(packed: *const c_void, view: *mut nk_matrix_t) -> nk_status_t;
    pub fn nk_packed_append(
        packed: *mut c_void,
        source: *const nk_matrix_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_packed_replace(
        packed: *mut c_void,
        first_row: usize,
        source: *const nk_matrix_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_packed_swap_remove(packed: *mut c_void, row: usize) -> nk_status_t;
    pub fn nk_packed_truncate(packed: *mut c_void, rows: usize) -> nk_status_t;
    pub fn nk_packed_reserve(packed: *const c_void, capacity: usize, target: *mut c_void, bytes: usize) -> nk_status_t;
    pub fn nk_packed_seal(packed: *mut c_void, options: *const nk_options_t) -> nk_status_t;
    pub fn nk_packed_verify(packed: *const c_void, bytes: usize, options: *const nk_options_t) -> nk_status_t;
}
