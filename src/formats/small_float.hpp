// Floats of 8 bits and fewer: a sign, an exponent E and a mantissa M, from the high bit to the low.
#pragma once

#include "base/basics.hpp"
#include "formats/ieee.hpp"

#include <nkernels/matrix.h>

namespace nk {

struct SmallFloat {
    int exponent_bits;
    int mantissa_bits;
    int bias;
    int specials; // how many of the highest magnitudes are not finite; if several, the lowest of them is infinity
    int nan;      // the code that a NaN converts to; if it is the code of -0, the format has no -0

    [[nodiscard]] NK_INLINE constexpr int sign_position() const { return exponent_bits + mantissa_bits; }
    [[nodiscard]] NK_INLINE constexpr int magnitudes() const { return 1 << sign_position(); }
    [[nodiscard]] NK_INLINE constexpr int largest_code() const { return magnitudes() - specials - 1; }
    [[nodiscard]] NK_INLINE constexpr bool has_infinity() const { return specials > 1; }

    // The scalar codec that defines the format. Kernels build their tables from it at compile time.
    [[nodiscard]] constexpr float decode(int code) const {
        const int magnitude = code % magnitudes();
        const bool negative = code / magnitudes() % 2 != 0;
        if (magnitude > largest_code() + (has_infinity() ? 1 : 0)) return __builtin_nanf("");
        if (magnitude > largest_code()) return negative ? -__builtin_inff() : __builtin_inff();
        const int exponent = magnitude >> mantissa_bits;
        const int mantissa = magnitude % (1 << mantissa_bits);
        const int units = exponent == 0 ? mantissa : mantissa + (1 << mantissa_bits);
        const float value = static_cast<float>(units) * static_cast<float>(1ULL << (exponent == 0 ? 0 : exponent - 1)) /
                            static_cast<float>(1ULL << (bias + mantissa_bits - 1));
        return negative ? -value : value;
    }
};

// The constants with which f32 arithmetic converts a format. Its magnitudes must all be normal in f32.
struct FloatArithmetic {
    int sign;         // the sign bit of a code
    uint32_t dropped; // the mantissa bits that f32 has beyond the format's
    uint32_t rebias;  // the difference of the biases, shifted to an f32's exponent field
    float smallest;
    float smallest_normal;
    float largest;
    uint32_t nan;
    bool has_infinity;

    NK_INLINE constexpr explicit FloatArithmetic(const SmallFloat &format)
        : sign(format.magnitudes()), dropped(f32_mantissa_bits - format.mantissa_bits),
          rebias((f32_bias - format.bias) << f32_mantissa_bits),
          smallest(__builtin_bit_cast(float, rebias + ((1U - format.mantissa_bits) << f32_mantissa_bits))),
          smallest_normal(__builtin_bit_cast(float, rebias + (1U << f32_mantissa_bits))),
          largest(__builtin_bit_cast(float, rebias + (static_cast<uint32_t>(format.largest_code()) << dropped))),
          nan(format.nan), has_infinity(format.has_infinity()) {}
};

constexpr SmallFloat small_float(nk_type_t type) {
    switch (type) {
    case NK_TYPE_E4M3: return {.exponent_bits = 4, .mantissa_bits = 3, .bias = 7, .specials = 1, .nan = 0x7F};
    case NK_TYPE_E5M2: return {.exponent_bits = 5, .mantissa_bits = 2, .bias = 15, .specials = 4, .nan = 0x7E};
    case NK_TYPE_E2M3: return {.exponent_bits = 2, .mantissa_bits = 3, .bias = 1, .specials = 0, .nan = 0};
    case NK_TYPE_E3M2: return {.exponent_bits = 3, .mantissa_bits = 2, .bias = 3, .specials = 0, .nan = 0};
    default: return {.exponent_bits = 2, .mantissa_bits = 1, .bias = 1, .specials = 0, .nan = 0};
    }
}

} // namespace nk
