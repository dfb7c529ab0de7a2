// A mask says for each score whether its key is hidden, or what is added to it. Kernels take its entries as f32.
#pragma once

#include "base/range.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"

namespace nk::attention {

// The value with which a mask of this type hides a key. Masks of other types than these three are added.
inline float hidden_value(nk_type_t type) {
    return type == NK_TYPE_U8 || type == NK_TYPE_I8 || type == NK_TYPE_U1 ? 0 : -__builtin_inff();
}

// Writes some entries of one row as f32. A finite f64 entry stays finite, since an infinity would hide its key.
void read_mask_entries(const KernelTable &table, const Matrix &mask, size_t row, Range columns, Byte *floats);

} // namespace nk::attention
