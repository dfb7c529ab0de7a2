// Exponentials, logarithms, roots and rounding to within an ulp or two, over all of f32.
//
// A subnormal product costs a hundred cycles, so small values are kept multiplied by 2^64, and only the last step of a
// function can be subnormal. Polynomials are minimax fits of the relative error. Clamps keep NaN.
#pragma once

#include "kernels/math/exponential.hpp"

namespace nk::NK_ISA {

inline constexpr float enlarge = 0x1p64F;
inline constexpr float shrink = 0x1p-64F;

// The limit is hidden from gcc, which would otherwise turn each of these into a comparison and a blend.
NK_INLINE F32 at_least(float lowest, F32 x) { return maximum(in_register(splat<F32>(lowest)), x); }
NK_INLINE F32 at_most(float highest, F32 x) { return minimum(in_register(splat<F32>(highest)), x); }
NK_INLINE F32 times_plus(F32 a, float b, F32 c) { return fused_multiply_add(a, splat<F32>(b), c); }

// x^2 for a series that starts with 1. It is raised to at least 2^-60, since a smaller square would not change the sum
// and might be subnormal.
NK_INLINE F32 series_square(F32 x) {
    const F32 magnitude = at_least(0x1p-30F, magnitude_of(x));
    return magnitude * magnitude;
}

// The constants for computing exp(rate x) directly from x. Rounding the product rate x first would add an error that
// the exponential magnifies. The period is the change in x that doubles the result, ln(2) / rate.
struct Growth {
    float doublings;  // 1 / period
    float period;     // the period's leading 12 bits, so that its small multiples are exact
    float period_low; // the rest of the period
    float terms[6];   // the coefficients of expm1(rate r) / r, within 1.3e-8 for |r| up to half a period
};

consteval Growth growth_at(double rate) {
    const double period = 0.6931471805599453 / rate;
    const auto leading = __builtin_bit_cast(float, __builtin_bit_cast(uint32_t, static_cast<float>(period)) & ~0xFFFU);
    Growth growth{static_cast<float>(1 / period), leading, static_cast<float>(period - leading), {}};
    const double terms[] = {1, 0.49999997, 0.166665435, 0.0416672006, 0.00836655777, 0.00138825132};
    double power = 1;
    for (size_t index = 0; index < 6; ++index) growth.terms[index] = static_cast<float>(terms[index] * (power *= rate));
    return growth;
}

inline constexpr Growth natural_growth = growth_at(1);
inline constexpr Growth natural_decay = growth_at(-1);

// An exponential before its last multiplications: (1 + slope x remainder) x power, where `power` is a power of two.
struct Exponential {
    F32 slope;
    F32 remainder;
    F32 power;

