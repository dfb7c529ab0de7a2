// More vocabulary for kernels that read and write whole vectors of bytes, on the sets with has.byte_pairs, which are
// AVX2 and AVX-512. Other sets get only the declarations. A block is 16 bytes of a vector.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

// Rounds to the nearest integer, and ties to even. NaN and whatever is out of range become INT32_MIN.
I32 round_to_integers(F32 values);

// Halves the width of the lanes, with saturation. Each block of the result has that block of `a` and then that of `b`.
I16 narrow_saturated(I32 a, I32 b);
I8 narrow_saturated(I16 a, I16 b);

I16 add_saturated(I16 a, I16 b);

// Fills a vector with equal pieces of whole blocks, one from each address.
template <size_t count>
U8 load_pieces(const Byte *const (&addresses)[count]);

#if defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)

NK_INLINE I32 round_to_integers(F32 values) {
    I32 integers;
    __asm__("vcvtps2dq %1, %0" : "=v"(integers) : "v"(values));
    return integers;
}

NK_INLINE I16 narrow_saturated(I32 a, I32 b) {
    I16 narrow;
    __asm__("vpackssdw %2, %1, %0" : "=v"(narrow) : "v"(a), "v"(b));
    return narrow;
}

NK_INLINE I8 narrow_saturated(I16 a, I16 b) {
    I8 narrow;
    __asm__("vpacksswb %2, %1, %0" : "=v"(narrow) : "v"(a), "v"(b));
    return narrow;
}

NK_INLINE I16 add_saturated(I16 a, I16 b) {
    I16 sums;
    __asm__("vpaddsw %2, %1, %0" : "=v"(sums) : "v"(a), "v"(b));
    return sums;
}

template <size_t count>
NK_INLINE U8 load_pieces(const Byte *const (&addresses)[count]) {
    if constexpr (count == 1) return load<U8>(addresses[0]);
#ifdef __AVX512F__
    else if constexpr (vector_bytes / count == 32)
        return as<U8>(
            _mm512_inserti64x4(_mm512_castsi256_si512(load<__m256i>(addresses[0])), load<__m256i>(addresses[1]), 1));
    else if constexpr (count == 4) {
        __m512i pieces = _mm512_castsi128_si512(load<__m128i>(addresses[0]));
        pieces = _mm512_inserti32x4(pieces, load<__m128i>(addresses[1]), 1);
        pieces = _mm512_inserti32x4(pieces, load<__m128i>(addresses[2]), 2);
        return as<U8>(_mm512_inserti32x4(pieces, load<__m128i>(addresses[3]), 3));
    }
#endif
    else
        return as<Vector<uint8_t, 16 * count>>(
            _mm256_set_m128i(load<__m128i>(addresses[1]), load<__m128i>(addresses[0])));
}

#endif

} // namespace nk::NK_ISA
