/* Compressed vectors: a pack that keeps 1, 4 or 8 bits of each element, and against which searches estimate a metric.
 *
 * The method is RaBitQ, which needs no training. Each row has a center subtracted, is rotated at random, and is rounded
 * to a uniform grid. The estimate of its dot product with a query then has no bias, and a standard deviation of about
 *
 *     error x |row - center| x |query - center| / sqrt(depth)
 *
 * where `error` is 0.76 for 1 bit, 0.11 for 4 and 0.011 for 8. That of a squared Euclidean distance is twice as much.
 *
 * nk_packed_view describes such a pack for nk_search, nk_search_lists and nk_search_radius, which take queries of any
 * type and give f32 values for NK_METRIC_DOT, _ANGULAR, _EUCLIDEAN and _SQUARED_EUCLIDEAN. The rows cannot be read
 * back. The calls of pack.h edit, seal and verify the pack, and compress new rows around its center. nk_packed_info
 * gives the kind NK_PACK_COMPRESSED, and the type of the codes: NK_TYPE_U1, _U4 or _U8.
 *
 * Elements are read as f32. A row or a query that has an infinity or a NaN, or is longer than 2^45, gives NaN. One
 * that is shorter than 2^-40 counts as zero.
 */
#ifndef NKERNELS_COMPRESSED_H
#define NKERNELS_COMPRESSED_H

#include <nkernels/pack.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nk_compression_t {
    size_t size; /* sizeof(nk_compression_t) */
    size_t bits; /* 1, 4 or 8 */

    /* One finite row of the source's depth, or null for the mean of the source's finite rows, which is zero if there
     * are none. The nearer it is to the rows and the queries, the better the estimates: give each list of an index its
     * centroid.
     */
    const nk_matrix_t *center;
} nk_compression_t;

/* The bytes of a compressed pack with room for `capacity` rows. `depth` is at most 65,536. The center is not read. */
nk_status_t nk_compressed_pack_size(const nk_compression_t *compression, size_t capacity, size_t depth, size_t *bytes);

/* Compresses the rows of `source`, with room for `capacity` rows (0 for just the source's). Writes every one of the
 * nk_compressed_pack_size bytes; `bytes` is the buffer's size. Takes an executor and a progress callback.
 */
nk_status_t nk_compressed_pack(const nk_matrix_t *source, const nk_compression_t *compression, size_t capacity,
                               void *packed, size_t bytes, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
