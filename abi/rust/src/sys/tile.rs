//! `tile.h`.

use super::*;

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
