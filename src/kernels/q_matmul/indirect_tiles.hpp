// The kernels of indirect convolution, which find each input pixel through a pointer (see IndirectTile). They multiply
// unsigned inputs by the signed weights of the pack, four products to a lane, and requantize from registers.
//
//     output pixel   pointers, one for each cell of the filter      [filters: 4 channels in each lane]
//         0          [cell 0][cell 1] ...  -> the input's channels  [ sums ] ... [ sums ]
//        ...                                                               ...
//         5          [cell 0][cell 1] ...                           [ sums ] ... [ sums ]
#pragma once

#include "kernels/engines/engines.hpp"
#include "kernels/q_matmul/rounder.hpp"

namespace nk::NK_ISA {

// Each step broadcasts four channels of each of six output pixels' cells, and multiplies them by `width` vectors of
// filters. A taller tile would run out of general registers for its pointers.
template <size_t width>
class DenseTiles {
  public:
    static constexpr size_t panels = width * lanes / panel_lanes;

    // Covers all the pixels with tiles of six and of five, which leaves no row spare from 20 pixels on.
    static void convolve(const IndirectTile &tile, const Rounding &rounding, size_t first_panel) {
        const size_t pixels = tile.outputs[0] * tile.outputs[1];
        const size_t tiles = divide_up(pixels, tallest);
        DenseTiles loop(tile, rounding, first_panel, tiles);
        for (size_t remaining = tiles; remaining != 0; --remaining) {
            if (pixels - loop.pixel_ > remaining * (tallest - 1))
                loop.multiply<tallest>(pixels);
            else
                loop.multiply<tallest - 1>(pixels);
        }
    }

  private:
    static constexpr size_t tallest = 6;
    static constexpr size_t panel_vectors = panel_lanes / lanes;

    NK_INLINE DenseTiles(const IndirectTile &tile, const Rounding &rounding, size_t first_panel, size_t tiles)
        : tile_(tile), rounder_(rounding), addends_(rounding.addends + first_panel * panel_lanes),
          multipliers_(rounding.multipliers + first_panel * panel_lanes),
          panels_(tile.panels + first_panel * tile.panel_stride), target_(tile.target + first_panel * panel_lanes),
          upcoming_(reinterpret_cast<uintptr_t>(panels_) + panels * tile.panel_stride),
          upcoming_step_(smaller(line_bytes, divide_up(panels * line_bytes, tiles))) {}

    // Steps to the next output pixel, unless this is the last. A tile with spare rows computes the last one repeatedly.
    NK_INLINE void advance(size_t pixels) {
        if (pixel_ + 1 == pixels) return;
        ++pixel_;
        target_ += tile_.target_stride;
        cell_ += tile_.cell_steps[1];
        if (++column_ != tile_.outputs[1]) return;
        column_ = 0;
        cell_ += tile_.cell_steps[0] - tile_.outputs[1] * tile_.cell_steps[1];
    }

    template <size_t height>
    NK_INLINE void multiply(size_t pixels) {
        const Byte *const *cells[height];
        Byte *targets[height];
        U32 sums[height][width];
        NK_UNROLL
        for (size_t row = 0; row < height; ++row, advance(pixels)) {
            cells[row] = tile_.cells + cell_;
            targets[row] = target_;
            __builtin_prefetch(target_);
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector) sums[row][vector] = load<U32>(addends_ + vector * lanes);
        }
        const Byte *right = panels_;
        const size_t stride = tile_.panel_stride;
        const size_t end = tile_.first_channel + tile_.tap_channels;
        size_t tap = 0;
        do {
            const Byte *left[height];
            NK_UNROLL
            for (size_t row = 0; row < height; ++row) left[row] = cells[row][tile_.tap_cells[tap]] + end;
            auto channel = -static_cast<ptrdiff_t>(tile_.tap_channels);
            do {
                I8 filters[width];
                NK_UNROLL
                for (size_t vector = 0; vector < width; ++vector)
                    filters[vector] = in_register(
                        load<I8>(right + vector / panel_vectors * stride + vector % panel_vectors * vector_bytes));
                NK_UNROLL
                for (size_t row = 0; row < height; ++row) {
                    const auto inputs = as<I8>(load_repeated<4>(left[row] + channel));
                    NK_UNROLL
                    for (size_t vector = 0; vector < width; ++vector)
                        Int8Engine<true>::step(sums[row][vector], inputs, filters[vector]);
                }
                prefetch(upcoming_);
                upcoming_ += upcoming_step_;
                right = opaque(right + line_bytes);
                channel = opaque(channel + 4);
            } while (channel < 0);
        } while (++tap != tile_.taps);

