/* Packs: a matrix rearranged once into the order in which the kernels read it, with each row's norm.
 *
 * The caller owns the bytes. They are the same on every CPU, describe themselves and hold no pointers, so they can be
 * copied, saved and mapped. Any address works; a multiple of 64 is fastest.
 */
#ifndef NKERNELS_PACK_H
#define NKERNELS_PACK_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of a pack with room for `capacity` rows of `depth` elements. */
nk_status_t nk_pack_size(nk_type_t type, size_t capacity, size_t depth, size_t *bytes);

/* Packs the rows of `source`, converted to `type` as by nk_convert (NK_TYPE_NONE keeps the source's), with room for
 * `capacity` rows (0 for just the source's). Writes every one of the nk_pack_size bytes; `bytes` is the buffer's size.
 *
 * A source that is stored [depth, rows] is a descriptor with a row_stride of one element.
 */
nk_status_t nk_pack(const nk_matrix_t *source, nk_type_t type, size_t capacity, void *packed, size_t bytes,
                    const nk_options_t *options);

typedef int32_t nk_pack_kind_t;
enum { NK_PACK_MATRIX = 1 };

typedef struct nk_packed_info_t {
    size_t size; /* sizeof(nk_packed_info_t), set by the caller */
    int32_t format_version;
    int32_t layout;
    nk_pack_kind_t kind;
    nk_type_t type;
    size_t rows;
    size_t depth;
    size_t capacity;
    size_t bytes;
} nk_packed_info_t;

/* Reads a pack's header. */
nk_status_t nk_packed_info(const void *packed, nk_packed_info_t *info);

/* Describes all the rows of a pack, for use in a general call. Raise first_row and lower rows to use a range. */
nk_status_t nk_packed_view(const void *packed, nk_matrix_t *view);

#ifdef __cplusplus
}
#endif
#endif
