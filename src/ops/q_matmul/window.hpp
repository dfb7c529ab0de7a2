// What a tile of a convolution's outputs reads of the image, gathered with the channels side by side and the padding
// filled in. Along each side that is the compaction of the tile; or, where a dilation or a stride would leave most of
// that unused, the taps of each output.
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

// The gathered bytes, [rows][columns][channels].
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

    // For a depthwise convolution, the channels are those of the output.
    Window gather(const KernelTable &table, const OutputTile &tile, Range channels, size_t column_stride,
                  Byte *target) const;

  private:
    const Convolution &convolution_;
    WindowSide sides_[2] = {};
    bool is_compact_[2] = {};
    layout::Placement placement_;
};

} // namespace nk::q_matmul
