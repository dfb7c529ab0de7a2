// The vocabulary on AVX-512 (F, DQ, BW and VL), with the engines of whichever extensions this object is compiled for.
#pragma once

#include "base/basics.hpp"
#include "base/features.hpp"
#include "simd/instructions.hpp"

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

#include "simd/x86_steps.hpp"

namespace nk::NK_ISA {

#ifdef __AVX512VNNI__
inline constexpr Features vnni_feature = feature::avx512vnni;
NK_INLINE U32 multiply_add_quads(U8 a, I8 b, U32 sum) {
    return as<U32>(_mm512_dpbusd_epi32(as<__m512i>(sum), as<__m512i>(a), as<__m512i>(b)));
}
NK_INLINE U32 fused_multiply_add_pairs(I16 a, I16 b, U32 sum) {
    return as<U32>(_mm512_dpwssd_epi32(as<__m512i>(sum), as<__m512i>(a), as<__m512i>(b)));
}
#else
inline constexpr Features vnni_feature = 0;
#endif

#ifdef __AVX512BF16__
inline constexpr Features bf16_feature = feature::avx512bf16;
NK_INLINE F32 multiply_add_bf16(U16 a, U16 b, F32 sum) {
    return _mm512_dpbf16_ps(sum, as<__m512bh>(a), as<__m512bh>(b));
}
#else
inline constexpr Features bf16_feature = 0;
#endif

#ifdef __AVX512VPOPCNTDQ__
inline constexpr Features popcount_feature = feature::avx512vpopcntdq;
NK_INLINE U32 count_bits(U32 words) { return as<U32>(_mm512_popcnt_epi32(as<__m512i>(words))); }
#else
inline constexpr Features popcount_feature = 0;
#endif

inline constexpr Features needed_features = feature::avx512_family | vnni_feature | bf16_feature | popcount_feature;
inline constexpr Instructions has{.fusion = true,
                                  .byte_pairs = true,
                                  .int8_quads = vnni_feature != 0,
                                  .int16_pairs = vnni_feature != 0,
                                  .bf16_pairs = bf16_feature != 0,
                                  .lookup_bits = 4,
                                  .half_tables = true,
                                  .masks = true,
                                  .word_products = true,
                                  .word_popcount = popcount_feature != 0,
                                  .ternary_logic = true};

NK_INLINE U32 multiply_add_small_quads(U8 a, I8 b, U32 sum) {
    U32 products;
    __asm__("vpmaddubsw %3, %2, %1\n\tvpmaddwd %4, %1, %1\n\tvpaddd %1, %0, %0"
            : "+v"(sum), "=&v"(products)
            : "v"(a), "v"(b), "v"(splat<I16>(1)));
    return sum;
}

NK_INLINE F32 fused_multiply_add(F32 a, F32 b, F32 c) { return _mm512_fmadd_ps(a, b, c); }
NK_INLINE F32 subtract_product(F32 a, F32 b, F32 from) { return _mm512_fnmadd_ps(a, b, from); }
NK_INLINE F64 subtract_product(F64 a, F64 b, F64 from) { return _mm512_fnmadd_pd(a, b, from); }
NK_INLINE F64 product_error(F64 a, F64 b, F64 product) { return _mm512_fmsub_pd(a, b, product); }

NK_INLINE U32 multiply_pairs(I16 a, I16 b) { return as<U32>(_mm512_madd_epi16(as<__m512i>(a), as<__m512i>(b))); }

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

NK_INLINE uint32_t bits_unless_at_least(F32 a, F32 b) { return _mm512_cmp_ps_mask(a, b, _CMP_NGE_UQ); }
NK_INLINE uint32_t bits_unless_at_least(F64 a, F64 b) { return _mm512_cmp_pd_mask(a, b, _CMP_NGE_UQ); }
NK_INLINE uint32_t bits_unless_at_least(I32 a, I32 b) {
    return _mm512_cmplt_epi32_mask(as<__m512i>(a), as<__m512i>(b));
}

// A square root from the 14-bit estimate of its reciprocal, four times as fast as the square root instruction. Each
// pass doubles the correct bits of the root and of half its reciprocal. The last step corrects the root by its exact
// residual.
template <int passes, class Reals>
NK_INLINE Reals refine_root(Reals values, Reals estimate) {
    const auto one_half = splat<Reals>(0.5);
    Reals root = values * estimate;
    Reals half_reciprocal = estimate * one_half;
    NK_UNROLL
    for (int pass = 0; pass < passes; ++pass) {
        const Reals error = subtract_product(root, half_reciprocal, one_half);
        root = multiply_add(root, error, root);
        half_reciprocal = multiply_add(half_reciprocal, error, half_reciprocal);
    }
    return multiply_add(subtract_product(root, root, values), half_reciprocal, root);
}
NK_INLINE F32 square_root(F32 values) {
    return refine_root<1, F32>(values, _mm512_rsqrt14_ps(maximum(values, splat<F32>(0x1p-120F))));
}
NK_INLINE F64 square_root(F64 values) {
    return refine_root<2, F64>(values, _mm512_rsqrt14_pd(maximum(values, splat<F64>(0x1p-1000))));
}

NK_INLINE U8 look_up(const ByteTable &table, U8 indices) {
    return as<U8>(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(load<__m128i>(&table)), as<__m512i>(indices)));
}

