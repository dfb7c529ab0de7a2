//! The typed calls that take a window, by element type. `dots_typed.h` and `attention_typed.h` describe them.

use crate::{sys, Attention, Element};
use std::os::raw::c_void;

/// Defines the pointer type of a family of calls, and a function that gives the call for the element type `T`. The
/// members differ only in what their element pointers point to, so those are declared as `c_void`.
macro_rules! family {
    ($choose:ident<T: $role:ident> -> $pointer:ident $arguments:tt; $($code:ident => $name:ident,)*) => {
        pub(super) type $pointer = unsafe extern "C" fn $arguments -> sys::nk_status_t;

        pub(super) fn $choose<T: $role>() -> $pointer {
            extern "C" {
                $(fn $name $arguments -> sys::nk_status_t;)*
            }
            match T::TYPE {
                $(sys::$code => $name,)*
                _ => unreachable!("the trait is sealed, and each of its types is listed"),
            }
        }
    };
}

family! {
    pack_matrix<T: Element> -> PackMatrix(
        b: *const c_void, columns: usize, depth: usize, b_stride: usize, packed: *mut c_void,
        columns_begin: usize, columns_end: usize,
    );
    NK_TYPE_F64 => nk_dots_pack_f64,
    NK_TYPE_F32 => nk_dots_pack_f32,
    NK_TYPE_BF16 => nk_dots_pack_bf16,
    NK_TYPE_F16 => nk_dots_pack_f16,
    NK_TYPE_E4M3 => nk_dots_pack_e4m3,
    NK_TYPE_E5M2 => nk_dots_pack_e5m2,
    NK_TYPE_E2M3 => nk_dots_pack_e2m3,
    NK_TYPE_E3M2 => nk_dots_pack_e3m2,
    NK_TYPE_E2M1 => nk_dots_pack_e2m1,
    NK_TYPE_I8 => nk_dots_pack_i8,
    NK_TYPE_U8 => nk_dots_pack_u8,
    NK_TYPE_I4 => nk_dots_pack_i4,
    NK_TYPE_U4 => nk_dots_pack_u4,
    NK_TYPE_U1 => nk_dots_pack_u1,
}

family! {
    pack_attention<T: Attention> -> PackAttention(
        kv_heads: usize, depth: usize, key_offsets: *const u32, key_lengths: *const u32, segments: usize,
        keys: *const c_void, key_stride: usize, values: *const c_void, value_stride: usize, packed: *mut c_void,
        tasks_begin: usize, tasks_end: usize,
    );
    NK_TYPE_F32 => nk_attention_pack_f32,
    NK_TYPE_BF16 => nk_attention_pack_bf16,
    NK_TYPE_F16 => nk_attention_pack_f16,
    NK_TYPE_E4M3 => nk_attention_pack_e4m3,
    NK_TYPE_I8 => nk_attention_pack_i8,
}

family! {
    attend<T: Attention> -> AttendPacked(
        heads: usize, kv_heads: usize, depth: usize, query_offsets: *const u32, query_tokens: usize, scale: f32,
        keys_before: usize, keys_after: usize, queries: *const c_void, query_stride: usize, packed: *const c_void,
        output: *mut f32, output_stride: usize, log_sum_exp: *mut f32, tasks_begin: usize, tasks_end: usize,
    );
    NK_TYPE_F32 => nk_attention_packed_f32,
    NK_TYPE_BF16 => nk_attention_packed_bf16,
    NK_TYPE_F16 => nk_attention_packed_f16,
    NK_TYPE_E4M3 => nk_attention_packed_e4m3,
    NK_TYPE_I8 => nk_attention_packed_i8,
}
