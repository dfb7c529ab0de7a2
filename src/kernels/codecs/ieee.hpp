// Codecs of f64, f32, bf16 and f16.
#pragma once

#include "formats/ieee.hpp"
#include "kernels/codecs/interface.hpp"

namespace nk::NK_ISA {

// Replaces every NaN by the one bit pattern in formats/ieee.hpp.
NK_INLINE F32 with_one_nan(F32 values) { return is_nan(values) ? as<F32>(splat<U32>(f32_nan)) : values; }
NK_INLINE F64 with_one_nan(F64 values) { return is_nan(values) ? as<F64>(splat<U64>(f64_nan)) : values; }

// Floats in as many lanes as an F64 has.
using HalfF32 = Vector<float, vector_bytes / 2>;

NK_INLINE F64 widen_half(F32 values, size_t half) {
    return load_f32_as_f64(reinterpret_cast<const Byte *>(&values) + half * sizeof(HalfF32));
}

template <size_t... lane>
NK_INLINE F32 join_halves(HalfF32 low, HalfF32 high, std::index_sequence<lane...>) {
    return __builtin_shufflevector(low, high, lane...);
}

NK_INLINE F32 narrow_halves(F64 low, F64 high) {
    return join_halves(convert<HalfF32>(low), convert<HalfF32>(high), std::make_index_sequence<lanes>{});
}

template <>
struct Codec<NK_TYPE_F64> {
    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return narrow_halves(load<F64>(row + 8 * index), load<F64>(row + 8 * index + vector_bytes));
    }
    NK_INLINE static void write(Byte *row, size_t index, F32 values) {
        store(row + 8 * index, with_one_nan(widen_half(values, 0)));
        store(row + 8 * index + vector_bytes, with_one_nan(widen_half(values, 1)));
    }
};

// Reads f64 as f32, rounded to odd: the last bit is set if any dropped bit was. A value just beside a tie of a narrower
// type therefore does not become that tie, and a second rounding is still correct.
struct StickyF64 {
    NK_INLINE static F64 shorten(F64 exact) {
        constexpr uint64_t dropped = (uint64_t{1} << 29) - 1;
        const F64 magnitude = as<F64>(as<U64>(exact) << 1 >> 1);
        // f32 subnormals drop more bits. Adding the smallest normal gives them all one exponent.
        const F64 lift = magnitude < 0x1p-126 ? splat<F64>(0x1p-126) : F64{};
        const F64 lifted = magnitude + lift;
        const F64 truncated = as<F64>(as<U64>(lifted) & ~dropped);
        const I64 rounded_up = truncated - lift > magnitude; // whether adding `lift` rounded up
        const I64 inexact = truncated - lift != magnitude;
        const U64 odd =
            (as<U64>(truncated) - (as<U64>(rounded_up) & (dropped + 1))) | (as<U64>(inexact) & (dropped + 1));
        const F64 result = as<F64>(as<U64>(as<F64>(odd) - lift) | (as<U64>(exact) >> 63 << 63));
        constexpr double largest = 0x1.FFFFFEp127; // the largest f32, which is odd
        const F64 finite = minimum(maximum(result, splat<F64>(-largest)), splat<F64>(largest));
        return magnitude < __builtin_inf() ? finite : exact;
    }
    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return narrow_halves(shorten(load<F64>(row + 8 * index)), shorten(load<F64>(row + 8 * index + vector_bytes)));
    }
};

// The bf16 nearest to each value, in the low half of its lane.
NK_INLINE U32 round_to_bf16(F32 values) {
    const U32 bits = as<U32>(with_one_nan(values));
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

struct EvenLanes {
    static constexpr size_t source(size_t lane) { return 2 * lane; }
};

template <>
struct Codec<NK_TYPE_F32> {
    NK_INLINE static F32 read(const Byte *row, size_t index) { return load<F32>(row + 4 * index); }
    NK_INLINE static void write(Byte *row, size_t index, F32 values) { store(row + 4 * index, with_one_nan(values)); }
    NK_INLINE static F32 value(const Byte *lanes, size_t) { return load<F32>(lanes); }
};

// One of the two bf16 in each lane, which is the upper half of an f32.
NK_INLINE F32 bf16_of_pair(U32 pairs, size_t which) { return as<F32>(which == 0 ? pairs << 16 : pairs & 0xFFFF0000); }

template <>
struct Codec<NK_TYPE_BF16> {
    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return bf16_of_pair(load_widened<U32, uint16_t>(row + 2 * index), 0);
    }
    NK_INLINE static void write(Byte *row, size_t index, F32 values) {
        store_narrowed<uint16_t>(row + 2 * index, round_to_bf16(values));
    }
    NK_INLINE static F32 value(const Byte *lanes, size_t step) { return bf16_of_pair(load<U32>(lanes), step); }
    NK_INLINE static U16 read_bf16(const Byte *row, size_t index) { return load<U16>(row + 2 * index); }
    NK_INLINE static U16 bf16_pairs(const Byte *lanes, size_t) { return load<U16>(lanes); }
};

template <>
struct Codec<NK_TYPE_F16> {
    NK_INLINE static F32 read(const Byte *row, size_t index) { return load_f16(row + 2 * index); }
    NK_INLINE static void write(Byte *row, size_t index, F32 values) {
        store_f16(row + 2 * index, with_one_nan(values));
    }
    NK_INLINE static F32 value(const Byte *lanes, size_t) { return load_f16(lanes); }
};

} // namespace nk::NK_ISA
