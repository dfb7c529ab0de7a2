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
enum {
    NK_PACK_MATRIX = 1,
    NK_PACK_ATTENTION = 2, /* rows count its keys; see nk_attention_packed_info */
    NK_PACK_ENCODED = 3,   /* its type is f32; see nk_packed_format */
    NK_PACK_FILTERS = 4,   /* rows are its outputs; see nk_q_conv2d_packed_shape */
    NK_PACK_COMPRESSED = 5 /* its type is that of the codes; see compressed.h */
};

typedef struct nk_packed_info_t {
    size_t size;            /* sizeof(nk_packed_info_t), set by the caller */
    int32_t format_version; /* of the bytes: 1 */
    int32_t layout;         /* how the contents are arranged: in format 1, the number of the kind */
    nk_pack_kind_t kind;
    nk_type_t type;
    size_t rows;
    size_t depth;
    size_t capacity; /* in rows */
    size_t bytes;    /* of the whole pack, which is what to save */
} nk_packed_info_t;

/* Reads the header of any kind of pack. Any kind can be sealed and verified, but only a plain matrix and compressed
 * vectors edited.
 */
nk_status_t nk_packed_info(const void *packed, nk_packed_info_t *info);

/* Describes all the rows of a plain, encoded or compressed pack, for use in a general call. Raise first_row and lower
 * rows to use a range.
 */
nk_status_t nk_packed_view(const void *packed, nk_matrix_t *view);

/* Editing. Each call touches only the panels of the rows that it names, and leaves exactly the bytes that packing the
 * resulting rows with the same capacity would, apart from the checksums of other chunks. One edit runs at a time, and
 * none but an append beside a reader. Edits take an executor, but neither parts nor a progress callback.
 */

/* Adds the rows of `source`, converted as by nk_convert, after the last. Too little capacity is
 * NK_ERROR_BUFFER_TOO_SMALL. Meanwhile other threads may take views and use them: a view holds only complete rows. That
 * needs a pack at a multiple of 8 bytes.
 */
nk_status_t nk_packed_append(void *packed, const nk_matrix_t *source, const nk_options_t *options);

/* Overwrites the rows from `first_row` on with those of `source`. They must all exist. */
nk_status_t nk_packed_replace(void *packed, size_t first_row, const nk_matrix_t *source, const nk_options_t *options);

/* Removes a row by moving the last one into its place. */
nk_status_t nk_packed_swap_remove(void *packed, size_t row);

/* Removes `count` rows, given in any order; a repeated one counts once, and one that does not exist is
 * NK_ERROR_OUT_OF_RANGE. The pack stays dense: the rows that remain beyond its new end move, in order, into the gaps
 * before it. Row moved_from[i] is now row moved_to[i], for each i below `*moved`. Both arrays need room for `count`
 * entries. The call borrows scratch for a sorted copy of `rows`.
 */
nk_status_t nk_packed_remove(void *packed, const int64_t *rows, size_t count, int64_t *moved_from, int64_t *moved_to,
                             size_t *moved, const nk_options_t *options);

/* Keeps the first `rows` rows, at most as many as there are. */
nk_status_t nk_packed_truncate(void *packed, size_t rows);

/* Makes `target`, of `bytes` bytes, the same pack with another capacity, at least its rows. Panels are copied, not
 * packed again. `target` may be `packed` itself, after realloc or after a mapped file has grown; nothing then moves
 * but the checksums.
 */
nk_status_t nk_packed_reserve(const void *packed, size_t capacity, void *target, size_t bytes);

/* Stores a checksum for the header, and for each chunk of about 256 KiB that has changed since the last seal. Writes
 * nothing to a pack that is sealed already. Takes an executor and a progress callback.
 */
nk_status_t nk_packed_seal(void *packed, const nk_options_t *options);

/* Checks `bytes` bytes from outside, reading none beyond them; those that pass are safe to use in any call. Bytes after
 * the pack's end are ignored. The result is NK_ERROR_NOT_A_PACK, _PACK_VERSION, _PACK_TRUNCATED, _PACK_CORRUPT,
 * _PACK_UNSEALED or success. Takes an executor and a progress callback. Flags: NK_FLAG_STRUCTURE_ONLY, which takes the
 * same short time for any size and accepts a pack that is not sealed.
 */
nk_status_t nk_packed_verify(const void *packed, size_t bytes, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
