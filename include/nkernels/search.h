/* Exact search: the best k rows for each query, without ever holding the matrix of all distances.
 *
 * The order is by value, the smallest first (for NK_METRIC_DOT the largest), then NaN, with ties to the lower id. Slots
 * that no row fills come last, with the id -1 and the worst value: infinity with the sign that ranks last, or the last
 * integer. Values have the type that nk_distances takes, and the same bits. Ids are NK_TYPE_I64.
 *
 * Parts share out the queries. To spread one query over running workers, give each a range of rows and merge.
 */
#ifndef NKERNELS_SEARCH_H
#define NKERNELS_SEARCH_H

#include <nkernels/distances.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nk_search_t {
    size_t size; /* sizeof(nk_search_t) */
    nk_metric_t metric;
    int32_t reserved; /* 0 */
    int64_t id_base;  /* the id of row 0 of `vectors`; not negative */

    /* Null, or a bit for each row of `vectors`, the low bit of a byte first: 1 keeps the row. */
    const uint8_t *filter;
    size_t filter_stride; /* bytes from one query's filter to the next's, or 0 for one filter that all share */
} nk_search_t;

/* `queries` is [count, depth] and `vectors` [rows, depth]. `values` and `ids` are [count, k], for any k. Flags:
 * NK_FLAG_COMPENSATED, NK_FLAG_SIGNED_BITS.
 *
 * Against compressed vectors the values are estimates, and the order is theirs: see compressed.h.
 */
nk_status_t nk_search(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                      const nk_output_t *values, const nk_output_t *ids, const nk_options_t *options);

/* The options->workspace_size with which that call of nk_search allocates nothing. It is a few MiB for each thread,
 * plus a term in count x k, and against compressed vectors a byte for each element of the queries. A smaller call can
 * need more, so ask for each shape.
 */
nk_status_t nk_search_workspace_size(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                                     const nk_output_t *values, const nk_output_t *ids, const nk_options_t *options,
                                     size_t *bytes);

/* values[i][j] is the metric between query i and row candidates[i][j] of `vectors`; `candidates` is i64, and shaped as
 * `values`. A candidate of -1 gives the worst value; any other outside [0, rows) is NK_ERROR_OUT_OF_RANGE. Strided
 * `vectors` are faster here than a pack, in which a row shares its cache lines with 15 others. Flags: as for nk_search.
 *
 * Or else NK_FLAG_ALONG_ROWS, which gives the values of nk_score_rows. The types are then those of scorer.h, and both
 * `queries` and `vectors` must be strided, with each row's elements adjacent.
 */
nk_status_t nk_score_candidates(nk_metric_t metric, const nk_matrix_t *queries, const nk_matrix_t *vectors,
                                const nk_matrix_t *candidates, const nk_output_t *values, const nk_options_t *options);

/* The best k for each query among the results of `shards` searches. shard_values[s] and shard_ids[s] are [count, any],
 * in any order, with values of the type of `values`; entries with a negative id are dropped.
 */
nk_status_t nk_search_merge(nk_metric_t metric, const nk_matrix_t *shard_values, const nk_matrix_t *shard_ids,
                            size_t shards, const nk_output_t *values, const nk_output_t *ids,
                            const nk_options_t *options);

/* scores[q][d] is the sum, over the tokens of query q, of the largest dot product with a token of document d.
 *
 * Query q is the rows [query_offsets[q], query_offsets[q + 1]) of `query_tokens`, and documents likewise: each list has
 * one entry more than `scores` has rows or columns, and never decreases. The sum is taken in f64, in token order. It is
 * 0 for an empty query, -infinity against an empty document, and NaN if any of its dots is. `scores` is f32 or f64; f32
 * x f32 dots have its type. Flags: as for nk_search.
 */
nk_status_t nk_maxsim(const nk_matrix_t *query_tokens, const size_t *query_offsets, const nk_matrix_t *document_tokens,
                      const size_t *document_offsets, const nk_output_t *scores, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
