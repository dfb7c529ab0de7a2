// The tuning record: the main sizes and thresholds by which operations fit their work to a CPU's caches.
// dispatch/tuning.cpp chooses it at load. No size here changes a bit of any result.
//
// Register tiles are fixed when the kernels are compiled, so their shapes are in kernels/ instead.
#pragma once

#include "base/basics.hpp"

namespace nk {

struct Tuning {
    size_t level2_bytes = 0; // of one core

    // Each of these is a share of the second-level cache, for data that stays there while something else streams past.
    size_t left_block_bytes = 0; // the prepared left rows of a product, MC x KC
    size_t strip_bytes = 0;      // one strip of right panels, KC x NR; the prefetched next strip takes as much again
    // A pack of up to this size stays in the cache itself. The left rows then stream past it, in blocks of half
    // of strip_bytes.
    size_t resident_pack_bytes = 0;
    size_t gemm_block_bytes = 0;       // the block of gemm's right operand, KC x NC, while the left rows stream
    size_t attention_block_bytes = 0;  // the queries and results of a block of rows, while the keys stream
    size_t convolution_tile_bytes = 0; // a tile's im2col patches or depthwise window; its results take as much again

    // Where depth is cut into blocks, the running sums of one block of rows take at most this much. Left rows are
    // prepared again for each such block of columns.
    size_t running_sums_bytes = size_t{2} << 20;

    // With ample_rows in a block, fetching or decoding a strip is a small part of the time that is spent on it. Down to
    // sufficient_rows, it is better to give up rows than to cut the depth and keep running sums in memory.
    size_t ample_rows = 180;
    size_t sufficient_rows = 120;

    // A product with no more left rows than one tile is bound by memory. If a panel has at most short_panel_bytes, the
    // tile prefetches the whole next strip. In longer panels it prefetches stream_distance bytes ahead of where it
    // reads. Over a strip's four panels that keeps 4 KiB in flight, which is enough to hide the latency of memory.
    // Twice that distance is 5% slower on Zen 3.
    size_t short_panel_bytes = 16 << 10;
    size_t stream_distance = 1024;

    // At the precisions int8 and fast, a staged piece of the weights stays in a first-level cache of 32 KiB.
    size_t staged_piece_bytes = 27 << 10;
    // The limits on a block of left rows that are rounded to int8. Each block decodes all the weights again, which for
    // an IQ type takes as long as 10 to 20 rows do.
    size_t rounded_block_bytes = size_t{2} << 20;
    size_t most_rounded_rows = 384;

    // gemm copies its right block into strips only if at least this many left rows will read it and so repay the copy.
    size_t gemm_rows_worth_a_copy = 48;
    // Reading a transposed left operand in place costs gemm a cache line for each element of depth. Beyond this depth
    // it copies the left rows first.
    size_t gemm_deepest_transposed = 128;
    // With few left rows, gemm reads at most this many right rows at once, and prefetches as many. Rows that lie a
    // power of two apart compete for a few sets of the second-level cache: on Zen 3, 64 of them are half as fast as 16.
    size_t gemm_most_streams = 0;

    // The limits on the output pixels of a convolution's tile. Every tile reads all the filters again, which takes a
    // large share of the time of a tile below the lower limit. Above the upper limit a larger tile is no faster.
    size_t fewest_convolution_pixels = 100;
    size_t most_convolution_pixels = 800;
    // The most input columns of a depthwise tile, so that its ring of f32 rows stays in the first-level cache.
    size_t widest_depthwise_window = 116;
};

} // namespace nk
