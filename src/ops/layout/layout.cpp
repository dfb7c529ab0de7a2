#include "ops/layout/layout.hpp"

#include "base/array.hpp"

#include <algorithm>
#include <cinttypes>

namespace nk::layout {
namespace {

Wide wide_magnitude(Wide value) { return value < 0 ? -value : value; }

Status too_large(const char *what, size_t dimension) {
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "%s of dimension %zu of the layout reaches 2^60", what, dimension);
}

Status check_dimension(const nk_dimension_t &dimension, size_t index, size_t axes) {
    if (dimension.extent == 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "the extent of dimension %zu is 0", index);
    if (dimension.divisor.value < 1)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "the divisor of dimension %zu is %" PRId64 ", but must be 1 or more",
                       index, dimension.divisor.value);
    if (dimension.reserved != 0 || (dimension.wraps != 0 && dimension.wraps != 1))
        return NK_FAIL(NK_ERROR_INVALID_OPTION,
                       "dimension %zu has wraps other than 0 or 1, or a reserved field that is not 0", index);
    for (size_t axis = 0; axis < NK_MAX_AXES; ++axis) {
        const nk_term_t &scale = dimension.scales[axis];
        if (axis >= axes && (scale.value != 0 || scale.binding != 0))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "dimension %zu has a scale for axis %zu, but the layout has %zu axes",
                           index, axis, axes);
        if (scale.binding != 0 && scale.value < 0)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                           "dimension %zu has a bound scale for axis %zu whose limit is negative", index, axis);
        if (wide_magnitude(scale.value) >= largest_magnitude) return too_large("a scale", index);
    }
    if (wide_magnitude(dimension.offset.value) >= largest_magnitude) return too_large("the offset", index);
    return Wide{dimension.divisor.value} * dimension.extent < largest_magnitude
               ? NK_SUCCESS
               : too_large("the extent times the divisor", index);
}

Status check_paging(const nk_layout_t &layout) {
    if (layout.page_size == 0) return NK_SUCCESS;
    const size_t sequence = layout.sequence_dimension;
    const size_t position = layout.position_dimension;
    if (larger(sequence, position) >= layout.dimension_count || sequence == position)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                       "sequence_dimension is %zu and position_dimension %zu, but they must be two of the layout's %zu",
                       sequence, position, layout.dimension_count);
    if (layout.pages == 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "pages is 0");
    if (layout.dimensions[sequence].wraps != 0 || layout.dimensions[position].wraps != 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "a paged dimension, %zu or %zu, wraps", sequence, position);
    const bool fits = Wide{layout.dimensions[position].divisor.value} * layout.page_size < largest_magnitude &&
                      layout.pages < largest_magnitude;
    return fits ? NK_SUCCESS : too_large("the page_size, or the number of pages,", position);
}

Status check_strides(const nk_layout_t &layout, const size_t *extents, size_t &elements) {
    Wide lowest = layout.start;
    Wide highest = layout.start;
    for (size_t index = 0; index < layout.dimension_count; ++index) {
        const Wide reach = Wide{layout.strides[index]} * (extents[index] - 1);
        if (reach == 0 && extents[index] != 1)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "the stride of dimension %zu is 0: a broadcast is a scale of 0",
                           index);
        if (std::max(wide_magnitude(reach), wide_magnitude(layout.strides[index])) >= largest_magnitude)
            return too_large("the stride", index);
        (reach < 0 ? lowest : highest) += reach;
    }
    if (lowest < 0)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "negative strides reach before the buffer from a start of %zu",
                       layout.start);
    elements = static_cast<size_t>(std::min<Wide>(highest + 1, largest_magnitude));
    return NK_SUCCESS;
}

