// Copies between a box of a layout and a matrix or a pack. `gather` and `scatter` are named for their C functions.
#pragma once

#include "ops/layout/lowering.hpp"
#include "ops/matrix.hpp"
#include "ops/pack/layout.hpp"
#include "runtime/work.hpp"

namespace nk::layout {

// A box in its buffer, seen as a matrix whose rows are its first `row_axes` axes.
struct PlacedBox {
    Placement placement;
    Byte *data = nullptr;
    size_t buffer_elements = 0;
    nk_type_t type = NK_TYPE_NONE;
    size_t extents[NK_MAX_AXES] = {};
    size_t row_axes = 0;
    double fill = 0;
    bool is_storage_apart = true; // whether different indices are known to have different addresses
};

// Copies a box out of its buffer, on this thread. Any pages must have been checked. `fill` is one element of the
// target's type, for what is out of bounds.
void copy_box(const KernelTable &table, const Placement &placement, const Box &box, const Byte *data, nk_type_t from,
              const Byte *fill, Byte *target, nk_type_t to);

Status gather(const KernelTable &table, const PlacedBox &source, const Output &target, const Execution &execution);
Status scatter(const KernelTable &table, const Matrix &source, const PlacedBox &target, const Execution &execution);
Status pack_box(const KernelTable &table, const PlacedBox &source, const pack::PackLayout &layout, Byte *packed,
                const Execution &execution);

// Refuses a box of which two elements have one address.
Status require_no_overlap(const PlacedBox &placed);

} // namespace nk::layout
