// Moves codes of 8, 4 or 1 bits between a row, where they are adjacent, and the lanes of a vector.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

// Field `index`, of `bits` bits, of each lane of `Signed`, extended with its sign or with zeros.
template <class Signed, size_t bits, bool is_signed>
NK_INLINE Signed field(Signed packed, size_t index) {
    constexpr int width = 8 * sizeof(LaneOf<Signed>);
    // x86 cannot shift single bytes, so they are shifted in pairs. The mask clears the bits that come in from the
    // neighbour.
    using Shifted = std::conditional_t<width == 32, U32, U16>;
    const int shift = static_cast<int>(index * bits);
    if constexpr (bits == width)
        return packed;
    else if constexpr (is_signed)
        return as<Signed>(as<Shifted>(packed) << (width - int{bits} - shift)) >> (width - int{bits});
    else
        return as<Signed>(as<Shifted>(packed) >> shift) & ((1 << bits) - 1);
}

// Decodes nibble `step` of each lane through a table of `Values::value_of`. It needs has.lookup_bits to be 4.
template <class Values>
NK_INLINE F32 look_up_nibbles(const Byte *lanes, size_t step) {
    const F32 table = []<size_t... code>(std::index_sequence<code...>) {
        constexpr F32 values{Values::value_of(code)...};
        return values;
    }
    (std::make_index_sequence<lanes_of<F32>>{});
    return as<F32>(look_up_words(as<U32>(table), shift_down(load<U32>(lanes), 4 * step)));
}

// `lanes` codes from code `index` on, which is a multiple of `lanes`.
template <size_t bits>
NK_INLINE U32 read_codes(const Byte *row, size_t index) {
    const Byte *first = row + index * bits / 8;
    if constexpr (bits == 8)
        return load_widened<U32, uint8_t>(first);
    else {
        uint64_t codes = 0;
        __builtin_memcpy(&codes, first, divide_up(lanes * bits, 8));
        codes >>= index * bits % 8;
        const U32 position = lane_numbers<U32>() * uint32_t{bits};
        const U32 words =
            position < 32 ? splat<U32>(static_cast<uint32_t>(codes)) : splat<U32>(static_cast<uint32_t>(codes >> 32));
        return words >> (position & 31) & ((1U << bits) - 1);
    }
}

// The reverse, from the low bits of each lane. Codes that share a byte are written in order.
template <size_t bits>
NK_INLINE void write_codes(Byte *row, size_t index, U32 codes) {
    Byte *first = row + index * bits / 8;
    if constexpr (bits == 8)
        store_narrowed<uint8_t>(first, codes);
    else if constexpr (bits == 4) {
        const U64 pairs = as<U64>(codes & 15);
        store(first, convert<Vector<uint8_t, lanes / 2>>(pairs | pairs >> 28));
    } else {
        uint32_t set = bits_unless_at_least(I32{}, as<I32>(codes));
        if (lanes < 8 && index % 8 != 0) set = set << index % 8 | *first;
        __builtin_memcpy(first, &set, divide_up(lanes, 8));
    }
}

// As many adjacent codes of 8 or 4 bits as `Pieces`, I16 or I8, has lanes.
template <class Pieces, size_t bits>
NK_INLINE Pieces read_code_pieces(const Byte *row, size_t index) {
    const Byte *first = row + index * bits / 8;
    constexpr bool bytes = std::is_same_v<Pieces, I8>;
    if constexpr (bits == 8 && bytes)
        return load<I8>(first);
    else if constexpr (bits == 8)
        return load_widened<I16, uint8_t>(first);
    else {
        using Twice = std::conditional_t<bytes, U16, U32>;
        const auto pairs = load_widened<Twice, uint8_t>(first);
        return as<Pieces>(pairs | pairs << (bytes ? 4 : 12)) & 15;
    }
}

} // namespace nk::NK_ISA