        constexpr size_t together = 4 / width; // the rows whose results fill one vector
        NK_UNROLL
        for (size_t first = 0; first < height; first += together) {
            I32 scaled[4];
            NK_UNROLL
            for (size_t index = 0; index < 4; ++index)
                scaled[index] = rounder_.scale(sums[smaller(first + index / width, height - 1)][index % width],
                                               load<F32>(multipliers_ + index % width * lanes));
            const U8 bytes = rounder_.narrow(scaled);
            NK_UNROLL
            for (size_t row = 0; row < together; ++row)
                if (first + row < height) store_piece<together>(targets[first + row], bytes, row);
        }
    }

    const IndirectTile &tile_;
    Rounder rounder_;
    const int32_t *addends_;
    const float *multipliers_;
    const Byte *panels_;
    Byte *target_;
    // Between them, the tiles prefetch the panels that follow theirs.
    uintptr_t upcoming_;
    size_t upcoming_step_;
    size_t pixel_ = 0;
    size_t column_ = 0;
    size_t cell_ = 0;
};

// Takes the panels from `panel` on, in the widest tiles that they fill.
template <size_t width>
void convolve_dense(const IndirectTile &tile, const Rounding &rounding, size_t panel) {
    for (; panel + DenseTiles<width>::panels <= tile.panel_count; panel += DenseTiles<width>::panels)
        DenseTiles<width>::convolve(tile, rounding, panel);
    if constexpr (DenseTiles<width>::panels > 1) convolve_dense<width / 2>(tile, rounding, panel);
}

// A shuffle that interleaves the low or the high halves of each block of two vectors, whose lanes have `size` bytes.
template <size_t size, size_t half>
struct InterleaveBlocks {
    static constexpr size_t block = 16 / size;
    static constexpr size_t source(size_t lane) {
        return lane % 2 * (vector_bytes / size) + lane / block * block + half * block / 2 + lane % block / 2;
    }
};

// Interleaves four taps, so that each lane holds those of one channel, and adds their products. Block b of sums[k] has
// the four channels from 16 b + 4 k on, which is the order that Rounder::narrow_blocks undoes.
template <size_t half = 0>
NK_INLINE void add_four_taps(U32 (&sums)[4], const U8 (&taps)[4], const I8 *weights) {
    const auto first = as<U16>(shuffle<InterleaveBlocks<1, half>>(taps[0], taps[1]));
    const auto second = as<U16>(shuffle<InterleaveBlocks<1, half>>(taps[2], taps[3]));
    Int8Engine<true>::step(sums[2 * half], as<I8>(shuffle<InterleaveBlocks<2, 0>>(first, second)), weights[2 * half]);
    Int8Engine<true>::step(sums[2 * half + 1], as<I8>(shuffle<InterleaveBlocks<2, 1>>(first, second)),
                           weights[2 * half + 1]);
    if constexpr (half == 0) add_four_taps<1>(sums, taps, weights);
}

