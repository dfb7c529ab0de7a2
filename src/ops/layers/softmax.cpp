// The softmax of each section, in three passes: find the largest element, exponentiate and sum, and divide.
//
// In a long section each piece takes the first two steps on its own, while it is in the first-level cache. Its divisor
// then makes up for the distance from its largest element to the section's. So each element is read and exponentiated
// once, however long the section is.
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

// What is kept of each piece of a long section.
struct Share {
    double largest;
    double total; // of exp(element - largest)
};

size_t shares_bytes(size_t depth) { return round_up(divide_up(depth, piece_columns) * sizeof(Share), line_bytes); }

// Scratch holds the shares. The powers wait for their divisors after those, or in y if that holds plain f32.
size_t scratch_bytes(const Sections &sections) {
    const bool waits_in_y = sections.y.type == NK_TYPE_F32 && sections.y.has_plain_rows();
    return shares_bytes(sections.depth) + (waits_in_y ? 0 : round_up(sections.depth * sizeof(float), line_bytes));
}

[[gnu::noinline]] void softmax_of_section(const KernelTable &table, const Sections &sections, size_t row, Range section,
                                          Byte *scratch) {
    auto *const shares = reinterpret_cast<Share *>(scratch);
    Byte *const powers = convert::place_for_row(sections.y, row, section, scratch + shares_bytes(sections.depth));
    const auto for_pieces = [&](const auto &visit) {
        for (size_t at = 0; at < sections.depth; at += piece_columns)
            visit(section.from(section.begin + at, piece_columns), shares[at / piece_columns],
                  powers + at * sizeof(float));
    };
    float overall = -INFINITY;
    for_pieces([&](Range columns, Share &share, Byte *some) {
        alignas(line_bytes) Piece values;
        const Byte *const floats = read_summed_piece(table, sections, row, columns, sections.sum, values);
        const float largest = table.rows->largest(floats, columns.size());
        share = {largest, table.layers->sum_powers(floats, columns.size(), base_for(largest), some)};
        overall = std::fmax(overall, largest);
    });
    const auto weight_of = [&](const Share &share) { return std::exp(share.largest - base_for(overall)); };
    double total = 0;
    for_pieces([&](Range, const Share &share, const Byte *) { total += share.total * weight_of(share); });
    for_pieces([&](Range columns, const Share &share, Byte *some) {
        table.layers->divide_powers(some, columns.size(), total == 0 ? 0 : total / weight_of(share));
        convert::write_row(table, some, sections.y, row, columns);
    });
}

} // namespace

Status softmax(const KernelTable &table, const Sections &sections, const Execution &execution) {
    return for_sections(
        sections, 1, scratch_bytes(sections), execution,
        [&](const Block &block) { softmax_of_block(table, sections, block); },
        [&](size_t row, Range section, Byte *scratch) { softmax_of_section(table, sections, row, section, scratch); });
}

} // namespace nk::layers
