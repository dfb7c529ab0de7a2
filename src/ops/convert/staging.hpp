// Passes a block through plain rows on the stack, for a kernel that cannot take it as it lies.
#pragma once

#include "base/range.hpp"
#include "ops/matrix.hpp"

#include <bit>

namespace nk::convert {

// Calls move(rows, columns, plain) for pieces of a block, each of which fits `plain` as `type`. Short
// rows follow each other there without a gap, and a piece has more of them.
template <class Move>
void through_plain_rows(Range rows, Range columns, nk_type_t type, const Move &move) {
    constexpr size_t row_bytes = 512;
    alignas(line_bytes) Byte staged[panel_lanes * row_bytes];
    const size_t length = 8 * row_bytes / elements[type].bits;
    const size_t stride = bytes_of(type, smaller(length, columns.size()));
    const size_t height = sizeof staged / std::bit_ceil(stride);
    for (size_t row = rows.begin; row < rows.end; row += height)
        for (size_t column = columns.begin; column < columns.end; column += length)
            move(rows.from(row, height), columns.from(column, length), plain_rows(staged, stride, type));
}

} // namespace nk::convert
