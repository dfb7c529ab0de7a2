// The kernels that turn integer sums into bytes, and the convolutions, which end in the same way.
#pragma once

#include "contract/panel.hpp"
#include "contract/tile_values.hpp"

namespace nk {

// How a sum becomes a byte: round((sum + addend) x multiplier) + zero, clamped to the range of i8 or u8.
struct Rounding {
    const int32_t *addends;   // for each column
    const float *multipliers; // likewise
    int32_t zero;
    bool is_signed;
    bool ties_to_even; // otherwise ties round away from zero
};

// Sums stay exact in f32 for this many products of bytes: 256 x 255^2 < 2^24. A depthwise filter is at most that wide.
inline constexpr size_t max_exact_taps = 256;
inline constexpr size_t depthwise_pixels = 8; // the adjacent outputs whose sums stay in registers together

// A window is the input pixels, or cells, that a tile of outputs reads. Along one of its sides, tap t of output o reads
// cell o x output_step + t x tap_step.
struct WindowSide {
    size_t outputs;
    size_t taps;
    size_t output_step;
    size_t tap_step;

    // The cells that one output reaches over, and that `count` adjacent outputs do.
    [[nodiscard]] NK_INLINE size_t span() const { return (taps - 1) * tap_step + 1; }
    [[nodiscard]] NK_INLINE size_t cells_for(size_t count) const { return (count - 1) * output_step + span(); }
};

// One call of the depthwise kernel: 16 channels of one tile of outputs. Each row of the window is converted to f32 when
// it is first needed, into a ring buffer.
struct DepthwiseTile {
    const Byte *window; // [rows][columns][channels]
    size_t window_row_stride;
    size_t window_column_stride;
    bool is_signed;
    WindowSide down;
    WindowSide across;
    const Byte *weights; // [taps][16] f32
    Byte *ring;          // [ring_rows][cells][16] f32, with the cells for a multiple of depthwise_pixels outputs
    size_t ring_rows;    // a power of two, at least down.span()
    Byte *target;
    ptrdiff_t target_row_stride;
    ptrdiff_t target_column_stride;
};

// One call of an indirect kernel: a tile of outputs, through the filters of up to four panels. The window is a table of
// pointers, one to the u8 channels of each cell, so the inputs can stay where they are. The weights are i8, and their
// zero point is 0.
struct IndirectTile {
    const Byte *const *cells;
    size_t outputs[2];       // down and across
    size_t cell_steps[2];    // from the first cell of one output to that of the next
    const size_t *tap_cells; // for each tap, how far its cell is from the output's first
    size_t taps;
    size_t first_channel; // in each cell
    size_t tap_channels;  // that a dense filter reads of each cell; they are read in whole groups of four

    const Byte *panels;
    size_t panel_stride;
    size_t panel_count;
    Byte *weights; // scratch for the depthwise kernel: a line for each tap, in whole groups of four

    Byte *target;            // gets whole panels
    ptrdiff_t target_stride; // from one pixel to the next, also at the end of a row
};

struct QMatmulKernels {
    // Rounds a tile of i32 sums to bytes. `row_addends`, unless it is null, holds a further addend for each row.
    void (*requantize)(const TileValues &sums, const int32_t *row_addends, const Rounding &, Byte *target,
                       ptrdiff_t stride);
    void (*depthwise)(const DepthwiseTile &, const Rounding &);

    // The sum of byte ^ flip over `count` unsigned bytes.
    uint32_t (*sum)(const Byte *bytes, size_t count, uint32_t flip);
    // Inverts the top bit of every byte in some whole lines, which converts between i8 and u8.
    void (*flip_signs)(Byte *lines, size_t bytes);

    // These are null on instruction sets that cannot multiply unsigned by signed bytes.
    void (*indirect_dense)(const IndirectTile &, const Rounding &) = nullptr;
    void (*indirect_depthwise)(const IndirectTile &, const Rounding &) = nullptr;
    bool needs_small_weights = false; // they would saturate on weights outside [-64, 64]
};

} // namespace nk
