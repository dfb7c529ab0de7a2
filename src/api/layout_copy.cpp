// The calls that gather, scatter and pack through a layout.
#include "api/arguments.hpp"
#include "api/layout_arguments.hpp"
#include "base/array.hpp"
#include "dispatch/table.hpp"
#include "ops/layout/transfer.hpp"

#include <algorithm>
#include <nkernels/layout_copy.h>

using namespace nk;

namespace {

struct BoxArgument : layout::PlacedBox {
    // The box need not touch all of its buffer, and the other side of a copy may lie in the gaps. So only that side's
    // first run of elements is checked for overlap with the buffer.
    View buffer{nullptr, 0};
    View page_table{nullptr, 0};

    // The product of some extents, or SIZE_MAX if that is no size.
    [[nodiscard]] size_t count(size_t first, size_t end) const {
        if (std::find(extents + first, extents + end, 0) != extents + end) return 0;
        Checked product = 1;
        for (size_t axis = first; axis < end; ++axis) product = product * extents[axis];
        return product.fits() ? product.value() : SIZE_MAX;
    }
};

Status read_paging(const nk_box_t &given, const nk_layout_t &layout, BoxArgument &box) {
    if (layout.page_size == 0)
        return given.page_ids == nullptr
                   ? NK_SUCCESS
                   : NK_FAIL(NK_ERROR_INVALID_OPTION, "page_ids is given, but the layout is not paged");
    NK_TRY(require_pointer(given.page_ids, "page_ids"));
    const size_t positions = layout.dimensions[layout.position_dimension].extent;
    const Checked entries = Checked(layout.dimensions[layout.sequence_dimension].extent) * given.pages_per_sequence;
    if (given.pages_per_sequence < divide_up(positions, layout.page_size))
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "pages_per_sequence is %zu, but %zu positions need more pages of %zu",
                       given.pages_per_sequence, positions, layout.page_size);
    layout::Placement &placement = box.placement;
    const layout::Wide modulus =
        layout::Wide{placement.dimensions[layout.position_dimension].divisor} * layout.page_size;
    if (!(entries * sizeof(int32_t)).fits() || modulus >= layout::largest_magnitude)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "pages_per_sequence, or the page size times its divisor, is too large");
    box.page_table = View::of_array(given.page_ids, entries.value());
    placement.page_ids = given.page_ids;
    placement.pages_per_sequence = given.pages_per_sequence;
    placement.pages = layout.pages;
    placement.sequence_dimension = layout.sequence_dimension;
    placement.position_dimension = layout.position_dimension;
    placement.page_modulus = static_cast<int64_t>(modulus);
    return NK_SUCCESS;
}

Status read_box(const nk_box_t *argument, const char *name, BoxArgument &box) {
    nk_box_t given{};
    nk_layout_t layout;
    size_t needed = 0;
    NK_TRY(read_settings(argument, given, name));
    NK_TRY(read_layout(given.layout, layout, needed));
    NK_TRY(require_whole_bytes(given.type, name));
    NK_TRY(require_pointer(given.extents, "extents"));
    box.buffer_elements = needed;
    needed *= bytes_of(given.type, 1);
    if (given.bytes < needed)
        return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "%s has %zu bytes, but its layout needs %zu", name, given.bytes,
                       needed);
    NK_TRY(require_pointer(given.data, name));
    box.data = static_cast<Byte *>(given.data);
    box.type = given.type;
    box.fill = given.fill;
    box.buffer = View(given.data, needed);

    layout::Placement &placement = box.placement;
    placement.axes = layout.axes;
    placement.dimension_count = layout.dimension_count;
    placement.start = static_cast<int64_t>(layout.start);
    size_t reached[NK_MAX_AXES];
    for (size_t axis = 0; axis < layout.axes; ++axis)
        reached[axis] = larger(1, box.extents[axis] = entry_of(given.extents, axis));
    for (size_t index = 0; index < layout.dimension_count; ++index)
        NK_TRY(layout::bind(layout.dimensions[index], {given.bindings, given.binding_count, false}, given.origin,
                            {reached, layout.axes}, placement.dimensions[index]));
    NK_TRY(read_paging(given, layout, box));
    const layout::Digits digits(layout);
    for (size_t index = 0; index < layout.dimension_count; ++index) placement.add_storage(index, digits.all());
    if (layout.arrangement != NK_ARRANGEMENT_STRIDED) return NK_SUCCESS;
    layout::Nest storage;
    for (const layout::Digit &digit : digits.all()) storage.add({digit.count, 0, digit.stride});
    storage.simplify();
    box.is_storage_apart = storage.keeps_apart(1);
    return NK_SUCCESS;
}

