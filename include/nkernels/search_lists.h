/* The search of an inverted file: each query meets only its own few lists of rows, out of many.
 *
 * The results are those of nk_search over the rows of the query's lists: the same bits in the same order, with ties to
 * the lower id. The call groups a batch by list, so a list is read once for all the queries that probe it.
 */
#ifndef NKERNELS_SEARCH_LISTS_H
#define NKERNELS_SEARCH_LISTS_H

#include <nkernels/search.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nk_list_t {
    nk_matrix_t vectors; /* best a pack or a range of one, plain or compressed; without rows, nothing else is read */
    const int64_t *ids;  /* one for each row, none negative; or null */
    int64_t id_base; /* without ids, row i has the id id_base + vectors.first_row + i; not negative, and 0 with ids */
} nk_list_t;

typedef struct nk_lists_t {
    size_t size; /* sizeof(nk_lists_t) */
    nk_metric_t metric;
    int32_t reserved; /* 0 */

    /* Only the entries that are probed are read, so the others cost nothing. Those must all have one depth and one
     * type, and be all plain or all compressed.
     */
    const nk_list_t *lists;
    size_t count;

    /* Null, or a bit for each id in [0, filter_ids), the low bit of a byte first: 1 keeps the rows with that id. An id
     * beyond the filter, in a list that is probed, is NK_ERROR_OUT_OF_RANGE. Without a filter, filter_ids is 0.
     */
    const uint8_t *filter;
    size_t filter_ids;
    size_t filter_stride; /* bytes from one query's filter to the next's, or 0 for one filter that all share */
} nk_lists_t;

/* `probes` is i64, [count, any]: for each query, the numbers of its lists, best the nearest first. A repeated number
 * counts once and -1 is skipped; any other outside [0, lists->count) is NK_ERROR_OUT_OF_RANGE. `queries`, `values`,
 * `ids` and the flags are as for nk_search. Parts share out the queries.
 */
nk_status_t nk_search_lists(const nk_matrix_t *queries, const nk_lists_t *lists, const nk_matrix_t *probes,
                            const nk_output_t *values, const nk_output_t *ids, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
