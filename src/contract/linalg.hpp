// The innermost steps of the factorizations, for f32 or f64. All three kernels subtract their products in the same
// order and divide in the same way, so a small system gets the same bits from solve_lanes as when it is solved alone.
#pragma once

#include "base/grid.hpp"

namespace nk {

inline constexpr size_t widest_pivot_panel = 16;              // the most columns that `eliminate` takes
inline constexpr size_t pivot_panel_granule = 4 * line_bytes; // in bytes

struct LinalgKernels {
    // Forward substitution: solves lower x = sides in place, for `count` right-hand sides. `sides` has plain rows, and
    // `lower` may have any strides.
    void (*substitute)(ConstGrid lower, size_t size, bool unit_diagonal, Grid sides, size_t count);

    // LU with partial pivoting of `width` columns. Each is stored as a plain row of `columns`, padded with zeros to a
    // multiple of pivot_panel_granule. Returns `width`, or else the first column whose pivot is zero or not finite, and
    // then sets `failed_pivot` to that pivot.
    size_t (*eliminate)(Grid columns, size_t width, size_t height, size_t *pivots, double &failed_pivot);

    // Solves one system in each of `lanes` lanes: `matrices` is [size][size][lanes] and `sides` is
    // [size][count][lanes], both aligned. Returns a bit for each lane that has no solution in `sides` and must be
    // solved alone.
    uint32_t (*solve_lanes)(Byte *matrices, Byte *sides, size_t size, size_t count);
    size_t lanes;
};

} // namespace nk
