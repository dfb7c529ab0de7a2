// Reductions across the lanes of a vector, and loops along a row that may end in the middle of a vector.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

inline constexpr float infinity = __builtin_inff();

// Around 1.5 x 2^23, consecutive floats are 1 apart. So adding this to a number of magnitude below 2^22 rounds that
// number to the nearest integer, and leaves the integer in the low bits of the sum.
inline constexpr float integer_rounder = 0x1.8p23F;

// A shuffle that exchanges lanes `distance` apart.
template <size_t distance>
struct SwapAt {
    static constexpr size_t source(size_t lane) { return lane ^ distance; }
};

// Combines all the lanes in a fixed order, and returns the result in every lane.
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

template <class Reals>
NK_INLINE Reals magnitude_of(Reals values) {
    return as<Reals>(as<U32>(values) & ~as<U32>(-Reals{}));
}

NK_INLINE F32 with_sign_of(F32 magnitudes, F32 signs) {
    return as<F32>(as<U32>(magnitudes) | (as<U32>(signs) & 0x80000000));
}

// The counterpart of FirstBytes for a vector that is all there.
struct AllBytes {
    template <class AnyVector>
    NK_INLINE AnyVector read(const Byte *address) const {
        return load<AnyVector>(address);
    }
    template <class AnyVector>
    NK_INLINE void write(Byte *address, AnyVector values) const {
        store(address, values);
    }
};

// The position of one vector in a row: `count` elements from element `index` on. Lanes past the row's end are not
// written, and read as zero or as a given filler.
template <class Values, class Part>
struct PlaceInRow {
    size_t index;
    size_t count;
    Part part;

    [[nodiscard]] NK_INLINE size_t byte_offset() const { return index * sizeof(LaneOf<Values>); }

    NK_INLINE Values read(const Byte *row) const { return part.template read<Values>(row + byte_offset()); }
    NK_INLINE F32 read(const Byte *row, float filler) const {
        if constexpr (std::is_same_v<Part, AllBytes>)
            return read(row);
        else
            return lane_numbers<I32>() < static_cast<int32_t>(count) ? read(row) : splat<F32>(filler);
    }
    NK_INLINE void write(Byte *row, Values values) const { part.write(row + byte_offset(), values); }
};

using WholeVector = PlaceInRow<F32, AllBytes>;

// Calls visit(place) for the vectors that cover `count` elements.
template <class Values = F32, class Visit>
NK_INLINE void for_vectors(size_t count, const Visit &visit) {
    constexpr size_t width = lanes_of<Values>;
    size_t index = 0;
    for (; index + width <= count; index += width) visit(PlaceInRow<Values, AllBytes>{index, width, {}});
    if (const size_t rest = count - index; rest != 0)
        visit(PlaceInRow<Values, FirstBytes>{index, rest, FirstBytes(rest * sizeof(LaneOf<Values>))});
}

} // namespace nk::NK_ISA
