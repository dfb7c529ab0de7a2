// A window is a copy of the inputs that a tile of a convolution reads, with the channels adjacent and the padding
// filled in. Along each side it normally holds each input once, as layout::compact_dimension arranges them. If a
// dilation or a stride would make that longer than outputs x taps, it holds the taps of each output in turn.
//
// For the indirect kernels, a table of pointers into the image can take the place of the copy.
#pragma once

#include "contract/q_matmul.hpp"
#include "ops/layout/lowering.hpp"
#include "ops/q_matmul/filters.hpp"
#include "ops/q_matmul/requantizer.hpp"

namespace nk::q_matmul {

// One call of a convolution, after its arguments have been checked.
struct Convolution {
    Images x;
    Images y;
    FilterLayout filters;
    const void *packed = nullptr;
    nk_convolution_t geometry{};
    Requantization requantization{};
};

// Some of the outputs of one image.
struct OutputTile {
    size_t image;
    Range sides[2]; // down and across
};

// The shape of the copy, [rows][columns][channels]. Strides are in bytes.
struct Window {
    WindowSide sides[2];
    size_t column_stride;
    size_t row_stride;

    [[nodiscard]] size_t cells(size_t side) const { return sides[side].cells_for(sides[side].outputs); }
    [[nodiscard]] size_t bytes() const { return cells(0) * row_stride; }
};

// Writes the addresses of `count` cells that are `stride` bytes apart.
inline void point_evenly(const Byte *first, ptrdiff_t stride, size_t count, const Byte **cells) {
    for (size_t cell = 0; cell < count; ++cell) cells[cell] = first + offset(cell, stride);
}

class WindowPlan {
  public:
    // For tiles of up to so many outputs down and across.
    WindowPlan(const Convolution &convolution, size_t down, size_t across);

    [[nodiscard]] const WindowSide &side(size_t index) const { return sides_[index]; }
    [[nodiscard]] size_t cells() const {
        return sides_[0].cells_for(sides_[0].outputs) * sides_[1].cells_for(sides_[1].outputs);
    }

    // Copies a tile's window to `target`. For a depthwise convolution, `channels` are those of the output.
    Window copy(const KernelTable &table, const OutputTile &tile, Range channels, size_t column_stride,
                Byte *target) const;

    // Whether the cells are evenly spaced in the image, which `point` needs.
    [[nodiscard]] bool is_compact() const { return is_compact_[0] && is_compact_[1]; }

    // Writes the address of `channel` in the image for each cell of a tile's window, or `padding` for a cell outside
    // the image. The result has no strides.
    Window point(const OutputTile &tile, size_t channel, const Byte *padding, const Byte **cells) const;

  private:
    const Convolution &convolution_;
    WindowSide sides_[2] = {};
    bool is_compact_[2] = {};
    layout::Placement placement_;
};

} // namespace nk::q_matmul
