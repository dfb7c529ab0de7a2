// The calls that build a layout and ask about it.
#include "api/layout_arguments.hpp"
#include "base/array.hpp"
#include "ops/layout/queries.hpp"

#include <algorithm>

using namespace nk;

namespace {

// A layout that lost a field would describe other memory, so a struct that is too short for one is refused.
Status require_whole(const nk_layout_t *given, const nk_layout_t &layout, const char *name) {
    NK_TRY(require_sized(given, name));
    const auto size = load<size_t>(given);
    const auto *bytes = reinterpret_cast<const Byte *>(&layout);
    for (size_t at = size; at < sizeof layout; ++at)
        if (bytes[at] != 0)
            return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s->size is %zu, but it needs the field at byte %zu", name, size,
                           at);
    return NK_SUCCESS;
}

// Keeps the result of change(layout) only if it is a sound layout.
template <class Change>
Status edit(nk_layout_t *given, const Change &change, nk_misfit_t *misfit = nullptr) {
    nk_layout_t layout;
    size_t elements = 0;
    NK_TRY(read_layout(given, layout, elements, misfit));
    NK_TRY(change(layout));
    NK_TRY(layout::check_layout(layout, elements, misfit));
    NK_TRY(require_whole(given, layout, "layout"));
    return write_sized(given, layout, "layout");
}

Status add(nk_layout_t &layout, const nk_dimension_t &dimension) {
    if (layout.arrangement != NK_ARRANGEMENT_ROW_MAJOR || layout.page_size != 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION,
                       "layout has its storage or paging already, which must come after its dimensions");
    if (layout.dimension_count == NK_MAX_DIMENSIONS)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "layout has %d dimensions already, which is the most", NK_MAX_DIMENSIONS);
    layout.dimensions[layout.dimension_count++] = dimension;
    return NK_SUCCESS;
}

Status read_extents(const size_t *given, size_t count, const char *name, size_t *extents) {
    if (count != 0) NK_TRY(require_pointer(given, name));
    for (size_t index = 0; index < count; ++index)
        if ((extents[index] = entry_of(given, index)) == 0)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s[%zu] is 0", name, index);
    return NK_SUCCESS;
}

// Hands the misfit of ask(misfit), if it has one, to a struct of any version.
template <class Ask>
Status with_misfit(nk_misfit_t *given, const Ask &ask) {
    if (given != nullptr) NK_TRY(require_sized(given, "misfit"));
    nk_misfit_t misfit{};
    const Status status = ask(&misfit);
    if (given != nullptr && misfit.reason != 0) NK_TRY(write_sized(given, misfit, "misfit"));
    return status;
}

// Asks whether a partitioning stores the extents, and then more(extents, misfit).
template <class More>
Status ask_partitioning(const nk_partitioning_t *partitioning, const size_t *given, nk_misfit_t *misfit,
                        const More &more) {
    size_t extents[NK_MAX_DIMENSIONS];
    NK_TRY(require_pointer(partitioning, "partitioning"));
    NK_TRY(read_extents(given, partitioning->dimensions <= NK_MAX_DIMENSIONS ? partitioning->dimensions : 0, "extents",
                        extents));
    return with_misfit(misfit, [&](nk_misfit_t *found) {
        NK_TRY(layout::require_stored(*partitioning, extents, found));
        return more(extents, found);
    });
}

Status ask_tile(const nk_partitioning_t *partitioning, const size_t *given_extents, const size_t *given_tile,
                bool may_cross_rows, nk_misfit_t *misfit) {
    return ask_partitioning(partitioning, given_extents, misfit, [&](const size_t *extents, nk_misfit_t *found) {
        size_t tile[NK_MAX_DIMENSIONS];
        NK_TRY(read_extents(given_tile, partitioning->dimensions, "tile", tile));
        return layout::require_held(*partitioning, extents, tile, may_cross_rows, found);
    });
}

} // namespace

nk_status_t nk_layout_init(nk_layout_t *layout, size_t axes) {
    nk_layout_t empty{};
    size_t elements = 0;
    empty.axes = axes;
    NK_TRY(layout::check_layout(empty, elements));
    return write_sized(layout, empty, "layout");
}

nk_status_t nk_layout_add_dimension(nk_layout_t *layout, const nk_dimension_t *dimension) {
    NK_TRY(require_pointer(dimension, "dimension"));
    return edit(layout, [&](nk_layout_t &edited) { return add(edited, *dimension); });
}

nk_status_t nk_layout_add_axis(nk_layout_t *layout, size_t axis, size_t extent) {
    if (axis >= NK_MAX_AXES)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "axis is %zu, but a layout has at most %d", axis, NK_MAX_AXES);
    nk_dimension_t dimension{extent, {}, {}, {1, 0}, 0, 0};
    dimension.scales[axis].value = 1;
    return nk_layout_add_dimension(layout, &dimension);
}

