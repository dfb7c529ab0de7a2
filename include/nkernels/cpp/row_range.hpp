// What packed and encoded operands share: their rows are a range in a descriptor, not an address.
#pragma once

#include <nkernels/cpp/error.hpp>
#include <nkernels/matrix.h>

#include <cstddef>

namespace nkernels::detail {

template <class Operand>
class RowRange {
  public:
    std::size_t rows() const noexcept { return matrix_.rows; }
    std::size_t columns() const noexcept { return matrix_.columns; }

    Operand row_range(std::size_t first, std::size_t count) const {
        require_range(first, count, rows());
        Operand range = static_cast<const Operand &>(*this);
        range.matrix_.first_row += first;
        range.matrix_.rows = count;
        return range;
    }

    // For the C ABI.
    nk_matrix_t descriptor() const noexcept { return matrix_; }

  protected:
    nk_matrix_t matrix_{};
};

} // namespace nkernels::detail
