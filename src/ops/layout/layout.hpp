// The rules of an nk_layout_t, and its storage as digits: every arrangement writes each index in a mixed radix, and
// gives each digit a stride.
#pragma once

#include "base/basics.hpp"
#include "base/status.hpp"

#include <nkernels/layout.h>
#include <span>

namespace nk::layout {

__extension__ using Wide = __int128;

// Sums and products of indices stay below this, so that a few of them still fit 64 bits.
inline constexpr int64_t largest_magnitude = int64_t{1} << 60;

// Rounds toward minus infinity; the divisor must be positive. Most are powers of two and take a shift, since a division
// takes as long as copying a kilobyte.
inline int64_t floor_divide(int64_t value, int64_t divisor) {
    if ((divisor & (divisor - 1)) == 0) return value >> __builtin_ctzll(static_cast<uint64_t>(divisor));
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

struct Digit {
    size_t dimension;
    size_t count;
    int64_t stride;
};

class Digits {
  public:
    Digits(const nk_partitioning_t &partitioning, const size_t *extents);
    explicit Digits(const nk_layout_t &layout);

    // The finest first.
    [[nodiscard]] std::span<const Digit> all() const { return {digits_, count_}; }

    // Explicit strides may be in any order. This makes the smallest come first.
    void sort();

  private:
    void add(size_t dimension, size_t count);

    Digit digits_[NK_MAX_PIECES + NK_MAX_DIMENSIONS] = {};
    size_t count_ = 0;
};

// The extents for which the storage has room; a paged layout's differ from those of its projection.
void stored_extents(const nk_layout_t &layout, size_t *extents);

// Records a misfit, in `misfit` too unless that is null.
Status report_misfit(size_t dimension, nk_reason_t reason, nk_misfit_t *misfit);

// Checks that the partitioning is valid, and that it can store these extents.
Status require_stored(const nk_partitioning_t &partitioning, const size_t *extents, nk_misfit_t *misfit);

// Checks every field, and counts the elements that a buffer needs.
Status check_layout(const nk_layout_t &layout, size_t &elements, nk_misfit_t *misfit = nullptr);

// A dimension whose terms have their values for one call. Its index is floor((first + scales . coordinates) / divisor).
struct Projection {
    int64_t scales[NK_MAX_AXES] = {};
    int64_t first = 0; // the sum at the box's origin
    int64_t divisor = 1;
    int64_t extent = 1;
    bool wraps = false;
};

struct Bindings {
    const int64_t *values;
    size_t count;
    bool may_be_absent; // terms then take their limits, and offsets 0
};

// Makes the Projection of a dimension, for a box that is not empty. A null origin means zeros.
Status bind(const nk_dimension_t &dimension, const Bindings &bindings, const int64_t *origin,
            std::span<const size_t> extents, Projection &bound);

} // namespace nk::layout