// Checks a bound value against its limits.
Status read_term(const nk_term_t &term, const Bindings &bindings, int64_t lowest, int64_t highest, int64_t absent,
                 int64_t &value) {
    value = term.binding == 0 ? term.value : absent;
    if (term.binding == 0 || (bindings.values == nullptr && bindings.may_be_absent)) return NK_SUCCESS;
    if (term.binding > bindings.count)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "the layout needs bindings[%zu], but binding_count is %zu",
                       term.binding - 1, bindings.count);
    NK_TRY(require_pointer(bindings.values, "bindings"));
    value = entry_of(bindings.values, term.binding - 1);
    if (value >= lowest && value <= highest) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "bindings[%zu] is %" PRId64 ", but must be %s %" PRId64, term.binding - 1,
                   value, highest == INT64_MAX ? "at least" : "from 0 to", highest == INT64_MAX ? lowest : highest);
}

} // namespace

void Digits::add(size_t dimension, size_t count) {
    const int64_t stride =
        count_ == 0 ? 1 : digits_[count_ - 1].stride * static_cast<int64_t>(digits_[count_ - 1].count);
    digits_[count_++] = {dimension, count, stride};
}

Digits::Digits(const nk_partitioning_t &partitioning, const size_t *extents) {
    size_t remainders[NK_MAX_DIMENSIONS];
    std::copy_n(extents, partitioning.dimensions, remainders);
    for (const nk_piece_t &piece : std::span(partitioning.pieces, partitioning.piece_count)) {
        add(piece.dimension, piece.count);
        remainders[piece.dimension] /= piece.count;
    }
    for (const size_t dimension : std::span(partitioning.order, partitioning.dimensions))
        add(dimension, remainders[dimension]);
}

Digits::Digits(const nk_layout_t &layout) {
    size_t extents[NK_MAX_DIMENSIONS];
    stored_extents(layout, extents);
    if (layout.arrangement == NK_ARRANGEMENT_PARTITIONED) {
        *this = Digits(layout.partitioning, extents);
        return;
    }
    for (size_t index = layout.dimension_count; index-- != 0;) {
        if (layout.arrangement == NK_ARRANGEMENT_STRIDED)
            digits_[count_++] = {index, extents[index], layout.strides[index]};
        else
            add(index, extents[index]);
    }
}

void Digits::sort() {
    std::sort(digits_, digits_ + count_,
              [](const Digit &a, const Digit &b) { return wide_magnitude(a.stride) < wide_magnitude(b.stride); });
}

void stored_extents(const nk_layout_t &layout, size_t *extents) {
    for (size_t index = 0; index < layout.dimension_count; ++index) extents[index] = layout.dimensions[index].extent;
    if (layout.page_size == 0) return;
    extents[layout.sequence_dimension] = layout.pages;
    extents[layout.position_dimension] = layout.page_size;
}

Status report_misfit(size_t dimension, nk_reason_t reason, nk_misfit_t *misfit) {
    constexpr const char *reasons[] = {nullptr,
                                       "its extent is no multiple of its pieces, or of the tile",
                                       "the tile cuts one of its stated pieces",
                                       "the tile's elements are not contiguous along it",
                                       "a load would cross the end of a row into it",
                                       "it does not follow one axis, element by element"};
    if (misfit != nullptr) *misfit = {sizeof *misfit, dimension, reason, 0};
    return NK_FAIL(NK_ERROR_MISFIT, "dimension %zu does not fit: %s", dimension, reasons[reason]);
}

Status require_stored(const nk_partitioning_t &partitioning, const size_t *extents, nk_misfit_t *misfit) {
    const size_t count = partitioning.dimensions;
    if (count > NK_MAX_DIMENSIONS || partitioning.piece_count > NK_MAX_PIECES)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                       "the partitioning has %zu dimensions and a piece_count of %zu, but the most are %d and %d",
                       count, partitioning.piece_count, NK_MAX_DIMENSIONS, NK_MAX_PIECES);
    size_t remainders[NK_MAX_DIMENSIONS];
    Wide elements = 1;
    for (size_t index = 0; index < count; ++index) {
        if (std::count(partitioning.order, partitioning.order + count, index) != 1)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "the order of the partitioning must name dimension %zu once", index);
        remainders[index] = extents[index];
        if (extents[index] == 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "the extent of dimension %zu is 0", index);
        if ((elements *= extents[index]) >= largest_magnitude)
            return too_large("the product of the extents up to that", index);
    }
    const std::span pieces(partitioning.pieces, partitioning.piece_count);
    for (const nk_piece_t &piece : pieces)
        if (piece.dimension >= count || piece.count == 0)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                           "the partitioning, of %zu dimensions, has a piece of dimension %zu with a count of %zu",
                           count, piece.dimension, piece.count);
    for (const nk_piece_t &piece : pieces) {
        if (remainders[piece.dimension] % piece.count != 0)
            return report_misfit(piece.dimension, NK_REASON_NOT_A_MULTIPLE, misfit);
        remainders[piece.dimension] /= piece.count;
    }
    return NK_SUCCESS;
}

