// The kernels that multiply left rows which are rounded to int8 by quantized weights, on the integer instructions.
//
// Depth is counted in sub-blocks of 32 elements. A run is some sub-blocks over which neither operand changes its scale,
// so their products are summed as integers. The sum is then scaled, and added to an f32 total. Every kernel takes those
// steps in the same order, which gives a row the same bits in any batch.
//
// A call covers a strip of two panels over a piece of the depth. One left row decodes the weights in registers. For
// more rows, the piece is first staged: decoded to bytes and f32 factors, which stay in the first-level cache.
#pragma once

#include "contract/encoded.hpp"
#include "contract/gguf.hpp"

namespace nk {

inline constexpr size_t rounded_strip_columns = 2 * panel_lanes;
inline constexpr size_t longest_run = 8; // in sub-blocks, so that an integer sum is exact in f32

// The next strip is prefetched at this many places at once. With one left row, four measured 4% faster than two.
inline constexpr size_t fetch_streams = 4;

// What a call prefetches while it works: `bytes` of each of the fetch_streams streams, which are `stride` bytes apart.
struct Upcoming {
    uintptr_t first = 0;
    size_t stride = 0;
    size_t bytes = 0;
};

// How the depth is cut into runs. The last run of a row may be short.
struct Runs {
    size_t length = 1;      // in sub-blocks; a divisor of longest_run
    bool is_signed = false; // whether the weights are affine codes in two's complement
    bool has_zeros = false;
};

// A piece of one left row. It starts at a whole run, and its codes are padded with zeros to whole sub-blocks.
struct LeftPiece {
    const Byte *codes;  // i8, from the start of the row
    const Byte *scales; // f32, likewise
    size_t sub_blocks_per_scale;
    size_t first;
    size_t sub_blocks;
};

// A piece of a strip of weights. It starts at a whole run and a whole GGUF block.
struct RightPiece {
    size_t first; // in sub-blocks
    size_t sub_blocks;
    GgufPanel blocks[2]; // for GGUF, from the start of the row
    decltype(GgufKernel::transpose) transpose;
    CodePiece codes; // for the other encodings
};

// Some left rows against a staged piece.
struct StagedProduct {
    const Byte *records; // [tiles][sub-blocks][rows of the tile]; only the last tile may have fewer than tile_rows
    size_t rows;
    const Byte *staged;
    size_t sub_blocks;
    Byte *totals;   // [rows][rounded_strip_columns] f32
    bool continues; // whether `totals` holds those of the earlier pieces
};

struct RoundedKernel {
    // Writes a record of each sub-block, in the form that the other functions read. Records are `stride` bytes apart.
    void (*lay)(const LeftPiece &, const Runs &, Byte *records, size_t stride);
    size_t record_bytes;

    // Adds the products of a single row to its totals.
    void (*multiply_row)(const RightPiece &, const Runs &, const Byte *records, Byte *totals, const Upcoming &);

    void (*stage)(const RightPiece &, const Runs &, Byte *staged, const Upcoming &);
    size_t staged_bytes; // for each sub-block
    void (*multiply_staged)(const StagedProduct &, const Runs &, const Upcoming &);
    size_t tile_rows; // a divisor of max_tile_rows
};

// The kernels for weights that are not GGUF.
struct RoundedKernels {
    RoundedKernel bytes;   // affine i8 and u8
    RoundedKernel nibbles; // affine i4 and u4
    RoundedKernel mxfp4;
    RoundedKernel nvfp4;
};

} // namespace nk
