// Transposes 16 bytes of each of several rows. Each 16-byte block of a vector is loaded from a row of its own, so only
// the cheap shuffles inside blocks are needed.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

inline constexpr size_t block_bytes = 16;

// A shuffle of two vectors of `count` lanes. Within each block of `block` lanes, it interleaves their low (`half` 0) or
// high halves, `together` lanes at a time.
template <size_t count, size_t block, size_t together, size_t half>
struct Interleave {
    static constexpr size_t source(size_t lane) {
        const size_t turn = (lane % block + half * block) / together;
        return round_down(lane, block) + turn / 2 * together + lane % together + turn % 2 * count;
    }
};

// Interleaves `count` vectors within each block of `block` lanes, `together` lanes at a time. Two rows whose blocks are
// a0 a1 a2 a3 and b0 b1 b2 b3 become a0 b0 a1 b1 and a2 b2 a3 b3.
template <size_t block, size_t together = 1, class Row, size_t count>
NK_INLINE void interleave(Row (&rows)[count]) {
    NK_UNROLL
    for (int pass = 0; pass < __builtin_ctzll(count); ++pass) {
        Row mixed[count];
        NK_UNROLL
        for (size_t row = 0; row < count / 2; ++row) {
            mixed[2 * row] = shuffle<Interleave<lanes_of<Row>, block, together, 0>>(rows[row], rows[row + count / 2]);
            mixed[2 * row + 1] =
                shuffle<Interleave<lanes_of<Row>, block, together, 1>>(rows[row], rows[row + count / 2]);
        }
        NK_UNROLL
        for (size_t row = 0; row < count; ++row) rows[row] = mixed[row];
    }
}

// Transposes a square of 32-bit lanes in registers. read(row) gives each row, in order.
template <class Row, class Read>
NK_INLINE void transpose_words(const Read &read, Row (&columns)[lanes]) {
    Row quads[lanes / 4][4];
    NK_UNROLL
    for (size_t row = 0; row < lanes; ++row) {
        quads[row / 4][row % 4] = read(row);
        if (row % 4 == 3) interleave<4>(quads[row / 4]);
    }
    NK_UNROLL
    for (size_t word = 0; word < 4; ++word) {
        Row some[lanes / 4];
        NK_UNROLL
        for (size_t quad = 0; quad < lanes / 4; ++quad) some[quad] = quads[quad][word];
        interleave<lanes, 4>(some);
        NK_UNROLL
        for (size_t quad = 0; quad < lanes / 4; ++quad) columns[4 * quad + word] = some[quad];
    }
}

// Transposes one block's worth of columns from as many rows as `bytes` holds elements.
template <class Type, size_t bytes>
NK_INLINE void transpose_blocks(const Byte *source, ptrdiff_t source_stride, Byte *target, ptrdiff_t target_stride) {
    using Row = Vector<Type, bytes>;
    constexpr size_t block = block_bytes / sizeof(Type);
    Row rows[block];
    NK_UNROLL
    for (size_t row = 0; row < block; ++row)
        rows[row] = as<Row>(load_blocks<bytes>(source + offset(row, source_stride), offset(block, source_stride)));
    interleave<block>(rows);
    NK_UNROLL
    for (size_t row = 0; row < block; ++row) store(target + offset(row, target_stride), rows[row]);
}

} // namespace nk::NK_ISA
