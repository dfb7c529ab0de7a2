// The loop of the bandwidth probes, which each architecture inlines with its own vectors.
#pragma once

#include <cstddef>

namespace bench {

// Between them, the streams prefetch this far ahead: more than a core's bandwidth times the latency of memory.
inline constexpr size_t prefetch_bytes = 4096;

/// Reads `streams` equal parts of the bytes side by side, each prefetched `ahead` bytes early unless that is 0.
template <typename Vector, size_t streams, size_t ahead>
[[gnu::always_inline]] inline void read_streams(const std::byte *bytes, size_t size) {
    constexpr size_t line_bytes = 64;
    const size_t length = size / streams;
    for (size_t offset = 0; offset < length; offset += line_bytes) {
#pragma GCC unroll 8
        for (size_t stream = 0; stream < streams; ++stream) {
            const std::byte *line = bytes + stream * length + offset;
            if constexpr (ahead != 0) __builtin_prefetch(line + ahead);
            const auto *vectors = reinterpret_cast<const volatile Vector *>(line);
#pragma GCC unroll 4
            for (size_t index = 0; index < line_bytes / sizeof(Vector); ++index)
                [[maybe_unused]] const Vector loaded = vectors[index];
        }
    }
}

} // namespace bench
