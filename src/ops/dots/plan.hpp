// How a product is cut into blocks that fit the caches. No choice made here changes a bit of any result.
//
// A block of left rows is prepared once and stays in the second-level cache. Strips of right panels pass it one by one,
// and each strip meets every tile of the block while the next strip is fetched.
#pragma once

#include "contract/table.hpp"
#include "ops/matrix.hpp"

namespace nk::dots {

// A running f32 sum stops growing at 2^24 equal terms, and loses digits long before. So a product that is deeper than
// deepest_single_sum is summed in pieces of summed_piece_depth, which the driver adds up in f64. A piece is exact for
// e2m3 and e2m1: each product is at most 3600 times their smallest one, and 3600 x 4096 < 2^24.
inline constexpr size_t deepest_single_sum = 1 << 16;
inline constexpr size_t summed_piece_depth = 4096;

// `kernel`, or its shortcut if the left matrix allows that.
const ProductKernel &fastest_form(const ProductKernel &kernel, const Matrix &left);

// Whether a product is faster with its operands exchanged and its result transposed. The right operand's rows fill the
// lanes of a vector, so a few of them leave most lanes idle. Exchanged, the many rows pay for a transposition instead.
inline bool is_better_exchanged(const Matrix &left, const Matrix &right) {
    return right.rows <= panel_lanes / 2 && left.rows >= max_strip_columns && left.encoded == nullptr &&
           right.encoded == nullptr;
}

// The result of such an exchanged product, whose elements are whole bytes.
inline Output transposed(const Output &output) {
    return {output.grid.transposed(), output.type, output.columns, output.rows};
}

struct Product {
    const KernelTable &table;
    const ProductKernel &kernel;
    const Matrix &left;
    const Matrix &right;
    bool needs_norms = false; // of the right rows, or anything else that follows their groups
    bool is_sparse = false;   // whether the client's `wanted` will reject many panels

    [[nodiscard]] Product with(const ProductKernel &other) const {
        return {table, other, left, right, needs_norms, is_sparse};
    }
    [[nodiscard]] size_t depth() const { return left.columns; }

    [[nodiscard]] bool sums_in_pieces() const {
        return depth() > deepest_single_sum && kernel.result == NK_TYPE_F32 && kernel.settle == nullptr;
    }

    // Whether the right rows' norms and sums are wanted.
    [[nodiscard]] bool needs_trailers() const { return needs_norms || kernel.left_offset != 0; }

    // Roughly what one thread spends on `rows` x `columns` results.
    [[nodiscard]] double cycles(size_t rows, size_t columns) const;
};

struct Plan {
    const TileSet *tiles;
    size_t block_rows;    // MC
    size_t block_depth;   // KC, in elements
    size_t block_columns; // NC: the columns whose running sums are kept from one block of depth to the next
    size_t strip_columns; // NR
    double strip_cycles;  // the estimated time of one strip against one block of rows and of depth
    // Whether a single tile reads long panels once. It then prefetches within its own panels, and not the next strip.
    bool streams;
    // Whether the whole pack stays in the second-level cache. Tiles then prefetch the next block of left rows instead.
    bool is_resident = false;
    // Whether there is a single left row and no pack, so that in_place.hpp can take the product if it has a kernel.
    bool may_skip_panels;

    // Offsets into a worker's scratch.
    size_t left_lines;
    size_t plain_left; // a tile's rows, where the left matrix has to be gathered or converted first
    size_t float_row;  // the whole left row as f32, if the plan may skip the panels
    size_t packed_strip;
    size_t trailers;
    size_t staged_strip;
    size_t sums;
    size_t totals; // f64, for a product that sums in pieces
    size_t scratch_bytes;

    // For a product of about `rows` x `columns` results.
    Plan(const Product &product, size_t rows, size_t columns);

    [[nodiscard]] bool has_whole_depth(const Product &product) const { return block_depth >= product.depth(); }
};

} // namespace nk::dots
