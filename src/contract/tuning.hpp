// The tuning record: every size and threshold by which operations fit their work to a CPU's caches. dispatch/tuning.cpp
// chooses it at load. No size here changes a bit of any result.
//
// Register tiles are fixed when the kernels are compiled, so their shapes are in kernels/engines/ instead.
#pragma once

#include "base/basics.hpp"

namespace nk {

struct Tuning {
    size_t level2_bytes = 0; // of one core

    // The shares of the second-level cache that stay in it while something else streams past.
    size_t left_block_bytes = 0; // the prepared left rows of a product: MC x KC
    size_t strip_bytes = 0;      // one strip of right panels, KC x NR. The next strip, being fetched, takes as much
    size_t gemm_block_bytes = 0; // the block of gemm's right operand, KC x NC, which unprepared left rows pass
    size_t attention_block_bytes = 0;  // the queries and results of a block of rows, which tiles of keys pass
    size_t convolution_tile_bytes = 0; // a tile's im2col patches or its depthwise window. Its results take as much

    // Where depth is cut into blocks, the running sums of one block of rows take at most this much. Left rows are
    // prepared again for each such block of columns.
    size_t running_sums_bytes = size_t{2} << 20;

    // With ample_rows in a block, fetching or decoding a strip is a small part of the time that is spent on it. Down to
    // sufficient_rows, it is better to give up rows than to cut the depth and keep running sums in memory.
    size_t ample_rows = 180;
    size_t sufficient_rows = 120;

    // A product of one tile's rows is bound by memory. It prefetches the whole next strip while a panel has at most
    // short_panel_bytes. In longer panels it prefetches stream_distance bytes ahead: 4 KiB over its four panels, which
    // is more than memory delivers within its latency. Twice that distance is 5% slower on Zen 3.
    size_t short_panel_bytes = 16 << 10;
    size_t stream_distance = 1024;

    // The left rows of a block at precision int8. With the fewest, decoding the weights takes a tenth of the time; the
    // f32 sums of the most take half the first-level cache.
    size_t fewest_rounded_rows = 16;
    size_t most_rounded_rows = 128;

    // gemm copies its right block into strips only for this many left rows; fewer use an element too seldom to repay
    // it.
    size_t gemm_rows_worth_a_copy = 48;
    // A transposed left operand costs gemm a cache line for each step. Beyond this depth the driver prepares it
    // instead.
    size_t gemm_deepest_transposed = 128;

    // The output pixels of a convolution's tile. With fewer than the fewest, fetching the filters again for each tile
    // costs a large share of its time; more than the most saves nothing further.
    size_t fewest_convolution_pixels = 100;
    size_t most_convolution_pixels = 800;
    // The input columns of a depthwise tile, so that its ring of f32 rows stays in the first-level cache.
    size_t widest_depthwise_window = 116;
};

} // namespace nk
