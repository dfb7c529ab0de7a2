#include "runtime/cpu.hpp"

#include <algorithm>
#include <unistd.h>

namespace nk {

size_t level2_cache_bytes() {
    // The bounds cover systems that report nothing, and caches that a cluster of cores shares.
    static const auto bytes = static_cast<size_t>(std::clamp(sysconf(_SC_LEVEL2_CACHE_SIZE), 256L << 10, 2048L << 10));
    return bytes;
}

} // namespace nk
