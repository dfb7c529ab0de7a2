// A window is a copy of the inputs that a tile of a convolution reads, with the channels adjacent and the padding
// filled in. Along each side it normally holds each input once, as layout::compact_dimension arranges them. If a
// dilation or a stride would make that longer than outputs x taps, it holds the taps of each output in turn.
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

    [[nodiscard]] size_t bytes() const { return sides[0].cells_for(sides[0].outputs) * row_stride; }
};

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

  private:
    const Convolution &convolution_;
    WindowSide sides_[2] = {};
    bool is_compact_[2] = {};
    layout::Placement placement_;
};

} // namespace nk::q_matmul
