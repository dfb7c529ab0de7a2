// Requantization, and the depthwise convolution for any filters. See contract/q_matmul.hpp.
//
// A depthwise convolution never sums across channels, so its tile gives each channel a lane. Rows of the input window
// are converted to f32 once, into a ring buffer. The sums of 8 adjacent outputs stay in registers while the taps go by:
//
//     ring row r       [c0][c1][c2][c3] ...     each cell is one vector of channels
//     ring row r + 1   [c0][c1][c2][c3] ...
//     ring row r + 2   [c0][c1][c2][c3] ...
//                       \___________/           the 3 x 3 taps of output 0; output 1 starts one stride further
//
// The f32 sums are exact for up to max_exact_taps taps. Larger filters move them to integer totals that often.
#include "contract/kernels.hpp"
#include "contract/q_matmul.hpp"
#include "kernels/q_matmul/indirect_tiles.hpp"

namespace nk::NK_ISA {
namespace {

// Writes one vector of columns for the first `rows` of four rows, whose sums without their addends are sums_of(row).
template <class Sums>
NK_INLINE void write_rows(const Rounder &rounder, U32 addends, F32 multipliers, size_t rows, const Sums &sums_of,
                          Byte *target, ptrdiff_t stride) {
    I32 scaled[4];
    NK_UNROLL
    for (size_t row = 0; row < 4; ++row) scaled[row] = rounder.scale(sums_of(row) + addends, multipliers);
    const U8 bytes = rounder.narrow(scaled);
    NK_UNROLL
    for (size_t row = 0; row < 4; ++row)
        if (row < rows) store_piece<4>(target + offset(row, stride), bytes, row);
}

void requantize(const TileValues &given, const int32_t *row_addends, const Rounding &rounding, Byte *target,
                ptrdiff_t stride) {
    const TileValues tile = given; // a copy that the stores cannot alias
    const Rounder rounder(rounding);
    for (size_t column = 0; column < tile.columns; column += lanes) {
        const auto addends = load<U32>(rounding.addends + column);
        const auto multipliers = load<F32>(rounding.multipliers + column);
        const auto write = [&](size_t first, size_t rows) __attribute__((always_inline)) {
            const auto sums_of = [&](size_t index) __attribute__((always_inline)) {
                const size_t row = first + smaller(index, rows - 1);
                const auto sums = load<U32>(tile.data + offset(row, tile.stride) + column * sizeof(int32_t));
                return row_addends != nullptr ? sums + static_cast<uint32_t>(row_addends[row]) : sums;
            };
            write_rows(rounder, addends, multipliers, rows, sums_of, target + offset(first, stride) + column, stride);
        };
        size_t row = 0;
        for (; row + 4 <= tile.rows; row += 4) write(row, 4);
        if (row != tile.rows) write(row, tile.rows - row);
    }
}

// Turns `count` cells of one vector of channels into f32.
template <class Value>
NK_INLINE void widen_cells(const Byte *bytes, size_t stride, size_t count, Byte *floats) {
#pragma GCC unroll 4
    for (size_t cell = 0; cell < count; ++cell)
        store(floats + cell * vector_bytes, convert<F32>(load_widened<I32, Value>(bytes + cell * stride)));
}

// Adds one row of the filter's taps to the sums of adjacent outputs. If `fixed_taps` is not 0, the row has that many
// taps and they read adjacent cells, so the loop is unrolled.
template <size_t fixed_taps>
NK_INLINE void add_taps(F32 (&sums)[depthwise_pixels], const Byte *cell, const Byte *weights, size_t taps,
                        size_t tap_step, size_t pixel_step) {
    const auto add_tap = [&](size_t tap, size_t at) __attribute__((always_inline)) {
        const auto weight = load<F32>(weights + tap * line_bytes);
        NK_UNROLL
        for (size_t pixel = 0; pixel < depthwise_pixels; ++pixel)
            sums[pixel] = fused_multiply_add(load<F32>(cell + at + pixel * pixel_step), weight, sums[pixel]);
    };
    NK_UNROLL
    for (size_t tap = 0; tap != fixed_taps; ++tap) add_tap(tap, tap * vector_bytes);
    for (size_t tap = 0; fixed_taps == 0 && tap < taps; ++tap) add_tap(tap, tap * tap_step);
}

// Convolves one vector of channels. If `fixed_step` is not 0 it is the horizontal stride, which puts the outputs' cells
// at constant offsets.
template <size_t fixed_step, size_t fixed_taps>
void convolve_channels(const DepthwiseTile &given, const Rounding &rounding, size_t channel) {
    const DepthwiseTile tile = given;
    const Rounder rounder(rounding);
    const auto addends = load<U32>(rounding.addends + channel);
    const auto multipliers = load<F32>(rounding.multipliers + channel);
    const size_t pixel_step = (fixed_step != 0 ? fixed_step : tile.across.output_step) * vector_bytes;
    const size_t tap_step = tile.across.tap_step * vector_bytes;
    const size_t exact_rows = max_exact_taps / (fixed_taps != 0 ? fixed_taps : tile.across.taps);
    const size_t cells = tile.across.cells_for(tile.across.outputs);
    const size_t ring_stride = tile.across.cells_for(round_up(tile.across.outputs, depthwise_pixels)) * vector_bytes;
    const auto ring_row = [&](size_t row) { return tile.ring + (row & (tile.ring_rows - 1)) * ring_stride; };
    for (size_t row = 0, converted = 0; row < tile.down.outputs; ++row) {
        for (; converted < tile.down.cells_for(row + 1); ++converted) {
            const Byte *bytes = tile.window + converted * tile.window_row_stride + channel;
            Byte *const floats = ring_row(converted);
            if (tile.is_signed)
                widen_cells<int8_t>(bytes, tile.window_column_stride, cells, floats);
            else
                widen_cells<uint8_t>(bytes, tile.window_column_stride, cells, floats);
            // Stale bytes beyond the last output's cells could be subnormals, which are slow.
            for (size_t at = cells * vector_bytes; converted < tile.ring_rows && at < ring_stride; at += vector_bytes)
                store(opaque(floats + at), F32{});
        }
        Byte *const target = tile.target + offset(row, tile.target_row_stride) + channel;
        for (size_t first = 0; first < tile.across.outputs; first += depthwise_pixels) {
            U32 totals[depthwise_pixels] = {};
            const Byte *weights = tile.weights + channel * sizeof(float);
            size_t down = 0;
            do {
                F32 sums[depthwise_pixels] = {};
                for (const size_t end = smaller(tile.down.taps, down + exact_rows); down < end;
                     ++down, weights += tile.across.taps * line_bytes)
                    add_taps<fixed_taps>(
                        sums, ring_row(row * tile.down.output_step + down * tile.down.tap_step) + first * pixel_step,
                        weights, tile.across.taps, tap_step, pixel_step);
                NK_UNROLL
                for (size_t pixel = 0; pixel < depthwise_pixels; ++pixel)
                    totals[pixel] += as<U32>(convert<I32>(sums[pixel]));
            } while (fixed_taps == 0 && down < tile.down.taps);
            NK_UNROLL
            for (size_t pixel = 0; pixel < depthwise_pixels; pixel += 4)
                if (first + pixel < tile.across.outputs)
                    write_rows(
                        rounder, addends, multipliers, tile.across.outputs - first - pixel,
                        [&](size_t index) __attribute__((always_inline)) { return totals[pixel + index]; },
                        target + offset(first + pixel, tile.target_column_stride), tile.target_column_stride);
        }
    }
}

// Nearly all filters in use are three adjacent taps wide, at a stride of 1 or 2.
void depthwise(const DepthwiseTile &tile, const Rounding &rounding) {
    const size_t step = tile.across.output_step;
    const bool is_usual = tile.across.taps == 3 && tile.across.tap_step == 1 && 3 * tile.down.taps <= max_exact_taps;
    const auto convolve = step == 1               ? (is_usual ? convolve_channels<1, 3> : convolve_channels<1, 0>)
                          : step == 2 && is_usual ? convolve_channels<2, 3>
                                                  : convolve_channels<0, 0>;
    for (size_t channel = 0; channel < panel_lanes; channel += lanes) convolve(tile, rounding, channel);
}

uint32_t sum(const Byte *bytes, size_t count, uint32_t flip) {
    U32 sums{};
    size_t at = 0;
    for (; at + vector_bytes <= count; at += vector_bytes) {
        const auto pairs = as<U16>(load<U32>(bytes + at) ^ flip * 0x01010101);
        sums += multiply_pairs(as<I16>((pairs & 0xFF) + (pairs >> 8)), splat<I16>(1));
    }
    uint32_t total = across_lanes(sums, [](U32 a, U32 b) { return a + b; })[0];
    for (; at < count; ++at) total += bytes[at] ^ flip;
    return total;
}

void flip_signs(Byte *lines, size_t bytes) {
    for (size_t at = 0; at < bytes; at += vector_bytes) store(lines + at, load<U32>(lines + at) ^ 0x80808080);
}

template <bool has_indirect_tiles>
constexpr QMatmulKernels make_kernels() {
    QMatmulKernels kernels{.requantize = requantize, .depthwise = depthwise, .sum = sum, .flip_signs = flip_signs};
    if constexpr (has_indirect_tiles) {
        kernels.indirect_dense = [](const IndirectTile &tile, const Rounding &rounding) {
            convolve_dense<vector_registers / 8>(tile, rounding, 0);
        };
        kernels.indirect_depthwise = [](const IndirectTile &tile, const Rounding &rounding) {
            convolve_depthwise<1>(tile, rounding, 0);
        };
        kernels.needs_small_weights = !has.int8_quads;
    }
    return kernels;
}

constexpr QMatmulKernels kernels = make_kernels<has.byte_pairs>();

} // namespace

extern constinit const KernelSet q_matmul_kernels = {.needs = needed_features, .families = {.q_matmul = &kernels}};

} // namespace nk::NK_ISA
