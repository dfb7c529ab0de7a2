/* Distances between every row of one matrix and every row of another, for all the pairs of types that nk_dots takes.
 *
 * They are finished from dot products and the rows' norms, so one pack serves every metric. A pair for which that would
 * cancel, overflow or underflow is computed again from its elements. NaN in a row gives NaN. The same-bits promise of
 * nk_dots holds.
 */
#ifndef NKERNELS_DISTANCES_H
#define NKERNELS_DISTANCES_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nk_metric_t;
enum {
    NK_METRIC_DOT = 0,               /* a . b, as by nk_dots; the only one of which more is better */
    NK_METRIC_ANGULAR = 1,           /* 1 - cos, within [0, 2]; 0 for two zero rows and 1 for one */
    NK_METRIC_EUCLIDEAN = 2,         /* |a - b|, exactly 0 for equal rows */
    NK_METRIC_SQUARED_EUCLIDEAN = 3, /* |a - b|^2 */
    NK_METRIC_HAMMING = 4,           /* u1 x u1: the number of bits that differ */
    NK_METRIC_JACCARD = 5            /* u1 x u1: 1 - |a AND b| / |a OR b|; 0 for two empty sets */
};

/* The type of a metric's results between rows of two types: for NK_METRIC_DOT the widest in the table of dots.h, u32
 * for Hamming, otherwise f64 where the dots are f64 and f32 elsewhere. For f32 x f32, calls also take f32 results.
 */
nk_status_t nk_result_type(nk_metric_t metric, nk_type_t left, nk_type_t right, nk_type_t *result);

/* Shaped as nk_dots. Flags: NK_FLAG_COMPENSATED, NK_FLAG_SIGNED_BITS, NK_FLAG_GRID_OF_PARTS. */
nk_status_t nk_distances(nk_metric_t metric, const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c,
                         const nk_options_t *options);

/* Shaped as nk_dots_symmetric. A finite row's distance to itself is 0. Flags: NK_FLAG_MIRROR, NK_FLAG_COMPENSATED. */
nk_status_t nk_distances_symmetric(nk_metric_t metric, const nk_matrix_t *vectors, const nk_output_t *c,
                                   const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
