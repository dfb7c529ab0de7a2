/* Radius search: every pair of a query and a row whose value is at least as good as a given one.
 *
 * The pairs are those that comparing the matrix of nk_distances with the radius would give, with the same bits. NaN
 * never matches. Their number is not known beforehand, so the caller gives either an array with a capacity, or a sink
 * that takes them as they are found. The call's own memory does not depend on that number.
 */
#ifndef NKERNELS_SEARCH_RADIUS_H
#define NKERNELS_SEARCH_RADIUS_H

#include <nkernels/search.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nk_match_t {
    int64_t query; /* the row of `queries` */
    int64_t id;
    double value; /* which holds a value of any result type exactly */
} nk_match_t;

/* Takes one match or more, in no particular order; the array lasts until it returns. It may be called on any of the
 * executor's threads, but never on two at once: the others wait, so it must not itself run or wait for that executor's
 * tasks. Any result but 0 ends the search with NK_ERROR_CANCELLED, and the sink is not called again.
 */
typedef int32_t (*nk_match_sink_t)(void *context, const nk_match_t *matches, size_t count);

typedef struct nk_radius_t {
    size_t size;      /* sizeof(nk_radius_t) */
    double radius;    /* the largest value that matches, or for NK_METRIC_DOT the smallest; not NaN */
    nk_type_t type;   /* in which values are computed, as by nk_distances; NK_TYPE_NONE for that of nk_result_type */
    int32_t reserved; /* 0 */

    nk_match_sink_t sink; /* null for matches that go into an array */
    void *sink_context;
} nk_radius_t;

/* `queries`, `vectors`, `search` and the flags are as for nk_search. `matches` receives the matches, ordered by query
 * and then as nk_search orders them; with a sink it is null and `capacity` is 0. `count` receives their number, unless
 * the call is refused or cancelled.
 *
 * More matches than the capacity are NK_ERROR_BUFFER_TOO_SMALL. `count` is then the capacity that would do, and
 * `matches` holds some of them. So a call with a capacity of 0 finds the room that a second call needs.
 *
 * Parts share out the queries, and each needs its own matches and count. More than 2^24 pairs of rows of depth 0 are
 * NK_ERROR_OUT_OF_RANGE.
 */
nk_status_t nk_search_radius(const nk_matrix_t *queries, const nk_matrix_t *vectors, const nk_search_t *search,
                             const nk_radius_t *radius, nk_match_t *matches, size_t capacity, size_t *count,
                             const nk_options_t *options);

/* The same for `vectors` against themselves, which cannot be compressed. Each pair of different rows comes once, with
 * the earlier row as the query, and only if that query's filter keeps both.
 */
nk_status_t nk_search_radius_symmetric(const nk_matrix_t *vectors, const nk_search_t *search, const nk_radius_t *radius,
                                       nk_match_t *matches, size_t capacity, size_t *count,
                                       const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
