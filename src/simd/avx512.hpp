// The vocabulary on AVX-512 (F, DQ, BW and VL), with the engines of whichever extensions this object is compiled for.
#pragma once

#include "base/basics.hpp"
#include "base/features.hpp"

// gcc 12 takes the deliberately undefined operands inside its own intrinsics for mistakes.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

namespace nk::NK_ISA {
inline constexpr size_t vector_bytes = 64;
inline constexpr size_t vector_registers = 32;
} // namespace nk::NK_ISA

#include "simd/vector.hpp"

namespace nk::NK_ISA {

#ifdef __AVX512VNNI__
inline constexpr bool has_int8_quads = true;
NK_INLINE U32 multiply_add_quads(U8 a, I8 b, U32 sum) {
    return as<U32>(_mm512_dpbusd_epi32(as<__m512i>(sum), as<__m512i>(a), as<__m512i>(b)));
}
#else
inline constexpr bool has_int8_quads = false;
#endif

#ifdef __AVX512BF16__
inline constexpr bool has_bf16_pairs = true;
NK_INLINE F32 multiply_add_bf16(U16 a, U16 b, F32 sum) {
    return _mm512_dpbf16_ps(sum, as<__m512bh>(a), as<__m512bh>(b));
}
#else
inline constexpr bool has_bf16_pairs = false;
#endif

inline constexpr Features needed_features =
    feature::avx512_family | (has_int8_quads ? feature::avx512vnni : 0) | (has_bf16_pairs ? feature::avx512bf16 : 0);

template <class AnyVector>
NK_INLINE AnyVector in_register(AnyVector value) {
    __asm__("" : "+v"(value));
    return value;
}

// Spelled out, because gcc picks forms that overwrite a factor and then moves and spills sums to make up for it.
NK_INLINE F32 multiply_add(F32 a, F32 b, F32 sum) {
    __asm__("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}
NK_INLINE F64 multiply_add(F64 a, F64 b, F64 sum) {
    __asm__("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}

inline constexpr bool has_repeating_operands = true;
NK_INLINE F32 multiply_add_repeated(const Byte *a, F32 b, F32 sum) {
    __asm__("vfmadd231ps %2%{1to16%}, %1, %0" : "+v"(sum) : "v"(b), "m"(*reinterpret_cast<const float *>(a)));
    return sum;
}
NK_INLINE F64 multiply_add_repeated(const Byte *a, F64 b, F64 sum) {
    __asm__("vfmadd231pd %2%{1to8%}, %1, %0" : "+v"(sum) : "v"(b), "m"(*reinterpret_cast<const double *>(a)));
    return sum;
}

NK_INLINE U32 multiply_add_pairs(I16 a, I16 b, U32 sum) {
    U32 products;
    __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sum), "=&v"(products) : "v"(a), "v"(b));
    return sum;
}

inline constexpr bool has_byte_pairs = true;
NK_INLINE U32 multiply_add_small_quads(U8 a, I8 b, U32 sum) {
    U32 products;
    __asm__("vpmaddubsw %3, %2, %1\n\tvpmaddwd %4, %1, %1\n\tvpaddd %1, %0, %0"
            : "+v"(sum), "=&v"(products)
            : "v"(a), "v"(b), "v"(splat<I16>(1)));
    return sum;
}

NK_INLINE U32 multiply_pairs(I16 a, I16 b) { return as<U32>(_mm512_madd_epi16(as<__m512i>(a), as<__m512i>(b))); }

template <size_t bytes>
NK_INLINE U32 load_repeated(const Byte *address) {
    U32 repeated;
    if constexpr (bytes == 4)
        __asm__("vbroadcastss %1, %0" : "=v"(repeated) : "m"(*reinterpret_cast<const float *>(address)));
    else
        __asm__("vbroadcastsd %1, %0" : "=v"(repeated) : "m"(*reinterpret_cast<const double *>(address)));
    return repeated;
}

template <class Wide, class Type>
NK_INLINE Wide load_widened(const Byte *address) {
    constexpr bool is_signed = std::is_signed_v<Type>;
    if constexpr (sizeof(Type) == 2)
        return as<Wide>(_mm512_cvtepu16_epi32(load<__m256i>(address)));
    else if constexpr (lanes_of<Wide> == 32) {
        const auto narrow = load<__m256i>(address);
        return as<Wide>(is_signed ? _mm512_cvtepi8_epi16(narrow) : _mm512_cvtepu8_epi16(narrow));
    } else {
        const auto narrow = load<__m128i>(address);
        return as<Wide>(is_signed ? _mm512_cvtepi8_epi32(narrow) : _mm512_cvtepu8_epi32(narrow));
    }
}

template <class Type>
NK_INLINE void store_narrowed(Byte *address, U32 value) {
    if constexpr (sizeof(Type) == 2)
        store(address, _mm512_cvtepi32_epi16(as<__m512i>(value)));
    else
        store(address, _mm512_cvtepi32_epi8(as<__m512i>(value)));
}

NK_INLINE bool any_sign(I8 bytes) { return _mm512_movepi8_mask(as<__m512i>(bytes)) != 0; }

NK_INLINE F32 load_f16(const Byte *address) { return _mm512_cvtph_ps(load<__m256i>(address)); }
NK_INLINE void store_f16(Byte *address, F32 value) {
    store(address, _mm512_maskz_cvtps_ph(0xFFFF, value, _MM_FROUND_TO_NEAREST_INT));
}
NK_INLINE F64 load_f32_as_f64(const Byte *address) { return _mm512_cvtps_pd(load<__m256>(address)); }

template <size_t bytes>
NK_INLINE Vector<uint8_t, bytes> load_blocks(const Byte *address, [[maybe_unused]] ptrdiff_t stride) {
    using Result = Vector<uint8_t, bytes>;
    if constexpr (bytes == 16)
        return load<Result>(address);
    else {
        const __m256i low = _mm256_set_m128i(load<__m128i>(address + stride), load<__m128i>(address));
        if constexpr (bytes == 32)
            return as<Result>(low);
        else {
            const __m512i three =
                _mm512_inserti32x4(_mm512_castsi256_si512(low), load<__m128i>(address + 2 * stride), 2);
            return as<Result>(_mm512_inserti32x4(three, load<__m128i>(address + 3 * stride), 3));
        }
    }
}

} // namespace nk::NK_ISA
