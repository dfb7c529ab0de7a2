#include "encoded.hpp"

namespace nk::python {
namespace {

// `targets` is (codes, scales, zeros, global scales), with None for those that do not apply.
void quantize_into(nb::handle x, nb::handle fields, const nb::tuple &targets, Threads threads) {
    const Operand source(x, "x");
    const nk_format_t format = read_format(fields);
    std::optional<Result> parts[4];
    const auto target = [&](size_t part) {
        return targets[part].is_none() ? nullptr
                                       : parts[part].emplace(Result::in_place(targets[part], "a part")).output();
    };
    const nk_output_t *outputs[] = {target(0), target(1), target(2), target(3)};
    Call(threads).run([&](const nk_options_t *options) {
        return nk_quantize(&source.matrix, &format, outputs[0], outputs[1], outputs[2], outputs[3], options);
    });
}

// Takes a name or a number. Returns (number, name, block elements, block bytes, left block).
nb::tuple gguf_info(nb::handle given) {
    nk_gguf_t type = 0;
    if (nb::isinstance<nb::str>(given))
        check(nk_gguf_type(nb::cast<const char *>(given), &type));
    else if (!nb::try_cast(given, type))
        fail(PyExc_TypeError, "%R is no GGUF type", given.ptr());
    nk_gguf_info_t info{};
    info.size = sizeof info;
    check(nk_gguf_info(type, &info));
    return nb::make_tuple(type, info.name, info.block_elements, info.block_bytes, info.left_block);
}

} // namespace

nk_format_t read_format(nb::handle fields) {
    const auto number = [&](size_t field) { return nb::cast<int32_t>(fields[field]); };
    return {.size = sizeof(nk_format_t),
            .encoding = number(0),
            .code = number(1),
            .scaling = number(2),
            .exponent_bits = number(3),
            .mantissa_bits = number(4),
            .bias_offset = number(5),
            .block = nb::cast<size_t>(fields[6]),
            .global_scale = static_cast<float>(nb::cast<double>(fields[7])),
            .reserved = 0};
}

nb::tuple fields_of(const nk_format_t &format) {
    return nb::make_tuple(format.encoding, format.code, format.scaling, format.exponent_bits, format.mantissa_bits,
                          format.bias_offset, format.block, format.global_scale);
}

Parts::Parts(nb::handle format, const nb::tuple &given, size_t rows, size_t depth, bool has_one_axis)
    : matrix{&encoded_, NK_TYPE_F32, NK_STORAGE_ENCODED, rows, depth, 0, 0, 0}, is_vector(has_one_axis),
      format_(read_format(format)) {
    const auto hold = [&](size_t part, const char *name) { return read_optional(held_[part], given[part], name); };
    encoded_ = {sizeof encoded_,
                rows,
                &format_,
                hold(0, "codes"),
                hold(1, "scales"),
                hold(2, "zeros"),
                hold(3, "global_scale"),
                hold(4, "codebook")};
    // The size query checks the parts, so that a mistake shows where the matrix is made.
    size_t bytes = 0;
    check(nk_encoded_pack_size(&matrix, &bytes));
}

void bind_encoded(nb::module_ &module) {
    nb::class_<Parts>(module, "Parts").def(nb::init<nb::handle, const nb::tuple &, size_t, size_t, bool>());
    bind_internal(module, "quantize_into", quantize_into);
    bind_internal(module, "gguf_info", gguf_info);
}

} // namespace nk::python
