// The softmax of each section, in three passes: find the largest element, exponentiate and sum, and divide.
#include "contract/rows.hpp"
#include "ops/layers/sections.hpp"

#include <cmath>

namespace nk::layers {
namespace {

// If every element is masked, any finite base makes all the powers 0, where -infinity would make them NaN.
float base_for(float largest) { return largest == -INFINITY ? 0 : largest; }

[[gnu::noinline]] void softmax_of_block(const KernelTable &table, const Sections &sections, const Block &block) {
    alignas(line_bytes) BlockBuffer values;
    const Byte *const floats = read_summed_block(table, sections, block, values);
    Byte *const results = block.place(sections.y, values);
    float bases[sections_at_once];
    double totals[sections_at_once];
    const size_t depth = sections.depth;
    const size_t step = depth * sizeof(float);
    const Range all{0, block.size() * sizeof(float)};
    for (size_t first = 0; first < all.end; first += sections_at_once * step) {
        const size_t end = all.from(first, sections_at_once * step).end;
        for (size_t at = first, index = 0; at < end; at += step, ++index)
            bases[index] = base_for(table.rows->largest(floats + at, depth));
        for (size_t at = first, index = 0; at < end; at += step, ++index)
            totals[index] = table.layers->sum_powers(floats + at, depth, bases[index], results + at);
        for (size_t at = first, index = 0; at < end; at += step, ++index)
            table.layers->divide_powers(results + at, depth, totals[index]);
    }
    block.write(table, results, sections.y);
}

// The powers wait in y for their total if y holds plain f32. Otherwise the last pass computes them again.
[[gnu::noinline]] void softmax_of_section(const KernelTable &table, const Sections &sections, size_t row,
                                          Range section) {
    alignas(line_bytes) Piece values;
    const auto for_pieces = [&](const auto &visit) {
        for (size_t first = section.begin; first < section.end; first += piece_columns) {
            const Range columns = section.from(first, piece_columns);
            visit(columns, convert::place_for_row(sections.y, row, columns, values));
        }
    };
    float largest = -INFINITY;
    for_pieces([&](Range columns, const Byte *) {
        const Byte *const floats = read_summed_piece(table, sections, row, columns, nullptr, values);
        largest = std::fmax(largest, table.rows->largest(floats, columns.size()));
    });
    const auto exponentiate = [&](Range columns, const Output *sum, Byte *powers) {
        const Byte *const floats = read_summed_piece(table, sections, row, columns, sum, values);
        return table.layers->sum_powers(floats, columns.size(), base_for(largest), powers);
    };
    double total = 0;
    for_pieces([&](Range columns, Byte *powers) {
        total += exponentiate(columns, powers != values ? sections.sum : nullptr, powers);
    });
    for_pieces([&](Range columns, Byte *powers) {
        if (powers == values) exponentiate(columns, sections.sum, powers);
        table.layers->divide_powers(powers, columns.size(), total);
        convert::write_row(table, powers, sections.y, row, columns);
    });
}

} // namespace

Status softmax(const KernelTable &table, const Sections &sections, const Execution &execution) {
    return for_sections(
        sections, 1, execution, [&](const Block &block) { softmax_of_block(table, sections, block); },
        [&](size_t row, Range section) { softmax_of_section(table, sections, row, section); });
}

} // namespace nk::layers
