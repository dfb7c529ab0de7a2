// The vocabulary on AVX2 with FMA and F16C, and with AVX-VNNI if this object is compiled for it.
#pragma once

#include "base/basics.hpp"
#include "base/features.hpp"
#include "simd/instructions.hpp"

#include <immintrin.h>

namespace nk::NK_ISA {
inline constexpr size_t vector_bytes = 32;
inline constexpr size_t vector_registers = 16;
} // namespace nk::NK_ISA

#include "simd/x86_steps.hpp"

namespace nk::NK_ISA {

#ifdef __AVXVNNI__
inline constexpr Features needed_features = feature::avx2_family | feature::avxvnni;
NK_INLINE U32 multiply_add_quads(U8 a, I8 b, U32 sum) {
    return as<U32>(_mm256_dpbusd_avx_epi32(as<__m256i>(sum), as<__m256i>(a), as<__m256i>(b)));
}
NK_INLINE U32 fused_multiply_add_pairs(I16 a, I16 b, U32 sum) {
    return as<U32>(_mm256_dpwssd_avx_epi32(as<__m256i>(sum), as<__m256i>(a), as<__m256i>(b)));
}
#else
inline constexpr Features needed_features = feature::avx2_family;
#endif

inline constexpr Instructions has{.fusion = true,
                                  .byte_pairs = true,
                                  .int8_quads = (needed_features & feature::avxvnni) != 0,
                                  .int16_pairs = (needed_features & feature::avxvnni) != 0,
                                  .table_pairs = true,
                                  .lookup_bits = 2,
                                  .word_products = true};

NK_INLINE U32 multiply_add_small_quads(U8 a, I8 b, U32 sum) {
    static constexpr I16 ones = I16{} + 1; // in memory, since a tile leaves no register for it
    U32 products;
    __asm__("vpmaddubsw %3, %2, %1\n\tvpmaddwd %4, %1, %1\n\tvpaddd %1, %0, %0"
            : "+x"(sum), "=&x"(products)
            : "x"(a), "x"(b), "m"(ones));
    return sum;
}

NK_INLINE F32 fused_multiply_add(F32 a, F32 b, F32 c) { return _mm256_fmadd_ps(a, b, c); }
NK_INLINE F32 subtract_product(F32 a, F32 b, F32 from) { return _mm256_fnmadd_ps(a, b, from); }
NK_INLINE F64 subtract_product(F64 a, F64 b, F64 from) { return _mm256_fnmadd_pd(a, b, from); }
NK_INLINE F64 product_error(F64 a, F64 b, F64 product) { return _mm256_fmsub_pd(a, b, product); }

NK_INLINE U32 multiply_pairs(I16 a, I16 b) { return as<U32>(_mm256_madd_epi16(as<__m256i>(a), as<__m256i>(b))); }

template <class Wide, class Type>
NK_INLINE Wide load_widened(const Byte *address) {
    constexpr bool is_signed = std::is_signed_v<Type>;
    if constexpr (sizeof(Type) == 2)
        return as<Wide>(_mm256_cvtepu16_epi32(load<__m128i>(address)));
    else if constexpr (lanes_of<Wide> == 16) {
        const auto narrow = load<__m128i>(address);
        return as<Wide>(is_signed ? _mm256_cvtepi8_epi16(narrow) : _mm256_cvtepu8_epi16(narrow));
    } else {
        const __m128i narrow = _mm_loadu_si64(address);
        return as<Wide>(is_signed ? _mm256_cvtepi8_epi32(narrow) : _mm256_cvtepu8_epi32(narrow));
    }
}

template <class Type>
NK_INLINE void store_narrowed(Byte *address, U32 value) {
    const auto low = as<__m256i>(value & ((1U << 8 * sizeof(Type)) - 1));
    const __m128i words = _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
    if constexpr (sizeof(Type) == 2)
        store(address, words);
    else
        _mm_storeu_si64(address, _mm_packus_epi16(words, words));
}

NK_INLINE bool any_sign(I8 bytes) { return _mm256_movemask_epi8(as<__m256i>(bytes)) != 0; }

NK_INLINE uint32_t bits_unless_at_least(F32 a, F32 b) {
    return static_cast<uint32_t>(_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_NGE_UQ)));
}
NK_INLINE uint32_t bits_unless_at_least(F64 a, F64 b) {
    return static_cast<uint32_t>(_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_NGE_UQ)));
}
NK_INLINE uint32_t bits_unless_at_least(I32 a, I32 b) {
    return static_cast<uint32_t>(_mm256_movemask_ps(as<F32>(a < b)));
}

NK_INLINE F32 square_root(F32 values) { return _mm256_sqrt_ps(values); }
NK_INLINE F64 square_root(F64 values) { return _mm256_sqrt_pd(values); }

NK_INLINE U8 look_up(const ByteTable &table, U8 indices) {
    return as<U8>(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load<__m128i>(&table)), as<__m256i>(indices)));
}
NK_INLINE U8 look_up(const ByteTable &low, const ByteTable &high, U8 indices) {
    const __m256i tables = _mm256_set_m128i(load<__m128i>(&high), load<__m128i>(&low));
    return as<U8>(_mm256_shuffle_epi8(tables, as<__m256i>(indices)));
}
NK_INLINE U32 look_up_words(U32 table, U32 indices) {
    return as<U32>(_mm256_permutevar_ps(as<F32>(table), as<__m256i>(indices)));
}

NK_INLINE F32 load_f16(const Byte *address) { return _mm256_cvtph_ps(load<__m128i>(address)); }
NK_INLINE void store_f16(Byte *address, F32 value) {
    store(address, _mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}
NK_INLINE F64 load_f32_as_f64(const Byte *address) { return _mm256_cvtps_pd(load<__m128>(address)); }

struct FirstBytes {
    __m256i mask;

    NK_INLINE explicit FirstBytes(size_t bytes)
        : mask(as<__m256i>(lane_numbers<I32>() < static_cast<int>(bytes / 4))) {}
    template <class AnyVector>
    NK_INLINE AnyVector read(const Byte *address) const {
        return as<AnyVector>(_mm256_maskload_ps(reinterpret_cast<const float *>(address), mask));
    }
    template <class AnyVector>
    NK_INLINE void write(Byte *address, AnyVector values) const {
        _mm256_maskstore_ps(reinterpret_cast<float *>(address), mask, as<F32>(values));
    }
};

template <size_t bytes>
NK_INLINE Vector<uint8_t, bytes> load_blocks(const Byte *address, [[maybe_unused]] ptrdiff_t stride) {
    if constexpr (bytes == 16)
        return load<Vector<uint8_t, 16>>(address);
    else
        return as<U8>(_mm256_set_m128i(load<__m128i>(address + stride), load<__m128i>(address)));
}

} // namespace nk::NK_ISA
