// Transposes 16 bytes of each of several rows. Each 16-byte block of a vector is loaded from a row of its own, so only
// the cheap shuffles inside blocks are needed.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

inline constexpr size_t block_bytes = 16;

// In each block, the low or the high halves of two vectors, taking turns.
template <size_t count, size_t block, size_t half>
struct Interleave {
    static constexpr size_t source(size_t lane) {
        return round_down(lane, block) + half * block / 2 + lane % block / 2 + lane % 2 * count;
    }
};

// Transposes one block's worth of columns from as many rows as `bytes` holds elements.
template <class Type, size_t bytes>
NK_INLINE void transpose_blocks(const Byte *source, ptrdiff_t source_stride, Byte *target, ptrdiff_t target_stride) {
    using Row = Vector<Type, bytes>;
    constexpr size_t block = block_bytes / sizeof(Type);
    Row rows[block];
    NK_UNROLL
    for (size_t row = 0; row < block; ++row)
        rows[row] = as<Row>(load_blocks<bytes>(source + offset(row, source_stride), offset(block, source_stride)));
    NK_UNROLL
    for (int pass = 0; pass < __builtin_ctzll(block); ++pass) {
        Row mixed[block];
        NK_UNROLL
        for (size_t row = 0; row < block / 2; ++row) {
            mixed[2 * row] = shuffle<Interleave<lanes_of<Row>, block, 0>>(rows[row], rows[row + block / 2]);
            mixed[2 * row + 1] = shuffle<Interleave<lanes_of<Row>, block, 1>>(rows[row], rows[row + block / 2]);
        }
        NK_UNROLL
        for (size_t row = 0; row < block; ++row) rows[row] = mixed[row];
    }
    NK_UNROLL
    for (size_t row = 0; row < block; ++row) store(target + offset(row, target_stride), rows[row]);
}

} // namespace nk::NK_ISA
