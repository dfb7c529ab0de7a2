//! `layers.h`.

use super::*;
use std::os::raw::c_char;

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
    pub fn nk_route(
        logits: *const nk_matrix_t,
        ids: *const nk_output_t,
        weights: *const nk_output_t,
        options: *const nk_options_t,
    ) -> nk_status_t;
}