Status check_layout(const nk_layout_t &layout, size_t &elements, nk_misfit_t *misfit) {
    if (layout.axes == 0 || layout.axes > NK_MAX_AXES || layout.dimension_count > NK_MAX_DIMENSIONS)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                       "the layout has %zu axes and %zu dimensions, but may have 1 to %d and at most %d", layout.axes,
                       layout.dimension_count, NK_MAX_AXES, NK_MAX_DIMENSIONS);
    if (layout.arrangement < NK_ARRANGEMENT_ROW_MAJOR || layout.arrangement > NK_ARRANGEMENT_PARTITIONED)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "layout->arrangement is %d, which is no arrangement",
                       layout.arrangement);
    for (size_t index = 0; index < layout.dimension_count; ++index)
        NK_TRY(check_dimension(layout.dimensions[index], index, layout.axes));
    NK_TRY(check_paging(layout));
    size_t extents[NK_MAX_DIMENSIONS];
    stored_extents(layout, extents);
    if (layout.arrangement == NK_ARRANGEMENT_PARTITIONED) {
        if (layout.partitioning.dimensions != layout.dimension_count)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "the partitioning has %zu dimensions, but the layout has %zu",
                           layout.partitioning.dimensions, layout.dimension_count);
        NK_TRY(require_stored(layout.partitioning, extents, misfit));
    }
    if (layout.arrangement == NK_ARRANGEMENT_STRIDED)
        NK_TRY(check_strides(layout, extents, elements));
    else {
        Wide dense = 1;
        for (size_t index = 0; index < layout.dimension_count; ++index)
            dense = std::min<Wide>(dense * extents[index], largest_magnitude);
        elements = static_cast<size_t>(std::min<Wide>(dense + layout.start, largest_magnitude));
    }
    return elements < largest_magnitude ? NK_SUCCESS
                                        : NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the elements of the layout reach 2^60");
}

Status bind(const nk_dimension_t &dimension, const Bindings &bindings, const int64_t *origin,
            std::span<const size_t> extents, Projection &bound) {
    bound = {{}, 0, 1, static_cast<int64_t>(dimension.extent), dimension.wraps != 0};
    NK_TRY(read_term(dimension.offset, bindings, INT64_MIN, INT64_MAX, 0, bound.first));
    NK_TRY(read_term(dimension.divisor, bindings, dimension.divisor.value, INT64_MAX, dimension.divisor.value,
                     bound.divisor));
    Wide first = bound.first;
    Wide reach = 0;
    for (size_t axis = 0; axis < extents.size(); ++axis) {
        const nk_term_t &scale = dimension.scales[axis];
        NK_TRY(read_term(scale, bindings, 0, scale.value, scale.value, bound.scales[axis]));
        first += Wide{bound.scales[axis]} * (origin != nullptr ? entry_of(origin, axis) : 0);
        reach += wide_magnitude(scale.value) * (extents[axis] - 1);
    }
    if (std::max({wide_magnitude(first), reach, Wide{bound.divisor} * bound.extent}) >= largest_magnitude)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW,
                       "the origin, the extents or the bindings take an index of the layout to 2^60");
    bound.first = static_cast<int64_t>(first);
    return NK_SUCCESS;
}

} // namespace nk::layout
