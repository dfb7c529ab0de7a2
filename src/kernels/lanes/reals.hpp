// What kernels that are templates over f32 and f64 share.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

template <class Reals>
NK_INLINE Reals repeated(const Byte *address) {
    return splat<Reals>(load<LaneOf<Reals>>(address));
}

// Tracks the largest magnitude of the values that it sees. Its result is NaN if any of them was not finite.
template <class Reals>
struct Largest {
    Reals magnitudes{};
    U32 poison{};

    NK_INLINE void see(Reals values) {
        magnitudes = maximum(magnitudes, magnitude_of(values));
        poison |= as<U32>(values - values); // NOLINT(misc-redundant-expression): NaN unless finite
    }
    NK_INLINE void see(const Largest &other) {
        magnitudes = maximum(magnitudes, other.magnitudes);
        poison |= other.poison;
    }
    [[nodiscard]] NK_INLINE LaneOf<Reals> value() const {
        if (bits_unless_at_least(as<Reals>(poison), Reals{}) != 0) return __builtin_nanf("");
        return largest_lane(magnitudes);
    }
};

} // namespace nk::NK_ISA
