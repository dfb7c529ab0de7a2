// Size arithmetic that remembers an overflow, so that a whole formula is checked once at its end.
#pragma once

#include "base/basics.hpp"

namespace nk {

class Checked {
  public:
    constexpr Checked(size_t value) : value_(value) {} // NOLINT(*-explicit-*): lets formulas mix in plain sizes

    friend constexpr Checked operator+(Checked a, Checked b) {
        a.overflowed_ |= b.overflowed_;
        a.overflowed_ |= __builtin_add_overflow(a.value_, b.value_, &a.value_);
        return a;
    }
    friend constexpr Checked operator*(Checked a, Checked b) {
        a.overflowed_ |= b.overflowed_;
        a.overflowed_ |= __builtin_mul_overflow(a.value_, b.value_, &a.value_);
        return a;
    }

    // Whether the result could be the size of an object, so that offsets into it fit a ptrdiff_t.
    [[nodiscard]] constexpr bool fits() const { return !overflowed_ && value_ <= PTRDIFF_MAX; }
    [[nodiscard]] constexpr size_t value() const { return value_; }

  private:
    size_t value_;
    bool overflowed_ = false;
};

} // namespace nk
