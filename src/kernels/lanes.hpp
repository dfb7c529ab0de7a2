// Across the lanes of a vector, and along a row that may end in the middle of one.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

inline constexpr float infinity = __builtin_inff();

template <size_t distance>
struct SwapAt {
    static constexpr size_t source(size_t lane) { return lane ^ distance; }
};

// Every lane becomes all of them, combined in a fixed order.
template <class AnyVector, size_t distance = lanes_of<AnyVector> / 2, class Combine>
NK_INLINE AnyVector across_lanes(AnyVector values, const Combine &combine) {
    values = combine(values, shuffle<SwapAt<distance>>(values, values));
    if constexpr (distance == 1)
        return values;
    else
        return across_lanes<AnyVector, distance / 2>(values, combine);
}

template <class AnyVector>
NK_INLINE auto sum_of_lanes(AnyVector values) {
    return across_lanes(values, [](AnyVector a, AnyVector b) { return a + b; })[0];
}

template <class AnyVector>
NK_INLINE auto largest_lane(AnyVector values) {
    return across_lanes(values, [](AnyVector a, AnyVector b) { return maximum(a, b); })[0];
}

NK_INLINE F32 magnitude_of(F32 values) { return as<F32>(as<U32>(values) & 0x7FFFFFFF); }
NK_INLINE F32 with_sign_of(F32 magnitudes, F32 signs) {
    return as<F32>(as<U32>(magnitudes) | (as<U32>(signs) & 0x80000000));
}

// One vector's place in rows of f32.
struct WholeVector {
    size_t index;

    NK_INLINE F32 read(const Byte *row, float = 0) const { return load<F32>(row + 4 * index); }
    NK_INLINE void write(Byte *row, F32 values) const { store(row + 4 * index, values); }
};

struct LastVector {
    size_t index;
    size_t count;

    NK_INLINE F32 read(const Byte *row, float filler = 0) const {
        F32 values = splat<F32>(filler);
        __builtin_memcpy(&values, row + 4 * index, 4 * count);
        return values;
    }
    NK_INLINE void write(Byte *row, F32 values) const { __builtin_memcpy(row + 4 * index, &values, 4 * count); }
};

// Calls visit(place) for the vectors that cover `count` elements.
template <class Visit>
NK_INLINE void for_vectors(size_t count, const Visit &visit) {
    size_t index = 0;
    for (; index + lanes <= count; index += lanes) visit(WholeVector{index});
    if (index != count) visit(LastVector{index, count - index});
}

} // namespace nk::NK_ISA
