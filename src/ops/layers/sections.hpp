// How the norms and the softmax walk over the sections of rows, adding the residual as they read.
//
// A section goes through the kernels in pieces of a fixed length from its own start, so its bits depend neither on its
// strides nor on its place in the row. Sections of one piece are read and written many at a time, as a block. The sum
// may replace an input, so it is written only when that input is read for the last time.
#pragma once

#include "ops/layers/block.hpp"
#include "ops/layers/layers.hpp"

namespace nk::layers {

inline constexpr size_t piece_columns = 1024;
using BlockBuffer = Byte[4 * piece_columns * sizeof(float)];

// Elements that share bytes can be read only from a multiple of this.
inline constexpr size_t read_unit = 32;
using Piece = Byte[(piece_columns + read_unit) * sizeof(float)];

// Measuring this many sections before finishing any lets their reductions, divisions and square roots overlap.
inline constexpr size_t sections_at_once = 16;

// row_as_f32 from any column.
inline const Byte *read_piece(const KernelTable &table, const Matrix &source, size_t row, Range columns, Piece buffer) {
    const size_t lead = elements[source.type].bits < 8 ? columns.begin % read_unit : 0;
    return convert::row_as_f32(table, source, row, {columns.begin - lead, columns.end}, buffer) + lead * sizeof(float);
}

inline bool is_plain_bf16(const Matrix &matrix) { return matrix.type == NK_TYPE_BF16 && matrix.has_plain_rows(); }

// Whether x and the residual can be added as they lie. Converting each first would take as long as the rest of a norm.
inline bool adds_bf16(const Sections &sections) {
    return is_plain_bf16(sections.x) && is_plain_bf16(*sections.residual);
}

// Writes x + residual for a block to `sums`, as one plain row of f32.
inline void add_bf16_block(const KernelTable &table, const Sections &sections, const Block &block, Byte *sums) {
    for (size_t row = block.rows.begin; row < block.rows.end; ++row, sums += block.row_bytes())
        table.layers->add_bf16(sections.x.grid.at(row, block.columns.begin).data,
                               sections.residual->grid.at(row, block.columns.begin).data, block.columns.size(), sums);
}

// A piece of x plus the residual, in `buffer` or in place. It is also written to `sum` unless that is null.
inline const Byte *read_summed_piece(const KernelTable &table, const Sections &sections, size_t row, Range columns,
                                     const Output *sum, Piece buffer) {
    if (sections.residual == nullptr) return read_piece(table, sections.x, row, columns, buffer);
    alignas(line_bytes) Piece addends;
    Byte *const sums = sum != nullptr ? convert::place_for_row(*sum, row, columns, buffer) : buffer;
    if (adds_bf16(sections))
        add_bf16_block(table, sections, {{row, row + 1}, columns}, sums);
    else
        table.layers->add(read_piece(table, sections.x, row, columns, buffer),
                          read_piece(table, *sections.residual, row, columns, addends), columns.size(), sums);
    if (sum != nullptr) convert::write_row(table, sums, *sum, row, columns);
    return sums;
}

// The same for a block, which is read only once and so always writes its sum.
inline const Byte *read_summed_block(const KernelTable &table, const Sections &sections, const Block &block,
                                     BlockBuffer buffer) {
    if (sections.residual == nullptr) return block.read(table, sections.x, buffer);
    alignas(line_bytes) BlockBuffer addends;
    Byte *const sums = sections.sum != nullptr ? block.place(*sections.sum, buffer) : buffer;
    if (adds_bf16(sections))
        add_bf16_block(table, sections, block, sums);
    else
        table.layers->add(block.read(table, sections.x, buffer), block.read(table, *sections.residual, addends),
                          block.size(), sums);
    if (sections.sum != nullptr) block.write(table, sums, *sections.sum);
    return sums;
}

// Covers the matrix with calls of on_block(block), for whole sections that are together at most one piece wide, or of
// on_section(row, columns, scratch), which gets `section_scratch` bytes. What those two call should not be inlined, so
// that the stack holds the buffers of only one.
template <class OnBlock, class OnSection>
Status for_sections(const Sections &sections, double cycles_per_element, size_t section_scratch,
                    const Execution &execution, const OnBlock &on_block, const OnSection &on_section) {
    const Matrix &x = sections.x;
    if (x.columns == 0) return NK_SUCCESS;
    const size_t depth = sections.depth;
    const size_t heads = x.columns / depth;
    constexpr double cycles_for_reduction = 80;
    const double cycles_each = cycles_for_reduction + static_cast<double>(depth) * cycles_per_element;
    // A block can neither begin within a byte nor hold part of a section.
    const bool takes_blocks = depth <= piece_columns && elements[x.type].bits >= 8 &&
                              (sections.residual == nullptr || elements[sections.residual->type].bits >= 8);
    const size_t block_heads = takes_blocks ? piece_columns / depth : 1;
    const size_t block_rows =
        takes_blocks && x.columns <= piece_columns ? sizeof(BlockBuffer) / sizeof(float) / x.columns : 1;
    const auto visit = [&](Range some, Worker &worker) {
        size_t row = some.begin / heads;
        size_t head = some.begin % heads;
        for (size_t left = some.size(); left != 0;) {
            const size_t across = smaller(smaller(block_heads, heads - head), left);
            const size_t down = across == heads && left > heads ? smaller(block_rows, left / heads) : 1;
            const Range columns{head * depth, (head + across) * depth};
            if (takes_blocks)
                on_block(Block{{row, row + down}, columns});
            else
                on_section(row, columns, worker.scratch());
            left -= down * across;
            head += across;
            if (head < heads) continue;
            head = 0;
            row += down;
        }
    };
    return run_ranges(execution, execution.share({0, x.rows * heads}, 1), 1, cycles_each, visit,
                      takes_blocks ? 0 : section_scratch);
}

} // namespace nk::layers
