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
            U32 quads[lanes / 4][4];
            const Byte *row = rows + at;
            NK_UNROLL
            for (size_t index = 0; index < lanes; ++index) {
                quads[index / 4][index % 4] = load<U32>(row);
                if (index + 1 < lanes) row = opaque(row + stride);
                if (index % 4 == 3) interleave<4>(quads[index / 4]);
            }
            NK_UNROLL
            for (size_t word = 0; word < 4; ++word) {
                U32 columns[lanes / 4];
                NK_UNROLL
                for (size_t quad = 0; quad < lanes / 4; ++quad) columns[quad] = quads[quad][word];
                interleave<lanes, 4>(columns);
                NK_UNROLL
                for (size_t quad = 0; quad < lanes / 4; ++quad)
                    store_key_words<type>(groups + (at / 4 + 4 * quad + word) * line_bytes, key, columns[quad]);
            }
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

// A block is an f16 scale and 32 codes. In Q4_0, the low nibbles are the first 16, and a code is 8 above its value.
template <size_t bits>
void expand_blocks(const Byte *rows, ptrdiff_t stride, size_t count, size_t depth, Byte *floats) {
    for (size_t row = 0; row < count; ++row) {
        const Byte *block = rows + offset(row, stride);
        for (size_t done = 0; done < depth; done += sub_block_elements, block += sizeof(uint16_t) + 4 * bits) {
            const U16 halves = splat<U16>(load<uint16_t>(block));
            const F32 scale = load_f16(reinterpret_cast<const Byte *>(&halves));
            NK_UNROLL
            for (size_t at = 0; at < sub_block_elements; at += lanes, floats += vector_bytes) {
                const auto stored = load_widened<I32, int8_t>(block + sizeof(uint16_t) + at % (4 * bits));
                store(floats, convert<F32>(bits == 8 ? stored : ((at < 16 ? stored : stored >> 4) & 15) - 8) * scale);
            }
        }
    }
}

} // namespace nk::NK_ISA
