// A random orthogonal map in O(depth log depth) steps. docs/packs.md specifies it.
//
// Each round flips the signs that the basis names and applies a Hadamard transform. Where the depth is no power of two,
// the transform takes the longest power that fits, at the start and at the end of the row in turn, and one more
// butterfly between the row's two halves spreads the result over the rest.
//
// Every element goes through the same additions whatever the width of a vector, so all CPUs give the same bits.
#pragma once

#include "contract/compressed.hpp"
#include "kernels/lanes/bit_fields.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

// The butterflies between elements of one vector.
template <size_t distance = 1>
NK_INLINE F32 transform_lanes(F32 values) {
    if constexpr (distance == lanes)
        return values;
    else {
        const U32 is_second = (lane_numbers<U32>() & uint32_t{distance}) * uint32_t{0x80000000 / distance};
        return transform_lanes<2 * distance>(shuffle<SwapAt<distance>>(values, values) +
                                             as<F32>(as<U32>(values) ^ is_second));
    }
}

// Each pair of elements that are `distance` apart becomes its sum and its difference, times `scale`.
NK_INLINE void butterflies(float *row, size_t length, size_t distance, float scale) {
    for (size_t block = 0; block < length; block += 2 * distance)
        for (float *at = row + block; at != row + block + distance; at += lanes) {
            const F32 first = load<F32>(at);
            const F32 second = load<F32>(at + distance);
            store(at, (first + second) * scale);
            store(at + distance, (first - second) * scale);
        }
}

NK_INLINE void rotate_row(const Basis &basis, float *row) {
    constexpr float root_of_half = 0x1.6A09E6p-1F;
    const size_t depth = basis.depth;
    const int stages = 63 - __builtin_clzll(depth);
    const size_t length = size_t{1} << stages;
    const float scale = (stages % 2 != 0 ? root_of_half : 1) / static_cast<float>(1 << stages / 2);
    for (size_t round = 0; round < rotation_rounds; ++round) {
        const Byte *const signs = basis.signs() + round * depth / 8;
        for (size_t index = 0; index < depth; index += lanes)
            store(row + index, load<U32>(row + index) ^ read_codes<1>(signs, index) << 31);
        float *const block = row + (round % 2 == 0 ? 0 : depth - length);
        for (size_t index = 0; index < length; index += lanes)
            store(block + index, transform_lanes(load<F32>(block + index)));
        for (size_t distance = lanes; distance < length; distance *= 2)
            butterflies(block, length, distance, 2 * distance == length ? scale : 1);
        if (length != depth) butterflies(row, depth, depth / 2, root_of_half);
    }
}

} // namespace nk::NK_ISA
