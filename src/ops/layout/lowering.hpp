// Cuts a box of a layout into pieces in which the address is a linear function of the loop counters.
//
// An address is a sum of terms coefficient x floor(sum / modulus), since a digit is the difference of two such floors.
// So there are only three reasons to cut: an edge of the bounds, a carry in a floor, and a change of page. A loop whose
// carries are periodic is not cut but made two loops, which keeps the pieces few whatever the extents. Likewise a
// piece that recurs in consecutive pages is worked out once, and given a start in each.
#pragma once

#include "base/range.hpp"
#include "ops/layout/layout.hpp"
#include "ops/layout/nest.hpp"

namespace nk::layout {

// One term of an address: coefficient x floor(sum / modulus), where `sum` is the dimension's before its divisor.
struct Floor {
    size_t dimension;
    int64_t modulus;
    int64_t coefficient;
};

// A layout bound to its call.
struct Placement {
    size_t axes = 0;
    size_t dimension_count = 0;
    Projection dimensions[NK_MAX_DIMENSIONS];
    Floor floors[NK_MAX_PIECES + 2 * NK_MAX_DIMENSIONS] = {};
    size_t floor_count = 0;
    int64_t start = 0;

    // Paging, if page_ids is set. The floors of the sequence dimension are then applied to the page's id.
    const int32_t *page_ids = nullptr;
    size_t pages_per_sequence = 0;
    size_t pages = 0;
    size_t sequence_dimension = SIZE_MAX;
    size_t position_dimension = SIZE_MAX;
    int64_t page_modulus = 1;

    // Adds the floors for the digits of a dimension, which is in `dimensions` already.
    void add_storage(size_t dimension, std::span<const Digit> digits);
};

// A part of the placed box, from `first` on. The other side of the copy has a stride in bytes for each axis.
struct Box {
    size_t first[NK_MAX_AXES] = {};
    size_t extents[NK_MAX_AXES] = {};
    ptrdiff_t strides[NK_MAX_AXES] = {};
};

class PieceVisitor {
  public:
    static constexpr size_t most_starts = 64;

    // In the starts and the loops, `source` is the layout's buffer, in elements, and `target` is the other side of the
    // copy, in bytes. For a piece that is out of bounds, every source offset and stride is 0.
    virtual void visit(bool is_inside, std::span<const Start> starts, std::span<const Loop> loops) = 0;

  protected:
    ~PieceVisitor() = default;
};

// Fails, and stops, at an entry of the page table that is outside the pool.
Status lower(const Placement &placement, const Box &box, PieceVisitor &visitor);

} // namespace nk::layout
