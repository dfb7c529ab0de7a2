// One left row against plain rows of floats, which are multiplied where they lie. A panel that serves a single row does
// not repay its packing. The results have the driver's bits, and go to the same clients.
#pragma once

#include "contract/scorer.hpp"
#include "ops/dots/driver.hpp"

namespace nk::dots {

// The kernel that has this product's bits without panels, if there is one. The right matrix may be a gathered one.
const OrderedKernel *find_ordered_kernel(const Product &product);

// Where a row of such a right matrix lies. An id of -1 stands for row 0.
inline const Byte *address_of_row(const Matrix &right, size_t row) {
    if (right.gathered_from == nullptr) return right.grid.at(row, 0).data;
    const auto id = load<int64_t>(right.ids.at(0, row).data);
    return right.gathered_from->grid.at(id < 0 ? 0 : static_cast<size_t>(id), 0).data;
}

// Prefetches the start of the first of some right rows. Unless it is inlined early, gcc drops it as having no effect.
NK_INLINE void fetch_first_rows(const Matrix &right, Range rows) {
    const size_t bytes = smaller(ordered_lead_bytes, bytes_of(right.type, right.columns));
    for (size_t row = rows.begin; row < smaller(rows.end, rows.begin + panel_lanes); ++row)
        for (size_t at = 0; at < bytes; at += line_bytes) __builtin_prefetch(address_of_row(right, row) + at);
}

// Does what Driver::multiply does for one row, in strips of `strip_columns`. `floats` has room for that row as f32.
void multiply_in_place(const OrderedKernel &kernel, const Product &product, size_t row, Range columns,
                       size_t strip_columns, Byte *floats, Client &client, Worker &worker);

} // namespace nk::dots
