// Copies runs of bytes that are too short to repay a call of memcpy each.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

// Copies each row in moves of `size` bytes, the last of which overlaps its neighbour. Rows shorter than that use
// smaller moves.
template <size_t size = vector_bytes>
[[gnu::noinline]] void copy_runs(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t bytes, Byte *target,
                                 ptrdiff_t target_stride) {
    if (bytes < size) {
        if constexpr (size > 1) copy_runs<size / 2>(source, source_stride, rows, bytes, target, target_stride);
        return;
    }
    using Move = Vector<uint8_t, size>;
    const size_t last = bytes - size;
    if (last == 0) {
#pragma GCC unroll 4
        for (size_t row = 0; row < rows; ++row)
            store(target + offset(row, target_stride), load<Move>(source + offset(row, source_stride)));
        return;
    }
    for (size_t row = 0; row < rows; ++row) {
        const Byte *const from = source + offset(row, source_stride);
        Byte *const to = target + offset(row, target_stride);
        store(to, load<Move>(from));
        if constexpr (size == vector_bytes)
            for (size_t at = size; at < last; at += size) store(to + at, load<Move>(from + at));
        store(to + last, load<Move>(from + last));
    }
}

} // namespace nk::NK_ISA
