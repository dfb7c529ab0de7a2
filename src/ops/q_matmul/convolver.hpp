// One worker's state in a convolution: takes a tile of outputs through a range of their channels.
//
// A dense or grouped tile copies its patches out of the window, and those are the left rows of a q_matmul. A depthwise
// one hands the window to a kernel of its own.
#pragma once

#include "ops/q_matmul/window.hpp"

namespace nk::q_matmul {

struct ConvolutionPlan {
    const KernelTable &table;
    const Convolution &convolution;
    size_t tile[2]; // the most outputs down and across
    WindowPlan windows;

    // Against small weights, the byte-pair instruction is exact on any unsigned bytes. Signed ones are made so.
    bool takes_shortcut = false;
    bool flips = false;
    Requantization requantization;
    size_t ring_rows = 0;

    // Offsets into scratch, after the driver's or the ring.
    size_t window = 0;
    size_t patches = 0;
    size_t row_addends = 0;
    size_t results = 0;
    size_t scratch_bytes = 0;

    ConvolutionPlan(const KernelTable &table, const Convolution &convolution, size_t down, size_t across);

    // Returns whether the scratch has a size.
    bool reserve();

    [[nodiscard]] const ProductKernel &kernel() const;
};

class Convolver {
  public:
    Convolver(const ConvolutionPlan &plan, Worker &worker)
        : plan_(plan), convolution_(plan.convolution), scratch_(worker.scratch()), worker_(worker) {}

    // The channels are whole groups, or begin at a multiple of 16 within one bank.
    void run(const OutputTile &tile, Range channels) const;

  private:
    [[nodiscard]] Matrix patches_of(const Window &window, const Byte *bytes) const;
    void multiply(const Matrix &patches, Range channels, Grid target) const;
    void run_dense(const OutputTile &tile, Range channels, Grid target) const;
    void run_depthwise(const OutputTile &tile, Range channels, Grid target) const;

    const ConvolutionPlan &plan_;
    const Convolution &convolution_;
    Byte *scratch_;
    Worker &worker_;
};

Status convolve(const KernelTable &table, const Convolution &convolution, const Execution &execution);

} // namespace nk::q_matmul
