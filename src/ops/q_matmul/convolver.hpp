// The blocking loop of convolution. One worker takes a tile of output pixels through a range of their channels.
//
//      image --> window --> patches (im2col) --> dots::Driver --> Requantizer --> outputs     dense or grouped
//        |          |       [pixels, taps x channels]  x filters
//        |          +-----> depthwise kernel ---------------------------------> outputs     depthwise
//        |          v
//        +-----> pointers to the cells --> indirect kernels ------------------> outputs     either
//
// The window is a copy of the inputs that the tile reads, with the channels adjacent and the padding filled in. A patch
// is what one output pixel reads of it, so the patches are the left rows of a q_matmul. A 1 x 1 filter needs neither
// copy if the image's channels are already adjacent.
//
// The indirect kernels take the usual filters, which are i8 without a zero point, on the CPUs that have such kernels.
// They read a u8 image whose channels are adjacent in place, and any other through its window.
#pragma once

#include "ops/q_matmul/window.hpp"

namespace nk::q_matmul {

// Which way through the diagram a convolution takes.
struct Method {
    bool is_indirect = false;
    // A group of four weights must not straddle two taps, and a tap of a few channels does not repay fetching its
    // pointers. For such filters the indirect kernel gets the patches, as the cells of a 1 x 1 filter.
    bool points_at_patches = false;
    bool points_at_image = false;

    Method(const KernelTable &table, const Convolution &convolution);
};

struct ConvolutionPlan : Method {
    const KernelTable &table;
    const Convolution &convolution;
    size_t tile[2]; // the most outputs down and across
    WindowPlan windows;

    // Without VNNI, vpmaddubsw is the fastest engine, but it saturates. It cannot if the weights are within [-64, 64],
    // so such filters take the kernel's shortcut. That needs unsigned inputs, as the indirect kernels do, so `flips`
    // adds 128 to signed ones and to their zero point.
    bool takes_shortcut = false;
    bool flips = false;
    Requantization requantization;
    // The rows of the window that the depthwise kernel keeps as f32, in a ring buffer.
    size_t ring_rows = 0;

    // Offsets into scratch, after the driver's or the ring.
    size_t window = 0;
    size_t patches = 0;
    size_t row_addends = 0;
    size_t results = 0;
    size_t cells = 0;
    size_t tap_cells = 0;
    size_t partial_strip = 0;
    size_t scratch_bytes = 0;

    ConvolutionPlan(const KernelTable &table, const Convolution &convolution, size_t down, size_t across);

    // Lays out the scratch. Returns false if its size overflows.
    bool reserve();

    [[nodiscard]] const ProductKernel &kernel() const;
};

class Convolver {
  public:
    Convolver(const ConvolutionPlan &plan, Worker &worker)
        : plan_(plan), convolution_(plan.convolution), scratch_(worker.scratch()), worker_(worker) {}

    // The channels are whole groups, or begin at a multiple of 16 within one bank.
    void convolve(const OutputTile &tile, Range channels) const;

  private:
    [[nodiscard]] Matrix patches_of(const Window &window, const Byte *bytes) const;
    void multiply(const Matrix &patches, Range channels, Grid target) const;
    void convolve_dense(const OutputTile &tile, Range channels, Grid target) const;
    void convolve_depthwise(const OutputTile &tile, Range channels, Grid target) const;
    void convolve_strips(IndirectTile indirect, Range channels, Grid target) const;
    void convolve_indirectly(const OutputTile &tile, Range channels, Grid target) const;

    const ConvolutionPlan &plan_;
    const Convolution &convolution_;
    Byte *scratch_;
    Worker &worker_;
};

Status convolve(const KernelTable &table, const Convolution &convolution, const Execution &execution);

} // namespace nk::q_matmul
