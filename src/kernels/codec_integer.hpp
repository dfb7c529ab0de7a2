// Codecs of the integer types.
#pragma once

#include "kernels/codec.hpp"

namespace nk::NK_ISA {

// Field `index`, of `bits` bits, of each lane of `Signed`, extended with its sign or with zeros.
template <class Signed, size_t bits, bool is_signed>
NK_INLINE Signed field(Signed packed, size_t index) {
    using Unsigned = Vector<std::make_unsigned_t<LaneOf<Signed>>>;
    constexpr int width = 8 * sizeof(LaneOf<Signed>);
    const int shift = static_cast<int>(index * bits);
    if constexpr (bits == width)
        return packed;
    else if constexpr (is_signed)
        return as<Signed>(as<Unsigned>(packed) << (width - int{bits} - shift)) >> (width - int{bits});
    else
        return as<Signed>(as<Unsigned>(packed) >> shift & ((1 << bits) - 1));
}

// The nearest integer within the type's range, and 0 for NaN.
template <nk_type_t type>
NK_INLINE U32 round_to_integer(F32 values) {
    constexpr auto lowest = static_cast<float>(elements[type].lowest);
    constexpr auto highest = static_cast<float>(elements[type].highest);
    const F32 clamped = minimum(maximum(is_nan(values) ? F32{} : values, splat<F32>(lowest)), splat<F32>(highest));
    constexpr float rounder = 0x1.8p23F; // its last place is 1, on both sides of it
    return as<U32>(clamped + rounder) - as<uint32_t>(rounder);
}

template <nk_type_t type, class Scalar>
struct ByteCodec {
    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return convert<F32>(load_widened<I32, Scalar>(row + index));
    }
    NK_INLINE static void write(Byte *row, size_t index, F32 values) {
        store_narrowed<uint8_t>(row + index, round_to_integer<type>(values));
    }
    NK_INLINE static F32 value(const Byte *lanes, size_t step) { return convert<F32>(integers<I32>(lanes, step)); }

    template <class Pieces>
    NK_INLINE static Pieces read_integers(const Byte *row, size_t index) {
        if constexpr (std::is_same_v<Pieces, I8>)
            return load<I8>(row + index);
        else
            return load_widened<Pieces, Scalar>(row + index);
    }
    template <class Pieces>
    NK_INLINE static Pieces integers(const Byte *lanes, size_t step) {
        return field<Pieces, 8, std::is_signed_v<Scalar>>(load<Pieces>(lanes), step);
    }
};

template <>
struct Codec<NK_TYPE_I8> : ByteCodec<NK_TYPE_I8, int8_t> {};
template <>
struct Codec<NK_TYPE_U8> : ByteCodec<NK_TYPE_U8, uint8_t> {};

} // namespace nk::NK_ISA
