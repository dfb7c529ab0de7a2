// Requantized products and convolutions. nkernels._q_matmul and nkernels._q_conv2d give images as NCHW views of i8 or
// u8, and a filter pack as the array of its bytes.
#include "names.hpp"
#include "operand.hpp"

namespace nk::python {
namespace {

int32_t read_zero(nb::handle given, const char *name) {
    const int64_t zero = read_integer(given, name);
    if (zero < INT8_MIN || zero > UINT8_MAX) fail(range_error(), "%s is %S, which no 8 bits hold", name, given.ptr());
    return static_cast<int32_t>(zero);
}

// These read (x_zero, w_zero, out_zero, bias, multipliers, ties to even, threads, progress). The two arrays are
// contiguous copies, and the bias has an entry for each column or is None.
nk_requantization_t read_requantization(const nb::tuple &given) {
    return {.size = sizeof(nk_requantization_t),
            .x_zero = read_zero(given[0], "x_zero"),
            .w_zero = read_zero(given[1], "w_zero"),
            .y_zero = read_zero(given[2], "out_zero"),
            .reserved = 0,
            .bias = given[3].is_none() ? nullptr : static_cast<const int32_t *>(PyArray_DATA(as_array(given[3]))),
            .multipliers = static_cast<const float *>(PyArray_DATA(as_array(given[4]))),
            .multiplier_count = static_cast<size_t>(PyArray_DIM(as_array(given[4]), 0))};
}

Call call_for(const nb::tuple &given) {
    return Call(given[6], read_flag(given[5], "ties") ? NK_FLAG_TIES_TO_EVEN : 0, given[7]);
}

// `w` is [n, k], and the bias is for `columns` columns. Another thread may have changed the rows of a pack since.
nb::object multiply(nb::handle out, nb::handle x_given, nb::handle w_given, size_t columns, const nb::tuple &given,
                    nb::handle dtype) {
    const nk_requantization_t requantization = read_requantization(given);
    Operand x(x_given, "x");
    Operand w(w_given, "w");
    w.matrix.rows = std::min(w.matrix.rows, columns);
    Result y(out, dtype);
    y.prepare(NK_TYPE_I8, rows_of(x), {columns, w.is_vector});
    y.keep_apart(x);
    y.keep_apart(w);
    call_for(given).run([&](const nk_options_t *options) {
        return nk_q_matmul(&x.matrix, &w.matrix, &requantization, y.output(), options);
    });
    return y.finish();
}

nk_images_t images_of(nb::handle array) {
    nk_images_t images{PyArray_DATA(as_array(array)), type_of_array(array), NK_ORDER_NCHW, {}, {}};
    for (int axis = 0; axis < 4; ++axis) {
        images.extents[axis] = static_cast<size_t>(PyArray_DIM(as_array(array), axis));
        images.strides[axis] = PyArray_STRIDE(as_array(array), axis);
    }
    return images;
}

// From (strides, dilations, padding).
nk_convolution_t read_convolution(const nb::tuple &given) {
    nk_convolution_t convolution{sizeof convolution, {}, {}, {}};
    read_into(convolution.strides, given[0], "stride");
    read_into(convolution.dilations, given[1], "dilation");
    read_into(convolution.padding, given[2], "padding");
    return convolution;
}

nb::object pack_filters(nb::handle w, size_t groups, Threads threads) {
    const nk_images_t filters = images_of(w);
    size_t bytes = 0;
    check(nk_q_conv2d_pack_size(&filters, groups, &bytes));
    std::shared_ptr<Buffer> buffer = Buffer::allocate(bytes);
    Call(threads).run([&](const nk_options_t *options) {
        const nk_status_t status = nk_q_conv2d_pack(&filters, groups, buffer->data, bytes, options);
        return status == NK_SUCCESS ? nk_packed_seal(buffer->data, options) : status;
    });
    return array_of(std::move(buffer));
}

// Returns (shape, type, groups).
nb::tuple describe_filters(nb::handle packed) {
    nk_images_t filters{};
    size_t groups = 0;
    check(nk_q_conv2d_packed_shape(PyArray_DATA(as_array(packed)), &filters, &groups));
    return nb::make_tuple(tuple_of(filters.extents, 4), nk_type_name(filters.type), groups);
}

nb::object convolved_shape(nb::handle x_shape, nb::handle w_shape, size_t groups, const nb::tuple &window) {
    const nk_convolution_t convolution = read_convolution(window);
    size_t x[4]{};
    size_t w[4]{};
    size_t y[4]{};
    read_into(x, x_shape, "x_shape");
    read_into(w, w_shape, "w_shape");
    check(nk_q_conv2d_shape(x, w, groups, &convolution, y));
    return tuple_of(y, 4);
}

void convolve(nb::handle out, nb::handle x_given, nb::handle packed, const nb::tuple &window, const nb::tuple &given) {
    const nk_convolution_t convolution = read_convolution(window);
    const nk_requantization_t requantization = read_requantization(given);
    const nk_images_t x = images_of(x_given);
    const nk_images_t y = images_of(out);
    const void *filters = PyArray_DATA(as_array(packed));
    call_for(given).run([&](const nk_options_t *options) {
        return nk_q_conv2d(&x, filters, &convolution, &requantization, &y, options);
    });
}

} // namespace

void bind_q_matmul(nb::module_ &module) {
    bind_internal(module, "multiply_requantized", multiply);
    bind_internal(module, "pack_filter_bytes", pack_filters);
    bind_internal(module, "describe_filters", describe_filters);
    bind_internal(module, "convolved_shape", convolved_shape);
    bind_internal(module, "convolve", convolve);
}

} // namespace nk::python
