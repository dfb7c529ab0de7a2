#include "runtime/cpu.hpp"

#include <algorithm>

namespace nk {

size_t level2_cache_bytes() {
    // The bounds cover systems that report nothing, and caches that a cluster of cores shares.
    static const auto bytes = static_cast<size_t>(std::clamp(reported_level2_bytes(), 256L << 10, 2048L << 10));
    return bytes;
}

} // namespace nk
