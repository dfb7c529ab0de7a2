// What can be asked of a layout that has been checked. layout.h defines each answer.
#pragma once

#include "ops/layout/layout.hpp"

namespace nk::layout {

struct Compacted {
    nk_dimension_t box; // addresses the cells, of which there are `extent`
    size_t step;
    int64_t first;
};

// With `stays_bound`, the box keeps the bindings of the scales and the divisor.
Compacted compact_dimension(const nk_dimension_t &dimension, const Projection &bound, std::span<const size_t> tile,
                            bool stays_bound);

Status compact(const nk_layout_t &layout, const size_t *tile, const int64_t *origin, const Bindings &bindings,
               nk_compaction_t &compaction, nk_layout_t &box);

size_t element_alignment(const nk_layout_t &layout);

Status find_vector_tile(const nk_layout_t &layout, size_t width, size_t *tile, nk_misfit_t *misfit);

// For a partitioning that stores the extents. A tile that it serves crosses no row end.
Status require_held(const nk_partitioning_t &partitioning, const size_t *extents, const size_t *tile,
                    bool may_cross_rows, nk_misfit_t *misfit);

} // namespace nk::layout
