// Requantized products and convolutions of bytes.
#include "api/arguments.hpp"
#include "api/call.hpp"
#include "base/array.hpp"
#include "dispatch/table.hpp"
#include "ops/q_matmul/convolver.hpp"

#include <algorithm>
#include <cmath>

using namespace nk;

namespace {

Status require_bytes(nk_type_t type, const char *name) {
    if (type == NK_TYPE_I8 || type == NK_TYPE_U8) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "%s has type %s, but must have i8 or u8", name, type_label(type));
}

// Sets `reach` to the largest distance of a value from the zero point.
Status require_zero(int32_t zero, nk_type_t type, const char *name, size_t &reach) {
    const Element &range = elements[type];
    if (zero < range.lowest || zero > range.highest)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "requantization->%s is %d, which is no %s", name, zero, range.name);
    reach = static_cast<size_t>(std::max(zero - range.lowest, range.highest - zero));
    return NK_SUCCESS;
}

// `w` has the shape of the weights; `accesses` has the output, and gains the bias and the multipliers.
Status read_requantization(const nk_requantization_t *given, nk_type_t x_type, const Matrix &w, nk_type_t y_type,
                           const Call &call, Accesses &accesses, q_matmul::Requantization &settings) {
    size_t reaches[3] = {};
    settings = {{}, y_type, (call.flags & NK_FLAG_TIES_TO_EVEN) != 0};
    NK_TRY(read_settings<nk_requantization_t>(given, settings, "requantization"));
    NK_TRY(require_zero(settings.x_zero, x_type, "x_zero", reaches[0]));
    NK_TRY(require_zero(settings.w_zero, w.type, "w_zero", reaches[1]));
    NK_TRY(require_zero(settings.y_zero, y_type, "y_zero", reaches[2]));
    if (settings.multiplier_count != 1 && settings.multiplier_count != w.rows)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "requantization->multiplier_count is %zu, but must be 1 or %zu",
                       settings.multiplier_count, w.rows);
    if (settings.multiplier_count != 0) NK_TRY(require_pointer(settings.multipliers, "requantization->multipliers"));
    for (size_t index = 0; index < settings.multiplier_count; ++index)
        if (const double multiplier = entry_of(settings.multipliers, index); !std::isfinite(multiplier))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "requantization->multipliers[%zu] is %g, but must be finite", index,
                           multiplier);
    int64_t bias = 0;
    for (size_t index = 0; index < w.rows && settings.bias != nullptr; ++index) {
        const int32_t entry = entry_of(settings.bias, index);
        bias = std::max<int64_t>(bias, entry < 0 ? ~entry : entry); // a negative sum has room for one more
    }
    if (const size_t most = static_cast<size_t>(INT32_MAX - bias) / (reaches[0] * reaches[1]); w.columns > most)
        return NK_FAIL(NK_ERROR_DEPTH_OVERFLOW,
                       "a depth of %zu could overflow i32 sums: with these zero points and this bias, the most is %zu",
                       w.columns, most);
    accesses.reads(View::of_array(settings.bias, w.rows), "bias");
    return accesses.reads(View::of_array(settings.multipliers, settings.multiplier_count), "multipliers").status();
}

Status require_extents(const size_t *extents, const char *name, bool may_be_empty) {
    for (size_t axis = 0; axis < 4; ++axis)
        if (extents[axis] > INT32_MAX || (extents[axis] == 0 && !(may_be_empty && axis == q_matmul::batch_axis)))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "extent %zu of %s is %zu, but must be from 1 to 2^31 - 1", axis, name,
                           extents[axis]);
    return NK_SUCCESS;
}

Status require_groups(size_t outputs, size_t groups) {
    if (groups == 0) return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "groups is 0");
    if (outputs % groups == 0) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "groups is %zu, which does not divide the %zu outputs of the filters",
                   groups, outputs);
}

Status read_image_shape(const nk_images_t *given, const char *name, bool may_be_empty, q_matmul::Images &images) {
    NK_TRY(require_pointer(given, name));
    NK_TRY(require_bytes(given->type, name));
    NK_TRY(require_extents(given->extents, name, may_be_empty));
    images = {static_cast<Byte *>(given->data), given->type};
    std::copy_n(given->extents, 4, images.extents);
    return NK_SUCCESS;
}

View view_of(const q_matmul::Images &images) {
    View view(images.data, 1, images.type);
    for (size_t axis = 0; axis < 4; ++axis) view.along(images.extents[axis], images.strides[axis]);
    return view;
}

