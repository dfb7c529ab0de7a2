// Codecs of the integer types.
#pragma once

#include "kernels/codecs/interface.hpp"
#include "kernels/lanes/bit_fields.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

// The nearest integer within the type's range, and 0 for NaN.
template <nk_type_t type>
NK_INLINE U32 round_to_integer(F32 values) {
    constexpr auto lowest = static_cast<float>(elements[type].lowest);
    constexpr auto highest = static_cast<float>(elements[type].highest);
    const F32 clamped = minimum(maximum(is_nan(values) ? F32{} : values, splat<F32>(lowest)), splat<F32>(highest));
    return as<U32>(clamped + integer_rounder) - as<uint32_t>(integer_rounder);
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
struct Codec<NK_TYPE_I8> : ByteCodec<NK_TYPE_I8, int8_t> {
    NK_INLINE static U16 bf16_pairs(const Byte *lanes, size_t step) {
        return as<U16>(as<U32>(value(lanes, step)) >> 16 | as<U32>(value(lanes, step + 2)));
    }
};
template <>
struct Codec<NK_TYPE_U8> : ByteCodec<NK_TYPE_U8, uint8_t> {};

// Supplies a codec's read_integers and integers. `Codes` maps codes to integers in two ways: to_integers on vectors,
// and integer_of on one code, from which a lookup table is built.
template <class Codes, size_t bits>
struct IntegerForm {
    static constexpr ByteTable table = make_byte_table(Codes::integer_of);

    template <class Pieces>
    NK_INLINE static Pieces from_codes(Pieces codes) {
        if constexpr (bits == 4 && std::is_same_v<Pieces, I8>)
            return as<I8>(look_up(table, as<U8>(codes)));
        else
            return Codes::to_integers(codes);
    }
    template <class Pieces>
    NK_INLINE static Pieces read_integers(const Byte *row, size_t index) {
        return from_codes(read_code_pieces<Pieces, bits>(row, index));
    }
    template <class Pieces>
    NK_INLINE static Pieces integers(const Byte *lanes, size_t step) {
        return from_codes(field<Pieces, bits, false>(load<Pieces>(lanes), step));
    }
};

// Codes of fewer than 8 bits. `sign` is the value of the top bit for two's complement codes, and 0 for unsigned ones.
template <int sign>
struct NarrowIntegers {
    template <class Pieces>
    NK_INLINE static Pieces to_integers(Pieces codes) {
        return (codes ^ sign) - sign;
    }
    static constexpr int integer_of(int code) { return (code ^ sign) - sign; }
};

template <nk_type_t type, class Codes = NarrowIntegers<-elements[type].lowest>>
struct NarrowCodec : IntegerForm<Codes, elements[type].bits> {
    static constexpr size_t bits = elements[type].bits;

    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return convert<F32>(Codes::to_integers(as<I32>(read_codes<bits>(row, index))));
    }
    NK_INLINE static void write(Byte *row, size_t index, F32 values) {
        write_codes<bits>(row, index, bits == 1 ? as<U32>(values > 0) & 1 : round_to_integer<type>(values));
    }
    static constexpr float value_of(int code) { return static_cast<float>(Codes::integer_of(code)); }
    NK_INLINE static F32 value(const Byte *lanes, size_t step) {
        if constexpr (bits == 4 && has.lookup_bits == 4) return look_up_nibbles<NarrowCodec>(lanes, step);
        if constexpr (type == NK_TYPE_I4) return convert<F32>(field<I32, bits, true>(load<I32>(lanes), step));
        return convert<F32>(Codes::to_integers(field<I32, bits, false>(load<I32>(lanes), step)));
    }
};

template <>
struct Codec<NK_TYPE_I4> : NarrowCodec<NK_TYPE_I4> {};
template <>
struct Codec<NK_TYPE_U4> : NarrowCodec<NK_TYPE_U4> {};
template <>
struct Codec<NK_TYPE_U1> : NarrowCodec<NK_TYPE_U1> {};

struct PlusOrMinusOne {
    template <class Pieces>
    NK_INLINE static Pieces to_integers(Pieces codes) {
        return codes + codes - 1;
    }
    static constexpr int integer_of(int code) { return 2 * code - 1; }
};

// u1 under NK_FLAG_SIGNED_BITS.
using SignedBits = NarrowCodec<NK_TYPE_U1, PlusOrMinusOne>;

} // namespace nk::NK_ISA
