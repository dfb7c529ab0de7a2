// The vocabulary on AArch64's NEON, with the engines of whichever extensions this object is compiled for.
#pragma once

#include "base/basics.hpp"
#include "base/features.hpp"
#include "simd/instructions.hpp"

#include <arm_neon.h>

namespace nk::NK_ISA {
inline constexpr size_t vector_bytes = 16;
inline constexpr size_t vector_registers = 32;
} // namespace nk::NK_ISA

#include "simd/short_vectors.hpp"

namespace nk::NK_ISA {

template <class AnyVector>
NK_INLINE AnyVector in_register(AnyVector value) {
    __asm__("" : "+w"(value));
    return value;
}

// Collects the low 16 bits of every 32-bit lane, followed by the high 16 bits. The compiler does this once for a right
// operand, and shares it among a tile's rows.
template <class Pieces>
NK_INLINE Pieces halves_apart(Pieces pieces) {
    return as<Pieces>(vuzp1q_s16(as<I16>(pieces), vrev32q_s16(as<I16>(pieces))));
}

// The steps of tiles are inline assembly, as on x86. With intrinsics, gcc would move lanes through general registers
// and copy the sums between registers.
#ifdef __ARM_FEATURE_DOTPROD
inline constexpr Features dot_feature = feature::neondot;
NK_INLINE U32 multiply_add_quads(I8 a, I8 b, U32 sum) { return as<U32>(vdotq_s32(as<I32>(sum), a, b)); }
NK_INLINE U32 multiply_add_quads(U8 a, U8 b, U32 sum) { return vdotq_u32(sum, a, b); }
template <int which>
NK_INLINE U32 add_lane(uint8x8_t pair, I8 b, U32 sum) {
    __asm__("sdot %0.4s, %1.16b, %2.4b[%c3]" : "+w"(sum) : "w"(b), "w"(pair), "n"(which));
    return sum;
}
template <int which>
NK_INLINE U32 add_lane(uint8x8_t pair, U8 b, U32 sum) {
    __asm__("udot %0.4s, %1.16b, %2.4b[%c3]" : "+w"(sum) : "w"(b), "w"(pair), "n"(which));
    return sum;
}
template <int which>
NK_INLINE U32 add_lane(uint8x8_t pair, FullBytes b, U32 sum) {
    return add_lane<which>(pair, b.bytes, sum);
}
#else
inline constexpr Features dot_feature = 0;

template <int which>
NK_INLINE U32 add_lane(uint8x8_t pair, I8 b, U32 sum) {
    const auto halves = as<int16x4_t>(in_register(pair));
    I16 products;
    __asm__("smull %1.8h, %2.8b, %3.8b\n\tsmlal2 %1.8h, %2.16b, %4.16b\n\tsadalp %0.4s, %1.8h"
            : "+w"(sum), "=&w"(products)
            : "w"(halves_apart(b)), "w"(vdupq_lane_s16(halves, 2 * which)), "w"(vdupq_lane_s16(halves, 2 * which + 1)));
    return sum;
}

// Two products of -128 and -128 would overflow an int16, so each is widened on its own.
template <int which>
NK_INLINE U32 add_lane(uint8x8_t pair, FullBytes b, U32 sum) {
    const auto halves = as<int16x4_t>(in_register(pair));
    I16 products;
    __asm__("smull %1.8h, %2.8b, %3.8b\n\tsadalp %0.4s, %1.8h\n\tsmull2 %1.8h, %2.16b, %4.16b\n\tsadalp %0.4s, %1.8h"
            : "+&w"(sum), "=&w"(products)
            : "w"(halves_apart(b.bytes)), "w"(vdupq_lane_s16(halves, 2 * which)),
              "w"(vdupq_lane_s16(halves, 2 * which + 1)));
    return sum;
}
#endif

#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
inline constexpr Features bf16_feature = feature::neonbf16;
NK_INLINE F32 multiply_add_bf16(U16 a, U16 b, F32 sum) {
    return vbfdotq_f32(sum, vreinterpretq_bf16_u16(a), vreinterpretq_bf16_u16(b));
}
template <int which>
NK_INLINE F32 add_lane(uint8x8_t pair, U16 b, F32 sum) {
    __asm__("bfdot %0.4s, %1.8h, %2.2h[%c3]" : "+w"(sum) : "w"(b), "w"(pair), "n"(which));
    return sum;
}
#else
inline constexpr Features bf16_feature = 0;
#endif

inline constexpr Features needed_features = feature::neon | dot_feature | bf16_feature;
inline constexpr Instructions has{.fusion = true,
                                  .lane_operands = true,
                                  .int8_quads = dot_feature != 0,
                                  .like_signs = true,
                                  .bf16_pairs = bf16_feature != 0,
                                  .word_products = true,
                                  .byte_popcount = true};

template <int which>
NK_INLINE F32 add_lane(uint8x8_t pair, F32 b, F32 sum) {
    __asm__("fmla %0.4s, %1.4s, %2.s[%c3]" : "+w"(sum) : "w"(b), "w"(pair), "n"(which));
    return sum;
}
template <int which>
NK_INLINE F64 add_lane(U8 pair, F64 b, F64 sum) {
    __asm__("fmla %0.2d, %1.2d, %2.d[%c3]" : "+w"(sum) : "w"(b), "w"(pair), "n"(which));
    return sum;
}
template <int which>
NK_INLINE U32 add_lane(uint8x8_t pair, I16 b, U32 sum) {
    __asm__("smlal %0.4s, %1.4h, %2.h[%c3]\n\tsmlal2 %0.4s, %1.8h, %2.h[%c3 + 1]"
            : "+&w"(sum)
            : "w"(halves_apart(b)), "x"(pair), "n"(2 * which));
    return sum;
}

template <size_t which, class Pair, class Operand, class Sum>
NK_INLINE Sum multiply_add_lane(Pair pair, Operand b, Sum sum) {
    return add_lane<which>(pair, b, sum);
}

NK_INLINE F32 multiply_add(F32 a, F32 b, F32 sum) { return vfmaq_f32(sum, a, b); }
NK_INLINE F64 multiply_add(F64 a, F64 b, F64 sum) { return vfmaq_f64(sum, a, b); }
NK_INLINE F32 fused_multiply_add(F32 a, F32 b, F32 c) { return vfmaq_f32(c, a, b); }
NK_INLINE F32 subtract_product(F32 a, F32 b, F32 from) { return vfmsq_f32(from, a, b); }
NK_INLINE F64 subtract_product(F64 a, F64 b, F64 from) { return vfmsq_f64(from, a, b); }
NK_INLINE F64 product_error(F64 a, F64 b, F64 product) { return vfmaq_f64(-product, a, b); }

NK_INLINE U32 multiply_pairs(I16 a, I16 b) {
    return as<U32>(vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)));
}
NK_INLINE U32 multiply_add_pairs(I16 a, I16 b, U32 sum) { return in_register(sum + multiply_pairs(a, b)); }
NK_INLINE I64 multiply_add_words(I64 a, I64 b, I64 sum) { return vmlal_s32(sum, vmovn_s64(a), vmovn_s64(b)); }

