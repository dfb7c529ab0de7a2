// Turns four vectors of integer sums into one vector of bytes, as a Rounding says.
#pragma once

#include "contract/q_matmul.hpp"
#include "kernels/lanes/lanes.hpp"
#include "simd/x86_bytes.hpp"

namespace nk::NK_ISA {

inline constexpr size_t vector_blocks = vector_bytes / 16;

class Rounder {
  public:
    // Unsigned results are computed as signed ones that are 128 lower, and then have their top bit inverted.
    NK_INLINE explicit Rounder(const Rounding &rounding)
        : zero_(splat<I16>(static_cast<int16_t>(rounding.zero - (rounding.is_signed ? 0 : 128)))),
          highest_(splat<F32>(static_cast<float>(INT8_MAX - zero_[0]))),
          tie_breaker_(splat<U32>(rounding.ties_to_even ? 0 : 1)), flip_(splat<U8>(rounding.is_signed ? 0 : 0x80)) {}

    // The sums must include their addends. The result is rounded, but lacks the zero point and may be out of range.
    //
    // The lowest bit of a tie's mantissa is 0. Setting that bit moves a tie away from zero, and cannot move any other
    // value onto a tie or past one.
    [[nodiscard]] NK_INLINE I32 scale(U32 sums, F32 multipliers) const {
        F32 scaled = minimum(convert<F32>(as<I32>(sums)) * multipliers, highest_);
        if constexpr (!has.byte_pairs) scaled = maximum(scaled, highest_ - 255);
        scaled = as<F32>(as<U32>(scaled) | tie_breaker_);
        if constexpr (has.byte_pairs)
            return round_to_integers(scaled);
        else
            return as<I32>(scaled + integer_rounder); // only the low byte counts
    }

    // Takes four results of `scale`. Each block of 16 bytes gets the four lanes of that block from each in turn.
    [[nodiscard]] NK_INLINE U8 narrow_blocks(const I32 (&values)[4]) const {
        const auto halves = [&](I32 a, I32 b) __attribute__((always_inline)) {
            if constexpr (has.byte_pairs)
                return add_saturated(narrow_saturated(a, b), zero_);
            else
                return shuffle<EvenLanes>(as<I16>(a), as<I16>(b)) + zero_;
        };
        const I16 low = halves(values[0], values[1]);
        const I16 high = halves(values[2], values[3]);
        if constexpr (has.byte_pairs)
            return as<U8>(narrow_saturated(low, high)) ^ flip_;
        else
            return shuffle<EvenLanes>(as<U8>(low), as<U8>(high)) ^ flip_;
    }

    // The same, with all the lanes of each vector together.
    [[nodiscard]] NK_INLINE U8 narrow(const I32 (&values)[4]) const {
        const auto words = as<U32>(narrow_blocks(values));
        return as<U8>(shuffle<JoinBlocks>(words, words));
    }

  private:
    struct EvenLanes {
        static constexpr size_t source(size_t lane) { return 2 * lane; }
    };
    struct JoinBlocks {
        static constexpr size_t source(size_t lane) { return lane % vector_blocks * 4 + lane / vector_blocks; }
    };

    I16 zero_;
    F32 highest_;
    U32 tie_breaker_;
    U8 flip_;
};

// Cuts a vector into `count` equal pieces, and stores the one with the given index.
template <size_t count>
NK_INLINE void store_piece(Byte *target, U8 bytes, size_t index) {
    constexpr size_t size = vector_bytes / count;
    __builtin_memcpy(target, reinterpret_cast<const Byte *>(&bytes) + index * size, size);
}

} // namespace nk::NK_ISA
