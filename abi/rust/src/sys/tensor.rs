//! `tensor.h`, `blas.h` and `sort.h`.

use super::*;
use std::os::raw::c_void;

pub const NK_MAX_RANK: usize = 8;
pub const NK_Q10_ONE: i64 = 1024;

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
