// Reads the end of a row of any type, which may stop in the middle of a vector, of a word or even of a byte.
#pragma once

#include "formats/element.hpp"
#include "simd/simd.hpp"

namespace nk::NK_ISA {

// `count` elements, followed by zeros to fill `bytes`. No byte beyond those elements is read. It is put together in
// registers, since a vector that is loaded from several smaller stores must wait for them to reach the cache.
template <nk_type_t type, size_t bytes>
struct Tail {
    U32 vectors[divide_up(bytes, vector_bytes)];

    NK_INLINE Tail(const Byte *first, size_t count) {
        const size_t bits = count * elements[type].bits;
        const size_t whole = bits / 32 * 4; // the bytes in whole words
        uint32_t rest = 0;
        if constexpr (elements[type].bits < 32) {
            for (size_t at = 0; 8 * at < bits % 32; ++at) rest |= uint32_t{first[whole + at]} << 8 * at;
            rest &= (1U << bits % 32) - 1;
        }
        NK_UNROLL
        for (size_t at = 0; at < bytes; at += vector_bytes) {
            U32 &words = vectors[at / vector_bytes];
            words = whole > at ? FirstBytes(smaller(whole - at, vector_bytes)).read<U32>(first + at) : U32{};
            if (bits % 32 != 0)
                words = lane_numbers<U32>() == static_cast<uint32_t>((whole - at) / 4) ? splat<U32>(rest) : words;
        }
    }
    [[nodiscard]] NK_INLINE const Byte *data() const { return reinterpret_cast<const Byte *>(vectors); }
};

} // namespace nk::NK_ISA
