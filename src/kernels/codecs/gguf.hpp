// The codecs of GGUF's block types. Each turns a sub-block, 32 elements of a transposed block, into one common form:
//
//     codes(block, sub_block, step)   elements 4 step to 4 step + 3 in each lane, as bytes from 0 to `largest`
//     code_nibbles(..., which)        optional: their low or high nibbles, if that is quicker than splitting them
//     scale(block, part)              the scale of a part; a sub-block has `parts` of them, numbered through the block
//     minimum(block, part)            likewise, if the type `has_minimum`
//
// A value is scale x (code - offset) + minimum. Every product here is exact.
//
// Where the bytes of a word each hold several consecutive elements, the cheapest steps take one field of every byte.
// Such a codec says how many fields there are in `interleave`, and `element_of` gives the resulting order. The codecs
// in gguf_grids.hpp decode `together` steps in one call.
#pragma once

#include "contract/gguf.hpp"
#include "kernels/codecs/elements.hpp"

namespace nk::NK_ISA {

// A transposed block (contract/gguf.hpp), seen from as many rows as one vector has lanes.
struct GgufBlock {
    const Byte *words;
    const Byte *heads;

    NK_INLINE U32 word(size_t index) const { return load<U32>(words + index * line_bytes); }
    // The same block from word `index` on, so that a sub-block's words are at constant offsets from one pointer.
    NK_INLINE GgufBlock from(size_t index) const {
        return {__builtin_constant_p(index) ? words + index * line_bytes : opaque(words + index * line_bytes), heads};
    }
    NK_INLINE GgufBlock from_row(size_t row) const { return {words + 4 * row, heads + 2 * row}; }
    NK_INLINE F32 head(size_t index) const { return load_f16(heads + index * head_bytes); }
    NK_INLINE U32 raw_head(size_t index) const { return load_widened<U32, uint16_t>(heads + index * head_bytes); }

    // `count` bits of a word, from bit `first` on.
    NK_INLINE I32 bits(size_t index, size_t first, int count) const {
        return as<I32>(shift_down(word(index), first)) & ((1 << count) - 1);
    }
    // `count` bits of each byte of a word, from the byte's bit `first` on, moved to its bit `place`.
    NK_INLINE U32 byte_bits(size_t index, size_t first, int count, int place = 0) const {
        const uint32_t mask = ((1U << count) - 1) * 0x01010101U;
        if (!__builtin_constant_p(first)) return (shift_down(word(index), first) & mask) << place;
        const int rise = place - static_cast<int>(first);
        return (rise > 0 ? word(index) << rise : word(index) >> -rise) & mask << place;
    }
    // Codes that are the nibbles of the 16 bytes from word `index` on: first all the low ones, then all the high ones.
    NK_INLINE U32 nibbles(size_t index, size_t step) const { return from(index).byte_bits(step % 4, step / 4 * 4, 4); }
    // Codes of two bits, from word `index` on. Four sub-blocks share 32 bytes, and each has two bits of every byte.
    NK_INLINE U32 twos(size_t index, size_t sub_block, size_t step, int place = 0) const {
        return from(index + sub_block / 4 * 8).byte_bits(step, sub_block % 4 * 2, 2, place);
    }
};

// Room for one transposed block of a type.
template <size_t type_index>
struct TransposedBlock {
    static constexpr GgufType type = gguf_types[type_index];
    alignas(line_bytes) Byte bytes[(type.words() + 1) * line_bytes];

    // Finds a block of a panel. A panel that is in place has it transposed into this room first.
    NK_INLINE GgufBlock open(const GgufPanel &panel, size_t block, decltype(GgufKernel::transpose) transpose) {
        constexpr size_t word_bytes = type.words() * line_bytes;
        if (panel.heads != nullptr)
            return {panel.data + block * word_bytes, panel.heads + block * type.heads * head_bytes};
        transpose(panel, block, bytes, bytes + word_bytes);
        return {bytes, bytes + word_bytes};
    }
};

// The element of a sub-block that is in one byte of the lanes of a step.
constexpr size_t element_of(size_t interleave, size_t step, size_t byte) {
    return step / interleave * 4 * interleave + byte * interleave + step % interleave;
}

template <nk_gguf_t type>
struct GgufCodec;

// The codes of Codes::together steps, from step `first` on.
template <class Codes>
NK_INLINE void read_steps(GgufBlock block, size_t sub_block, size_t first, U32 *codes) {
    if constexpr (Codes::together == 1)
        *codes = Codes::codes(block, sub_block, first);
    else
        Codes::steps(block, sub_block, first, codes);
}

template <int largest_code, int code_offset, size_t part_count = 1, bool adds_minimum = false>
struct GgufShape {
    static constexpr int largest = largest_code;
    static constexpr int offset = code_offset;
    static constexpr size_t parts = part_count;
    static constexpr bool has_minimum = adds_minimum;
    static constexpr size_t interleave = 1;
    static constexpr size_t together = 1;

