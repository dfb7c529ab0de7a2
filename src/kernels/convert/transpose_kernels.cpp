// Transposition. It is also how rows become a panel and back, by treating a lane of 2, 4 or 8 bytes as one element.
// Likewise a short contiguous run of a blocked tensor, up to 64 bytes, is moved as one element.
//
// Here a block is 16 bytes of a row, and a band is as many rows as a vector holds elements.
#include "contract/kernels.hpp"
#include "kernels/lanes/runs.hpp"
#include "kernels/lanes/transpose.hpp"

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

// Transposes a band by a block at a time, with vectors of `bytes`. With too few rows for a band it uses narrower
// vectors.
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
    // Rows that are a multiple of 4 KiB apart share one set of the first-level cache, which holds only 8 or 12 lines. A
    // taller band would lose each line before its next block is read, so its lines are first copied whole.
    constexpr size_t line = line_bytes / sizeof(Type);
    const size_t copied_columns = band > 8 && source_stride % 4096 == 0 ? round_down(columns, line) : 0;
    // The last band and the last block overlap their neighbours, rather than reaching past the end.
    for (size_t next_row = 0; next_row < rows; next_row += band) {
        const size_t row = smaller(next_row, rows - band);
        for (size_t column = 0; column < copied_columns; column += line) {
            alignas(line_bytes) Byte lines[band * line_bytes];
            const Byte *from = source + offset(row, source_stride) + column * sizeof(Type);
#pragma GCC unroll 4
            for (size_t index = 0; index < band; ++index, from += source_stride) {
                NK_UNROLL
                for (size_t at = 0; at < line_bytes; at += vector_bytes)
                    store(lines + index * line_bytes + at, load<U8>(from + at));
                prefetch(reinterpret_cast<uintptr_t>(from) + band * static_cast<uintptr_t>(source_stride));
            }
#pragma GCC unroll 1
            for (size_t at = 0; at < line; at += block)
                transpose_blocks<Type, bytes>(opaque(lines + at * sizeof(Type)), line_bytes,
                                              target + offset(column + at, target_stride) + row * sizeof(Type),
                                              target_stride);
        }
        for (size_t next_column = copied_columns; next_column < columns; next_column += block) {
            const size_t column = smaller(next_column, columns - block);
            transpose_blocks<Type, bytes>(source + offset(row, source_stride) + column * sizeof(Type), source_stride,
                                          target + offset(column, target_stride) + row * sizeof(Type), target_stride);
            // The hardware does not foresee reads that go down a band, so each block prefetches its share of the same
            // cache lines of the next 16 rows, which are the next panel of a product's operand.
            constexpr size_t line_blocks = line_bytes / block_bytes;
            constexpr size_t share = divide_up(band, line_blocks);
            const size_t later = row + larger(band, panel_lanes) + next_column / block % line_blocks * share;
            NK_UNROLL
            for (size_t index = 0; index < share; ++index)
                prefetch(reinterpret_cast<uintptr_t>(source) + (later + index) * static_cast<uintptr_t>(source_stride) +
                         column * sizeof(Type));
        }
    }
}

// A shuffle that takes the even or the odd elements of two vectors. Unlike an interleaving, it needs no vector of
// indices on AVX-512.
template <size_t element_lanes, size_t parity>
struct EveryOther {
    static constexpr size_t source(size_t lane) {
        return (lane / element_lanes * 2 + parity) * element_lanes + lane % element_lanes;
    }
};

// Transposes a square of elements that are whole blocks, with `bytes` in each of its rows.
template <size_t size, size_t bytes>
NK_INLINE void transpose_square(const Byte *source, ptrdiff_t source_stride, Byte *target, ptrdiff_t target_stride) {
    constexpr size_t side = bytes / size;
    if constexpr (bytes <= vector_bytes) {
        using Row = Vector<uint64_t, bytes>;
        constexpr size_t element_lanes = size / sizeof(uint64_t);
        Row rows[side];
        NK_UNROLL
        for (size_t row = 0; row < side; ++row) rows[row] = load<Row>(source + offset(row, source_stride));
        NK_UNROLL
        for (int pass = 0; pass < __builtin_ctzll(side); ++pass) {
            Row mixed[side];
            NK_UNROLL
            for (size_t row = 0; row < side / 2; ++row) {
                mixed[row] = shuffle<EveryOther<element_lanes, 0>>(rows[2 * row], rows[2 * row + 1]);
                mixed[row + side / 2] = shuffle<EveryOther<element_lanes, 1>>(rows[2 * row], rows[2 * row + 1]);
            }
            NK_UNROLL
            for (size_t row = 0; row < side; ++row) rows[row] = mixed[row];
        }
        NK_UNROLL
        for (size_t row = 0; row < side; ++row) store(target + offset(row, target_stride), rows[row]);
    } else if constexpr (size >= vector_bytes) {
        const Byte *rows[side]; // opaque, or gcc keeps each move's offset on the stack
        NK_UNROLL
        for (size_t row = 0; row < side; ++row) rows[row] = opaque(source + offset(row, source_stride));
        NK_UNROLL
        for (size_t column = 0; column < side; ++column) {
            Byte *const place = opaque(target + offset(column, target_stride));
            NK_UNROLL
            for (size_t at = 0; at < bytes; at += vector_bytes)
                store(place + at, load<U8>(rows[at / size] + column * size + at % size));
        }
    } else {
        NK_UNROLL
        for (size_t quarter = 0; quarter < 4; ++quarter) {
            const size_t row = quarter % 2 * side / 2;
            const size_t column = quarter / 2 * side / 2;
            transpose_square<size, bytes / 2>(source + offset(row, source_stride) + column * size, source_stride,
                                              target + offset(column, target_stride) + row * size, target_stride);
        }
    }
}

