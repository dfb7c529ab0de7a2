#include "ops/layout/queries.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace nk::layout {
namespace {

bool is_fixed(const nk_term_t &term, int64_t value) { return term.binding == 0 && term.value == value; }

// The one axis that a dimension follows with a scale of 1, or NK_MAX_AXES.
size_t sole_axis(const nk_dimension_t &dimension) {
    const auto moves = [](const nk_term_t &scale) { return !is_fixed(scale, 0); };
    const nk_term_t *const found = std::ranges::find_if(dimension.scales, moves);
    const bool is_sole = std::ranges::count_if(dimension.scales, moves) == 1 && is_fixed(*found, 1);
    return is_sole ? static_cast<size_t>(found - dimension.scales) : size_t{NK_MAX_AXES};
}

} // namespace

Compacted compact_dimension(const nk_dimension_t &dimension, const Projection &bound, std::span<const size_t> tile,
                            bool stays_bound) {
    int64_t common = is_fixed(dimension.divisor, 1) ? 0 : 1;
    int64_t reach = 0;
    int64_t backward = 0; // how far below the origin's sum the tile goes
    for (size_t axis = 0; axis < tile.size(); ++axis) {
        if (tile[axis] == 1) continue;
        const nk_term_t &scale = dimension.scales[axis];
        common = std::gcd(common, scale.binding != 0 ? 1 : scale.value);
        reach += std::abs(scale.value) * static_cast<int64_t>(tile[axis] - 1);
        backward += std::max<int64_t>(0, -scale.value) * static_cast<int64_t>(tile[axis] - 1);
    }
    const bool is_whole = bound.wraps && reach != 0;
    if (common == 0 || is_whole) common = 1;
    int64_t first = is_whole ? 0 : floor_divide(bound.first - backward, bound.divisor);
    nk_dimension_t box{.extent = is_whole ? dimension.extent
                                          : 1 + divide_up(static_cast<size_t>(reach / common),
                                                          static_cast<size_t>(dimension.divisor.value)),
                       .scales = {},
                       .offset = {(bound.first - first * bound.divisor) / common, 0},
                       .divisor = {bound.divisor, stays_bound ? dimension.divisor.binding : 0},
                       .wraps = is_whole ? 1 : 0,
                       .reserved = 0};
    for (size_t axis = 0; axis < tile.size(); ++axis)
        if (tile[axis] != 1)
            box.scales[axis] = {bound.scales[axis] / common, stays_bound ? dimension.scales[axis].binding : 0};
    if (bound.wraps) first -= floor_divide(first, bound.extent) * bound.extent;
    return {box, static_cast<size_t>(common), first};
}

Status compact(const nk_layout_t &layout, const size_t *tile, const int64_t *origin, const Bindings &bindings,
               nk_compaction_t &compaction, nk_layout_t &box) {
    compaction = {};
    box = {};
    box.axes = layout.axes;
    box.dimension_count = layout.dimension_count;
    for (size_t index = 0; index < layout.dimension_count; ++index) {
        Projection bound;
        NK_TRY(bind(layout.dimensions[index], bindings, origin, {tile, layout.axes}, bound));
        const Compacted found =
            compact_dimension(layout.dimensions[index], bound, {tile, layout.axes}, bindings.values == nullptr);
        box.dimensions[index] = found.box;
        compaction.steps[index] = found.step;
        compaction.cells[index] = found.box.extent;
        compaction.firsts[index] = found.first;
    }
    // Callers size a buffer by the product of the cells, which can overflow although each is within bounds.
    size_t cells = 0;
    return check_layout(box, cells);
}

size_t element_alignment(const nk_layout_t &layout) {
    const Digits digits(layout);
    if (digits.all().empty() || digits.all().front().stride != 1) return 1;
    const nk_dimension_t &innermost = layout.dimensions[digits.all().front().dimension];
    if (!is_fixed(innermost.divisor, 1) || innermost.offset.binding != 0) return 1;
    auto common =
        std::gcd(static_cast<int64_t>(std::gcd(digits.all().front().count, layout.start)), innermost.offset.value);
    for (const Digit &digit : digits.all().subspan(1)) common = std::gcd(common, digit.stride);
    bool moves = false;
    for (const nk_term_t &scale : innermost.scales) {
        if (!moves && is_fixed(scale, 1))
            moves = true;
        else
            common = std::gcd(common, scale.binding != 0 ? 1 : scale.value);
    }
    return moves ? static_cast<size_t>(common) : 1;
}

