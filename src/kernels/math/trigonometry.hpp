// The circular functions, over all of f32. Polynomials are minimax fits of the relative error.
#pragma once

#include "kernels/math/elementary.hpp"

namespace nk::NK_ISA {

inline constexpr double quarter_turn = 1.5707963267948966;

// quarters x pi / 2 + remainder, where only the low two bits of the quarters count and |remainder| is below 0.8.
struct Angle {
    U32 quarters;
    F32 remainder;
};

inline constexpr float large_angle = 0x1p16F;

// Payne-Hanek reduction. Each large angle is multiplied by only the 96 bits of 2 / pi that affect the product's
// fraction and the last two bits of its integer part. No f32 is within 2^-30 of a multiple of pi / 2, so 62 bits of
// fraction are enough.
[[gnu::noinline]] inline Angle reduce_large_angles(F32 magnitudes, Angle angles) {
    static constexpr uint64_t words[] = {0,          0xA2F9836E, 0x4E441529, 0xFC2757D1,
                                         0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB};
    for (size_t lane = 0; lane < lanes; ++lane) {
        const float magnitude = magnitudes[lane];
        if (!(magnitude >= large_angle && magnitude < infinity)) continue;
        const auto bits = as<uint32_t>(magnitude);
        const uint64_t mantissa = (bits & 0x7FFFFF) | 0x800000;
        const uint32_t first_bit = (bits >> 23) - 120;
        const auto part = [&](uint32_t index) {
            const uint64_t *pair = words + first_bit / 32 + index;
            return mantissa * ((pair[0] << 32 | pair[1]) << first_bit % 32 >> 32);
        };
        const uint64_t product = (part(0) << 32) + part(1) + (part(2) >> 32);
        angles.quarters[lane] = static_cast<uint32_t>((product + (uint64_t{1} << 61)) >> 62);
        angles.remainder[lane] =
            static_cast<float>(static_cast<double>(as<int64_t>(product << 2)) * (quarter_turn * 0x1p-64));
    }
    return angles;
}

NK_INLINE Angle reduce_angle(F32 magnitudes) {
    using Wide = Vector<double, 2 * vector_bytes>;
    // pi / 2 as 33 bits, whose multiples are exact, and the rest.
    constexpr double leading = 0x1.921FB544p0;
    constexpr double rest = 0x1.0B4611A626331p-34;
    const F32 rounded = times_plus(magnitudes, static_cast<float>(1 / quarter_turn), splat<F32>(integer_rounder));
    const Wide quarters = __builtin_convertvector(rounded - integer_rounder, Wide);
    const Wide remainder = __builtin_convertvector(magnitudes, Wide) - quarters * leading - quarters * rest;
    const Angle angles{as<U32>(rounded), __builtin_convertvector(remainder, F32)};
    if (bits_unless_at_least(splat<F32>(large_angle - 1), magnitudes) == 0) return angles;
    return reduce_large_angles(magnitudes, angles);
}

// Within 4.4e-9 up to 0.8.
NK_INLINE F32 small_sine(F32 x) {
    const F32 square = series_square(x);
    return fused_multiply_add(polynomial(square, -0.166666538F, 0.00833207089F, -0.000195030691F) * square, x, x);
}

// Within 7.8e-11 up to 0.8.
NK_INLINE F32 small_cosine(F32 x) {
    return polynomial(series_square(x), 1.0F, -0.5F, 0.0416666158F, -0.00138865097F, 2.43677023e-05F);
}

// Negates the lanes where `signs` has its top bit.
NK_INLINE F32 negated_by(F32 values, U32 signs) { return as<F32>(as<U32>(values) ^ (signs & 0x80000000)); }

NK_INLINE F32 sine_of(U32 quarters, F32 remainder) {
    return negated_by((quarters & 1) == 0 ? small_sine(remainder) : small_cosine(remainder), quarters << 30);
}

NK_INLINE F32 sine(F32 x) {
    const Angle angle = reduce_angle(magnitude_of(x));
    return negated_by(sine_of(angle.quarters, angle.remainder), as<U32>(x));
}

NK_INLINE F32 cosine(F32 x) {
    const Angle angle = reduce_angle(magnitude_of(x));
    return sine_of(angle.quarters + 1, angle.remainder);
}

NK_INLINE F32 tangent(F32 x) {
    const Angle angle = reduce_angle(magnitude_of(x));
    return negated_by(sine_of(angle.quarters, angle.remainder) / sine_of(angle.quarters + 1, angle.remainder),
                      as<U32>(x));
}

NK_INLINE F32 arctangent(F32 x) {
    constexpr auto leading = static_cast<float>(quarter_turn);
    constexpr auto rest = static_cast<float>(quarter_turn - leading);
    const F32 magnitude = at_most(0x1p30F, magnitude_of(x));
    const F32 ratio = at_most(1, magnitude) / at_least(1, magnitude);
    const F32 square = series_square(ratio);
    // Within 1.7e-8 on [0, 1].
    const F32 series = polynomial(square, -0.333331525F, 0.199937731F, -0.142110556F, 0.106660038F, -0.0755221248F,
                                  0.0432118401F, -0.0163679142F, 0.00292068836F);
    const F32 angle = fused_multiply_add(series * square, ratio, ratio);
    return with_sign_of(magnitude > 1 ? (rest - angle) + leading : angle, x);
}

} // namespace nk::NK_ISA