Status read_images(const nk_images_t *given, const char *name, bool may_be_empty, q_matmul::Images &images) {
    NK_TRY(read_image_shape(given, name, may_be_empty, images));
    if (given->order != NK_ORDER_NCHW && given->order != NK_ORDER_NHWC)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "%s has the order %d, which is unknown", name, given->order);
    if (images.extents[q_matmul::batch_axis] == 0) return NK_SUCCESS;
    NK_TRY(require_pointer(images.data, name));
    constexpr q_matmul::ImageAxis finest_first[2][4] = {
        {q_matmul::column_axis, q_matmul::row_axis, q_matmul::channel_axis, q_matmul::batch_axis},
        {q_matmul::channel_axis, q_matmul::column_axis, q_matmul::row_axis, q_matmul::batch_axis}};
    const bool is_dense = std::ranges::all_of(given->strides, [](ptrdiff_t stride) { return stride == 0; });
    layout::Wide count = 1;
    layout::Wide span = 1;
    for (const q_matmul::ImageAxis axis : finest_first[given->order]) {
        const layout::Wide stride = is_dense ? count : images.extents[axis] == 1 ? 0 : given->strides[axis];
        span += (stride < 0 ? -stride : stride) * (images.extents[axis] - 1);
        count *= images.extents[axis];
        if (std::max(span, count) >= layout::largest_magnitude)
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the extents and strides of %s reach 2^60", name);
        images.strides[axis] = static_cast<ptrdiff_t>(stride);
    }
    return view_of(images).check(name);
}

Status read_geometry(const nk_convolution_t *given, nk_convolution_t &geometry) {
    geometry = {0, {1, 1}, {1, 1}, {}};
    if (given == nullptr) return NK_SUCCESS;
    geometry = {};
    NK_TRY(read_sized(given, &geometry, sizeof geometry, "convolution"));
    for (const auto &[values, name] : {std::pair{geometry.strides, "strides"}, {geometry.dilations, "dilations"}})
        if (smaller(values[0], values[1]) == 0 || larger(values[0], values[1]) > INT32_MAX)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "convolution->%s are %zu and %zu, but must be from 1 to 2^31 - 1",
                           name, values[0], values[1]);
    return std::ranges::max(geometry.padding) <= INT32_MAX
               ? NK_SUCCESS
               : NK_FAIL(NK_ERROR_OUT_OF_RANGE, "convolution->padding reaches 2^31");
}

Status find_output_extents(const size_t *x, const size_t *filters, size_t groups, const nk_convolution_t &geometry,
                           size_t *y) {
    if (x[q_matmul::channel_axis] != filters[q_matmul::channel_axis] * groups)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "x has %zu channels, but the filters take %zu groups of %zu",
                       x[q_matmul::channel_axis], groups, filters[q_matmul::channel_axis]);
    y[q_matmul::batch_axis] = x[q_matmul::batch_axis];
    y[q_matmul::channel_axis] = filters[q_matmul::batch_axis];
    for (size_t side = 0; side < 2; ++side) {
        const size_t padded = x[q_matmul::row_axis + side] + geometry.padding[side] + geometry.padding[2 + side];
        const size_t window = (filters[q_matmul::row_axis + side] - 1) * geometry.dilations[side] + 1;
        if (window > padded)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                           "the window of the filters is %zu %s, but x is %zu with its padding", window,
                           side == 0 ? "high" : "wide", padded);
        y[q_matmul::row_axis + side] = (padded - window) / geometry.strides[side] + 1;
    }
    return require_extents(y, "the output", true);
}

} // namespace

nk_status_t nk_q_matmul(const nk_matrix_t *x, const nk_matrix_t *w, const nk_requantization_t *requantization,
                        const nk_output_t *y, const nk_options_t *options) {
    return with_options(options, NK_FLAG_TIES_TO_EVEN, [&](const Call &call) {
        Matrix left;
        Matrix right;
        Output output;
        q_matmul::Requantization settings{};
        NK_TRY(read_matrix(x, "x", left));
        NK_TRY(read_matrix(w, "w", right));
        NK_TRY(read_output(y, "y", output));
        NK_TRY(require_bytes(left.type, "x"));
        NK_TRY(require_bytes(right.type, "w"));
        NK_TRY(require_bytes(output.type, "y"));
        if (left.columns != right.columns)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "x has depth %zu, but w has depth %zu", left.columns,
                           right.columns);
        NK_TRY(require_shape(output, "y", left.rows, right.rows));
        Accesses accesses;
        accesses.writes(output, "y").reads(left, "x").reads(right, "w");
        NK_TRY(read_requantization(requantization, left.type, right, output.type, call, accesses, settings));
        return q_matmul::q_matmul(kernel_table(), left, right, settings, output, call.execution);
    });
}

