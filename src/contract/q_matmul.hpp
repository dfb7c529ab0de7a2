// The kernels that turn integer sums into bytes, and the depthwise convolution, which ends in the same way.
#pragma once

#include "contract/panel.hpp"
#include "contract/tile_values.hpp"

namespace nk {

// How a sum becomes a byte: round((sum + addend) x multiplier) + zero, clamped to [lowest, highest].
struct Rounding {
    const int32_t *addends;   // for each column
    const float *multipliers; // likewise
    int32_t zero;
    int32_t lowest;
    int32_t highest;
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

struct QMatmulKernels {
    // Rounds a tile of i32 sums to bytes. `row_addends`, unless it is null, holds a further addend for each row.
    void (*requantize)(const TileValues &sums, const int32_t *row_addends, const Rounding &, Byte *target,
                       ptrdiff_t stride);
    void (*depthwise)(const DepthwiseTile &, const Rounding &);

    // The sum of byte ^ flip over `count` unsigned bytes.
    uint32_t (*sum)(const Byte *bytes, size_t count, uint32_t flip);
    // Inverts the top bit of every byte in some whole lines, which converts between i8 and u8.
    void (*flip_signs)(Byte *lines, size_t bytes);
};

} // namespace nk
