/* A scorer measures one query against a few scattered rows, as a graph index does millions of times. The metric and the
 * types are resolved once, so a call plans nothing, allocates nothing and runs on the calling thread.
 *
 *     query, rows              metrics                  values
 *     f32, f32                 all but the two of bits  f32
 *     f32 or bf16, bf16        likewise                 f32
 *     f32 or f16, f16          likewise                 f32
 *     i8, i8 and u8, u8        likewise                 i32 and u32 for dots, otherwise f32
 *     u1, u1                   all                      u32 for dots and Hamming, otherwise f32
 *
 * Sums go along the row, and Euclidean distances come from differences. On one CPU path a value's bits depend on its
 * two rows alone, but for floats may differ from those of nk_distances. Integer sums are exact, so for bytes and
 * bits the two calls agree.
 *
 * Unlike all other calls, nk_score_rows and nk_score_pair compute in the caller's floating-point mode, as a loop of the
 * caller's own would. To read that mode takes as long as to score a pair.
 */
#ifndef NKERNELS_SCORER_H
#define NKERNELS_SCORER_H

#include <nkernels/distances.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plain data that needs no cleanup. It may be copied and shared among threads, but means nothing to another process. */
typedef struct nk_scorer_t {
    uint64_t opaque[16];
} nk_scorer_t;

/* `vectors` is strided, and each row's elements are adjacent. The scorer keeps its address, but reads a row only when
 * it scores that row. So the matrix may describe room that is yet to be filled; if it moves, make the scorer again. A
 * garbage collector does not see that address, so the rows must be pinned or lie outside its heap.
 *
 * `value_type` is the type in which the caller takes the values, and must be the one in the table above. The call takes
 * no flags, and uses no executor.
 *
 * A depth at which a sum of integers could overflow 32 bits is NK_ERROR_DEPTH_OVERFLOW: the most is 66,051 for bytes.
 */
nk_status_t nk_scorer_init(nk_metric_t metric, nk_type_t query_type, const nk_matrix_t *vectors, nk_type_t value_type,
                           nk_scorer_t *scorer, const nk_options_t *options);

/* values[i] is the metric between `query` and row ids[i] of the vectors, for i below `count`. `query` is an array of as
 * many elements as a row has. An id of -1 gives the worst value; any other outside [0, rows) is NK_ERROR_OUT_OF_RANGE.
 */
nk_status_t nk_score_rows(const nk_scorer_t *scorer, const void *query, const int64_t *ids, size_t count, void *values);

/* The same value for one row, which has the type and the depth of the vectors but may lie anywhere. */
nk_status_t nk_score_pair(const nk_scorer_t *scorer, const void *query, const void *row, void *value);

#ifdef __cplusplus
}
#endif
#endif
