// The part of the vocabulary (see simd.hpp) that is the same for all instruction sets with 16-byte vectors.
#pragma once

#include "simd/vector.hpp"

namespace nk::NK_ISA {

template <size_t bytes>
NK_INLINE U32 load_repeated(const Byte *address) {
    if constexpr (bytes == 4)
        return splat<U32>(load<uint32_t>(address));
    else
        return as<U32>(splat<U64>(load<uint64_t>(address)));
}

NK_INLINE U32 shift_down(U32 words, size_t bits) { return words >> static_cast<int>(bits); }

NK_INLINE bool any_sign(I8 bytes) { return ((as<U64>(bytes)[0] | as<U64>(bytes)[1]) & 0x8080808080808080) != 0; }

struct FirstBytes {
    size_t words;

    NK_INLINE explicit FirstBytes(size_t bytes) : words(bytes / 4) {}
    template <class AnyVector>
    NK_INLINE AnyVector read(const Byte *address) const {
        const auto half = [&](size_t first) -> uint64_t {
            if (words <= first) return 0;
            return words == first + 1 ? load<uint32_t>(address + 4 * first) : load<uint64_t>(address + 4 * first);
        };
        return as<AnyVector>(U64{half(0), half(2)});
    }
    template <class AnyVector>
    NK_INLINE void write(Byte *address, AnyVector values) const {
        NK_UNROLL
        for (size_t word = 0; word < lanes; ++word)
            if (word < words) store(address + 4 * word, as<U32>(values)[word]);
    }
};

template <size_t bytes>
NK_INLINE Vector<uint8_t, bytes> load_blocks(const Byte *address, ptrdiff_t) {
    return load<U8>(address);
}

} // namespace nk::NK_ISA
