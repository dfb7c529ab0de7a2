//! `kv_cache.h`.

use super::*;
use std::os::raw::c_void;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_kv_pool_t {
    pub size: usize,
    pub data: *mut c_void,
    pub pages: usize,
    pub page_size: usize,
    pub r#type: nk_type_t,
    pub reserved: i32,
    pub kv_heads: usize,
    pub key_depth: usize,
    pub value_depth: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_kv_table_t {
    pub size: usize,
    pub sequences: usize,
    pub lengths: *const u32,
    pub page_ids: *const i32,
    pub pages_per_sequence: usize,
}

extern "C" {
    pub fn nk_kv_page_bytes(pool: *const nk_kv_pool_t, bytes: *mut usize) -> nk_status_t;
    pub fn nk_kv_append(
        pool: *const nk_kv_pool_t,
        table: *const nk_kv_table_t,
        keys: *const nk_matrix_t,
        values: *const nk_matrix_t,
        token_offsets: *const u32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_copy_page(pool: *const nk_kv_pool_t, source: usize, target: usize) -> nk_status_t;
    pub fn nk_attention_paged(
        queries: *const nk_matrix_t,
        pool: *const nk_kv_pool_t,
        table: *const nk_kv_table_t,
        attention: *const nk_attention_t,
        output: *const nk_output_t,
        log_sum_exp: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
