// Reads the scales of blocks from the panels of scaled and affine matrices.
#pragma once

#include "contract/encoded.hpp"
#include "kernels/codecs/elements.hpp"

namespace nk::NK_ISA {

// An E8M0 byte is the exponent of a power of two. For bytes 0 and 255, setting the top bit of the mantissa turns zero
// into 2^-127 and infinity into NaN.
NK_INLINE F32 power_of(I32 byte) { return as<F32>(byte << 23 | ((((byte + 1) & 0xFE) == 0) & (1 << 22))); }

// The scale of block `index`, for the vector of rows whose lanes begin at `scales`.
template <ScaleType type>
NK_INLINE F32 read_scale(const Byte *scales, size_t index) {
    if constexpr (type == ScaleType::f32) return load<F32>(scales + index * line_bytes);
    const auto word = as<I32>(shift_down(load<U32>(scales + index / 4 * line_bytes), index % 4 * 8));
    if constexpr (type == ScaleType::e8m0) return power_of(word & 0xFF);
    const I32 magnitude = word & 0x7F;
    const I32 normal = magnitude == 0x7F ? splat<I32>(f32_nan) : (magnitude << 20) + ((127 - 7) << 23);
    return with_sign_of(magnitude < 8 ? convert<F32>(magnitude) * 0x1p-9F : as<F32>(normal), as<F32>(word << 24));
}

} // namespace nk::NK_ISA
