// The fused and the grouped product. nkernels._matmul brings arrays to two axes, and ids to int32 copies.
#include "encoded.hpp"
#include "names.hpp"
#include "traps.hpp"

namespace nk::python {
namespace {

nk_precision_t read_precision(nb::handle given) {
    const bool is_text = nb::isinstance<nb::str>(given);
    if (is_text && PyUnicode_CompareWithASCIIString(given.ptr(), "exact") == 0) return NK_PRECISION_EXACT;
    if (is_text && PyUnicode_CompareWithASCIIString(given.ptr(), "int8") == 0) return NK_PRECISION_INT8;
    if (is_text && PyUnicode_CompareWithASCIIString(given.ptr(), "fast") == 0) return NK_PRECISION_FAST;
    fail(is_text ? PyExc_ValueError : PyExc_TypeError, "precision must be 'exact', 'int8' or 'fast', not %R",
         given.ptr());
}

// What both products share, from (bias, activation, precision, x_format, w_format, accumulate, round_to_bf16, dtype,
// threads, progress, bank_scale).
struct Product {
    Call call;
    Result y;
    Operand x;
    Operand w;
    std::optional<Operand> bias;
    nk_format_t formats[2]{};
    nk_matmul_t settings{};

    Product(nb::handle out, nb::handle x_given, nb::handle w_given, const char *w_name, const nb::tuple &given)
        : call(given[8],
               (read_flag(given[5], "accumulate") ? NK_FLAG_ACCUMULATE : 0) |
                   (read_flag(given[6], "round_to_bf16") ? NK_FLAG_ROUND_TO_BF16 : 0) |
                   (read_flag(given[10], "bank_scale") ? NK_FLAG_BANK_SCALE : 0),
               given[9]),
          y(out, given[7]), x(x_given, "x"), w(w_given, w_name) {
        if ((call.flags() & NK_FLAG_ACCUMULATE) != 0 && out.is_none())
            throw nb::value_error("accumulate=True needs out, the array to add to");
        if (x.matrix.columns != w.matrix.columns)
            fail(PyExc_ValueError, "x has depth %zu, but %s has depth %zu: the last axes must agree", x.matrix.columns,
                 w_name, w.matrix.columns);
        settings.size = sizeof settings;
        settings.bias = read_optional(bias, given[0], "bias");
        settings.activation = read_activation(given[1]);
        settings.precision = read_precision(given[2]);
        if (!given[3].is_none()) settings.x_format = &(formats[0] = read_format(given[3]));
        if (!given[4].is_none()) settings.w_format = &(formats[1] = read_format(given[4]));
        if (settings.precision == NK_PRECISION_INT8) check_that_int8_applies(w.matrix, settings.w_format);
    }

    void prepare(Axis rows, Axis columns) {
        y.prepare(NK_TYPE_F32, rows, columns);
        y.keep_apart(x);
        y.keep_apart(w);
        if (bias) y.keep_apart(*bias);
    }
};

// `adapters` holds (pack of A^T, pack of B^T, scale) for each.
nb::object multiply(nb::handle out, nb::handle x, nb::handle w, const nb::tuple &given, const nb::tuple &adapters,
                    nb::handle adapter_ids) {
    Product product(out, x, w, "w", given);
    std::vector<Operand> held;
    std::vector<nk_matrix_t> downs;
    std::vector<nk_matrix_t> ups;
    std::vector<float> scales;
    for (const nb::handle adapter : adapters) {
        downs.push_back(held.emplace_back(adapter[0], "a").matrix);
        ups.push_back(held.emplace_back(adapter[1], "b").matrix);
        scales.push_back(static_cast<float>(read_real(adapter[2], "scale")));
    }
    product.settings.adapters = scales.size();
    product.settings.lora_a = data_or_null(downs);
    product.settings.lora_b = data_or_null(ups);
    product.settings.lora_scales = data_or_null(scales);
    if (!adapter_ids.is_none()) product.settings.lora_ids = static_cast<int32_t *>(PyArray_DATA(as_array(adapter_ids)));
    product.prepare(rows_of(product.x), rows_of(product.w));
    product.call.run([&](const nk_options_t *options) {
        return nk_matmul(&product.x.matrix, &product.w.matrix, &product.settings, product.y.output(), options);
    });
    return product.y.finish();
}

// `experts` is 1 or more.
nb::object multiply_grouped(nb::handle out, nb::handle x, nb::handle bank, const nb::tuple &given, size_t experts,
                            nb::handle ids_given, nb::handle weights_given) {
    Product product(out, x, bank, "bank", given);
    if (product.w.matrix.rows % experts != 0)
        fail(PyExc_ValueError, "the bank's %zu rows do not divide among %zu experts", product.w.matrix.rows, experts);
    const Operand ids(nb::borrow(ids_given), NK_TYPE_I32, 0);
    std::optional<Operand> held;
    const nk_matrix_t *weights = read_optional(held, weights_given, "weights");
    product.prepare({ids.matrix.rows * (held ? 1 : ids.matrix.columns)}, {product.w.matrix.rows / experts});
    if (held && weights->type != NK_TYPE_F32) held->convert_to(NK_TYPE_F32, nb::none());
    if (held) product.y.keep_apart(*held);
    product.call.run([&](const nk_options_t *options) {
        return nk_grouped_matmul(&product.x.matrix, &product.w.matrix, &ids.matrix, weights, &product.settings,
                                 product.y.output(), options);
    });
    return product.y.finish();
}

} // namespace

void bind_matmul(nb::module_ &module) {
    bind_internal(module, "multiply", multiply);
    bind_internal(module, "multiply_grouped", multiply_grouped);
}

} // namespace nk::python
