// Requantization and the depthwise convolution. See contract/requantize.hpp.
#include "contract/kernels.hpp"
#include "contract/requantize.hpp"
#include "kernels/lanes.hpp"

namespace nk::NK_ISA {
namespace {

// For one vector of columns.
class Rounder {
  public:
    NK_INLINE Rounder(const Rounding &rounding, size_t column)
        : addends_(load<U32>(rounding.addends + column)), multipliers_(load<F32>(rounding.multipliers + column)),
          lowest_(splat<F32>(static_cast<float>(rounding.lowest - rounding.zero))),
          highest_(splat<F32>(static_cast<float>(rounding.highest - rounding.zero))), zero_(splat<I32>(rounding.zero)),
          ties_to_even_(rounding.ties_to_even) {}

    NK_INLINE void write(Byte *target, U32 sums) const {
        constexpr float rounder = 0x1.8p23F;         // its last place is 1, on both sides of it
        constexpr float below_half = 0x1.FFFFFEp-2F; // carries a tie to the next integer, and nothing below one
        const F32 scaled = minimum(maximum(convert<F32>(as<I32>(sums + addends_)) * multipliers_, lowest_), highest_);
        const I32 rounded = ties_to_even_ ? as<I32>(scaled + rounder) - as<int32_t>(rounder)
                                          : convert<I32>(scaled + with_sign_of(splat<F32>(below_half), scaled));
        store_narrowed<uint8_t>(target, as<U32>(rounded + zero_));
    }

  private:
    U32 addends_;
    F32 multipliers_;
    F32 lowest_;
    F32 highest_;
    I32 zero_;
    bool ties_to_even_;
};

void requantize(const TileValues &given, const int32_t *row_addends, const Rounding &rounding, Byte *target,
                ptrdiff_t stride) {
    const TileValues tile = given; // a copy that the stores cannot alias
    for (size_t column = 0; column < tile.columns; column += lanes) {
        const Rounder rounder(rounding, column);
        const Byte *sums = tile.data + column * sizeof(int32_t);
        Byte *bytes = target + column;
        for (size_t row = 0; row < tile.rows; ++row, sums += tile.stride, bytes += stride)
            rounder.write(bytes, row_addends != nullptr ? load<U32>(sums) + static_cast<uint32_t>(row_addends[row])
                                                        : load<U32>(sums));
    }
}

// One vector of channels. A `fixed_step` between outputs, unless it is 0, puts their cells at constant offsets.
template <size_t fixed_step>
void convolve_channels(const DepthwiseTile &given, const Rounding &rounding, size_t channel) {
    const DepthwiseTile tile = given;
    const Rounder rounder(rounding, channel);
    const size_t pixel_step = (fixed_step != 0 ? fixed_step : tile.across.output_step) * vector_bytes;
    const size_t tap_step = tile.across.tap_step * vector_bytes;
    const size_t cells = tile.across.cells_for(tile.across.outputs);
    const size_t ring_stride = tile.across.cells_for(round_up(tile.across.outputs, depthwise_pixels)) * vector_bytes;
    const auto ring_row = [&](size_t row) { return tile.ring + (row & (tile.ring_rows - 1)) * ring_stride; };
    for (size_t row = 0, converted = 0; row < tile.down.outputs; ++row) {
        for (; converted < tile.down.cells_for(row + 1); ++converted) {
            const Byte *bytes = tile.window + converted * tile.window_row_stride + channel;
            Byte *const floats = ring_row(converted);
            size_t at = 0;
#pragma GCC unroll 2
            for (; at < cells * vector_bytes; at += vector_bytes, bytes += tile.window_column_stride)
                store(floats + at, convert<F32>(as<I32>(load_widened<U32, uint8_t>(bytes) ^ tile.flip)));
            // Stale bytes beyond the last output's cells could be subnormals, which are slow.
            if (converted < tile.ring_rows) __builtin_memset(floats + at, 0, ring_stride - at);
        }
        Byte *target = tile.target + offset(row, tile.target_row_stride) + channel;
        for (size_t first = 0; first < tile.across.outputs; first += depthwise_pixels) {
            F32 sums[depthwise_pixels] = {};
            const Byte *weights = tile.weights + channel * sizeof(float);
            for (size_t down = 0; down < tile.down.taps; ++down) {
                const Byte *cell =
                    ring_row(row * tile.down.output_step + down * tile.down.tap_step) + first * pixel_step;
                for (const Byte *end = weights + tile.across.taps * line_bytes; weights != end;
                     weights += line_bytes, cell += tap_step) {
                    const auto weight = load<F32>(weights);
                    NK_UNROLL
                    for (size_t pixel = 0; pixel < depthwise_pixels; ++pixel)
                        sums[pixel] = fused_multiply_add(load<F32>(cell + pixel * pixel_step), weight, sums[pixel]);
                }
            }
            NK_UNROLL
            for (size_t pixel = 0; pixel < depthwise_pixels; ++pixel, target += tile.target_column_stride)
                if (first + pixel < tile.across.outputs) rounder.write(target, as<U32>(convert<I32>(sums[pixel])));
        }
    }
}

void depthwise(const DepthwiseTile &tile, const Rounding &rounding) {
    const size_t step = tile.across.output_step;
    const auto convolve = step == 1 ? convolve_channels<1> : step == 2 ? convolve_channels<2> : convolve_channels<0>;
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

constexpr RequantizeKernels kernels{requantize, depthwise, sum, flip_signs};

} // namespace

extern constinit const KernelSet requantize_kernels = {.needs = needed_features, .requantize = &kernels};

} // namespace nk::NK_ISA
