#include "dispatch/tuning.hpp"

#include <algorithm>

namespace nk {

Tuning choose_tuning(long level2_bytes) {
    // The bounds cover systems that report nothing, and caches that a cluster of cores shares.
    const auto cache = static_cast<size_t>(std::clamp(level2_bytes, 256L << 10, 2048L << 10));
    return {
        .level2_bytes = cache,
        .left_block_bytes = cache * 3 / 8,
        .strip_bytes = cache / 8,
        .resident_pack_bytes = cache * 5 / 8,
        .gemm_block_bytes = cache / 2,
        .attention_block_bytes = cache / 4,
        .convolution_tile_bytes = cache / 6,
        .gemm_most_streams = cache >= (1 << 20) ? 64U : 16U,
    };
}

} // namespace nk
