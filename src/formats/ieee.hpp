// Bit patterns of the IEEE-style types. CPUs differ in which NaN an operation returns, so every NaN that is computed
// and then stored gets the one pattern below.
#pragma once

#include <cstdint>

namespace nk {

inline constexpr uint64_t f64_nan = 0x7FF8000000000000;
inline constexpr uint32_t f32_nan = 0x7FC00000;

inline constexpr uint32_t f32_sign = 0x80000000;
inline constexpr uint32_t f32_infinity = 0x7F800000;
inline constexpr uint32_t f32_mantissa_bits = 23;
inline constexpr uint32_t f32_bias = 127;

} // namespace nk
