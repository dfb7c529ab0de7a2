/* Every call that can fail returns a status, and leaves a message that names the argument and the cause.
 *
 * A call that fails on its arguments or on an allocation has written nothing. A cancelled call leaves its output
 * unspecified. The library never aborts, prints or throws. nkernels.h has the other rules that all calls share.
 */
#ifndef NKERNELS_STATUS_H
#define NKERNELS_STATUS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nk_status_t;
enum {
    NK_SUCCESS = 0,
    NK_ERROR_NULL_POINTER = 1,           /* a pointer is null although it has something to point to */
    NK_ERROR_STRIDE = 2,                 /* a stride is so short that rows or elements overlap */
    NK_ERROR_SIZE_OVERFLOW = 3,          /* a shape describes more bytes than an address space holds */
    NK_ERROR_DEPTH_OVERFLOW = 4,         /* an exact integer sum of this depth could overflow its result type */
    NK_ERROR_TYPE_MISMATCH = 5,          /* a pack is of another kind or element type than the call says */
    NK_ERROR_SHAPE_MISMATCH = 6,         /* the shapes of two arguments, packs included, do not agree */
    NK_ERROR_NOT_A_PACK = 7,             /* the bytes do not start with a pack's header */
    NK_ERROR_UNSUPPORTED_TYPE = 8,       /* an unknown type, or a combination of types that the call does not offer */
    NK_ERROR_BUFFER_TOO_SMALL = 9,       /* a buffer, or a pack's capacity, has too little room */
    NK_ERROR_OUT_OF_RANGE = 10,          /* an index, an id or a range of rows lies outside what it refers to */
    NK_ERROR_INVALID_OPTION = 11,        /* a struct size, flag or setting is unknown or does not apply to the call */
    NK_ERROR_OVERLAP = 12,               /* the output shares memory with an input */
    NK_ERROR_OUT_OF_MEMORY = 13,         /* scratch memory could not be allocated */
    NK_ERROR_THREAD_START = 14,          /* the system refused to start a thread */
    NK_ERROR_CANCELLED = 15,             /* the progress callback asked to stop */
    NK_ERROR_PACK_VERSION = 16,          /* the pack was written by a later version of the library */
    NK_ERROR_PACK_CORRUPT = 17,          /* the pack contradicts itself or a checksum */
    NK_ERROR_PACK_TRUNCATED = 18,        /* there are fewer bytes than the pack needs */
    NK_ERROR_PACK_UNSEALED = 19,         /* the pack has no checksums, or has changed since it was sealed */
    NK_ERROR_MISFIT = 20,                /* a layout does not store, hold or serve what was asked */
    NK_ERROR_RANK = 21,                  /* a tensor has the wrong number of axes */
    NK_ERROR_NOT_CONTIGUOUS = 22,        /* a row's elements are not adjacent, and the call needs them to be */
    NK_ERROR_OVERFLOW = 23,              /* a result is beyond the range of its type */
    NK_ERROR_SINGULAR = 24,              /* a matrix has a pivot of zero */
    NK_ERROR_NOT_POSITIVE_DEFINITE = 25, /* a Cholesky pivot is not above zero */
    NK_ERROR_NOT_FINITE = 26             /* an input has an infinity or a NaN */
};

/* 1 if the number is one of the constants above in this version of the library, and otherwise 0. */
int32_t nk_status_is_valid(nk_status_t status);

/* The constant's name, such as "NK_ERROR_STRIDE", or "NK_UNKNOWN_STATUS". Never null. */
const char *nk_status_name(nk_status_t status);

/* The message of this thread's latest failure, or "" before the first. It lasts until the thread fails again or ends.
 * It is for people: its wording may change between versions.
 */
const char *nk_last_error(void);

#ifdef __cplusplus
}
#endif
#endif
