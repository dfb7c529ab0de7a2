// The exponential for softmax, and the hyperbolic tangent. Neither ever computes a subnormal, which would be slow.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

// The polynomial with these coefficients, from the constant on.
template <class... Higher>
NK_INLINE F32 polynomial([[maybe_unused]] F32 x, float constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0)
        return splat<F32>(constant);
    else
        return fused_multiply_add(polynomial(x, higher...), x, splat<F32>(constant));
}

// exp(x), which is exactly 1 at x = 0. Results below 2^(1/2 - cut) become 0. The relative error is at most 2^-23 (1 +
// |x|). With the default cut x may be up to 89, and with any other it must not be positive.
template <int cut = 126>
NK_INLINE F32 quick_exponential(F32 x) {
    constexpr float log2_e = 1.44269504F;
    constexpr float rounder = integer_rounder + cut; // leaves round(x log2 e) + cut in the low bits
    x = maximum(splat<F32>(-cut / log2_e), x);       // keeps NaN
    const F32 rounded = fused_multiply_add(x, splat<F32>(log2_e), splat<F32>(rounder));
    const F32 fraction = fused_multiply_add(x, splat<F32>(log2_e), rounder - rounded);
    // A minimax fit of 2^(1 + f) on [-1/2, 1/2], within 9.2e-8. Being above 1, it keeps the product normal.
    constexpr auto lift = static_cast<float>(uint64_t{1} << (126 - cut));
    return polynomial(fraction, 2 * lift, 1.38629401F * lift, 0.480444849F * lift, 0.111014672F * lift,
                      0.019343026F * lift, 0.00265294546F * lift) *
           as<F32>(as<U32>(rounded) << 23);
}

// exp(score - maximum) for attention. It cuts off early, so that a weight's products with values and scales are not
// subnormal either.
NK_INLINE F32 softmax_weight(F32 difference) { return quick_exponential<72>(difference); }

NK_INLINE F32 hyperbolic_tangent(F32 x) {
    const F32 magnitude = magnitude_of(x);
    const F32 square = magnitude < 0x1p-20F ? F32{} : x * x;
    // A minimax fit on [0, 0.625], within 4.4e-9, where the other form would cancel.
    const F32 near = fused_multiply_add(
        polynomial(square, -0.333332807F, 0.133314416F, -0.0537397042F, 0.0206390526F, -0.00570494682F) * square,
        magnitude, magnitude);
    const F32 far = 1.0F - 2.0F / (quick_exponential(minimum(splat<F32>(20), magnitude + magnitude)) + 1.0F);
    return with_sign_of(magnitude < 0.625F ? near : far, x);
}

} // namespace nk::NK_ISA