// A depthwise convolution of as many channels as fill a vector of bytes when it holds `pixels` adjacent pixels. If
// `fixed_taps` is not 0 the filter has that many taps, so the loop is unrolled and the weights stay in registers.
template <size_t pixels, size_t fixed_taps>
void convolve_depthwise_panels(const IndirectTile &given, const Rounding &rounding, size_t first_panel) {
    const IndirectTile tile = given; // a copy that the stores cannot alias
    const Rounder rounder(rounding);
    // Takes block `index` of a line of each panel.
    const auto gather = [&](const void *lines, size_t stride, size_t index) __attribute__((always_inline)) {
        const Byte *blocks[vector_blocks];
        NK_UNROLL
        for (size_t block = 0; block < vector_blocks; ++block)
            blocks[block] = static_cast<const Byte *>(lines) +
                            (first_panel + block % (vector_blocks / pixels)) * stride + 16 * index;
        return load_pieces(blocks);
    };
    U32 addends[4];
    F32 multipliers[4];
    NK_UNROLL
    for (size_t index = 0; index < 4; ++index) {
        addends[index] = as<U32>(gather(rounding.addends, line_bytes, index));
        multipliers[index] = as<F32>(gather(rounding.multipliers, line_bytes, index));
    }
    const size_t taps = fixed_taps != 0 ? fixed_taps : tile.taps;
    I8 fixed_weights[fixed_taps + 3];
    I8 *const weights = fixed_taps != 0 ? fixed_weights : reinterpret_cast<I8 *>(tile.weights);
    constexpr size_t unrolled_taps = round_up(fixed_taps, 4);
    // Calls visit(tap) for the first tap of each group of the panels.
    const auto for_groups = [&](const auto &visit) __attribute__((always_inline)) {
        NK_UNROLL
        for (size_t tap = 0; tap != unrolled_taps; tap += 4) visit(tap);
        for (size_t tap = 0; fixed_taps == 0 && tap < taps; tap += 4) visit(tap);
    };
    for_groups([&](size_t tap) __attribute__((always_inline)) {
        NK_UNROLL
        for (size_t index = 0; index < 4; ++index)
            weights[tap + index] = as<I8>(gather(tile.panels + tap * panel_lanes, tile.panel_stride, index));
    });

    const size_t channel = tile.first_channel + first_panel * panel_lanes;
    for (size_t row = 0; row < tile.outputs[0]; ++row) {
        Byte *const target =
            tile.target + offset(row * tile.outputs[1], tile.target_stride) + first_panel * panel_lanes;
        for (size_t first = 0; first < tile.outputs[1]; first += pixels) {
            // At the end of a row, the spare pixels repeat the last.
            const auto column = [&](size_t pixel) __attribute__((always_inline)) {
                return pixel == 0 ? first : smaller(first + pixel, tile.outputs[1] - 1);
            };
            const Byte *const *cells[pixels];
            NK_UNROLL
            for (size_t pixel = 0; pixel < pixels; ++pixel)
                cells[pixel] = opaque(tile.cells + row * tile.cell_steps[0] + column(pixel) * tile.cell_steps[1]);
            U32 sums[4] = {addends[0], addends[1], addends[2], addends[3]};
            for_groups([&](size_t tap) __attribute__((always_inline)) {
                U8 inputs[4];
                NK_UNROLL
                for (size_t index = 0; index < 4; ++index) {
                    // The weights beyond the last tap are zeros, so any input will do for them.
                    const size_t cell = tile.tap_cells[smaller(tap + index, taps - 1)];
                    const Byte *addresses[pixels];
                    NK_UNROLL
                    for (size_t pixel = 0; pixel < pixels; ++pixel) addresses[pixel] = cells[pixel][cell] + channel;
                    inputs[index] = load_pieces(addresses);
                }
                add_four_taps(sums, inputs, weights + tap);
            });
            I32 scaled[4];
            NK_UNROLL
            for (size_t index = 0; index < 4; ++index) scaled[index] = rounder.scale(sums[index], multipliers[index]);
            const U8 bytes = rounder.narrow_blocks(scaled);
            NK_UNROLL
            for (size_t pixel = 0; pixel < pixels; ++pixel)
                store_piece<pixels>(target + offset(column(pixel), tile.target_stride), bytes, pixel);
        }
    }
}

// Panels that are too few to fill a vector share it among several pixels. Nearly all filters in use are 3 x 3.
template <size_t pixels>
void convolve_depthwise(const IndirectTile &tile, const Rounding &rounding, size_t panel) {
    constexpr size_t panels = vector_blocks / pixels;
    const auto convolve = tile.taps == 9 ? convolve_depthwise_panels<pixels, 9> : convolve_depthwise_panels<pixels, 0>;
    for (; panel + panels <= tile.panel_count; panel += panels) convolve(tile, rounding, panel);
    if constexpr (panels > 1) convolve_depthwise<2 * pixels>(tile, rounding, panel);
}

} // namespace nk::NK_ISA
