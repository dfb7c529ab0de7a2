//! `search.h`.

use super::*;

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
