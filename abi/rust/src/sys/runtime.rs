//! `status.h`, `threads.h` and `options.h`.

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
pub const NK_ERROR_MISFIT: nk_status_t = 20;
pub const NK_ERROR_RANK: nk_status_t = 21;
pub const NK_ERROR_NOT_CONTIGUOUS: nk_status_t = 22;
pub const NK_ERROR_OVERFLOW: nk_status_t = 23;
pub const NK_ERROR_SINGULAR: nk_status_t = 24;
pub const NK_ERROR_NOT_POSITIVE_DEFINITE: nk_status_t = 25;
pub const NK_ERROR_NOT_FINITE: nk_status_t = 26;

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
pub const NK_FLAG_ROUND_TO_BF16: nk_flags_t = 32;
pub const NK_FLAG_RENORMALIZE: nk_flags_t = 64;
pub const NK_FLAG_TIES_TO_EVEN: nk_flags_t = 128;
pub const NK_FLAG_UPPER: nk_flags_t = 256;
pub const NK_FLAG_TRANSPOSE: nk_flags_t = 512;
pub const NK_FLAG_UNIT_DIAGONAL: nk_flags_t = 1024;
pub const NK_FLAG_DESCENDING: nk_flags_t = 2048;
pub const NK_FLAG_VECTORS: nk_flags_t = 4096;
pub const NK_FLAG_BANK_SCALE: nk_flags_t = 8192;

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

extern "C" {
    pub fn nk_status_is_valid(status: nk_status_t) -> i32;
    pub fn nk_status_name(status: nk_status_t) -> *const c_char;
    pub fn nk_last_error() -> *const c_char;

    pub fn nk_default_threads() -> usize;
    pub fn nk_pool_create(threads: usize, pool: *mut *mut nk_pool_t) -> nk_status_t;
    pub fn nk_pool_executor(pool: *mut nk_pool_t) -> *const nk_executor_t;
    pub fn nk_pool_destroy(pool: *mut nk_pool_t);
    pub fn nk_release_scratch();
}
