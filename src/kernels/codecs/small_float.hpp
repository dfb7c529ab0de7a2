// Codecs of the 8-, 6- and 4-bit floats. Each value is exact in bf16, and those with two exponent bits are also small
// integers once scaled.
#pragma once

#include "formats/small_float.hpp"
#include "kernels/codecs/ieee.hpp"
#include "kernels/codecs/integer.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {

// The nearest codes, with ties to the even one.
NK_INLINE U32 encode_small_floats(const FloatArithmetic &format, F32 values) {
    const float rounder = format.smallest * 0x1p23F; // its last place is that of the subnormals
    const U32 unsigned_bits = as<U32>(values) & ~f32_sign;
    const F32 magnitude = minimum(as<F32>(unsigned_bits), splat<F32>(format.largest));
    const U32 wide = as<U32>(magnitude) - format.rebias;
    const U32 normal = (wide + ((1U << (format.dropped - 1)) - 1) + (wide >> format.dropped & 1)) >> format.dropped;
    U32 code = magnitude < format.smallest_normal ? as<U32>(magnitude + rounder) - as<uint32_t>(rounder) : normal;
    if (format.has_infinity) code -= as<U32>(unsigned_bits == f32_infinity);
    const auto sign = static_cast<uint32_t>(format.sign);
    code |= as<U32>(as<I32>(values) >> 31) & sign;
    if (format.nan == sign) code = code == sign ? U32{} : code;
    return is_nan(values) ? splat<U32>(format.nan) : code;
}

// A shuffle within each 16-byte block. Its first half gets two bytes of every 32-bit lane, from the lane's byte `first`
// on, and its second half two from byte `second` on.
template <size_t first, size_t second>
struct PairsOfLanes {
    static constexpr size_t source(size_t byte) {
        return round_down(byte, block_bytes) + byte % 8 / 2 * 4 + (byte % block_bytes < 8 ? first : second) + byte % 2;
    }
};

template <nk_type_t type>
struct SmallFloatCodec {
    static constexpr SmallFloat format = small_float(type);
    static constexpr size_t bits = elements[type].bits;
    static constexpr int mantissa_bits = format.mantissa_bits;
    static constexpr int sign_position = format.sign_position();
    static constexpr uint8_t magnitude_mask = format.magnitudes() - 1;
    static constexpr uint8_t specials = format.specials;

    // A normal number's bf16 is its shifted magnitude plus a constant. Zero, subnormals, infinity and NaN each need
    // another addend. Adding `specials` to the magnitude wraps all of those to small indices, so a table of 16 holds
    // every addend, with the normal one last. There is one table for each byte of the bf16.
    static constexpr ByteTable make_corrections(int shift) {
        return make_byte_table([shift](int index) {
            const int magnitude = (index - specials) & magnitude_mask;
            const auto exact = __builtin_bit_cast(uint32_t, format.decode(magnitude)) >> 16;
            return (exact >> shift) - (magnitude << (7 - mantissa_bits) >> shift);
        });
    }
    static constexpr ByteTable low_corrections = make_corrections(0);
    static constexpr ByteTable high_corrections = make_corrections(8);

    // The low and the high bytes of each code's bf16.
    struct Halves {
        U8 bytes[2];
    };

    // Bytes are shifted in pairs and then masked, since x86 has no shift of single bytes.
    NK_INLINE static Halves to_halves(U8 codes) {
        const U8 index = minimum<U8>((codes + specials) & magnitude_mask, splat<U8>(15));
        const auto pairs = as<U16>(codes);
        const U8 low =
            (as<U8>(pairs << (7 - mantissa_bits)) & static_cast<uint8_t>(magnitude_mask << (7 - mantissa_bits))) +
            look_up(low_corrections, index);
        const U8 high = ((as<U8>(pairs >> (mantissa_bits + 1)) & uint8_t{magnitude_mask >> (mantissa_bits + 1)}) +
                         look_up(high_corrections, index)) |
                        (as<U8>(pairs << (7 - sign_position)) & 0x80);
        return {low, high};
    }

    // The bf16 of the low or the high byte of each 16 bits.
    NK_INLINE static U16 to_bf16(U8 codes, size_t which) {
        const auto [low, high] = to_halves(codes).bytes;
        return which == 0 ? (as<U16>(low) & 0x00FF) | as<U16>(high) << 8 : as<U16>(low) >> 8 | (as<U16>(high) & 0xFF00);
    }