    NK_INLINE F32 mantissa() const { return fused_multiply_add(slope, remainder, splat<F32>(1)); }
    NK_INLINE F32 value() const { return mantissa() * power; }
};

// The parts of scale x exp(rate x), where `scale` is a power of two that keeps the result normal. less_multiple(n,
// period) returns x - n x period, which the caller may be able to compute more precisely than x itself.
template <class LessMultiple>
NK_INLINE Exponential exponential_parts(const Growth &growth, F32 x, F32 scale, const LessMultiple &less_multiple) {
    const F32 rounded = times_plus(x, growth.doublings, splat<F32>(integer_rounder));
    const F32 doublings = rounded - integer_rounder;
    const F32 remainder = times_plus(doublings, -growth.period_low, less_multiple(doublings, growth.period));
    const float *terms = growth.terms;
    return {polynomial(remainder, terms[0], terms[1], terms[2], terms[3], terms[4], terms[5]), remainder,
            as<F32>((as<U32>(rounded) << 23) + as<U32>(scale))};
}

NK_INLINE Exponential exponential_parts(const Growth &growth, F32 x, F32 scale) {
    return exponential_parts(growth, x, scale, [x](F32 count, float period) { return times_plus(count, -period, x); });
}

// The same for an x that is the sum of an exact part and a small one.
NK_INLINE Exponential exponential_of_sum(const Growth &growth, F32 exact, F32 small, F32 scale) {
    return exponential_parts(growth, exact + small, scale,
                             [=](F32 count, float period) { return times_plus(count, -period, exact) + small; });
}

// The same for x^2, which is not rounded.
NK_INLINE Exponential exponential_of_square(const Growth &growth, F32 x, F32 scale) {
    if constexpr (has.fusion) {
        return exponential_parts(growth, x * x, scale,
                                 [x](F32 count, float period) { return fused_multiply_add(x, x, count * -period); });
    } else {
        const F32 leading = as<F32>(as<U32>(x) & ~0xFFFU);
        return exponential_of_sum(growth, leading * leading, (x - leading) * (x + leading), scale);
    }
}

NK_INLINE F32 exponential(F32 x) {
    x = at_most(89, at_least(-125, x));
    return exponential_parts(natural_growth, x, x < 0 ? splat<F32>(enlarge) : splat<F32>(shrink)).value() *
           (x < 0 ? splat<F32>(shrink) : splat<F32>(enlarge));
}

// exp(x) - 1 for x up to 0.
NK_INLINE F32 exponential_less_one(F32 x) {
    const Exponential parts = exponential_parts(natural_growth, at_least(-20, x), splat<F32>(1));
    return fused_multiply_add(parts.slope * parts.remainder, parts.power, parts.power - 1.0F);
}

// log(1 + x) / x on [0, 1], within 5.1e-9.
NK_INLINE F32 logarithm_ratio(F32 x) {
    return polynomial(x, 1.0F, -0.499999315F, 0.33330512F, -0.249585867F, 0.196953982F, -0.153553873F, 0.106805407F,
                      -0.0576642938F, 0.020204505F, -0.00331845484F);
}

// The special cases of a function on [0, infinity]: NaN below zero, `at_zero` at zero, x itself for +infinity and NaN,
// and otherwise `inside`.
NK_INLINE F32 on_half_line(F32 x, F32 at_zero, F32 inside) {
    const F32 results = x < infinity ? inside : x;
    return x < 0 ? splat<F32>(__builtin_nanf("")) : x == 0 ? at_zero : results;
}

NK_INLINE F32 logarithm(F32 x) {
    constexpr int32_t root_half = 0x3F3504F3; // the bits of sqrt(1/2), where the mantissa starts
    const F32 magnitude = magnitude_of(x);
    const F32 scale = magnitude < 0x1p-126F ? splat<F32>(enlarge) : splat<F32>(1);
    const I32 bits = as<I32>(magnitude * scale) - root_half;
    const F32 exponent = convert<F32>((bits >> 23) - (as<I32>(scale) >> 23) + 127);
    const F32 excess = as<F32>((bits & 0x7FFFFF) + root_half) - 1.0F;
    // (log(1 + x) - x) / x^2, within 4.1e-9 of the logarithm.
    const F32 series = polynomial(excess, -0.499999881F, 0.333333254F, -0.250015855F, 0.200019822F, -0.166090652F,
                                  0.141816825F, -0.132429659F, 0.129052326F, -0.0762277395F);
    const F32 small = fused_multiply_add(series, excess * excess, exponent * natural_growth.period_low);
    return on_half_line(x, splat<F32>(-infinity), times_plus(exponent, natural_growth.period, small + excess));
}

// Brings the argument into the range that square_root takes.
NK_INLINE F32 any_square_root(F32 x) {
    const F32 scale = x < 1 ? splat<F32>(enlarge) : splat<F32>(shrink);
    return on_half_line(x, x, square_root(x * scale) * (x < 1 ? splat<F32>(0x1p-32F) : splat<F32>(0x1p32F)));
}

// From 2^23 on every f32 is whole.
NK_INLINE F32 round_to_even(F32 x) {
    const F32 magnitude = magnitude_of(x);
    return magnitude < 0x1p23F ? with_sign_of((magnitude + 0x1p23F) - 0x1p23F, x) : x;
}

NK_INLINE F32 round_toward_negative(F32 x) {
    const F32 nearest = round_to_even(x);
    return nearest > x ? nearest - 1.0F : nearest;
}

} // namespace nk::NK_ISA
