/* Layouts: one description of where a tensor's values live, whether it is transposed, sliced, broadcast, windowed,
 * resampled, blocked or paged. layout_copy.h reads, writes and packs through one.
 *
 * A projection maps the logical axes to the dimensions of a buffer, and a storage maps those to elements. A layout is
 * plain data without pointers. Build it with the calls below, or fill it in: every call that takes one checks it.
 * Strides and offsets count elements. A call that fails leaves the layout as it was.
 *
 * Zero extents, divisors, counts and page sizes, a bound term without a valid limit, and a dimension or an axis that
 * does not exist are NK_ERROR_OUT_OF_RANGE. Magnitudes must keep every sum below 2^60, or are NK_ERROR_SIZE_OVERFLOW.
 */
#ifndef NKERNELS_LAYOUT_H
#define NKERNELS_LAYOUT_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NK_MAX_AXES = 8, NK_MAX_DIMENSIONS = 12, NK_MAX_PIECES = 16 };

/* A number that is fixed, or bound at call time. A bound scale lies in [0, value], a bound divisor is `value` or more,
 * and a bound offset is anything; so buffers can be sized in advance.
 */
typedef struct nk_term_t {
    int64_t value;
    size_t binding; /* 0 if fixed; otherwise the call's bindings[binding - 1] */
} nk_term_t;

/* index = floor((sum of scale x coordinate + offset) / divisor). An index outside [0, extent) is out of bounds. */
typedef struct nk_dimension_t {
    size_t extent;
    nk_term_t scales[NK_MAX_AXES]; /* zero beyond the layout's axes */
    nk_term_t offset;
    nk_term_t divisor; /* 1 or more */
    int32_t wraps;     /* 1 takes the index modulo the extent, as for the place within a block; otherwise 0 */
    int32_t reserved;  /* 0 */
} nk_dimension_t;

typedef struct nk_piece_t {
    size_t dimension;
    size_t count;
} nk_piece_t;

/* Dense storage, from the finest piece up. A piece's stride is the product of the counts before it. What remains of
 * each dimension, its extent over its pieces, follows in `order`. NCHW16c is the piece (1, 16) and the order 3, 2, 1,
 * 0.
 */
typedef struct nk_partitioning_t {
    size_t dimensions;
    size_t piece_count;
    nk_piece_t pieces[NK_MAX_PIECES];
    size_t order[NK_MAX_DIMENSIONS]; /* every dimension once, the finest first */
} nk_partitioning_t;

typedef int32_t nk_arrangement_t;
enum {
    NK_ARRANGEMENT_ROW_MAJOR = 0, /* dense, with the last dimension the finest */
    NK_ARRANGEMENT_STRIDED = 1,
    NK_ARRANGEMENT_PARTITIONED = 2
};

typedef struct nk_layout_t {
    size_t size; /* sizeof(nk_layout_t) */
    size_t axes;
    size_t dimension_count;
    nk_dimension_t dimensions[NK_MAX_DIMENSIONS];

    nk_arrangement_t arrangement;
    int32_t reserved; /* 0 */
    size_t start;     /* the element at which all indices are 0 */
    int64_t strides[NK_MAX_DIMENSIONS];
    nk_partitioning_t partitioning;

    /* Paging, unless page_size is 0. Index s of the position dimension, at index b of the sequence dimension, is row
     * s % page_size of page table[b][s / page_size]. For the storage, the sequence dimension is then the page, with the
     * extent `pages`, and the position dimension the row, with the extent page_size. Neither wraps.
     */
    size_t page_size;
    size_t pages;
    size_t sequence_dimension;
    size_t position_dimension;
} nk_layout_t;

/* Starts a row-major layout of 1 to NK_MAX_AXES axes, without dimensions. The caller sets layout->size. */
nk_status_t nk_layout_init(nk_layout_t *layout, size_t axes);

/* Adds a dimension after the others. That, and splitting, must come before a storage or paging is set. */
nk_status_t nk_layout_add_dimension(nk_layout_t *layout, const nk_dimension_t *dimension);

/* The same for the usual dimension, whose index is one axis's coordinate. */
nk_status_t nk_layout_add_axis(nk_layout_t *layout, size_t axis, size_t extent);

/* Splits a dimension, whose divisor is fixed and which does not wrap, into blocks. It becomes the number of the block,
 * with its extent rounded up to whole blocks, and a new last dimension is the place within the block.
 */
nk_status_t nk_layout_split(nk_layout_t *layout, size_t dimension, size_t block);

/* Pages a layout. That must come before a partitioning. */
nk_status_t nk_layout_set_paging(nk_layout_t *layout, size_t sequence_dimension, size_t position_dimension,
                                 size_t page_size, size_t pages);

