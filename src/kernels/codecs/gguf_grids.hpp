// The codecs of GGUF's IQ1, IQ2 and IQ3 types, whose blocks hold indices into a fixed grid (grid_tables.hpp).
//
// An entry of a grid takes 16 bits, so each lane looks up two at once. The result is a word of fields of 2 or 4 bits,
// which gives `together` steps. IQ2 and IQ3 then add each element's sign to its field, and turn that into a code
// through a table of 16 bytes. IQ1 has no signs, and adds or subtracts 1/8 instead.
#pragma once

#include "kernels/codecs/gguf.hpp"
#include "kernels/codecs/grid_tables.hpp"

namespace nk::NK_ISA {

// Replaces some vectors of indices by their entries among `count`, by halving those until they fit two registers.
template <size_t count, size_t vectors>
NK_INLINE void look_up_by_halving(const uint16_t *entries, const U32 (&indices)[vectors], U32 (&found)[vectors]) {
    if constexpr (count == 2 * lanes_of<U16>) {
        const U16 low = in_register(load<U16>(entries));
        const U16 high = in_register(load<U16>(entries + lanes_of<U16>));
        NK_UNROLL
        for (size_t at = 0; at < vectors; ++at) found[at] = as<U32>(look_up_halves(low, high, as<U16>(indices[at])));
    } else {
        U32 high[vectors];
        look_up_by_halving<count / 2>(entries, indices, found);
        look_up_by_halving<count / 2>(entries + count / 2, indices, high);
        NK_UNROLL
        for (size_t at = 0; at < vectors; ++at)
            found[at] = as<U32>(
                choose_by_bits(as<U16>(indices[at]), splat<U16>(count / 2), as<U16>(high[at]), as<U16>(found[at])));
    }
}

// Looks up one index at a time, for a vector of `bytes`. A gather instruction is no faster on Zen 4, and is far slower
// on the Intel cores whose microcode mends the Downfall flaw.
template <size_t bytes, size_t... lane>
NK_INLINE Vector<uint16_t, bytes> look_up_singly(const uint16_t *entries, const uint16_t *indices,
                                                 std::index_sequence<lane...>) {
    if constexpr (bytes == 16) {
        Vector<uint16_t, 16> found{};
        ((found[lane] = entries[indices[lane]]), ...);
        return found;
    } else {
        constexpr auto half = std::make_index_sequence<bytes / 4>{};
        return __builtin_shufflevector(look_up_singly<bytes / 2>(entries, indices, half),
                                       look_up_singly<bytes / 2>(entries, indices + bytes / 4, half), lane...);
    }
}

// Each half of a lane is an index, and gives that entry.
template <size_t count, size_t levels, size_t vectors>
NK_INLINE void look_up_entries(const GgufGrid<count, levels> &grid, const U32 (&indices)[vectors],
                               U32 (&found)[vectors]) {
    // With more than 1024 entries, halving is no faster on Zen 5, and its shuffle costs more on Intel.
    // `opaque` keeps the compiler from loading the whole table ahead of the loop, only to spill it.
    if constexpr (has.half_tables && count <= 1024)
        look_up_by_halving<count>(opaque(+grid.entries), indices, found);
    else {
        NK_UNROLL
        for (size_t at = 0; at < vectors; ++at) {
            alignas(vector_bytes) uint16_t stored[lanes_of<U16>];
            store(stored, indices[at]);
            found[at] = as<U32>(
                look_up_singly<vector_bytes>(grid.entries, opaque(+stored), std::make_index_sequence<lanes_of<U16>>{}));
        }
    }
}

// What all grid types share. `Type` gives the `indices` for the steps from `first` on, and turns the entries into those
// steps with `expand`. An entry has `length` elements. Halving shares its loads of the table among a whole sub-block.
template <class Type, const auto &grid, size_t length, class Shape>
struct GridCodec : Shape {
    static constexpr size_t interleave = length / 2;
    static constexpr size_t together = has.half_tables ? 8 : interleave;

