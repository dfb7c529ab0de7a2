//! `linalg.h`.

use super::*;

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
