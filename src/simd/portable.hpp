// The vocabulary on 16-byte vectors, in code that any CPU of the architecture supports.
#pragma once

#include "base/basics.hpp"
#include "base/features.hpp"
#include "simd/instructions.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace nk::NK_ISA {
inline constexpr size_t vector_bytes = 16;
inline constexpr size_t vector_registers = 16;
inline constexpr Features needed_features = 0;
inline constexpr Instructions has{};
} // namespace nk::NK_ISA

#include "simd/short_vectors.hpp"

namespace nk::NK_ISA {

template <class AnyVector>
NK_INLINE AnyVector in_register(AnyVector value) {
#ifdef __SSE2__
    __asm__("" : "+x"(value));
#endif
    return value;
}

NK_INLINE F32 multiply_add(F32 a, F32 b, F32 sum) { return a * b + sum; }
NK_INLINE F64 multiply_add(F64 a, F64 b, F64 sum) { return a * b + sum; }

NK_INLINE U32 multiply_pairs(I16 a, I16 b) {
#ifdef __SSE2__
    return as<U32>(_mm_madd_epi16(as<__m128i>(a), as<__m128i>(b)));
#else
    const auto low = [](I16 pairs) { return as<I32>(as<U32>(pairs) << 16) >> 16; };
    return as<U32>(low(a) * low(b)) + as<U32>((as<I32>(a) >> 16) * (as<I32>(b) >> 16));
#endif
}

NK_INLINE U32 multiply_add_pairs(I16 a, I16 b, U32 sum) { return in_register(sum + multiply_pairs(a, b)); }

struct RepeatEachLane {
    static constexpr size_t source(size_t lane) { return lane / 2; }
};

// Doubles the width of the lanes in the low half.
template <class Wide, class Narrow>
NK_INLINE Wide widen_low(Narrow value) {
    return as<Wide>(shuffle<RepeatEachLane>(value, value)) >> (8 * sizeof(LaneOf<Narrow>));
}

template <class Wide, class Type>
NK_INLINE Wide load_widened(const Byte *address) {
    using Half = Vector<std::conditional_t<std::is_signed_v<Type>, int16_t, uint16_t>>;
    using Full = Vector<std::conditional_t<std::is_signed_v<Type>, int32_t, uint32_t>>;
    if constexpr (sizeof(Type) == 2)
        return as<Wide>(widen_low<Full>(as<Half>(U64{load<uint64_t>(address), 0})));
    else if constexpr (lanes_of<Wide> == 8)
        return as<Wide>(widen_low<Half>(as<Vector<Type>>(U64{load<uint64_t>(address), 0})));
    else
        return as<Wide>(widen_low<Full>(widen_low<Half>(as<Vector<Type>>(U32{load<uint32_t>(address), 0, 0, 0}))));
}

template <class Type>
NK_INLINE void store_narrowed(Byte *address, U32 value) {
    store(address, convert<Vector<Type, lanes * sizeof(Type)>>(value));
}

template <class AnyVector>
NK_INLINE uint32_t bits_unless_at_least(AnyVector a, AnyVector b) {
    const auto below = ~(a >= b);
#ifdef __SSE2__
    return static_cast<uint32_t>(lanes_of<AnyVector> == 4 ? _mm_movemask_ps(as<F32>(below))
                                                          : _mm_movemask_pd(as<F64>(below)));
#else
    uint32_t bits = 0;
    for (size_t lane = 0; lane < lanes_of<AnyVector>; ++lane) bits |= static_cast<uint32_t>(below[lane]) & 1U << lane;
    return bits;
#endif
}

NK_INLINE F32 square_root(F32 values) {
    return F32{__builtin_sqrtf(values[0]), __builtin_sqrtf(values[1]), __builtin_sqrtf(values[2]),
               __builtin_sqrtf(values[3])};
}
NK_INLINE F64 square_root(F64 values) { return F64{__builtin_sqrt(values[0]), __builtin_sqrt(values[1])}; }

NK_INLINE F32 fused_multiply_add(F32 a, F32 b, F32 c) { return a * b + c; }
NK_INLINE F32 subtract_product(F32 a, F32 b, F32 from) { return from - a * b; }
NK_INLINE F64 subtract_product(F64 a, F64 b, F64 from) { return from - a * b; }
NK_INLINE F64 product_error(F64 a, F64 b, F64 product) {
    return F64{__builtin_fma(a[0], b[0], -product[0]), __builtin_fma(a[1], b[1], -product[1])};
}

// There is no instruction for this, and inlining the loop would swell every tile, so it is a real call.
[[gnu::noinline, gnu::pure]] inline U8 look_up(const ByteTable &table, U8 indices) {
    uint64_t halves[2] = {};
    NK_UNROLL
    for (size_t lane = 0; lane < vector_bytes; ++lane)
        halves[lane / 8] |= uint64_t{table.entries[indices[lane]]} << lane % 8 * 8;
    return as<U8>(U64{halves[0], halves[1]});
}

// f16 has 13 fewer mantissa bits than f32, and a bias that is 112 lower.
NK_INLINE F32 load_f16(const Byte *address) {
    const U32 code = load_widened<U32, uint16_t>(address);
    const I32 magnitude = as<I32>((code & 0x7FFF) << 13);
    const I32 normal = magnitude + (112 << 23) + ((magnitude >= (0x7C00 << 13)) & (112 << 23));
    // A subnormal is read as if its exponent were 1, and the implicit leading bit is then subtracted. That way no
    // operand is an f32 subnormal, which would be slow.
    const F32 subnormal = as<F32>(magnitude + (113 << 23)) - 0x1p-14F;
    return as<F32>(as<U32>(magnitude < (0x0400 << 13) ? as<I32>(subnormal) : normal) | (code & 0x8000) << 16);
}

NK_INLINE void store_f16(Byte *address, F32 value) {
    const U32 bits = as<U32>(value) & 0x7FFFFFFF;
    const F32 magnitude = as<F32>(bits);
    const U32 normal = (bits - (112U << 23) + 0xFFF + (bits >> 13 & 1)) >> 13;
    // Floats near 0.5 are 2^-24 apart, as f16 subnormals are, so adding 0.5 rounds to one.
    const U32 subnormal = as<U32>(magnitude + 0.5F) - as<uint32_t>(0.5F);
    U32 code = magnitude < 0x1p-14F ? subnormal : normal;
    code = magnitude >= 0x1p16F ? splat<U32>(0x7C00) : code;
    code = is_nan(value) ? splat<U32>(0x7E00) : code;
    store_narrowed<uint16_t>(address, code | (as<U32>(value) >> 16 & 0x8000));
}

NK_INLINE F64 load_f32_as_f64(const Byte *address) {
#ifdef __SSE2__
    return _mm_cvtps_pd(as<__m128>(U64{load<uint64_t>(address), 0}));
#else
    return convert<F64>(load<Vector<float, 8>>(address));
#endif
}

} // namespace nk::NK_ISA