/* One stride for each dimension. They may be negative, as far as `start` allows. A stride of 0 is NK_ERROR_OUT_OF_RANGE
 * unless the extent is 1: a broadcast is a scale of 0.
 */
nk_status_t nk_layout_set_strides(nk_layout_t *layout, const int64_t *strides, size_t start);

typedef int32_t nk_reason_t;
enum {
    NK_REASON_NOT_A_MULTIPLE = 1, /* an extent is no multiple of its pieces, or of the tile */
    NK_REASON_CUTS_PIECE = 2,     /* the tile has only part of a stated piece */
    NK_REASON_NOT_CONTIGUOUS = 3, /* the tile's elements are not one run */
    NK_REASON_CROSSES_ROW = 4,    /* a load would go on past the end of a row */
    NK_REASON_NOT_AN_AXIS = 5     /* the dimension does not follow one axis, element by element */
};

/* A call that takes this answers no with NK_ERROR_MISFIT. The message names the dimension and the reason, and so does
 * this, unless it is null. Any other result leaves it as it was.
 */
typedef struct nk_misfit_t {
    size_t size; /* sizeof(nk_misfit_t), set by the caller */
    size_t dimension;
    nk_reason_t reason;
    int32_t reserved;
} nk_misfit_t;

/* Stores the dimensions densely from the element `start` on. A misfit if the partitioning cannot store them. */
nk_status_t nk_layout_set_partitioning(nk_layout_t *layout, const nk_partitioning_t *partitioning, size_t start,
                                       nk_misfit_t *misfit);

/* The elements that a buffer needs. */
nk_status_t nk_layout_elements(const nk_layout_t *layout, size_t *elements);

/* The smallest box that holds what a tile reads: in dimension d, the indices firsts[d] + steps[d] i for i < cells[d].
 */
typedef struct nk_compaction_t {
    size_t size; /* sizeof(nk_compaction_t), set by the caller */
    size_t steps[NK_MAX_DIMENSIONS];
    size_t cells[NK_MAX_DIMENSIONS];
    int64_t firsts[NK_MAX_DIMENSIONS];
} nk_compaction_t;

/* Over the axes whose tile extent e is above 1, the step is the gcd of the scales (1 if there is none), and cells is
 * 1 + sum (e - 1) |scale| / step. A bound scale counts as its limit and makes the step 1. So does a divisor D other
 * than a fixed 1, with which cells is 1 + ceil(sum (e - 1) |scale| / D), for the lowest D. A dimension that wraps, and
 * that the tile moves along, is whole. Steps and cells hold for any origin and bindings.
 *
 * `box`, unless null, becomes the row-major layout that addresses the cells by the coordinates within the tile; the
 * caller sets its size. It and the firsts are those of the tile at `origin` (null for zeros) under `bindings`. With
 * null bindings, bound scales and divisors stay bound in `box`, and otherwise count as their limits, and bound offsets
 * as 0.
 */
nk_status_t nk_layout_compaction(const nk_layout_t *layout, const size_t *tile, const int64_t *origin,
                                 const int64_t *bindings, size_t binding_count, nk_compaction_t *compaction,
                                 nk_layout_t *box);

/* The gcd of the innermost extent, the coarser strides and the start. Innermost is the finest piece or dimension, and
 * of a strided layout the last. Its offset, and the scales of its other axes, count as well; and the result is 1 unless
 * one axis moves along it one element at a time and none of its terms is bound.
 */
nk_status_t nk_layout_alignment(const nk_layout_t *layout, size_t *alignment);

/* Writes, for each axis, the extent of the logical box that one load of `width` elements brings. A misfit if aligned
 * loads do not all bring one such box: aligned in the indices, that is; nk_layout_alignment is about addresses. The box
 * may be several whole rows, or part of a piece; nk_layout_serves is stricter.
 */
nk_status_t nk_layout_vector_tile(const nk_layout_t *layout, size_t width, size_t *tile, nk_misfit_t *misfit);

/* In these, `extents` and `tile` have an entry for each of the partitioning's dimensions.
 *
 * stores   Each extent is a multiple of the product of its pieces.
 * holds    Also, every aligned tile is one run: it is the finest pieces, each whole; and if it has them all, perhaps
 *          whole remainders in order, and then a divisor of the next.
 * serves   Also, it takes from one remainder at most, the finest above 1, so that a load crosses no row end.
 */
nk_status_t nk_layout_stores(const nk_partitioning_t *partitioning, const size_t *extents, nk_misfit_t *misfit);
nk_status_t nk_layout_holds(const nk_partitioning_t *partitioning, const size_t *extents, const size_t *tile,
                            nk_misfit_t *misfit);
nk_status_t nk_layout_serves(const nk_partitioning_t *partitioning, const size_t *extents, const size_t *tile,
                             nk_misfit_t *misfit);

#ifdef __cplusplus
}
#endif
#endif
