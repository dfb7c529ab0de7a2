// Turns 16 of the caller's rows into the keys or the values of a KV block (contract/kv_block.hpp).
#pragma once

#include "contract/gguf.hpp"
#include "contract/kv_block.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {

// A shuffle that puts the even ones of `count` lanes before the odd ones.
template <size_t count>
struct EvenThenOdd {
    static constexpr size_t source(size_t lane) { return lane % (count / 2) * 2 + lane / (count / 2); }
};

// Stores 4 bytes of each of some keys. In f16 those are two channels, and each channel is a group of its own.
template <nk_type_t type>
NK_INLINE void store_key_words(Byte *line, size_t first_key, U32 words) {
    if constexpr (type == NK_TYPE_F16) words = as<U32>(shuffle<EvenThenOdd<2 * lanes>>(as<U16>(words), as<U16>(words)));
    if constexpr (type != NK_TYPE_F16 || lanes == panel_lanes)
        store(line + 4 * first_key, words);
    else {
        const auto *halves = reinterpret_cast<const Byte *>(&words);
        __builtin_memcpy(line + 2 * first_key, halves, vector_bytes / 2);
        __builtin_memcpy(line + 2 * first_key + line_bytes / 2, halves + vector_bytes / 2, vector_bytes / 2);
    }
}

// Transposes squares of 32-bit words. It loads whole vectors, because a cache's rows are often a power of two apart.
// They then share a set of the first-level cache, and a line would be lost before it was read a second time.
template <nk_type_t type>
void lay_keys(const Byte *rows, ptrdiff_t stride, size_t depth, Byte *groups) {
    const size_t bytes = bytes_of(type, depth);
#pragma GCC unroll 1
    for (size_t key = 0; key < block_tokens; key += lanes, rows += offset(lanes, stride))
        for (size_t next = 0; next < bytes; next += vector_bytes) {
            const size_t at = smaller(next, bytes - vector_bytes); // the last square may overlap the one before
            U32 columns[lanes];
            const Byte *row = rows + at;
            transpose_words(
                [&](size_t index) __attribute__((always_inline)) {
                    if (index != 0) row = opaque(row + stride);
                    return load<U32>(row);
                },
                columns);
            NK_UNROLL
            for (size_t word = 0; word < lanes; ++word)
                store_key_words<type>(groups + (at / 4 + word) * line_bytes, key, columns[word]);
        }
}

// Each row gives 16 channels to each panel. In bf16, two tokens share a lane.
template <nk_type_t type>
void lay_values(const Byte *rows, ptrdiff_t stride, size_t depth, Byte *panels) {
    constexpr size_t piece = bytes_of(type, panel_lanes);
    constexpr size_t together = lane_bytes(type) / bytes_of(type, 1);
    using Piece = Vector<uint8_t, smaller(piece, vector_bytes)>;
    for (size_t token = 0; token < block_tokens; token += 4, panels += 4 * piece) {
        const Byte *const first = rows + offset(token, stride);
        for (size_t at = 0; at < bytes_of(type, depth); at += piece) {
            NK_UNROLL
            for (size_t row = 0; row < 4; row += together) {
                const Byte *const source = first + offset(row, stride) + at;
                Byte *const target = panels + at * block_tokens + row * piece;
                NK_UNROLL
                for (size_t byte = 0; byte < together * piece; byte += together == 1 ? sizeof(Piece) : vector_bytes)
                    if constexpr (together == 1)
                        store(target + byte, load<Piece>(source + byte));
                    else
                        store(target + byte, load_widened<U32, uint16_t>(source + byte / 2) |
                                                 load_widened<U32, uint16_t>(source + stride + byte / 2) << 16);
            }
        }
    }
}

// Reads a row of Q8_0 or Q4_0 blocks, each an f16 scale and 32 codes. In Q4_0, the low nibbles are the first 16, and a
// code is 8 above its value.
template <size_t bits>
struct BlockRow {
    static constexpr size_t offset_of(size_t index) {
        return index / sub_block_elements * (sizeof(uint16_t) + 4 * bits);
    }

    NK_INLINE static F32 read(const Byte *row, size_t index) {
        const Byte *const block = row + offset_of(index);
        const U16 halves = splat<U16>(load<uint16_t>(block));
        const auto stored = load_widened<I32, int8_t>(block + sizeof(uint16_t) + index % (4 * bits));
        const I32 codes = bits == 8 ? stored : (stored >> static_cast<int>(index / 16 % 2 * 4) & 15) - 8;
        return convert<F32>(codes) * load_f16(reinterpret_cast<const Byte *>(&halves));
    }
};

template <size_t bits>
void expand_blocks(const Byte *rows, ptrdiff_t stride, size_t count, size_t depth, Byte *floats) {
    for (size_t row = 0; row < count; ++row)
        for (size_t done = 0; done < depth; done += sub_block_elements) {
            const Byte *const block = rows + offset(row, stride) + BlockRow<bits>::offset_of(done);
            NK_UNROLL
            for (size_t at = 0; at < sub_block_elements; at += lanes, floats += vector_bytes)
                store(floats, BlockRow<bits>::read(block, at));
        }
}

} // namespace nk::NK_ISA