    NK_INLINE static F32 scale(GgufBlock block, size_t) { return block.head(0); }
    NK_INLINE static F32 minimum(GgufBlock block, size_t) { return block.head(1); }
};

template <int offset>
struct FourBits : GgufShape<15, offset, 1, offset == 0> {
    NK_INLINE static U32 codes(GgufBlock block, size_t, size_t step) { return block.nibbles(0, step); }
};
template <>
struct GgufCodec<NK_GGUF_Q4_0> : FourBits<8> {};
template <>
struct GgufCodec<NK_GGUF_Q4_1> : FourBits<0> {};

struct RepeatLowByte {
    static constexpr size_t source(size_t byte) { return round_down(byte, 4); }
};

template <int offset>
struct FiveBits : GgufShape<31, offset, 1, offset == 0> {
    NK_INLINE static U32 codes(GgufBlock block, size_t, size_t step) {
        const auto fifths = as<U8>(block.word(0) >> static_cast<int>(step / 2 * 8));
        const U8 set = shuffle<RepeatLowByte>(fifths, fifths) & as<U8>(splat<U32>(0x08040201U << step % 2 * 4));
        const auto low = as<U8>(block.nibbles(1, step));
        return as<U32>(set != 0 ? low + 16 : low);
    }
};
template <>
struct GgufCodec<NK_GGUF_Q5_0> : FiveBits<16> {};
template <>
struct GgufCodec<NK_GGUF_Q5_1> : FiveBits<0> {};

template <>
struct GgufCodec<NK_GGUF_Q8_0> : GgufShape<255, 128> {
    NK_INLINE static U32 codes(GgufBlock block, size_t, size_t step) { return block.word(step) ^ 0x80808080; }
};

template <>
struct GgufCodec<NK_GGUF_Q2_K> : GgufShape<3, 0, 2, true> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.twos(4, sub_block, step);
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t part) {
        return block.head(0) * convert<F32>(block.bits(part / 4, part % 4 * 8, 4));
    }
    NK_INLINE static F32 minimum(GgufBlock block, size_t part) {
        return -block.head(1) * convert<F32>(block.bits(part / 4, part % 4 * 8 + 4, 4));
    }
};

template <>
struct GgufCodec<NK_GGUF_Q3_K> : GgufShape<7, 4, 2> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.twos(8, sub_block, step) | block.byte_bits(step, sub_block, 1, 2);
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t part) {
        const I32 low = block.bits(24 + part % 8 / 4, part % 4 * 8 + part / 8 * 4, 4);
        return block.head(0) * convert<F32>((low | block.bits(26, part % 4 * 8 + part / 4 * 2, 2) << 4) - 32);
    }
};

// Eight scales and eight minimums of 6 bits, in the first three words.
template <int largest>
struct SixBitScales : GgufShape<largest, 0, 1, true> {
    NK_INLINE static F32 factor(GgufBlock block, size_t sub_block, size_t which) {
        const size_t byte = sub_block % 4 * 8;
        return convert<F32>(sub_block < 4 ? block.bits(which, byte, 6)
                                          : block.bits(2, byte + 4 * which, 4) | block.bits(which, byte + 6, 2) << 4);
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t sub_block) {
        return block.head(0) * factor(block, sub_block, 0);
    }
    NK_INLINE static F32 minimum(GgufBlock block, size_t sub_block) {
        return -block.head(1) * factor(block, sub_block, 1);
    }
};

template <>
struct GgufCodec<NK_GGUF_Q4_K> : SixBitScales<15> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.from(3 + sub_block / 2 * 8).byte_bits(step, sub_block % 2 * 4, 4);
    }
};

template <>
struct GgufCodec<NK_GGUF_Q5_K> : SixBitScales<31> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.from(11 + sub_block / 2 * 8).byte_bits(step, sub_block % 2 * 4, 4) |
               block.byte_bits(3 + step, sub_block, 1, 4);
    }
};

template <>
struct GgufCodec<NK_GGUF_Q6_K> : GgufShape<63, 32, 2> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.from(sub_block / 4 * 16 + sub_block % 2 * 8).byte_bits(step, sub_block / 2 % 2 * 4, 4) |
               block.twos(32, sub_block, step, 4);
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t part) {
        return block.head(0) * convert<F32>(as<I32>(shift_down(block.word(48 + part / 4), part % 4 * 8) << 24) >> 24);
    }
};

// The 16 levels of IQ4, plus 128.
template <size_t first_word>
struct NonLinear : GgufShape<255, 128> {
    static constexpr ByteTable levels{{1, 24, 45, 63, 79, 93, 106, 118, 129, 141, 153, 166, 181, 197, 217, 241}};

    static constexpr ByteTable nibbles_of_levels(int shift) {
        return make_byte_table([shift](int index) { return levels.entries[index] >> shift & 15; });
    }

    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return look_up_in(levels, block, sub_block, step);
    }
    NK_INLINE static U32 code_nibbles(GgufBlock block, size_t sub_block, size_t step, size_t which) {
        static constexpr ByteTable tables[] = {nibbles_of_levels(0), nibbles_of_levels(4)};
        return look_up_in(tables[which], block, sub_block, step);
    }
    NK_INLINE static U32 look_up_in(const ByteTable &table, GgufBlock block, size_t sub_block, size_t step) {
        return as<U32>(look_up(table, as<U8>(block.nibbles(first_word + 4 * sub_block, step))));
    }
};