// For elements of 16 bytes or more. It moves squares of four by four elements, or smaller ones if a side is shorter.
// The last squares overlap their neighbours.
template <size_t size, size_t bytes = 4 * size>
void transpose_wide(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns, Byte *target,
                    ptrdiff_t target_stride) {
    constexpr size_t side = bytes / size;
    if (smaller(rows, columns) < side) {
        if constexpr (side > 1)
            transpose_wide<size, bytes / 2>(source, source_stride, rows, columns, target, target_stride);
        return;
    }
    // A store does not request its cache line until it is the oldest one waiting, so each square prefetches the target
    // lines of a later square.
    const auto move_squares = [&](const Byte *from, Byte *to, size_t count, ptrdiff_t from_step, ptrdiff_t to_step)
        __attribute__((always_inline)) {
        const ptrdiff_t ahead = offset(larger(side, 2 * line_bytes / size), to_step);
        for (size_t squares = count / side; squares != 0; --squares) {
            transpose_square<size, bytes>(from, source_stride, to, target_stride);
            uintptr_t later = reinterpret_cast<uintptr_t>(to) + ahead;
            NK_UNROLL
            for (size_t row = 0; row < side; ++row, later += target_stride) {
                later = opaque(later);
                NK_UNROLL
                for (size_t at = 0; at < bytes; at += line_bytes) prefetch_near(later + at);
            }
            from = opaque(from + offset(side, from_step));
            to = opaque(to + offset(side, to_step));
        }
        if (const size_t back = side - count % side; back != side)
            transpose_square<size, bytes>(from - offset(back, from_step), source_stride, to - offset(back, to_step),
                                          target_stride);
    };
    // The inner loop follows the target's rows, unless they are too short to be worth a loop.
    const bool is_across = rows < 4 * side && rows < columns;
    const size_t outer = is_across ? rows : columns;
    for (size_t next = 0; next < outer; next += side) {
        const size_t first = smaller(next, outer - side);
        if (is_across)
            move_squares(source + offset(first, source_stride), target + first * size, columns, size, target_stride);
        else
            move_squares(source + first * size, target + offset(first, target_stride), rows, source_stride, size);
    }
}

// See TransposeKernels::to_panels. It takes `bytes` of each row at a time, and the last panels in narrower vectors.
template <class Type, size_t bytes = vector_bytes>
void to_panels(const Byte *source, ptrdiff_t source_stride, size_t rows, size_t columns, Byte *target,
               ptrdiff_t panel_stride) {
    using Row = Vector<Type, bytes>;
    using Words = Vector<uint64_t, bytes>;
    constexpr size_t ways = sizeof(uint32_t) / sizeof(Type);
    size_t column = 0;
    for (; column + lanes_of<Row> <= columns; column += lanes_of<Row>) {
        Byte *group = target + offset(column / panel_lanes, panel_stride) + column % panel_lanes * sizeof(uint32_t);
        for (size_t row = 0; row < rows; row += ways, group += line_bytes) {
            Row parts[ways];
            NK_UNROLL
            for (size_t way = 0; way < ways; ++way)
                parts[way] = load<Row>(source + offset(row + way, source_stride) + column * sizeof(Type));
            interleave<block_bytes / sizeof(Type)>(parts); // inside the blocks, and then the blocks themselves
            Words words[ways];
            NK_UNROLL
            for (size_t way = 0; way < ways; ++way) words[way] = as<Words>(parts[way]);
            interleave<lanes_of<Words>, block_bytes / sizeof(uint64_t)>(words);
            NK_UNROLL
            for (size_t way = 0; way < ways; ++way)
                store(group + offset(way * bytes / line_bytes, panel_stride) + way * bytes % line_bytes, words[way]);
        }
    }
    if constexpr (panel_lanes < lanes_of<Row>)
        if (column != columns)
            to_panels<Type, bytes / 2>(source + column * sizeof(Type), source_stride, rows, columns - column,
                                       target + offset(column / panel_lanes, panel_stride), panel_stride);
}

constexpr TransposeKernels kernels = {
    .by_size = {transpose<uint8_t>, transpose<uint16_t>, transpose<uint32_t>, transpose<uint64_t>, transpose_wide<16>,
                transpose_wide<32>, transpose_wide<64>},
    .copy_runs = copy_runs<>,
    .to_panels = {to_panels<uint8_t>, to_panels<uint16_t>},
};

} // namespace

extern constinit const KernelSet transpose_kernels = {.needs = needed_features, .families = {.transposes = &kernels}};

} // namespace nk::NK_ISA
