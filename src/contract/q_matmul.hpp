// The kernels that turn integer sums into bytes, and the depthwise convolution, which ends in the same way.
#pragma once

#include "contract/panel.hpp"
#include "contract/tile_values.hpp"

namespace nk {

struct Rounding {
    const int32_t *addends;   // for each column
    const float *multipliers; // likewise
    int32_t zero;
    int32_t lowest;
    int32_t highest;
    bool ties_to_even;
};

// Sums stay exact in f32 for this many products of bytes: 256 x 255^2 < 2^24. A depthwise filter is at most that wide.
inline constexpr size_t max_exact_taps = 256;
inline constexpr size_t depthwise_pixels = 8; // that are summed at once

// Along one side of a window, output o and tap t read the cell o x output_step + t x tap_step.
struct WindowSide {
    size_t outputs;
    size_t taps;
    size_t output_step;
    size_t tap_step;

    [[nodiscard]] NK_INLINE size_t span() const { return (taps - 1) * tap_step + 1; }
    [[nodiscard]] NK_INLINE size_t cells_for(size_t count) const { return (count - 1) * output_step + span(); }
};

// 16 channels of one tile. Rows of the window become f32 in a ring as they are needed.
struct DepthwiseTile {
    const Byte *window; // [rows][columns][channels]
    size_t window_row_stride;
    size_t window_column_stride;
    bool is_signed;
    WindowSide down;
    WindowSide across;
    const Byte *weights; // [taps][16] f32
    Byte *ring;          // [ring_rows][cells for whole groups of pixels][16] f32
    size_t ring_rows;    // a power of two, at least the span
    Byte *target;
    ptrdiff_t target_row_stride;
    ptrdiff_t target_column_stride;
};

struct QMatmulKernels {
    // `row_addends` may be null.
    void (*requantize)(const TileValues &sums, const int32_t *row_addends, const Rounding &, Byte *target,
                       ptrdiff_t stride);
    void (*depthwise)(const DepthwiseTile &, const Rounding &);

    // The sum of some bytes, after their bit `flip` has been inverted; and that inversion in place.
    uint32_t (*sum)(const Byte *bytes, size_t count, uint32_t flip);
    void (*flip_signs)(Byte *lines, size_t bytes);
};

} // namespace nk
