/* The descriptors through which BLAS, linear algebra and sorting read and write arrays of any rank.
 *
 *     nk_tensor_t a = {.data = values, .type = NK_TYPE_F64, .rank = 2, .shape = {rows, columns}};
 *
 * Strides are in bytes and may be negative. A stride of 0 means dense: the size of an element for the last axis, and
 * for any other the extent of the next axis times the size of its stride. Strides must keep the elements apart; that of
 * an axis of length 1 is ignored. Nothing needs any alignment, and a tensor without elements may have a null `data`.
 *
 * A matrix is the last two axes, and the axes before them are a batch. The output says how large the batch is. An input
 * may lack leading axes or have a length of 1 there, and then serves every item along them.
 *
 * A type that the call does not offer is NK_ERROR_UNSUPPORTED_TYPE, types that differ from each other are
 * NK_ERROR_TYPE_MISMATCH, a wrong number of axes is NK_ERROR_RANK, and extents that disagree NK_ERROR_SHAPE_MISMATCH.
 */
#ifndef NKERNELS_TENSOR_H
#define NKERNELS_TENSOR_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NK_MAX_RANK = 8 };

typedef struct nk_tensor_t {
    const void *data;
    nk_type_t type;
    uint32_t rank; /* 0 for one element; entries from `rank` on are ignored */
    size_t shape[NK_MAX_RANK];
    ptrdiff_t strides[NK_MAX_RANK];
} nk_tensor_t;

/* A tensor to write. Unless the call says otherwise it must not share memory with another argument. One shared byte is
 * NK_ERROR_OVERLAP. Tensors with gaps between their elements may interleave, as the columns of one array do.
 */
typedef struct nk_output_tensor_t {
    void *data;
    nk_type_t type;
    uint32_t rank;
    size_t shape[NK_MAX_RANK];
    ptrdiff_t strides[NK_MAX_RANK];
} nk_output_tensor_t;

#ifdef __cplusplus
}
#endif
#endif
