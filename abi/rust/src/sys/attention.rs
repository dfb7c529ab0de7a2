//! `attention.h`.

use super::*;
use std::os::raw::c_void;

pub const NK_MAX_HEAD_DEPTH: usize = 1024;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_attention_info_t {
    pub size: usize,
    pub r#type: nk_type_t,
    pub reserved: i32,
    pub kv_heads: usize,
    pub key_depth: usize,
    pub value_depth: usize,
    pub segments: usize,
    pub tokens: usize,
    pub bytes: usize,
}

pub type nk_band_t = i32;
pub const NK_BAND_ALL: nk_band_t = 0;
pub const NK_BAND_CAUSAL: nk_band_t = 1;
pub const NK_BAND_WINDOW: nk_band_t = 2;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_attention_t {
    pub size: usize,
    pub heads: usize,
    pub query_offsets: *const u32,
    pub segments: usize,
    pub band: nk_band_t,
    pub reserved: i32,
    pub keys_before: usize,
    pub keys_after: usize,
    pub scale: f32,
    pub soft_cap: f32,
    pub sinks: *const f32,
    pub slopes: *const f32,
    pub mask: *const nk_matrix_t,
}

extern "C" {
    pub fn nk_attention_pack_size(
        r#type: nk_type_t,
        kv_heads: usize,
        key_depth: usize,
        value_depth: usize,
        tokens: usize,
        segments: usize,
        bytes: *mut usize,
    ) -> nk_status_t;
    pub fn nk_attention_pack(
        keys: *const nk_matrix_t,
        values: *const nk_matrix_t,
        kv_heads: usize,
        key_offsets: *const u32,
        key_lengths: *const u32,
        segments: usize,
        r#type: nk_type_t,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_attention_packed_info(packed: *const c_void, info: *mut nk_attention_info_t) -> nk_status_t;
    pub fn nk_attention_packed_lengths(packed: *const c_void, lengths: *mut u32, segments: usize) -> nk_status_t;
    pub fn nk_attention(
        queries: *const nk_matrix_t,
        packed: *const c_void,
        attention: *const nk_attention_t,
        output: *const nk_output_t,
        log_sum_exp: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_attention_merge(
        shard_outputs: *const nk_matrix_t,
        shard_log_sum_exps: *const nk_matrix_t,
        shards: usize,
        output: *const nk_output_t,
        log_sum_exp: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
