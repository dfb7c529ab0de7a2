// The innermost steps of the factorizations, for f32 or f64. All three subtract their products in the same order and
// divide in the same way, so a small system has the same bits in the lanes as alone.
#pragma once

#include "base/grid.hpp"

namespace nk {

inline constexpr size_t widest_pivot_panel = 16;
inline constexpr size_t pivot_panel_granule = 4 * line_bytes;

struct LinalgKernels {
    // Solves lower x = sides in place, for sides with plain rows. `lower` may have any strides.
    void (*substitute)(ConstGrid lower, size_t size, bool unit_diagonal, Grid sides, size_t count);

    // LU with partial pivoting of `width` columns, each a plain row of `columns` that ends in zeros at a multiple of
    // pivot_panel_granule. Returns the first column whose pivot is zero or not finite, which it stores, or `width`.
    size_t (*eliminate)(Grid columns, size_t width, size_t height, size_t *pivots, double &failed_pivot);

    // One system in each of `lanes` lanes: `matrices` is [size][size][lanes] and `sides` [size][count][lanes], both
    // aligned. Returns a bit for each lane that met anything unusual, and so has no solution in `sides`.
    uint32_t (*solve_lanes)(Byte *matrices, Byte *sides, size_t size, size_t count);
    size_t lanes;
};

} // namespace nk
