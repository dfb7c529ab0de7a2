#include "ops/attention/mask.hpp"

#include "contract/rows.hpp"
#include "ops/convert/blocks.hpp"

#include <cfloat>
#include <cmath>

namespace nk::attention {

void read_mask_entries(const KernelTable &table, const Matrix &mask, size_t row, Range columns, Byte *floats) {
    convert::read_block(table, mask, {row, row + 1}, columns, NK_TYPE_F32, plain_rows(floats, 0, NK_TYPE_F32));
    if (mask.type != NK_TYPE_F64 || table.rows->largest_magnitude(floats, columns.size()) <= FLT_MAX) return;
    for (size_t column = columns.begin; column < columns.end; ++column, floats += sizeof(float))
        if (const auto entry = load<double>(mask.grid.at(row, column).data);
            std::isfinite(entry) && std::abs(entry) > FLT_MAX)
            store(floats, entry < 0 ? -FLT_MAX : FLT_MAX);
}

} // namespace nk::attention