NK_INLINE U32 look_up_words(U32 table, U32 indices) {
    return as<U32>(_mm512_permutexvar_epi32(as<__m512i>(indices), as<__m512i>(table)));
}

NK_INLINE U16 look_up_halves(U16 low, U16 high, U16 indices) {
    return as<U16>(_mm512_permutex2var_epi16(as<__m512i>(low), as<__m512i>(indices), as<__m512i>(high)));
}

// gcc would not make one instruction of an `and` and a comparison.
NK_INLINE U16 choose_by_bits(U16 tested, U16 bits, U16 if_any, U16 otherwise) {
    const __mmask32 mask = _mm512_test_epi16_mask(as<__m512i>(tested), as<__m512i>(bits));
    return as<U16>(_mm512_mask_blend_epi16(mask, as<__m512i>(otherwise), as<__m512i>(if_any)));
}
NK_INLINE U8 subtract_by_bits(U8 tested, U8 bits, U8 from, U8 values) {
    const __mmask64 mask = _mm512_test_epi8_mask(as<__m512i>(tested), as<__m512i>(bits));
    return as<U8>(_mm512_mask_sub_epi8(as<__m512i>(values), mask, as<__m512i>(from), as<__m512i>(values)));
}

template <int table>
NK_INLINE U32 ternary_logic(U32 a, U32 b, U32 c) {
    return as<U32>(_mm512_ternarylogic_epi32(as<__m512i>(a), as<__m512i>(b), as<__m512i>(c), table));
}

NK_INLINE F32 load_f16(const Byte *address) { return _mm512_cvtph_ps(load<__m256i>(address)); }
NK_INLINE void store_f16(Byte *address, F32 value) {
    store(address, _mm512_maskz_cvtps_ph(0xFFFF, value, _MM_FROUND_TO_NEAREST_INT));
}
NK_INLINE F64 load_f32_as_f64(const Byte *address) { return _mm512_cvtps_pd(load<__m256>(address)); }

struct FirstBytes {
    __mmask16 mask;

    NK_INLINE explicit FirstBytes(size_t bytes) : mask(static_cast<__mmask16>((1U << bytes / 4) - 1)) {}
    template <class AnyVector>
    NK_INLINE AnyVector read(const Byte *address) const {
        return as<AnyVector>(_mm512_maskz_loadu_ps(mask, address));
    }
    template <class AnyVector>
    NK_INLINE void write(Byte *address, AnyVector values) const {
        _mm512_mask_storeu_ps(address, mask, as<F32>(values));
    }
};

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
