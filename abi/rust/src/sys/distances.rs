//! `dots.h` and `distances.h`.

use super::*;

pub type nk_metric_t = i32;
pub const NK_METRIC_DOT: nk_metric_t = 0;
pub const NK_METRIC_ANGULAR: nk_metric_t = 1;
pub const NK_METRIC_EUCLIDEAN: nk_metric_t = 2;
pub const NK_METRIC_SQUARED_EUCLIDEAN: nk_metric_t = 3;
pub const NK_METRIC_HAMMING: nk_metric_t = 4;
pub const NK_METRIC_JACCARD: nk_metric_t = 5;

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
