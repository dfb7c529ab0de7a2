// The activations of one vector. Each tail is computed as a product or a quotient of small terms, never as a difference
// from 1, so it keeps its relative accuracy down to the subnormals. Arguments are clamped where the result has
// reached its limit.
#pragma once

#include "kernels/math/trigonometry.hpp"

#include <nkernels/layers.h>

namespace nk::NK_ISA {

// Below this, x exp(x) is under 2^-170 and rounds to zero. The limit is this low because a product that only just
// underflows is as slow as a subnormal one.
inline constexpr float vanishing = -125;
// 1 + exp(-x) rounds to 1 from here up.
inline constexpr float saturated = 20;

// The power of two by which a sigmoid's numerator and denominator are multiplied, since 1 + exp(-x) would overflow for
// x far below zero.
NK_INLINE F32 logistic_scale(F32 x) { return x < -1 ? splat<F32>(shrink) : splat<F32>(1); }

// numerator / (1 + e), where e comes multiplied by `scale`.
NK_INLINE F32 over_one_plus(F32 numerator, const Exponential &e, F32 scale) {
    return numerator * scale / fused_multiply_add(e.mantissa(), e.power, scale);
}

NK_INLINE F32 times_sigmoid(F32 factor, F32 x) {
    const F32 scale = logistic_scale(x);
    return over_one_plus(factor, exponential_parts(natural_decay, at_most(saturated, x), scale), scale);
}

NK_INLINE F32 silu(F32 x) {
    x = at_least(vanishing, x);
    return times_sigmoid(x, x);
}

// x sigmoid(rate (x^3 + linear x)). The sigmoid's argument reaches -100, where rounding it would cost 60 ulps. So the
// cubic is evaluated exactly at the nearest multiple of 1/16, and only its small change from there to x is rounded.
NK_INLINE F32 gelu_tanh(F32 x) {
    static constexpr Growth decay = growth_at(-2 * 0.7978845608028654 * 0.044715); // with sqrt(2 / pi)
    constexpr float linear = 5725.0F / 256;
    constexpr auto linear_low = static_cast<float>(1 / 0.044715 - linear);
    constexpr float rounder = integer_rounder / 16;
    x = at_least(-11.25F, x);
    const F32 inside = at_most(6, x);
    const F32 coarse = (inside + rounder) - rounder;
    const F32 quadratic = fused_multiply_add(coarse, coarse, splat<F32>(linear));
    const F32 secant = fused_multiply_add(inside, inside + coarse, quadratic);
    const F32 way = fused_multiply_add(inside - coarse, secant, inside * linear_low);
    const F32 scale = logistic_scale(x);
    return over_one_plus(x, exponential_of_sum(decay, coarse * quadratic, way, scale), scale);
}

// 2^64 times the normal distribution's tail beyond x, for x from 0 to 16: exp(-x^2 / 2) times a fit that is within
// 6.3e-9 up to 14.6, where gelu vanishes.
NK_INLINE F32 enlarged_normal_tail(F32 x) {
    static constexpr Growth decay = growth_at(-0.5);
    x = at_least(0x1p-30F, x);
    return polynomial(x, 0.5F, 0.437795937F, 0.182838857F, 0.0404918976F, 0.00409301976F) /
           polynomial(x, 1.0F, 1.6734767F, 1.20091498F, 0.468417525F, 0.101504639F, 0.0102595584F) *
           exponential_of_square(decay, x, splat<F32>(enlarge)).value();
}

NK_INLINE F32 gelu(F32 x) {
    x = at_least(-15.4F, x);
    const F32 tail = enlarged_normal_tail(magnitude_of(at_most(6, x)));
    const F32 product = x * (x < 0 ? tail : times_plus(has.fusion ? tail : at_least(1, tail), -shrink, splat<F32>(1)));
    return product * (x < 0 ? splat<F32>(shrink) : splat<F32>(1));
}

NK_INLINE F32 error_function(F32 x) {
    const F32 magnitude = at_most(4, magnitude_of(x));
    // Within 1.3e-9 on [0, 1].
    const F32 series = polynomial(series_square(magnitude), 0.128379166F, -0.37612626F, 0.112835854F, -0.0268538147F,
                                  0.00518833147F, -0.000801022514F, 7.85395678e-05F);
    const F32 far = times_plus(enlarged_normal_tail(magnitude * 1.41421356F), -2 * shrink, splat<F32>(1));
    return with_sign_of(magnitude < 1 ? fused_multiply_add(series, magnitude, magnitude) : far, x);
}

// Undoes the factor of 2^64 for a value that will be added to 1 or 2. It gives at least 2^-34, which is too small to
// change such a sum and is not subnormal.
NK_INLINE F32 as_addend(F32 enlarged) { return at_least(0x1p30F, enlarged) * shrink; }

// max(x, 0) + log(1 + exp(-|x|))
NK_INLINE F32 softplus(F32 x) {
    const F32 distance = magnitude_of(at_most(saturated, at_least(vanishing, x)));
    const F32 enlarged = exponential_parts(natural_decay, distance, splat<F32>(enlarge)).value();
    return times_plus(enlarged * logarithm_ratio(as_addend(enlarged)), shrink, at_least(0, x));
}

// x tanh(softplus(x)) = x / (1 + 2 / (e (e + 2))), with e = exp(x).
NK_INLINE F32 mish(F32 x) {
    x = at_least(vanishing, x);
    const F32 enlarged = exponential_parts(natural_growth, at_most(saturated, x), splat<F32>(enlarge)).value();
    const F32 numerator = enlarged * (as_addend(enlarged) + 2.0F);
    const F32 ratio = numerator / (as_addend(numerator) + 2.0F);
    const F32 below = x < 0 ? splat<F32>(shrink) : splat<F32>(1);
    const F32 above = x < 0 ? splat<F32>(1) : splat<F32>(shrink);
    return x * (ratio * above) * below;
}

// Below this size exp(x) - 1 rounds to x.
NK_INLINE F32 elu(F32 x) { return x < -0x1p-25F ? exponential_less_one(at_most(-0x1p-25F, x)) : x; }

// Adding first is exact near -3, where x / 6 + 1 / 2 would cancel.
NK_INLINE F32 hard_sigmoid(F32 x) { return at_most(6, at_least(0, x + 3.0F)) / 6.0F; }

NK_INLINE F32 softsign(F32 x) {
    const F32 magnitude = at_most(0x1p30F, magnitude_of(x));
    return with_sign_of(magnitude / (magnitude + 1.0F), x);
}

template <nk_activation_t activation>
NK_INLINE F32 activated(F32 x) {
    if constexpr (activation == NK_ACTIVATION_RELU) return x <= 0 ? F32{} : x;
    if constexpr (activation == NK_ACTIVATION_GELU) return gelu(x);
    if constexpr (activation == NK_ACTIVATION_GELU_TANH) return gelu_tanh(x);
    if constexpr (activation == NK_ACTIVATION_SILU) return silu(x);
    if constexpr (activation == NK_ACTIVATION_SIGMOID) return times_sigmoid(splat<F32>(1), at_least(vanishing, x));
    if constexpr (activation == NK_ACTIVATION_TANH) return hyperbolic_tangent(x);
    if constexpr (activation == NK_ACTIVATION_SOFTPLUS) return softplus(x);
    if constexpr (activation == NK_ACTIVATION_MISH) return mish(x);
    if constexpr (activation == NK_ACTIVATION_LOG_SIGMOID) return -softplus(-x);
    if constexpr (activation == NK_ACTIVATION_ELU) return elu(x);
    if constexpr (activation == NK_ACTIVATION_SOFTSIGN) return softsign(x);
    if constexpr (activation == NK_ACTIVATION_HARD_SIGMOID) return hard_sigmoid(x);
    if constexpr (activation == NK_ACTIVATION_HARD_SWISH) return at_least(-3, x) * hard_sigmoid(x);
    if constexpr (activation == NK_ACTIVATION_EXP) return exponential(x);
    if constexpr (activation == NK_ACTIVATION_LOG) return logarithm(x);
    if constexpr (activation == NK_ACTIVATION_SQRT) return any_square_root(x);
    if constexpr (activation == NK_ACTIVATION_RSQRT) return 1.0F / any_square_root(x);
    if constexpr (activation == NK_ACTIVATION_RECIPROCAL) return 1.0F / x;
    if constexpr (activation == NK_ACTIVATION_NEG) return -x;
    if constexpr (activation == NK_ACTIVATION_ABS) return magnitude_of(x);
    if constexpr (activation == NK_ACTIVATION_SIGN) return magnitude_of(x) > 0 ? with_sign_of(splat<F32>(1), x) : x;
    if constexpr (activation == NK_ACTIVATION_ERF) return error_function(x);
    if constexpr (activation == NK_ACTIVATION_FLOOR) return round_toward_negative(x);
    if constexpr (activation == NK_ACTIVATION_CEIL) return -round_toward_negative(-x);
    if constexpr (activation == NK_ACTIVATION_ROUND) return round_to_even(x);
    if constexpr (activation == NK_ACTIVATION_SIN) return sine(x);
    if constexpr (activation == NK_ACTIVATION_COS) return cosine(x);
    if constexpr (activation == NK_ACTIVATION_TAN) return tangent(x);
    if constexpr (activation == NK_ACTIVATION_ATAN) return arctangent(x);
    return x;
}

} // namespace nk::NK_ISA
