// Transposition, which is also how rows become a panel and back: a lane is one element of 2, 4 or 8 bytes.
//
// Each 16-byte block of a vector is loaded from a row of its own, so only the cheap shuffles inside blocks are needed.
#include "contract/kernels.hpp"
#include "simd/simd.hpp"

namespace nk::NK_ISA {
namespace {

constexpr size_t block_bytes = 16;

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

template <class Type>
void transpose_elements(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns, Byte *target,
                        ptrdiff_t target_stride) {
    for (size_t column = 0; column < columns; ++column)
        for (size_t row = 0; row < rows; ++row)
            store(target + offset(column, target_stride) + row * sizeof(Type),
                  load<Type>(source + offset(row, source_stride) + column * sizeof(Type)));
}

template <class Type>
void transpose(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns, Byte *target,
               ptrdiff_t target_stride) {
    constexpr size_t bytes = smaller(vector_bytes, panel_lanes * sizeof(Type));
    constexpr size_t band = bytes / sizeof(Type);
    constexpr size_t block = block_bytes / sizeof(Type);
    if (rows < band || columns < block) {
        transpose_elements<Type>(source, source_stride, rows, columns, target, target_stride);
        return;
    }
    // The last band and the last block overlap their neighbours, rather than running past the end.
    for (size_t next_row = 0; next_row < rows; next_row += band) {
        const size_t row = smaller(next_row, rows - band);
        for (size_t next_column = 0; next_column < columns; next_column += block) {
            const size_t column = smaller(next_column, columns - block);
            transpose_blocks<Type, bytes>(source + offset(row, source_stride) + column * sizeof(Type), source_stride,
                                          target + offset(column, target_stride) + row * sizeof(Type), target_stride);
        }
    }
}

constexpr TransposeKernels kernels = {
    {transpose<uint8_t>, transpose<uint16_t>, transpose<uint32_t>, transpose<uint64_t>}};

} // namespace

extern constinit const KernelSet transposes = {.needs = needed_features, .transposes = &kernels};

} // namespace nk::NK_ISA