nk_status_t nk_layout_split(nk_layout_t *layout, size_t dimension, size_t block) {
    return edit(layout, [&](nk_layout_t &edited) {
        if (dimension >= edited.dimension_count || block == 0)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                           "dimension is %zu and block %zu, but layout has %zu dimensions, and a block is not empty",
                           dimension, block, edited.dimension_count);
        nk_dimension_t &number = edited.dimensions[dimension];
        if (number.divisor.binding != 0 || number.wraps != 0)
            return NK_FAIL(NK_ERROR_INVALID_OPTION, "dimension %zu wraps or has a bound divisor, so it cannot be split",
                           dimension);
        nk_dimension_t place = number;
        place.extent = block;
        place.wraps = 1;
        number.extent = divide_up(number.extent, block);
        number.divisor.value = static_cast<int64_t>(
            std::min<layout::Wide>(layout::Wide{number.divisor.value} * block, layout::largest_magnitude));
        return add(edited, place);
    });
}

nk_status_t nk_layout_set_paging(nk_layout_t *layout, size_t sequence_dimension, size_t position_dimension,
                                 size_t page_size, size_t pages) {
    return edit(layout, [&](nk_layout_t &edited) {
        if (page_size == 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "page_size is 0");
        if (edited.arrangement == NK_ARRANGEMENT_PARTITIONED)
            return NK_FAIL(NK_ERROR_INVALID_OPTION,
                           "layout has its partitioning already, which must come after its paging");
        edited.page_size = page_size;
        edited.pages = pages;
        edited.sequence_dimension = sequence_dimension;
        edited.position_dimension = position_dimension;
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_layout_set_strides(nk_layout_t *layout, const int64_t *strides, size_t start) {
    return edit(layout, [&](nk_layout_t &edited) {
        if (edited.dimension_count != 0) NK_TRY(require_pointer(strides, "strides"));
        for (size_t index = 0; index < edited.dimension_count; ++index)
            edited.strides[index] = entry_of(strides, index);
        edited.arrangement = NK_ARRANGEMENT_STRIDED;
        edited.start = start;
        return Status{NK_SUCCESS};
    });
}

nk_status_t nk_layout_set_partitioning(nk_layout_t *layout, const nk_partitioning_t *partitioning, size_t start,
                                       nk_misfit_t *misfit) {
    const auto change = [&](nk_layout_t &edited) {
        NK_TRY(require_pointer(partitioning, "partitioning"));
        edited.partitioning = *partitioning;
        edited.arrangement = NK_ARRANGEMENT_PARTITIONED;
        edited.start = start;
        return Status{NK_SUCCESS};
    };
    return with_misfit(misfit, [&](nk_misfit_t *found) { return edit(layout, change, found); });
}

nk_status_t nk_layout_elements(const nk_layout_t *layout, size_t *elements) {
    nk_layout_t known;
    size_t count = 0;
    NK_TRY(read_layout(layout, known, count));
    NK_TRY(require_pointer(elements, "elements"));
    *elements = count;
    return NK_SUCCESS;
}

nk_status_t nk_layout_compaction(const nk_layout_t *layout, const size_t *tile, const int64_t *origin,
                                 const int64_t *bindings, size_t binding_count, nk_compaction_t *compaction,
                                 nk_layout_t *box) {
    nk_layout_t known;
    nk_layout_t cells;
    nk_compaction_t found;
    size_t elements = 0;
    size_t extents[NK_MAX_AXES];
    NK_TRY(read_layout(layout, known, elements));
    NK_TRY(read_extents(tile, known.axes, "tile", extents));
    NK_TRY(layout::compact(known, extents, origin, {bindings, binding_count, true}, found, cells));
    if (box != nullptr) NK_TRY(require_whole(box, cells, "box"));
    NK_TRY(write_sized(compaction, found, "compaction"));
    return box != nullptr ? write_sized(box, cells, "box") : NK_SUCCESS;
}

nk_status_t nk_layout_alignment(const nk_layout_t *layout, size_t *alignment) {
    nk_layout_t known;
    size_t elements = 0;
    NK_TRY(read_layout(layout, known, elements));
    NK_TRY(require_pointer(alignment, "alignment"));
    *alignment = layout::element_alignment(known);
    return NK_SUCCESS;
}

nk_status_t nk_layout_vector_tile(const nk_layout_t *layout, size_t width, size_t *tile, nk_misfit_t *misfit) {
    nk_layout_t known;
    size_t elements = 0;
    size_t found[NK_MAX_AXES];
    NK_TRY(with_misfit(misfit, [&](nk_misfit_t *reported) {
        NK_TRY(read_layout(layout, known, elements, reported));
        NK_TRY(require_pointer(tile, "tile"));
        if (width == 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "width is 0");
        return layout::find_vector_tile(known, width, found, reported);
    }));
    std::memcpy(tile, found, known.axes * sizeof(size_t));
    return NK_SUCCESS;
}

nk_status_t nk_layout_stores(const nk_partitioning_t *partitioning, const size_t *extents, nk_misfit_t *misfit) {
    return ask_partitioning(partitioning, extents, misfit,
                            [](const size_t *, nk_misfit_t *) { return Status{NK_SUCCESS}; });
}

nk_status_t nk_layout_holds(const nk_partitioning_t *partitioning, const size_t *extents, const size_t *tile,
                            nk_misfit_t *misfit) {
    return ask_tile(partitioning, extents, tile, true, misfit);
}

nk_status_t nk_layout_serves(const nk_partitioning_t *partitioning, const size_t *extents, const size_t *tile,
                             nk_misfit_t *misfit) {
    return ask_tile(partitioning, extents, tile, false, misfit);
}