    // A 4-bit format has only 16 codes, so each byte of its bf16 comes straight from a table.
    static constexpr ByteTable make_whole(int shift) {
        return make_byte_table(
            [shift](int code) { return __builtin_bit_cast(uint32_t, format.decode(code)) >> (16 + shift); });
    }
    static constexpr ByteTable low_bytes = make_whole(0);
    static constexpr ByteTable high_bytes = make_whole(8);

    // Shuffles the codes of four steps so that interleaving the low and high bytes of their bf16 puts each value back
    // in its own lane. That takes half the instructions of joining the bytes by masks and shifts. The gain has been
    // measured only with 32-byte vectors.
    NK_INLINE static F32 interleaved_value(U8 codes, size_t step) {
        Halves halves;
        if constexpr (bits == 8)
            halves = to_halves(shuffle<PairsOfLanes<0, 2>>(codes, codes));
        else {
            const U8 twice =
                step < 4 ? shuffle<PairsOfLanes<0, 0>>(codes, codes) : shuffle<PairsOfLanes<2, 2>>(codes, codes);
            const U8 nibbles = as<U8>(as<U64>(twice) >> lane_numbers<U64>() % 2 * 4) & 15;
            halves = {look_up(low_bytes, nibbles), look_up(high_bytes, nibbles)};
        }
        interleave<block_bytes>(halves.bytes);
        const size_t pair = step / 2 % 2;
        return bits == 8 ? bf16_of_pair(as<U32>(halves.bytes[pair]), step % 2)
                         : bf16_of_pair(as<U32>(halves.bytes[step % 2]), pair);
    }

    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return bf16_of_pair(as<U32>(to_bf16(as<U8>(read_codes<bits>(row, index)), 0)), 0);
    }
    static constexpr float value_of(int code) { return format.decode(code); }
    NK_INLINE static F32 value(const Byte *lanes, size_t step) {
        if constexpr (bits == 4 && has.lookup_bits == 4) return look_up_nibbles<SmallFloatCodec>(lanes, step);
        if constexpr (vector_bytes == 32) return interleaved_value(load<U8>(lanes), step);
        constexpr size_t per_byte = 8 / bits;
        const auto codes = as<U8>(load<U16>(lanes) >> static_cast<int>(step % per_byte * bits));
        return bf16_of_pair(as<U32>(to_bf16(codes, step / per_byte % 2)), step / per_byte / 2);
    }
    NK_INLINE static U16 read_bf16(const Byte *row, size_t index) {
        return to_bf16(as<U8>(load_widened<U16, uint8_t>(row + index)), 0);
    }
    NK_INLINE static U16 bf16_pairs(const Byte *lanes, size_t step) { return to_bf16(load<U8>(lanes), step); }

    NK_INLINE static void write(Byte *row, size_t index, F32 values) {
        constexpr FloatArithmetic arithmetic(format);
        write_codes<bits>(row, index, encode_small_floats(arithmetic, values));
    }

    // For formats with two exponent bits: the value as a multiple of the smallest subnormal. As a function of the
    // code's magnitude it is piecewise linear, with slopes 1, 2 and 4, and so is the maximum of three lines.
    template <class Pieces>
    NK_INLINE static Pieces to_integers(Pieces codes) {
        const Pieces magnitude = codes & int8_t{magnitude_mask};
        const Pieces doubled = magnitude + magnitude - (2 << mantissa_bits);
        const Pieces units = maximum(maximum(magnitude, doubled), doubled + doubled - (4 << mantissa_bits));
        return (codes & int8_t{1 << sign_position}) != 0 ? -units : units;
    }
    static constexpr int integer_of(int code) { return static_cast<int>(format.decode(code) / format.decode(1)); }
};

template <>
struct Codec<NK_TYPE_E4M3> : SmallFloatCodec<NK_TYPE_E4M3> {};
template <>
struct Codec<NK_TYPE_E5M2> : SmallFloatCodec<NK_TYPE_E5M2> {};
template <>
struct Codec<NK_TYPE_E3M2> : SmallFloatCodec<NK_TYPE_E3M2> {};
template <>
struct Codec<NK_TYPE_E2M3> : SmallFloatCodec<NK_TYPE_E2M3>, IntegerForm<SmallFloatCodec<NK_TYPE_E2M3>, 8> {};
template <>
struct Codec<NK_TYPE_E2M1> : SmallFloatCodec<NK_TYPE_E2M1>, IntegerForm<SmallFloatCodec<NK_TYPE_E2M1>, 4> {};

} // namespace nk::NK_ISA
