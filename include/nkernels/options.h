/* The options of every general call: threads, progress, errors and flags.
 *
 * Null options, or a zeroed field, mean the most accurate default on the calling thread. The struct starts with its
 * own size so that it can grow: fields that the caller's version lacks are zero, and fields that the library's version
 * lacks must be.
 *
 *     nk_options_t options = {.size = sizeof options, .executor = nk_pool_executor(pool)};
 */
#ifndef NKERNELS_OPTIONS_H
#define NKERNELS_OPTIONS_H

#include <nkernels/threads.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each call names the flags that it takes; any other is NK_ERROR_INVALID_OPTION. */
typedef uint64_t nk_flags_t;
enum {
    NK_FLAG_ACCUMULATE = 1,  /* each sum starts from the value already in the output */
    NK_FLAG_MIRROR = 2,      /* a symmetric call writes the lower triangle too */
    NK_FLAG_COMPENSATED = 4, /* f64 x f64 dots are summed as if in twice the precision, at a tenth of the speed */
    NK_FLAG_SIGNED_BITS = 8, /* against wider rows, the bits of a u1 matrix count as -1 and +1 rather than 0 and 1 */
    NK_FLAG_STRUCTURE_ONLY = 16, /* nk_packed_verify reads the header alone */
    /* Against a bf16 or 8-bit cache, or bf16 weights, wider rows may be rounded to bf16. They are where the path has a
     * bf16 engine, which is by default only on CPUs where that is faster than f32. In attention that engine also rounds
     * the softmax weights, and serves bf16 and 8-bit queries anyway.
     */
    NK_FLAG_ROUND_TO_BF16 = 32,
    NK_FLAG_RENORMALIZE = 64,      /* the router's k weights are scaled to sum to 1 */
    NK_FLAG_TIES_TO_EVEN = 128,    /* requantization rounds ties to even, as ONNX does */
    NK_FLAG_UPPER = 256,           /* the matrix is upper triangular, as it is given and before any transposition */
    NK_FLAG_TRANSPOSE = 512,       /* the system to solve has the transpose of the matrix */
    NK_FLAG_UNIT_DIAGONAL = 1024,  /* a triangular matrix has ones on its diagonal, whatever is stored there */
    NK_FLAG_DESCENDING = 2048,     /* the largest element comes first */
    NK_FLAG_VECTORS = 4096,        /* the right-hand sides are [..., n]: one vector for each system */
    NK_FLAG_BANK_SCALE = 8192,     /* w_format's tensor scale is that of the whole bank, not of each expert */
    NK_FLAG_GRID_OF_PARTS = 16384, /* parts share out both rows and columns, which is faster from about 8 parts on */
    NK_FLAG_ALONG_ROWS = 32768     /* candidates are scored as by scorer.h: faster, but with bits of their own */
};

/* Hears how much of a call is done, from 0 to 1, every few milliseconds and always on the calling thread. The last
 * report of a call that had work to do is 1. Any result but 0 ends the call with NK_ERROR_CANCELLED.
 */
typedef int32_t (*nk_progress_t)(void *context, double done);

typedef struct nk_options_t {
    size_t size; /* sizeof(nk_options_t) */
    nk_flags_t flags;
    const nk_executor_t *executor;

    /* For hosts whose workers are already running: each makes the same call with its own part in [0, parts), in any
     * order or at once. The parts write disjoint shares of the output. 0 parts count as 1.
     */
    size_t part;
    size_t parts;

    nk_progress_t progress;
    void *progress_context;

    /* Receives a copy of nk_last_error() on failure, cut to fit: for callers that may change threads between calls. */
    char *error;
    size_t error_size;

    /* Memory for a call that has a workspace size query, which then allocates nothing. Other calls ignore it. */
    void *workspace;
    size_t workspace_size;
} nk_options_t;

#ifdef __cplusplus
}
#endif
#endif