NK_INLINE U8 count_bits(U8 bytes) { return vcntq_u8(bytes); }
NK_INLINE U32 add_byte_pairs(U8 bytes, U32 sums) { return as<U32>(vpadalq_u8(as<U16>(sums), bytes)); }

template <class Wide, class Type>
NK_INLINE Wide load_widened(const Byte *address) {
    if constexpr (sizeof(Type) == 2)
        return as<Wide>(vmovl_u16(load<uint16x4_t>(address)));
    else {
        const auto bytes =
            lanes_of<Wide> == 8 ? load<uint8x8_t>(address) : as<uint8x8_t>(vdup_n_u32(load<uint32_t>(address)));
        const I16 halves = std::is_signed_v<Type> ? as<I16>(vmovl_s8(as<int8x8_t>(bytes))) : as<I16>(vmovl_u8(bytes));
        return lanes_of<Wide> == 8 ? as<Wide>(halves) : as<Wide>(vmovl_s16(vget_low_s16(halves)));
    }
}

template <class Type>
NK_INLINE void store_narrowed(Byte *address, U32 value) {
    const U16 halves = vuzp1q_u16(as<U16>(value), as<U16>(value));
    if constexpr (sizeof(Type) == 2)
        store(address, vget_low_u16(halves));
    else
        store(address, vget_lane_u32(as<uint32x2_t>(vmovn_u16(halves)), 0));
}

template <class AnyVector>
NK_INLINE uint32_t bits_unless_at_least(AnyVector a, AnyVector b) {
    return vaddvq_u32(~as<U32>(a >= b) & (lanes_of<AnyVector> == 4 ? U32{1, 2, 4, 8} : U32{1, 0, 2, 0}));
}

NK_INLINE F32 square_root(F32 values) { return vsqrtq_f32(values); }
NK_INLINE F64 square_root(F64 values) { return vsqrtq_f64(values); }

NK_INLINE U8 look_up(const ByteTable &table, U8 indices) { return vqtbl1q_u8(load<U8>(&table), indices); }

NK_INLINE F32 load_f16(const Byte *address) { return vcvt_f32_f16(vreinterpret_f16_u16(load<uint16x4_t>(address))); }
NK_INLINE void store_f16(Byte *address, F32 value) { store(address, vreinterpret_u16_f16(vcvt_f16_f32(value))); }
NK_INLINE F64 load_f32_as_f64(const Byte *address) { return vcvt_f64_f32(load<float32x2_t>(address)); }

} // namespace nk::NK_ISA