nk_status_t nk_q_conv2d_pack_size(const nk_images_t *filters, size_t groups, size_t *bytes) {
    q_matmul::Images shape;
    q_matmul::FilterLayout layout;
    NK_TRY(read_image_shape(filters, "filters", false, shape));
    NK_TRY(require_groups(shape.extents[q_matmul::batch_axis], groups));
    NK_TRY(require_pointer(bytes, "bytes"));
    NK_TRY(q_matmul::FilterLayout::plan(shape, groups, layout));
    *bytes = layout.bytes;
    return NK_SUCCESS;
}

nk_status_t nk_q_conv2d_pack(const nk_images_t *filters, size_t groups, void *packed, size_t bytes,
                             const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        q_matmul::Images source;
        q_matmul::FilterLayout layout;
        NK_TRY(require_one_part(call));
        NK_TRY(read_images(filters, "filters", false, source));
        NK_TRY(require_groups(source.extents[q_matmul::batch_axis], groups));
        NK_TRY(require_pointer(packed, "packed"));
        NK_TRY(q_matmul::FilterLayout::plan(source, groups, layout));
        NK_TRY(require_room(bytes, layout.bytes, "packed"));
        NK_TRY(Accesses().writes(View(packed, layout.bytes), "packed").reads(view_of(source), "filters").status());
        return q_matmul::pack_filters(kernel_table(), source, layout, static_cast<Byte *>(packed), call.execution);
    });
}

nk_status_t nk_q_conv2d_packed_shape(const void *packed, nk_images_t *filters, size_t *groups) {
    q_matmul::FilterLayout layout;
    NK_TRY(q_matmul::FilterLayout::read(packed, "packed", layout));
    NK_TRY(require_pointer(filters, "filters"));
    NK_TRY(require_pointer(groups, "groups"));
    *filters = {nullptr, layout.type, NK_ORDER_NCHW, {}, {}};
    std::copy_n(layout.extents, 4, filters->extents);
    *groups = layout.groups;
    return NK_SUCCESS;
}

nk_status_t nk_q_conv2d_shape(const size_t *x_extents, const size_t *filter_extents, size_t groups,
                              const nk_convolution_t *convolution, size_t *y_extents) {
    nk_convolution_t geometry;
    size_t found[4];
    NK_TRY(require_pointer(x_extents, "x_extents"));
    NK_TRY(require_pointer(filter_extents, "filter_extents"));
    NK_TRY(require_pointer(y_extents, "y_extents"));
    NK_TRY(require_extents(x_extents, "x_extents", true));
    NK_TRY(require_extents(filter_extents, "filter_extents", false));
    NK_TRY(require_groups(filter_extents[q_matmul::batch_axis], groups));
    NK_TRY(read_geometry(convolution, geometry));
    NK_TRY(find_output_extents(x_extents, filter_extents, groups, geometry, found));
    std::copy_n(found, 4, y_extents);
    return NK_SUCCESS;
}

nk_status_t nk_q_conv2d(const nk_images_t *x, const void *packed, const nk_convolution_t *convolution,
                        const nk_requantization_t *requantization, const nk_images_t *y, const nk_options_t *options) {
    return with_options(options, NK_FLAG_TIES_TO_EVEN, [&](const Call &call) {
        q_matmul::Convolution problem;
        const q_matmul::FilterLayout &filters = problem.filters;
        size_t extents[4];
        problem.packed = packed;
        NK_TRY(q_matmul::FilterLayout::read(packed, "packed", problem.filters));
        NK_TRY(read_images(x, "x", true, problem.x));
        NK_TRY(read_geometry(convolution, problem.geometry));
        NK_TRY(find_output_extents(problem.x.extents, filters.extents, filters.groups, problem.geometry, extents));
        NK_TRY(read_images(y, "y", true, problem.y));
        if (!std::ranges::equal(extents, problem.y.extents))
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                           "the extents of y are %zu, %zu, %zu and %zu, but must be %zu, %zu, %zu and %zu",
                           y->extents[0], y->extents[1], y->extents[2], y->extents[3], extents[0], extents[1],
                           extents[2], extents[3]);
        Accesses accesses;
        accesses.writes(view_of(problem.y), "y")
            .reads(view_of(problem.x), "x")
            .reads(View(packed, filters.bytes), "packed");
        NK_TRY(read_requantization(requantization, problem.x.type,
                                   {{}, filters.type, filters.outputs(), filters.depth()}, problem.y.type, call,
                                   accesses, problem.requantization));
        return q_matmul::convolve(kernel_table(), problem, call.execution);
    });
}
