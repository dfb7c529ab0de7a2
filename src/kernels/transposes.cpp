// Transposition, which is also how rows become a panel and back: a lane is one element of 2, 4 or 8 bytes.
#include "contract/kernels.hpp"
#include "kernels/transpose_blocks.hpp"

namespace nk::NK_ISA {
namespace {

template <class Type>
void transpose_elements(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns, Byte *target,
                        ptrdiff_t target_stride) {
    for (size_t column = 0; column < columns; ++column)
        for (size_t row = 0; row < rows; ++row)
            store(target + offset(column, target_stride) + row * sizeof(Type),
                  load<Type>(source + offset(row, source_stride) + column * sizeof(Type)));
}

// In moves of `size` bytes, the last of which overlaps its neighbour; or in smaller ones if a run is shorter.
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

// For fewer columns than a block has, or fewer rows than a band: the short side passes through a buffer.
template <class Type, size_t bytes>
void transpose_padded(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns, Byte *target,
                      ptrdiff_t target_stride) {
    constexpr size_t band = bytes / sizeof(Type);
    constexpr size_t block = block_bytes / sizeof(Type);
    Byte padded[band * block_bytes] = {};
    Byte transposed[block * bytes];
    for (size_t row = 0; row < rows; row += band)
        for (size_t column = 0; column < columns; column += block) {
            const size_t some_rows = smaller(band, rows - row);
            const size_t some_columns = smaller(block, columns - column);
            copy_runs<block_bytes>(source + offset(row, source_stride) + column * sizeof(Type), source_stride,
                                   some_rows, some_columns * sizeof(Type), padded, block_bytes);
            transpose_blocks<Type, bytes>(padded, block_bytes, transposed, bytes);
            copy_runs<bytes>(transposed, bytes, some_columns, some_rows * sizeof(Type),
                             target + offset(column, target_stride) + row * sizeof(Type), target_stride);
        }
}

// In bands of as many rows as `bytes` holds elements, or in narrower ones if there are fewer.
template <class Type, size_t bytes = vector_bytes>
void transpose(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns, Byte *target,
               ptrdiff_t target_stride) {
    constexpr size_t band = bytes / sizeof(Type);
    constexpr size_t block = block_bytes / sizeof(Type);
    if (bytes > block_bytes && rows < band) {
        transpose<Type, larger(block_bytes, bytes / 2)>(source, source_stride, rows, columns, target, target_stride);
        return;
    }
    if (rows < band || columns < block) {
        constexpr size_t fewest_padded = 6; // with fewer, moving single elements is faster
        if constexpr (block > fewest_padded)
            if (smaller(rows, columns) >= fewest_padded) {
                transpose_padded<Type, bytes>(source, source_stride, rows, columns, target, target_stride);
                return;
            }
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
    {transpose<uint8_t>, transpose<uint16_t>, transpose<uint32_t>, transpose<uint64_t>}, copy_runs<>};

} // namespace

extern constinit const KernelSet transposes = {.needs = needed_features, .transposes = &kernels};

} // namespace nk::NK_ISA
