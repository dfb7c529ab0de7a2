// A strided block of elements in memory, without a type or a shape. Strides are in bytes. A grid has "plain rows" if
// the elements of each row are adjacent.
#pragma once

#include "base/basics.hpp"

namespace nk {

template <class Pointer>
struct GridOf {
    Pointer data = nullptr;
    ptrdiff_t row_stride = 0;
    ptrdiff_t column_stride = 0;

    [[nodiscard]] GridOf at(size_t row, size_t column) const {
        return {data + offset(row, row_stride) + offset(column, column_stride), row_stride, column_stride};
    }
    [[nodiscard]] GridOf transposed() const { return {data, column_stride, row_stride}; }
    [[nodiscard]] GridOf<const Byte *> read_only() const { return {data, row_stride, column_stride}; }
};

using Grid = GridOf<Byte *>;
using ConstGrid = GridOf<const Byte *>;

} // namespace nk
