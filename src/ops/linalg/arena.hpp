// Hands out the matrices and arrays of one item's memory. Without memory it only counts, so one piece of code both
// sizes a workspace and lays it out.
#pragma once

#include "base/checked.hpp"
#include "formats/element.hpp"
#include "ops/tensor.hpp"

namespace nk::linalg {

class Arena {
  public:
    explicit Arena(nk_type_t type, Byte *memory = nullptr) : size_(bytes_of(type, 1)), memory_(memory) {}

    // Rows are an odd number of cache lines apart, so that a column does not fall into a few cache sets. Rows of at
    // most two lines get no padding.
    Dense matrix(size_t rows, size_t columns, size_t granule = line_bytes) {
        const bool is_short = granule == line_bytes && columns * size_ <= 2 * line_bytes;
        const size_t stride = is_short ? columns * size_ : round_up(columns * size_, granule) | line_bytes;
        return {{take(is_short ? Checked(divide_up(rows, line_bytes)) * line_bytes * stride : Checked(rows) * stride),
                 as_stride(stride), as_stride(size_)},
                rows,
                columns};
    }

    template <class Value>
    Value *array(size_t count) {
        return reinterpret_cast<Value *>(take(Checked(divide_up(count, line_bytes)) * line_bytes * sizeof(Value)));
    }

    [[nodiscard]] Checked bytes() const { return bytes_; }

  private:
    Byte *take(Checked bytes) {
        Byte *const start = memory_ != nullptr ? memory_ + bytes_.value() : nullptr;
        bytes_ = bytes_ + bytes;
        return start;
    }

    size_t size_;
    Byte *memory_;
    Checked bytes_ = 0;
};

} // namespace nk::linalg