    NK_INLINE static void steps(GgufBlock block, size_t sub_block, size_t first, U32 *codes) {
        U32 indices[together / interleave];
        U32 entries[together / interleave];
        NK_UNROLL
        for (size_t step = 0; step < together; step += interleave)
            indices[step / interleave] = Type::indices(block, sub_block, first + step);
        look_up_entries(grid, indices, entries);
        NK_UNROLL
        for (size_t step = 0; step < together; step += interleave)
            Type::expand(block, sub_block, first + step, entries[step / interleave], codes + step);
    }

    // The scale of the block times (2 x factor + 1) x unit.
    NK_INLINE static F32 odd_multiple(F32 scale, I32 factor, float unit) {
        return scale * unit * convert<F32>(factor + factor + 1);
    }
};

// A shuffle that gives each half of a lane two copies of one of its bytes: byte 0 and byte `second`.
template <size_t second>
struct RepeatTwoBytes {
    static constexpr size_t source(size_t byte) { return round_down(byte, 4) + (byte % 4 < 2 ? 0 : second); }
};

template <size_t second>
NK_INLINE U32 repeat_two_bytes(U32 words) {
    return as<U32>(shuffle<RepeatTwoBytes<second>>(as<U8>(words), as<U8>(words)));
}

// Two indices of 8 bits, from the low or the high half of a word.
NK_INLINE U32 index_pair(U32 word, size_t half) {
    return repeat_two_bytes<1>(word >> static_cast<int>(16 * half)) & 0x00FF00FF;
}

// The higher `count` bits of two indices, in their places. In `bits` they follow each other from bit `first` on.
template <int count>
NK_INLINE U32 high_bits(U32 bits, size_t first) {
    constexpr uint32_t mask = (1U << count) - 1;
    const auto shift = static_cast<int>(first);
    return (bits << (8 - shift) & mask << 8) | (bits << (24 - count - shift) & mask << 24);
}

// Each byte holds 7 signs, and gets as its eighth the one that makes the negative ones even in number.
NK_INLINE U32 with_parity(U32 signs) {
    static constexpr ByteTable parities = make_byte_table([](int bits) { return __builtin_popcount(bits) % 2 << 7; });
    return signs | as<U32>(look_up(parities, as<U8>((signs ^ signs >> 4) & 0x0F0F0F0F)));
}

// All 32 signs of a sub-block, from four fields of 7 bits.
NK_INLINE U32 spread_signs(U32 word) {
    return with_parity((word & 0x7F) | (word << 1 & 0x7F00) | (word << 2 & 0x7F0000) | (word << 3 & 0x7F000000));
}

// What IQ2 and IQ3 share. In each byte, Type::signs has those of the 8 elements among which that byte's fields are.
template <class Type, const auto &grid, size_t length, size_t parts, int top = grid.levels[sizeof grid.levels - 1]>
struct SignedGrid : GridCodec<Type, grid, length, GgufShape<2 * top, top, parts>> {
    static constexpr int bits = 16 / length;

    // Codes for the field at `shift` of an index. If the index has a sign, that is its bit 3.
    static constexpr ByteTable codes_of(int shift, bool has_sign) {
        return make_byte_table([=](int index) {
            const int8_t level = grid.levels[(index >> shift & (bits == 2 ? 3 : 7)) % sizeof grid.levels];
            return top + (has_sign && index >= 8 ? -level : level);
        });
    }

