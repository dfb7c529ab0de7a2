// Puts a pair of types on an int8 engine, which needs one unsigned and one signed operand.
//
// Where the left values are not the missing kind they are moved into its range, and the stored sums of the right rows
// take that back out.
#pragma once

#include "kernels/product.hpp"

namespace nk::NK_ISA {

// For left values from `lowest` to `highest`.
template <nk_type_t left, nk_type_t right, int lowest = elements[left].lowest, int highest = elements[left].highest,
          class RightCodec = Codec<right>>
constexpr ProductKernel make_int8_product(nk_type_t result, nk_flags_t flags = 0,
                                          decltype(ProductKernel::settle) settle = nullptr) {
    constexpr bool left_is_unsigned = elements[right].highest <= INT8_MAX;
    constexpr int shift = left_is_unsigned ? -lowest : -(lowest + highest + 1) / 2;
    constexpr size_t largest_product = static_cast<size_t>(highest - lowest) * largest_integer(right);
    constexpr bool stays_short = !has_int8_quads && largest_product <= ShortEngine::largest_product;
    using Engine = std::conditional_t<stays_short, ShortEngine, Int8Engine<left_is_unsigned>>;
    return make_product<Engine, left, right, shift, RightCodec>(result, flags, settle);
}

} // namespace nk::NK_ISA
