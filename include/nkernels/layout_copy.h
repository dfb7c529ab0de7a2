/* Gathers, scatters and packs a box of a tensor through its layout, in place.
 *
 * The other side is a strided matrix with the box's elements in row-major order: its rows are some leading axes, and
 * its columns the others. Values are converted as by nk_convert. Both sides have types of 8 bits or more; i32, u32 and
 * i64 go only to themselves. A call checks the layout against the buffer's size, and the entries of a page table that
 * the box reaches, before it writes. Parts share out the rows.
 */
#ifndef NKERNELS_LAYOUT_COPY_H
#define NKERNELS_LAYOUT_COPY_H

#include <nkernels/layout.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A box of a tensor in a buffer. */
typedef struct nk_box_t {
    size_t size; /* sizeof(nk_box_t) */
    const nk_layout_t *layout;
    void *data;   /* only a scatter writes it */
    size_t bytes; /* too few are NK_ERROR_BUFFER_TOO_SMALL */
    nk_type_t type;
    int32_t reserved; /* 0 */

    const int64_t *origin; /* for each axis; null for zeros */
    const size_t *extents; /* for each axis; a box may be empty */
    double fill; /* what lies out of bounds reads as this, converted to the target's type, and is not written */

    const int64_t *bindings; /* one that is missing or beyond its limit is NK_ERROR_OUT_OF_RANGE */
    size_t binding_count;

    /* For a paged layout only: [the sequence dimension's extent, pages_per_sequence], with room for the position
     * dimension's. */
    const int32_t *page_ids;
    size_t pages_per_sequence;
} nk_box_t;

/* Writes the elements of the box to `target`. */
nk_status_t nk_layout_gather(const nk_box_t *source, const nk_output_t *target, const nk_options_t *options);

/* Writes `source` to the elements of the box. If two of them have one address, the result is NK_ERROR_OVERLAP. */
nk_status_t nk_layout_scatter(const nk_matrix_t *source, const nk_box_t *target, const nk_options_t *options);

/* nk_pack of the matrix whose rows are the first `row_axes` axes of the box, and whose depth is the others. It gives
 * the bytes of gathering as the box's own type and then packing, so `type` may be any element type, and the box's is
 * not i32, u32 or i64.
 */
nk_status_t nk_layout_pack(const nk_box_t *source, size_t row_axes, nk_type_t type, size_t capacity, void *packed,
                           size_t bytes, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