    NK_INLINE static void expand(GgufBlock block, size_t sub_block, size_t first, U32 entries, U32 *codes) {
        static constexpr ByteTable positive[] = {codes_of(0, false), codes_of(2, false)};
        static constexpr ByteTable either = codes_of(0, true);
        constexpr uint32_t first_signs = length == 8 ? 0x10011001 : 0x40100401;
        const auto signs = as<U8>(Type::signs(block, sub_block, first));
        NK_UNROLL
        for (int step = 0; step < 8 / bits; ++step) {
            const auto wanted = as<U8>(splat<U32>(first_signs << step));
            if constexpr (has.masks) {
                const auto nibbles = as<U8>(entries >> bits * step / 4 * 4 & 0x0F0F0F0F);
                const U8 code = look_up(positive[bits * step / 2 % 2], nibbles);
                codes[step] = as<U32>(subtract_by_bits(signs, wanted, splat<U8>(2 * top), code));
            } else {
                const auto fields = as<U8>(entries >> bits * step & ((1U << bits) - 1) * 0x01010101U);
                codes[step] = as<U32>(look_up(either, fields | (as<U8>((signs & wanted) == wanted) & 8)));
            }
        }
    }
};

template <>
struct GgufCodec<NK_GGUF_IQ2_XXS> : SignedGrid<GgufCodec<NK_GGUF_IQ2_XXS>, iq2_xxs_grid, 8, 1> {
    NK_INLINE static U32 indices(GgufBlock block, size_t sub_block, size_t first) {
        return index_pair(block.word(2 * sub_block), first / 4);
    }
    NK_INLINE static U32 signs(GgufBlock block, size_t sub_block, size_t first) {
        return repeat_two_bytes<1>(spread_signs(block.word(2 * sub_block + 1)) >> static_cast<int>(4 * first));
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t sub_block) {
        return odd_multiple(block.head(0), block.bits(2 * sub_block + 1, 28, 4), 0.125F);
    }
};

template <>
struct GgufCodec<NK_GGUF_IQ2_XS> : SignedGrid<GgufCodec<NK_GGUF_IQ2_XS>, iq2_xs_grid, 8, 2> {
    NK_INLINE static U32 indices(GgufBlock block, size_t sub_block, size_t first) {
        return block.word(2 * sub_block + first / 4) & 0x01FF01FF;
    }
    NK_INLINE static U32 signs(GgufBlock block, size_t sub_block, size_t first) {
        return with_parity(repeat_two_bytes<2>(as<U32>(as<U16>(block.word(2 * sub_block + first / 4)) >> 9)));
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t part) {
        return odd_multiple(block.head(0), block.bits(16 + part / 8, part % 8 * 4, 4), 0.125F);
    }
};

// IQ2_S and IQ3_S have a byte for each sub-block, which holds the high bits of its indices.
NK_INLINE U32 high_byte(GgufBlock block, size_t sub_block) {
    return shift_down(block.word(16 + sub_block / 4), sub_block % 4 * 8);
}

template <>
struct GgufCodec<NK_GGUF_IQ2_S> : SignedGrid<GgufCodec<NK_GGUF_IQ2_S>, iq2_s_grid, 8, 2> {
    NK_INLINE static U32 indices(GgufBlock block, size_t sub_block, size_t first) {
        return index_pair(block.word(sub_block), first / 4) | high_bits<2>(high_byte(block, sub_block), first);
    }
    NK_INLINE static U32 signs(GgufBlock block, size_t sub_block, size_t first) {
        return repeat_two_bytes<1>(block.word(8 + sub_block) >> static_cast<int>(4 * first));
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t part) {
        return odd_multiple(block.head(0), block.bits(18 + part / 8, part % 8 * 4, 4), 0.125F);
    }
};

template <>
struct GgufCodec<NK_GGUF_IQ3_XXS> : SignedGrid<GgufCodec<NK_GGUF_IQ3_XXS>, iq3_xxs_grid, 4, 1> {
    NK_INLINE static U32 indices(GgufBlock block, size_t sub_block, size_t first) {
        return index_pair(block.word(2 * sub_block + first / 4), first / 2 % 2);
    }
    NK_INLINE static U32 signs(GgufBlock block, size_t sub_block, size_t first) {
        return repeat_two_bytes<0>(spread_signs(block.word(16 + sub_block)) >> static_cast<int>(4 * first));
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t sub_block) {
        return odd_multiple(block.head(0), block.bits(16 + sub_block, 28, 4), 0.25F);
    }
};

template <>
struct GgufCodec<NK_GGUF_IQ3_S> : SignedGrid<GgufCodec<NK_GGUF_IQ3_S>, iq3_s_grid, 4, 1> {
    NK_INLINE static U32 indices(GgufBlock block, size_t sub_block, size_t first) {
        return index_pair(block.word(2 * sub_block + first / 4), first / 2 % 2) |
               high_bits<1>(high_byte(block, sub_block), first);
    }
    NK_INLINE static U32 signs(GgufBlock block, size_t sub_block, size_t first) {
        return repeat_two_bytes<0>(block.word(18 + sub_block) >> static_cast<int>(4 * first));
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t sub_block) {
        return odd_multiple(block.head(0), block.bits(26, 4 * sub_block, 4), 1);
    }
};

// What IQ1_S and IQ1_M share. A value is -1, 0 or 1, plus or minus 1/8, and the codes count eighths from -9/8 on. A
// byte of Type::lowered is all ones where 1/8 is subtracted.
template <class Type, size_t parts>
struct TernaryGrid : GridCodec<Type, iq1_s_grid, 8, GgufShape<18, 9, parts>> {
    // The 16 bits that each sub-block has beside its indices.
    NK_INLINE static U32 extras(GgufBlock block, size_t sub_block) {
        return shift_down(block.word(8 + sub_block / 2), sub_block % 2 * 16);
    }
    NK_INLINE static void expand(GgufBlock block, size_t sub_block, size_t first, U32 entries, U32 *codes) {
        const U32 raised = ~Type::lowered(block, sub_block, first) & 0x02020202;
        NK_UNROLL
        for (int step = 0; step < 4; ++step)
            codes[step] = ((step < 2 ? entries << (3 - 2 * step) : entries >> (2 * step - 3)) & 0x18181818) | raised;
    }
};

template <>
struct GgufCodec<NK_GGUF_IQ1_S> : TernaryGrid<GgufCodec<NK_GGUF_IQ1_S>, 1> {
    NK_INLINE static U32 indices(GgufBlock block, size_t sub_block, size_t first) {
        return index_pair(block.word(sub_block), first / 4) | high_bits<3>(extras(block, sub_block), first / 4 * 6);
    }
    NK_INLINE static U32 lowered(GgufBlock block, size_t sub_block, size_t) {
        return as<U32>(as<I32>(extras(block, sub_block) << 16) >> 31);
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t sub_block) {
        return odd_multiple(block.head(0), as<I32>(extras(block, sub_block) >> 12 & 7), 0.125F);
    }
};

template <>
struct GgufCodec<NK_GGUF_IQ1_M> : TernaryGrid<GgufCodec<NK_GGUF_IQ1_M>, 2> {
    NK_INLINE static U32 indices(GgufBlock block, size_t sub_block, size_t first) {
        return index_pair(block.word(sub_block), first / 4) |
               (high_bits<4>(extras(block, sub_block), 2 * first) & 0x07000700);
    }
    NK_INLINE static U32 lowered(GgufBlock block, size_t sub_block, size_t first) {
        return as<U32>(as<I16>(high_bits<4>(extras(block, sub_block), 2 * first) << 4) >> 15);
    }
    // The block's f16 scale is spread over the top nibbles of the four 16-bit fields that hold the factors.
    NK_INLINE static F32 scale(GgufBlock block, size_t part) {
        const U32 low = block.word(12);
        const U32 high = block.word(13);
        Byte halves[2 * lanes];
        store_narrowed<uint16_t>(halves,
                                 (low >> 12 & 0xF) | (low >> 24 & 0xF0) | (high >> 4 & 0xF00) | (high >> 16 & 0xF000));
        return odd_multiple(load_f16(halves), block.bits(12 + part / 8, part / 4 % 2 * 16 + part % 4 * 3, 3), 0.125F);
    }
};

} // namespace nk::NK_ISA
