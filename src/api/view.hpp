// A view is the set of bytes that one argument of a call occupies: an element, repeated along some strided axes.
//
// Matrices, tensors, images and plain buffers all become views, so that two questions have one answer each: whether
// an argument's own elements are apart, and whether two arguments share a byte. The second answer is exact. Two column
// ranges of one array interleave without sharing anything, and are accepted; shifted by a row, they are refused.
#pragma once

#include "base/basics.hpp"
#include "base/status.hpp"

#include <initializer_list>
#include <nkernels/tensor.h>

namespace nk {

class View {
  public:
    struct Axis {
        size_t count;
        ptrdiff_t stride;
        bool operator==(const Axis &) const = default;
    };

    // One element, or a whole buffer. Without bytes or without an address, the view is empty.
    // NOLINTNEXTLINE(*-member-init): `along` writes each axis before it counts
    View(const void *data, size_t bytes, nk_type_t type = NK_TYPE_NONE)
        : data_(reinterpret_cast<uintptr_t>(data)), element_bytes_(bytes), type_(type), begin_(data_),
          end_(data_ + bytes), is_empty_(bytes == 0 || data == nullptr) {}

    // An optional array.
    template <class Value>
    static View of_array(const Value *values, size_t count) {
        return {values, count * sizeof(Value)};
    }

    // Repeats all that the view has so far.
    View &along(size_t count, ptrdiff_t stride) {
        axes_[rank_++] = {count, count > 1 ? stride : 0};
        is_empty_ |= count == 0;
        (stride < 0 ? begin_ : end_) += (count - 1) * static_cast<uintptr_t>(stride);
        return *this;
    }

    // Checks that every byte has an offset that fits ptrdiff_t, and that no two elements share one: from the shortest
    // on, each stride must step over all that the shorter ones span. `strides` names the axes' strides for the message.
    [[nodiscard]] Status check(const char *name, std::initializer_list<const char *> strides = {}) const;

    // For views that have passed `check`, or need none.
    [[nodiscard]] bool overlaps(const View &other) const {
        return begin_ < other.end_ && other.begin_ < end_ && !is_empty_ && !other.is_empty_ && shares_a_byte(other);
    }

    // Whether each element of one is the same element of the other.
    [[nodiscard]] bool is_same(const View &other) const;

    // The first element, and those that adjoin it without a gap.
    [[nodiscard]] View first_run() const;

  private:
    struct Runs;
    [[nodiscard]] bool shares_a_byte(const View &other) const;

    uintptr_t data_;
    size_t element_bytes_;
    nk_type_t type_;
    uintptr_t begin_; // the lowest byte, and the one after the highest
    uintptr_t end_;
    bool is_empty_;
    size_t rank_ = 0;
    Axis axes_[NK_MAX_RANK];
};

} // namespace nk
