//! The raw declarations of the C headers, which document them. A test holds each one against its header.
//!
//! The typed calls, such as `nk_dots_packed_f32`, are shorthands for these general ones and are left out.
#![allow(non_camel_case_types, missing_docs)]

use std::os::raw::{c_char, c_void};

pub type nk_status_t = i32;
pub const NK_SUCCESS: nk_status_t = 0;
pub const NK_ERROR_NULL_POINTER: nk_status_t = 1;
pub const NK_ERROR_STRIDE: nk_status_t = 2;
pub const NK_ERROR_SIZE_OVERFLOW: nk_status_t = 3;
pub const NK_ERROR_DEPTH_OVERFLOW: nk_status_t = 4;
pub const NK_ERROR_TYPE_MISMATCH: nk_status_t = 5;
pub const NK_ERROR_SHAPE_MISMATCH: nk_status_t = 6;
pub const NK_ERROR_NOT_A_PACK: nk_status_t = 7;
pub const NK_ERROR_UNSUPPORTED_TYPE: nk_status_t = 8;
pub const NK_ERROR_BUFFER_TOO_SMALL: nk_status_t = 9;
pub const NK_ERROR_OUT_OF_RANGE: nk_status_t = 10;
pub const NK_ERROR_INVALID_OPTION: nk_status_t = 11;
pub const NK_ERROR_OVERLAP: nk_status_t = 12;
pub const NK_ERROR_OUT_OF_MEMORY: nk_status_t = 13;
pub const NK_ERROR_THREAD_START: nk_status_t = 14;
pub const NK_ERROR_CANCELLED: nk_status_t = 15;
pub const NK_ERROR_PACK_VERSION: nk_status_t = 16;
pub const NK_ERROR_PACK_CORRUPT: nk_status_t = 17;
pub const NK_ERROR_PACK_TRUNCATED: nk_status_t = 18;
pub const NK_ERROR_PACK_UNSEALED: nk_status_t = 19;

pub type nk_task_t = Option<unsafe extern "C" fn(context: *mut c_void, index: usize)>;

pub type nk_parallel_for_t =
    Option<unsafe extern "C" fn(host: *mut c_void, count: usize, task: nk_task_t, context: *mut c_void)>;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_executor_t {
    pub parallel_for: nk_parallel_for_t,
    pub host: *mut c_void,
    pub threads: usize,
}

pub const NK_MAX_THREADS: usize = 1024;

#[repr(C)]
pub struct nk_pool_t {
    _opaque: [u8; 0],
}

pub type nk_flags_t = u64;
pub const NK_FLAG_ACCUMULATE: nk_flags_t = 1;
pub const NK_FLAG_MIRROR: nk_flags_t = 2;
pub const NK_FLAG_COMPENSATED: nk_flags_t = 4;
pub const NK_FLAG_SIGNED_BITS: nk_flags_t = 8;
pub const NK_FLAG_STRUCTURE_ONLY: nk_flags_t = 16;

pub type nk_progress_t = Option<unsafe extern "C" fn(context: *mut c_void, done: f64) -> i32>;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_options_t {
    pub size: usize,
    pub flags: nk_flags_t,
    pub executor: *const nk_executor_t,
    pub part: usize,
    pub parts: usize,
    pub progress: nk_progress_t,
    pub progress_context: *mut c_void,
    pub error: *mut c_char,
    pub error_size: usize,
    pub workspace: *mut c_void,
    pub workspace_size: usize,
}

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

pub type nk_metric_t = i32;
pub const NK_METRIC_DOT: nk_metric_t = 0;
pub const NK_METRIC_ANGULAR: nk_metric_t = 1;
pub const NK_METRIC_EUCLIDEAN: nk_metric_t = 2;
pub const NK_METRIC_SQUARED_EUCLIDEAN: nk_metric_t = 3;
pub const NK_METRIC_HAMMING: nk_metric_t = 4;
pub const NK_METRIC_JACCARD: nk_metric_t = 5;

pub type nk_pack_kind_t = i32;
pub const NK_PACK_MATRIX: nk_pack_kind_t = 1;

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

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_search_t {
    pub size: usize,
    pub metric: nk_metric_t,
    pub reserved: i32,
    pub id_base: i64,
    pub filter: *const u8,
    pub filter_stride: usize,
}

extern "C" {
    pub fn nk_status_name(status: nk_status_t) -> *const c_char;
    pub fn nk_last_error() -> *const c_char;

    pub fn nk_default_threads() -> usize;
    pub fn nk_pool_create(threads: usize, pool: *mut *mut nk_pool_t) -> nk_status_t;
    pub fn nk_pool_executor(pool: *mut nk_pool_t) -> *const nk_executor_t;
    pub fn nk_pool_destroy(pool: *mut nk_pool_t);
    pub fn nk_release_scratch();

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

    pub fn nk_version() -> *const c_char;
    pub fn nk_isa_name() -> *const c_char;
    pub fn nk_cpu_name() -> *const c_char;
    pub fn nk_kernel_count() -> usize;
    pub fn nk_kernel_info(index: usize, info: *mut nk_kernel_info_t) -> nk_status_t;
    pub fn nk_describe(text: *mut c_char, size: usize) -> usize;

    pub fn nk_dots(
        a: *const nk_matrix_t,
        b: *const nk_matrix_t,
        c: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_dots_symmetric(
        vectors: *const nk_matrix_t,
        c: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;

    pub fn nk_result_type(
        metric: nk_metric_t,
        left: nk_type_t,
        right: nk_type_t,
        result: *mut nk_type_t,
    ) -> nk_status_t;
    pub fn nk_distances(
        metric: nk_metric_t,
        a: *const nk_matrix_t,
        b: *const nk_matrix_t,
        c: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_distances_symmetric(
        metric: nk_metric_t,
        vectors: *const nk_matrix_t,
        c: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;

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

    pub fn nk_search(
        queries: *const nk_matrix_t,
        vectors: *const nk_matrix_t,
        search: *const nk_search_t,
        values: *const nk_output_t,
        ids: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_search_workspace_size(
        queries: *const nk_matrix_t,
        vectors: *const nk_matrix_t,
        search: *const nk_search_t,
        values: *const nk_output_t,
        ids: *const nk_output_t,
        options: *const nk_options_t,
        bytes: *mut usize,
    ) -> nk_status_t;
    pub fn nk_score_candidates(
        metric: nk_metric_t,
        queries: *const nk_matrix_t,
        vectors: *const nk_matrix_t,
        candidates: *const nk_matrix_t,
        values: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_search_merge(
        metric: nk_metric_t,
        shard_values: *const nk_matrix_t,
        shard_ids: *const nk_matrix_t,
        shards: usize,
        values: *const nk_output_t,
        ids: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_maxsim(
        query_tokens: *const nk_matrix_t,
        query_offsets: *const usize,
        document_tokens: *const nk_matrix_t,
        document_offsets: *const usize,
        scores: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