// Checks the other side of a copy against the box, and finds the axes that are its rows.
Status match(const Matrix &matrix, const char *name, BoxArgument &box) {
    NK_TRY(require_whole_bytes(matrix.type, name));
    if (matrix.type != box.type && !(is_storable(matrix.type) && is_storable(box.type)))
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE,
                       "%s has type %s and the box %s, but i32, u32 and i64 go only to themselves", name,
                       type_label(matrix.type), type_label(box.type));
    const size_t axes = box.placement.axes;
    for (; box.row_axes <= axes; ++box.row_axes)
        if (box.count(0, box.row_axes) == matrix.rows && box.count(box.row_axes, axes) == matrix.columns)
            return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is %zu x %zu, which is not the box's leading extents by its others",
                   name, matrix.rows, matrix.columns);
}

} // namespace

nk_status_t nk_layout_gather(const nk_box_t *source, const nk_output_t *target, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        BoxArgument box;
        Output output;
        NK_TRY(read_box(source, "source", box));
        NK_TRY(read_output(target, "target", output));
        NK_TRY(match(output.read_only(), "target", box));
        NK_TRY(
            Accesses().writes(view_of(output.read_only()).first_run(), "target").reads(box.buffer, "source").status());
        NK_TRY(Accesses().writes(output, "target").reads(box.page_table, "page_ids").status());
        return layout::gather(kernel_table(), box, output, call.execution);
    });
}

nk_status_t nk_layout_scatter(const nk_matrix_t *source, const nk_box_t *target, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        BoxArgument box;
        Matrix matrix;
        NK_TRY(require_pointer(source, "source"));
        NK_TRY(require_whole_bytes(source->type, "source"));
        NK_TRY(read_matrix_of(source, "source", source->type, matrix));
        NK_TRY(read_box(target, "target", box));
        NK_TRY(match(matrix, "source", box));
        NK_TRY(Accesses()
                   .writes(box.buffer, "target")
                   .reads(view_of(matrix).first_run(), "source")
                   .reads(box.page_table, "page_ids")
                   .status());
        return layout::scatter(kernel_table(), matrix, box, call.execution);
    });
}

nk_status_t nk_layout_pack(const nk_box_t *source, size_t row_axes, nk_type_t type, size_t capacity, void *packed,
                           size_t bytes, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        BoxArgument box;
        pack::PackLayout layout;
        NK_TRY(read_box(source, "source", box));
        NK_TRY(require_storable(box.type, "source"));
        const size_t axes = box.placement.axes;
        if (row_axes > axes)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "row_axes is %zu, but the layout has %zu axes", row_axes, axes);
        box.row_axes = row_axes;
        const size_t rows = box.count(0, row_axes);
        const size_t depth = box.count(row_axes, axes);
        if (!(Checked(larger(rows, panel_lanes)) * depth * sizeof(double)).fits())
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the extents of source overflow size_t");
        NK_TRY(plan_pack({{}, box.type, rows, depth}, type, capacity, packed, bytes, layout));
        NK_TRY(Accesses()
                   .writes(View(packed, layout.bytes), "packed")
                   .reads(box.buffer, "source")
                   .reads(box.page_table, "page_ids")
                   .status());
        return layout::pack_box(kernel_table(), box, layout, static_cast<Byte *>(packed), call.execution);
    });
}
