// Puts a pair of types on an int8 engine. On x86 that needs one unsigned and one signed operand, and on Arm two of the
// same signedness.
//
// If the left values have the wrong signedness, a constant is added to them while they are prepared
// (ProductKernel::left_offset). The driver subtracts its effect again, using the sums of the right rows that every pack
// stores.
#pragma once

#include "kernels/dots/product.hpp"

namespace nk::NK_ISA {

// For left values from `lowest` to `highest`.
template <nk_type_t left, nk_type_t right, int lowest = elements[left].lowest, int highest = elements[left].highest,
          class RightCodec = Codec<right>>
constexpr ProductKernel make_int8_product(nk_type_t result, nk_flags_t flags = 0,
                                          decltype(ProductKernel::settle) settle = nullptr) {
    constexpr bool right_is_signed = elements[right].highest <= INT8_MAX;
    constexpr bool left_is_unsigned = right_is_signed != has.like_signs;
    constexpr int shift = left_is_unsigned                        ? -lowest
                          : highest <= INT8_MAX && has.like_signs ? 0
                                                                  : -(lowest + highest + 1) / 2;
    constexpr size_t largest_product = static_cast<size_t>(highest - lowest) * largest_integer(right);
    constexpr bool stays_short = !has.int8_quads && largest_product <= ShortEngine::largest_product;
    using Engine = std::conditional_t<has.like_signs, LikeBytesEngine<std::conditional_t<right_is_signed, I8, U8>>,
                                      std::conditional_t<stays_short, ShortEngine, Int8Engine<left_is_unsigned>>>;
    return make_product<Engine, left, right, shift, RightCodec>(result, flags, settle);
}

} // namespace nk::NK_ISA