Status find_vector_tile(const nk_layout_t &layout, size_t width, size_t *tile, nk_misfit_t *misfit) {
    std::fill_n(tile, layout.axes, 1);
    size_t covered[NK_MAX_DIMENSIONS];
    std::fill_n(covered, NK_MAX_DIMENSIONS, 1);
    size_t loaded = 1;
    size_t last = 0;
    Digits digits(layout);
    digits.sort();
    for (const Digit &digit : digits.all()) {
        if (digit.count == 1 || loaded == width) continue;
        last = digit.dimension;
        const nk_dimension_t &dimension = layout.dimensions[last];
        const size_t taken = smaller(width / loaded, digit.count);
        if (digit.stride != static_cast<int64_t>(loaded) ||
            (layout.page_size != 0 && last == layout.sequence_dimension))
            return report_misfit(last, NK_REASON_NOT_CONTIGUOUS, misfit);
        if (width / loaded % taken != 0 || digit.count % taken != 0)
            return report_misfit(last, NK_REASON_NOT_A_MULTIPLE, misfit);
        // If an axis is split over two dimensions, the coarser must continue exactly where the finer has ended.
        const size_t axis = sole_axis(dimension);
        if (axis == NK_MAX_AXES || dimension.divisor.binding != 0 ||
            tile[axis] != covered[last] * static_cast<size_t>(dimension.divisor.value))
            return report_misfit(last, NK_REASON_NOT_AN_AXIS, misfit);
        tile[axis] *= taken;
        covered[last] *= taken;
        loaded *= taken;
    }
    if (loaded != width) return report_misfit(last, NK_REASON_CROSSES_ROW, misfit);
    // The other dimensions must stand still within the box, as the number of a block does.
    for (size_t index = 0; index < layout.dimension_count; ++index) {
        const nk_dimension_t &dimension = layout.dimensions[index];
        for (size_t axis = 0; axis < layout.axes && covered[index] == 1; ++axis)
            if (tile[axis] != 1 && !is_fixed(dimension.scales[axis], 0) &&
                (sole_axis(dimension) != axis || dimension.divisor.binding != 0 ||
                 static_cast<size_t>(dimension.divisor.value) % tile[axis] != 0))
                return report_misfit(index, NK_REASON_NOT_AN_AXIS, misfit);
    }
    return NK_SUCCESS;
}

Status require_held(const nk_partitioning_t &partitioning, const size_t *extents, const size_t *tile,
                    bool may_cross_rows, nk_misfit_t *misfit) {
    size_t remaining[NK_MAX_DIMENSIONS];
    for (size_t index = 0; index < partitioning.dimensions; ++index) {
        if (extents[index] % tile[index] != 0) return report_misfit(index, NK_REASON_NOT_A_MULTIPLE, misfit);
        remaining[index] = tile[index];
    }
    size_t *const end = remaining + partitioning.dimensions;
    const auto unplaced = [&] { return std::find_if(remaining, end, [](size_t count) { return count != 1; }); };
    const Digits digits(partitioning, extents);
    size_t remainders = 0;
    for (size_t index = 0; index < digits.all().size() && unplaced() != end; ++index) {
        const Digit &digit = digits.all()[index];
        size_t &wanted = remaining[digit.dimension];
        if (digit.count == 1) continue;
        const bool is_stated = index < partitioning.piece_count;
        if (wanted == 1) break;
        if (is_stated && wanted % digit.count != 0) return report_misfit(digit.dimension, NK_REASON_CUTS_PIECE, misfit);
        if (!is_stated && ++remainders > 1 && !may_cross_rows)
            return report_misfit(digit.dimension, NK_REASON_CROSSES_ROW, misfit);
        const size_t taken = smaller(wanted, digit.count);
        wanted /= taken;
        if (taken != digit.count) break;
    }
    return unplaced() == end
               ? NK_SUCCESS
               : report_misfit(static_cast<size_t>(unplaced() - remaining), NK_REASON_NOT_CONTIGUOUS, misfit);
}

} // namespace nk::layout
