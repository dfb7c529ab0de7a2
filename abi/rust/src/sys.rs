// `tools/dev generate` writes this file from the C headers. Do not edit it.

//! The raw declarations of the C headers, which document them. A test holds each one against its header.
//!
//! The typed calls, such as `nk_dots_packed_f32`, are left out.
#![allow(non_camel_case_types, missing_docs)]

use std::os::raw::{c_char, c_void};

// attention.h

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

// attention_strided.h

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_kv_rows_t {
    pub data: *const c_void,
    pub r#type: nk_type_t,
    pub blocks: nk_gguf_t,
    pub depth: usize,
    pub segment_stride: isize,
    pub token_stride: isize,
    pub head_stride: isize,
    pub channel_stride: isize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_kv_strided_t {
    pub size: usize,
    pub keys: nk_kv_rows_t,
    pub values: nk_kv_rows_t,
    pub segments: usize,
    pub tokens: usize,
    pub kv_heads: usize,
    pub key_offsets: *const u32,
    pub rows: *const i32,
    pub listed: usize,
    pub key_lengths: *const u32,
    pub shared: *mut c_void,
    pub shared_bytes: usize,
}

extern "C" {
    pub fn nk_attention_shared_size(
        cache: *const nk_kv_strided_t,
        attention: *const nk_attention_t,
        queries: usize,
        options: *const nk_options_t,
        bytes: *mut usize,
    ) -> nk_status_t;
    pub fn nk_attention_strided(
        queries: *const nk_matrix_t,
        cache: *const nk_kv_strided_t,
        attention: *const nk_attention_t,
        output: *const nk_output_t,
        log_sum_exp: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// blas.h

pub const NK_Q10_ONE: i64 = 1024;

extern "C" {
    pub fn nk_blas_gemm(
        alpha: *const c_void,
        a: *const nk_tensor_t,
        b: *const nk_tensor_t,
        beta: *const c_void,
        c: *const nk_output_tensor_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_blas_matmul(
        a: *const nk_tensor_t,
        b: *const nk_tensor_t,
        c: *const nk_output_tensor_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_blas_gemv(
        alpha: *const c_void,
        a: *const nk_tensor_t,
        x: *const nk_tensor_t,
        beta: *const c_void,
        y: *const nk_output_tensor_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_blas_dot(
        x: *const nk_tensor_t,
        y: *const nk_tensor_t,
        result: *mut c_void,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_blas_axpy(
        alpha: *const c_void,
        x: *const nk_tensor_t,
        y: *const nk_output_tensor_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_blas_scale(
        alpha: *const c_void,
        x: *const nk_output_tensor_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// compressed.h

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_compression_t {
    pub size: usize,
    pub bits: usize,
    pub center: *const nk_matrix_t,
}

extern "C" {
    pub fn nk_compressed_pack_size(
        compression: *const nk_compression_t,
        capacity: usize,
        depth: usize,
        bytes: *mut usize,
    ) -> nk_status_t;
    pub fn nk_compressed_pack(
        source: *const nk_matrix_t,
        compression: *const nk_compression_t,
        capacity: usize,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// distances.h

pub type nk_metric_t = i32;
pub const NK_METRIC_DOT: nk_metric_t = 0;
pub const NK_METRIC_ANGULAR: nk_metric_t = 1;
pub const NK_METRIC_EUCLIDEAN: nk_metric_t = 2;
pub const NK_METRIC_SQUARED_EUCLIDEAN: nk_metric_t = 3;
pub const NK_METRIC_HAMMING: nk_metric_t = 4;
pub const NK_METRIC_JACCARD: nk_metric_t = 5;

extern "C" {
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
}

// dots.h

extern "C" {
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
}

// encoded.h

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
pub const NK_GGUF_IQ2_XXS: nk_gguf_t = 16;
pub const NK_GGUF_IQ2_XS: nk_gguf_t = 17;
pub const NK_GGUF_IQ3_XXS: nk_gguf_t = 18;
pub const NK_GGUF_IQ1_S: nk_gguf_t = 19;
pub const NK_GGUF_IQ4_NL: nk_gguf_t = 20;
pub const NK_GGUF_IQ3_S: nk_gguf_t = 21;
pub const NK_GGUF_IQ2_S: nk_gguf_t = 22;
pub const NK_GGUF_IQ4_XS: nk_gguf_t = 23;
pub const NK_GGUF_IQ1_M: nk_gguf_t = 29;
pub const NK_GGUF_BF16: nk_gguf_t = 30;
pub const NK_GGUF_TQ1_0: nk_gguf_t = 34;
pub const NK_GGUF_TQ2_0: nk_gguf_t = 35;
pub const NK_GGUF_MXFP4: nk_gguf_t = 39;
pub const NK_GGUF_NVFP4: nk_gguf_t = 40;
pub const NK_GGUF_Q1_0: nk_gguf_t = 41;
pub const NK_GGUF_Q2_0: nk_gguf_t = 42;
pub const NK_GGUF_F8_E4M3: nk_gguf_t = 43;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_gguf_info_t {
    pub size: usize,
    pub name: *const c_char,
    pub block_elements: usize,
    pub block_bytes: usize,
    pub left_block: usize,
}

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

// info.h

pub const NK_VERSION_MAJOR: usize = 1;

pub const NK_VERSION_MINOR: usize = 1;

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

// kv_cache.h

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

// kv_ledger.h

#[repr(C)]
pub struct nk_kv_ledger_t {
    _opaque: [u8; 0],
}

pub type nk_kv_sequence_t = u64;

pub type nk_kv_plan_t = u64;

extern "C" {
    pub fn nk_kv_ledger_create(
        pool: *const nk_kv_pool_t,
        layers: usize,
        ledger: *mut *mut nk_kv_ledger_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_ledger_destroy(ledger: *mut nk_kv_ledger_t);
    pub fn nk_kv_ledger_free_pages(ledger: *const nk_kv_ledger_t) -> usize;
    pub fn nk_kv_ledger_add(
        ledger: *mut nk_kv_ledger_t,
        parent: *const nk_kv_sequence_t,
        sequence: *mut nk_kv_sequence_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_ledger_keep(
        ledger: *mut nk_kv_ledger_t,
        sequence: nk_kv_sequence_t,
        first: usize,
        end: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_ledger_remove(
        ledger: *mut nk_kv_ledger_t,
        sequence: nk_kv_sequence_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_ledger_table(
        ledger: *const nk_kv_ledger_t,
        layer: usize,
        sequences: *const nk_kv_sequence_t,
        count: usize,
        lengths: *mut u32,
        page_ids: *mut i32,
        pages_per_sequence: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_ledger_append(
        ledger: *mut nk_kv_ledger_t,
        pool: *const nk_kv_pool_t,
        layer: usize,
        sequences: *const nk_kv_sequence_t,
        count: usize,
        keys: *const nk_matrix_t,
        values: *const nk_matrix_t,
        token_offsets: *const u32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_ledger_plan(
        ledger: *mut nk_kv_ledger_t,
        pool: *const nk_kv_pool_t,
        sequences: *const nk_kv_sequence_t,
        count: usize,
        token_offsets: *const u32,
        table: *mut nk_kv_table_t,
        plan: *mut nk_kv_plan_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_kv_ledger_current_plan(ledger: *const nk_kv_ledger_t) -> nk_kv_plan_t;
    pub fn nk_kv_ledger_commit(
        ledger: *mut nk_kv_ledger_t,
        plan: nk_kv_plan_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// layers.h

pub type nk_activation_t = i32;
pub const NK_ACTIVATION_NONE: nk_activation_t = 0;
pub const NK_ACTIVATION_RELU: nk_activation_t = 1;
pub const NK_ACTIVATION_GELU: nk_activation_t = 2;
pub const NK_ACTIVATION_GELU_TANH: nk_activation_t = 3;
pub const NK_ACTIVATION_SILU: nk_activation_t = 4;
pub const NK_ACTIVATION_SIGMOID: nk_activation_t = 5;
pub const NK_ACTIVATION_TANH: nk_activation_t = 6;
pub const NK_ACTIVATION_SOFTPLUS: nk_activation_t = 7;
pub const NK_ACTIVATION_MISH: nk_activation_t = 8;
pub const NK_ACTIVATION_LOG_SIGMOID: nk_activation_t = 9;
pub const NK_ACTIVATION_ELU: nk_activation_t = 10;
pub const NK_ACTIVATION_SOFTSIGN: nk_activation_t = 11;
pub const NK_ACTIVATION_HARD_SIGMOID: nk_activation_t = 12;
pub const NK_ACTIVATION_HARD_SWISH: nk_activation_t = 13;
pub const NK_ACTIVATION_EXP: nk_activation_t = 14;
pub const NK_ACTIVATION_LOG: nk_activation_t = 15;
pub const NK_ACTIVATION_SQRT: nk_activation_t = 16;
pub const NK_ACTIVATION_RSQRT: nk_activation_t = 17;
pub const NK_ACTIVATION_RECIPROCAL: nk_activation_t = 18;
pub const NK_ACTIVATION_NEG: nk_activation_t = 19;
pub const NK_ACTIVATION_ABS: nk_activation_t = 20;
pub const NK_ACTIVATION_SIGN: nk_activation_t = 21;
pub const NK_ACTIVATION_ERF: nk_activation_t = 22;
pub const NK_ACTIVATION_FLOOR: nk_activation_t = 23;
pub const NK_ACTIVATION_CEIL: nk_activation_t = 24;
pub const NK_ACTIVATION_ROUND: nk_activation_t = 25;
pub const NK_ACTIVATION_SIN: nk_activation_t = 26;
pub const NK_ACTIVATION_COS: nk_activation_t = 27;
pub const NK_ACTIVATION_TAN: nk_activation_t = 28;
pub const NK_ACTIVATION_ATAN: nk_activation_t = 29;

pub type nk_norm_kind_t = i32;
pub const NK_NORM_LAYER: nk_norm_kind_t = 0;
pub const NK_NORM_RMS: nk_norm_kind_t = 1;
pub const NK_NORM_SOFTMAX: nk_norm_kind_t = 2;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_norm_t {
    pub size: usize,
    pub kind: nk_norm_kind_t,
    pub epsilon: f32,
    pub heads: usize,
    pub weight: *const nk_matrix_t,
    pub bias: *const nk_matrix_t,
    pub residual: *const nk_matrix_t,
    pub sum: *const nk_output_t,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_router_t {
    pub size: usize,
    pub bias: *const nk_matrix_t,
    pub groups: usize,
    pub chosen_groups: usize,
    pub scale: f32,
    pub reserved: i32,
}

extern "C" {
    pub fn nk_activation_name(activation: nk_activation_t) -> *const c_char;
    pub fn nk_activate(
        activation: nk_activation_t,
        x: *const nk_matrix_t,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_gated(
        activation: nk_activation_t,
        gate: *const nk_matrix_t,
        up: *const nk_matrix_t,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_clamped_swiglu(
        gate: *const nk_matrix_t,
        up: *const nk_matrix_t,
        alpha: f32,
        limit: f32,
        offset: f32,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_spline(
        x: *const nk_matrix_t,
        coefficients: *const nk_matrix_t,
        grid_min: f32,
        grid_max: f32,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_rms_norm(
        x: *const nk_matrix_t,
        heads: usize,
        weight: *const nk_matrix_t,
        epsilon: f32,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_normalize(
        x: *const nk_matrix_t,
        norm: *const nk_norm_t,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_route(
        logits: *const nk_matrix_t,
        ids: *const nk_output_t,
        weights: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_route_sigmoid(
        logits: *const nk_matrix_t,
        router: *const nk_router_t,
        ids: *const nk_output_t,
        weights: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// layout.h

pub const NK_MAX_AXES: usize = 8;
pub const NK_MAX_DIMENSIONS: usize = 12;
pub const NK_MAX_PIECES: usize = 16;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_term_t {
    pub value: i64,
    pub binding: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_dimension_t {
    pub extent: usize,
    pub scales: [nk_term_t; NK_MAX_AXES],
    pub offset: nk_term_t,
    pub divisor: nk_term_t,
    pub wraps: i32,
    pub reserved: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_piece_t {
    pub dimension: usize,
    pub count: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_partitioning_t {
    pub dimensions: usize,
    pub piece_count: usize,
    pub pieces: [nk_piece_t; NK_MAX_PIECES],
    pub order: [usize; NK_MAX_DIMENSIONS],
}

pub type nk_arrangement_t = i32;
pub const NK_ARRANGEMENT_ROW_MAJOR: nk_arrangement_t = 0;
pub const NK_ARRANGEMENT_STRIDED: nk_arrangement_t = 1;
pub const NK_ARRANGEMENT_PARTITIONED: nk_arrangement_t = 2;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_layout_t {
    pub size: usize,
    pub axes: usize,
    pub dimension_count: usize,
    pub dimensions: [nk_dimension_t; NK_MAX_DIMENSIONS],
    pub arrangement: nk_arrangement_t,
    pub reserved: i32,
    pub start: usize,
    pub strides: [i64; NK_MAX_DIMENSIONS],
    pub partitioning: nk_partitioning_t,
    pub page_size: usize,
    pub pages: usize,
    pub sequence_dimension: usize,
    pub position_dimension: usize,
}

pub type nk_reason_t = i32;
pub const NK_REASON_NOT_A_MULTIPLE: nk_reason_t = 1;
pub const NK_REASON_CUTS_PIECE: nk_reason_t = 2;
pub const NK_REASON_NOT_CONTIGUOUS: nk_reason_t = 3;
pub const NK_REASON_CROSSES_ROW: nk_reason_t = 4;
pub const NK_REASON_NOT_AN_AXIS: nk_reason_t = 5;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_misfit_t {
    pub size: usize,
    pub dimension: usize,
    pub reason: nk_reason_t,
    pub reserved: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct nk_compaction_t {
    pub size: usize,
    pub steps: [usize; NK_MAX_DIMENSIONS],
    pub cells: [usize; NK_MAX_DIMENSIONS],
    pub firsts: [i64; NK_MAX_DIMENSIONS],
}

extern "C" {
    pub fn nk_layout_init(layout: *mut nk_layout_t, axes: usize) -> nk_status_t;
    pub fn nk_layout_add_dimension(layout: *mut nk_layout_t, dimension: *const nk_dimension_t) -> nk_status_t;
    pub fn nk_layout_add_axis(layout: *mut nk_layout_t, axis: usize, extent: usize) -> nk_status_t;
    pub fn nk_layout_split(layout: *mut nk_layout_t, dimension: usize, block: usize) -> nk_status_t;
    pub fn nk_layout_set_paging(
        layout: *mut nk_layout_t,
        sequence_dimension: usize,
        position_dimension: usize,
        page_size: usize,
        pages: usize,
    ) -> nk_status_t;
    pub fn nk_layout_set_strides(layout: *mut nk_layout_t, strides: *const i64, start: usize) -> nk_status_t;
    pub fn nk_layout_set_partitioning(
        layout: *mut nk_layout_t,
        partitioning: *const nk_partitioning_t,
        start: usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_elements(layout: *const nk_layout_t, elements: *mut usize) -> nk_status_t;
    pub fn nk_layout_compaction(
        layout: *const nk_layout_t,
        tile: *const usize,
        origin: *const i64,
        bindings: *const i64,
        binding_count: usize,
        compaction: *mut nk_compaction_t,
        r#box: *mut nk_layout_t,
    ) -> nk_status_t;
    pub fn nk_layout_alignment(layout: *const nk_layout_t, alignment: *mut usize) -> nk_status_t;
    pub fn nk_layout_vector_tile(
        layout: *const nk_layout_t,
        width: usize,
        tile: *mut usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_stores(
        partitioning: *const nk_partitioning_t,
        extents: *const usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_holds(
        partitioning: *const nk_partitioning_t,
        extents: *const usize,
        tile: *const usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
    pub fn nk_layout_serves(
        partitioning: *const nk_partitioning_t,
        extents: *const usize,
        tile: *const usize,
        misfit: *mut nk_misfit_t,
    ) -> nk_status_t;
}

// layout_copy.h

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_box_t {
    pub size: usize,
    pub layout: *const nk_layout_t,
    pub data: *mut c_void,
    pub bytes: usize,
    pub r#type: nk_type_t,
    pub reserved: i32,
    pub origin: *const i64,
    pub extents: *const usize,
    pub fill: f64,
    pub bindings: *const i64,
    pub binding_count: usize,
    pub page_ids: *const i32,
    pub pages_per_sequence: usize,
}

extern "C" {
    pub fn nk_layout_gather(
        source: *const nk_box_t,
        target: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_layout_scatter(
        source: *const nk_matrix_t,
        target: *const nk_box_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_layout_pack(
        source: *const nk_box_t,
        row_axes: usize,
        r#type: nk_type_t,
        capacity: usize,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// linalg.h

pub type nk_linalg_call_t = i32;
pub const NK_LINALG_SOLVE: nk_linalg_call_t = 1;
pub const NK_LINALG_LU: nk_linalg_call_t = 2;
pub const NK_LINALG_LU_SOLVE: nk_linalg_call_t = 3;
pub const NK_LINALG_SOLVE_TRIANGULAR: nk_linalg_call_t = 4;
pub const NK_LINALG_CHOLESKY: nk_linalg_call_t = 5;
pub const NK_LINALG_DET: nk_linalg_call_t = 6;
pub const NK_LINALG_QR: nk_linalg_call_t = 7;
pub const NK_LINALG_SVD: nk_linalg_call_t = 8;

extern "C" {
    pub fn nk_linalg_solve(
        a: *const nk_tensor_t,
        b: *const nk_tensor_t,
        x: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_lu(
        a: *const nk_tensor_t,
        lu: *const nk_output_tensor_t,
        pivots: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_lu_solve(
        lu: *const nk_tensor_t,
        pivots: *const nk_tensor_t,
        b: *const nk_tensor_t,
        x: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_solve_triangular(
        t: *const nk_tensor_t,
        b: *const nk_tensor_t,
        x: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_cholesky(
        a: *const nk_tensor_t,
        l: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_det(
        a: *const nk_tensor_t,
        det: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_logdet(
        a: *const nk_tensor_t,
        logdet: *const nk_output_tensor_t,
        sign: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_qr(
        a: *const nk_tensor_t,
        q: *const nk_output_tensor_t,
        r: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_svd(
        a: *const nk_tensor_t,
        u: *const nk_output_tensor_t,
        s: *const nk_output_tensor_t,
        vt: *const nk_output_tensor_t,
        statuses: *mut nk_status_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_linalg_workspace_size(
        call: nk_linalg_call_t,
        a: *const nk_tensor_t,
        b: *const nk_tensor_t,
        options: *const nk_options_t,
        bytes: *mut usize,
    ) -> nk_status_t;
}

// matmul.h

pub type nk_precision_t = i32;
pub const NK_PRECISION_EXACT: nk_precision_t = 0;
pub const NK_PRECISION_INT8: nk_precision_t = 1;
pub const NK_PRECISION_FAST: nk_precision_t = 2;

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

// matrix.h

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

// options.h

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
pub const NK_FLAG_GRID_OF_PARTS: nk_flags_t = 16384;
pub const NK_FLAG_ALONG_ROWS: nk_flags_t = 32768;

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

// pack.h

pub type nk_pack_kind_t = i32;
pub const NK_PACK_MATRIX: nk_pack_kind_t = 1;
pub const NK_PACK_ATTENTION: nk_pack_kind_t = 2;
pub const NK_PACK_ENCODED: nk_pack_kind_t = 3;
pub const NK_PACK_FILTERS: nk_pack_kind_t = 4;
pub const NK_PACK_COMPRESSED: nk_pack_kind_t = 5;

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
    pub fn nk_packed_remove(
        packed: *mut c_void,
        rows: *const i64,
        count: usize,
        moved_from: *mut i64,
        moved_to: *mut i64,
        moved: *mut usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_packed_truncate(packed: *mut c_void, rows: usize) -> nk_status_t;
    pub fn nk_packed_reserve(packed: *const c_void, capacity: usize, target: *mut c_void, bytes: usize) -> nk_status_t;
    pub fn nk_packed_seal(packed: *mut c_void, options: *const nk_options_t) -> nk_status_t;
    pub fn nk_packed_verify(packed: *const c_void, bytes: usize, options: *const nk_options_t) -> nk_status_t;
}

// q_matmul.h

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_requantization_t {
    pub size: usize,
    pub x_zero: i32,
    pub w_zero: i32,
    pub y_zero: i32,
    pub reserved: i32,
    pub bias: *const i32,
    pub multipliers: *const f32,
    pub multiplier_count: usize,
}

pub type nk_image_order_t = i32;
pub const NK_ORDER_NCHW: nk_image_order_t = 0;
pub const NK_ORDER_NHWC: nk_image_order_t = 1;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_images_t {
    pub data: *mut c_void,
    pub r#type: nk_type_t,
    pub order: nk_image_order_t,
    pub extents: [usize; 4],
    pub strides: [isize; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_convolution_t {
    pub size: usize,
    pub strides: [usize; 2],
    pub dilations: [usize; 2],
    pub padding: [usize; 4],
}

extern "C" {
    pub fn nk_q_matmul(
        x: *const nk_matrix_t,
        w: *const nk_matrix_t,
        requantization: *const nk_requantization_t,
        y: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_q_conv2d_pack_size(filters: *const nk_images_t, groups: usize, bytes: *mut usize) -> nk_status_t;
    pub fn nk_q_conv2d_pack(
        filters: *const nk_images_t,
        groups: usize,
        packed: *mut c_void,
        bytes: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_q_conv2d_packed_shape(
        packed: *const c_void,
        filters: *mut nk_images_t,
        groups: *mut usize,
    ) -> nk_status_t;
    pub fn nk_q_conv2d_shape(
        x_extents: *const usize,
        filter_extents: *const usize,
        groups: usize,
        convolution: *const nk_convolution_t,
        y_extents: *mut usize,
    ) -> nk_status_t;
    pub fn nk_q_conv2d(
        x: *const nk_images_t,
        packed: *const c_void,
        convolution: *const nk_convolution_t,
        requantization: *const nk_requantization_t,
        y: *const nk_images_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// rope.h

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

// scorer.h

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_scorer_t {
    pub opaque: [u64; 16],
}

extern "C" {
    pub fn nk_scorer_init(
        metric: nk_metric_t,
        query_type: nk_type_t,
        vectors: *const nk_matrix_t,
        value_type: nk_type_t,
        scorer: *mut nk_scorer_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_score_rows(
        scorer: *const nk_scorer_t,
        query: *const c_void,
        ids: *const i64,
        count: usize,
        values: *mut c_void,
    ) -> nk_status_t;
    pub fn nk_score_pair(
        scorer: *const nk_scorer_t,
        query: *const c_void,
        row: *const c_void,
        value: *mut c_void,
    ) -> nk_status_t;
}

// search.h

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

// search_lists.h

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_list_t {
    pub vectors: nk_matrix_t,
    pub ids: *const i64,
    pub id_base: i64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_lists_t {
    pub size: usize,
    pub metric: nk_metric_t,
    pub reserved: i32,
    pub lists: *const nk_list_t,
    pub count: usize,
    pub filter: *const u8,
    pub filter_ids: usize,
    pub filter_stride: usize,
}

extern "C" {
    pub fn nk_search_lists(
        queries: *const nk_matrix_t,
        lists: *const nk_lists_t,
        probes: *const nk_matrix_t,
        values: *const nk_output_t,
        ids: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// search_radius.h

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_match_t {
    pub query: i64,
    pub id: i64,
    pub value: f64,
}

pub type nk_match_sink_t =
    Option<unsafe extern "C" fn(context: *mut c_void, matches: *const nk_match_t, count: usize) -> i32>;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_radius_t {
    pub size: usize,
    pub radius: f64,
    pub r#type: nk_type_t,
    pub reserved: i32,
    pub sink: nk_match_sink_t,
    pub sink_context: *mut c_void,
}

extern "C" {
    pub fn nk_search_radius(
        queries: *const nk_matrix_t,
        vectors: *const nk_matrix_t,
        search: *const nk_search_t,
        radius: *const nk_radius_t,
        matches: *mut nk_match_t,
        capacity: usize,
        count: *mut usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_search_radius_symmetric(
        vectors: *const nk_matrix_t,
        search: *const nk_search_t,
        radius: *const nk_radius_t,
        matches: *mut nk_match_t,
        capacity: usize,
        count: *mut usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
}

// sort.h

extern "C" {
    pub fn nk_sort(
        source: *const nk_tensor_t,
        axis: i32,
        sorted: *const nk_output_tensor_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_argsort(
        source: *const nk_tensor_t,
        axis: i32,
        indices: *const nk_output_tensor_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_sort_workspace_size(
        source: *const nk_tensor_t,
        axis: i32,
        options: *const nk_options_t,
        bytes: *mut usize,
    ) -> nk_status_t;
}

// status.h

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

extern "C" {
    pub fn nk_status_is_valid(status: nk_status_t) -> i32;
    pub fn nk_status_name(status: nk_status_t) -> *const c_char;
    pub fn nk_last_error() -> *const c_char;
}

// tensor.h

pub const NK_MAX_RANK: usize = 8;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_tensor_t {
    pub data: *const c_void,
    pub r#type: nk_type_t,
    pub rank: u32,
    pub shape: [usize; NK_MAX_RANK],
    pub strides: [isize; NK_MAX_RANK],
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct nk_output_tensor_t {
    pub data: *mut c_void,
    pub r#type: nk_type_t,
    pub rank: u32,
    pub shape: [usize; NK_MAX_RANK],
    pub strides: [isize; NK_MAX_RANK],
}

// threads.h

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

extern "C" {
    pub fn nk_default_threads() -> usize;
    pub fn nk_pool_create(threads: usize, pool: *mut *mut nk_pool_t) -> nk_status_t;
    pub fn nk_pool_executor(pool: *mut nk_pool_t) -> *const nk_executor_t;
    pub fn nk_pool_destroy(pool: *mut nk_pool_t);
    pub fn nk_release_scratch();
}

// tile.h

extern "C" {
    pub fn nk_tile_multiply_add(
        a: *const nk_matrix_t,
        b: *const nk_matrix_t,
        c: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_copy(
        source: *const nk_matrix_t,
        target: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_zero(tile: *const nk_output_t, options: *const nk_options_t) -> nk_status_t;
    pub fn nk_tile_fill(tile: *const nk_output_t, value: f64, options: *const nk_options_t) -> nk_status_t;
    pub fn nk_tile_scale_band(
        scores: *const nk_output_t,
        scale: f32,
        position: i64,
        keys_before: usize,
        keys_after: usize,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_scale_mask(
        scores: *const nk_output_t,
        scale: f32,
        mask: *const nk_matrix_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_row_max(
        tile: *const nk_matrix_t,
        base: *const f32,
        maxima: *mut f32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_row_sum(tile: *const nk_matrix_t, sums: *mut f32, options: *const nk_options_t) -> nk_status_t;
    pub fn nk_tile_exp_difference(
        tile: *const nk_output_t,
        bases: *const f32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_multiply_rows(
        tile: *const nk_output_t,
        factors: *const f32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_divide_rows(
        tile: *const nk_output_t,
        divisors: *const f32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_softmax_step(
        scores: *const nk_matrix_t,
        maxima: *mut f32,
        sums: *mut f32,
        weights: *const nk_output_t,
        alphas: *mut f32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_masked_softmax_step(
        scores: *const nk_matrix_t,
        scale: f32,
        position: i64,
        keys_before: usize,
        keys_after: usize,
        mask: *const nk_matrix_t,
        maxima: *mut f32,
        sums: *mut f32,
        weights: *const nk_output_t,
        alphas: *mut f32,
        options: *const nk_options_t,
    ) -> nk_status_t;
    pub fn nk_tile_write_results(
        accumulator: *const nk_matrix_t,
        maxima: *const f32,
        sums: *const f32,
        output: *const nk_output_t,
        log_sum_exp: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