template <>
struct GgufCodec<NK_GGUF_IQ4_NL> : NonLinear<0> {};

template <>
struct GgufCodec<NK_GGUF_IQ4_XS> : NonLinear<1> {
    NK_INLINE static F32 scale(GgufBlock block, size_t sub_block) {
        const I32 high = as<I32>(shift_down(block.raw_head(1), 2 * sub_block)) & 3;
        return block.head(0) * convert<F32>((block.bits(0, 4 * sub_block, 4) | high << 4) - 32);
    }
};

// A byte is a fraction of five digits in base 3. Multiplying brings one of them to the top.
template <>
struct GgufCodec<NK_GGUF_TQ1_0> : GgufShape<2, 1> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        // Each table has an entry for each half of a sub-block, with one byte for each sub-block: the half's first
        // word, and the power of 3 that selects its digit. The block's last half is different: it takes four digits of
        // one word.
        constexpr uint64_t words[] = {0x0808080000000000, 0x0C08080404040404};
        constexpr uint64_t powers[] = {0x510901511B090301, 0x011B03511B090301};
        constexpr uint8_t last_powers[] = {1, 3, 9, 27};
        const size_t half = step / 4;
        const bool is_last = half == 1 && sub_block == 7;
        const uint16_t power = is_last ? last_powers[step % 4] : powers[half] >> 8 * sub_block & 0xFF;
        const auto pairs = as<U16>(block.from(words[half] >> 8 * sub_block & 0xFF).word(is_last ? 0 : step % 4));
        if (!__builtin_constant_p(power)) {
            const auto fractions = as<U8>((pairs * power & 0x00FF) | (pairs & 0xFF00) * power);
            return as<U32>(fractions > 170 ? splat<U8>(2) : fractions > 85 ? splat<U8>(1) : U8{});
        }
        // When the sub-blocks are unrolled, the compiler shares these triplings, so each power continues from the one
        // before. The top bit is flipped to allow signed comparisons, and tripling leaves it flipped.
        U8 flipped = as<U8>(pairs) ^ 0x80;
        NK_UNROLL
        for (uint16_t reached = 1; reached < power; reached *= 3) flipped += in_register(flipped + flipped);
        return as<U32>(1 + (as<I8>(flipped) < 86 - 128) - (as<I8>(flipped) > 170 - 128));
    }
};

template <>
struct GgufCodec<NK_GGUF_TQ2_0> : GgufShape<3, 1> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.twos(0, sub_block, step);
    }
};

template <>
struct GgufCodec<NK_GGUF_Q2_0> : GgufShape<3, 1> {
    static constexpr size_t interleave = 4;

    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.from(2 * sub_block).byte_bits(step / 4, step % 4 * 2, 2);
    }
};

template <>
struct GgufCodec<NK_GGUF_Q1_0> : GgufShape<2, 1> {
    static constexpr size_t interleave = 8;

    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return block.from(sub_block).byte_bits(0, step, 1, 1);
    }
};

// The codes are twice the values of e2m1, which makes them integers, plus 12. The scales are halved to match.
template <size_t parts>
struct DoubledE2m1 : GgufShape<24, 12, parts> {
    static constexpr ByteTable levels{{12, 13, 14, 15, 16, 18, 20, 24, 12, 11, 10, 9, 8, 6, 4, 0}};

    NK_INLINE static U32 levels_of(U32 nibbles) { return as<U32>(look_up(levels, as<U8>(nibbles))); }
};

template <>
struct GgufCodec<NK_GGUF_MXFP4> : DoubledE2m1<1> {
    NK_INLINE static U32 codes(GgufBlock block, size_t, size_t step) { return levels_of(block.nibbles(0, step)); }
    NK_INLINE static F32 scale(GgufBlock block, size_t) {
        const I32 byte = as<I32>(block.raw_head(0)) & 0xFF;
        return as<F32>(maximum((byte - 1) << 23, (byte + 1) << 21)); // the second is for the two subnormals
    }
};

template <>
struct GgufCodec<NK_GGUF_NVFP4> : DoubledE2m1<2> {
    NK_INLINE static U32 codes(GgufBlock block, size_t sub_block, size_t step) {
        return levels_of(block.from(1 + 4 * sub_block).byte_bits(step / 4 * 2 + step % 2, step / 2 % 2 * 4, 4));
    }
    NK_INLINE static F32 scale(GgufBlock block, size_t part) {
        const I32 e4m3 = block.bits(0, 8 * part, 7);
        const F32 halved = e4m3 < 8 ? convert<F32>(e4m3) * 0x1p-10F : as<F32>((e4m3 << 20) + ((127 - 7 - 1) << 23));
        return block.bits(0, 8 * part, 8) == 0x7F ? F32{} : halved;
    }
};

} // namespace nk::NK_ISA
