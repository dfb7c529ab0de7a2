// How each call picks its arguments from a layer, and the list of what each must refuse.
#include "ops/matmul/refusals.hpp"

#include "support/catalog.hpp"
#include "support/statuses.hpp"

#include <cmath>
#include <deque>

namespace support {
namespace {

using namespace statuses;

nk_status_t multiply(Layer &l) {
    return nk_matmul(l.unless_missing(l.x), l.unless_missing(l.w.matrix), &l.matmul, l.unless_missing(l.y), &l.options);
}

nk_status_t group(Layer &l) {
    return nk_grouped_matmul(l.unless_missing(l.x), l.unless_missing(l.w.matrix), l.unless_missing(l.ids),
                             l.unless_missing(l.weights), &l.matmul, l.unless_missing(l.sums), &l.options);
}

nk_status_t convert(Layer &l) { return nk_convert(&l.w.matrix, &l.values, &l.options); }

nk_status_t gather(Layer &l) { return nk_gather_rows(&l.w.matrix, l.rows.data(), &l.values, &l.options); }

nk_status_t repack(Layer &l) { return nk_encoded_pack(l.unless_missing(l.w.matrix), l.packed, l.bytes, &l.options); }

nk_status_t encode(Layer &l) {
    return nk_quantize(l.unless_missing(l.x), l.unless_missing(l.format), l.unless_missing(l.codes),
                       l.unless_missing(l.scales), l.unless_missing(l.zeros),
                       l.global_scales.data != nullptr ? &l.global_scales : nullptr, &l.options);
}

// Turns the quantizer's arguments into valid ones for a scaled format in two blocks.
nk_format_t &to_scaled(Layer &l, nk_scaling_t scaling) {
    l.missing = &l.zeros;
    l.scales.type = NK_TYPE_U8;
    l.scales.column_stride = sizeof(float);
    return l.format = scaled_format(NK_FLOAT_E4M3, scaling, 32);
}

void to_custom(Layer &l, int exponent_bits, int mantissa_bits, int bias_offset) {
    to_scaled(l, NK_SCALING_MX) = custom_format(exponent_bits, mantissa_bits, bias_offset);
    l.format.scaling = NK_SCALING_MX;
}

template <class Element>
Element &element(const nk_matrix_t &matrix, std::size_t index) {
    return static_cast<Element *>(const_cast<void *>(matrix.data))[index];
}

// Stands for the name that each call has for the weights.
constexpr const char *the_weights = nullptr;

// Collects faults for the weights and the calls that were last chosen.
struct Catalogue {
    Random random{651};
    std::deque<Encoded> weights;
    std::vector<Layer::Entry> entries;
    std::vector<LayerFault> faults;

    void operator()(nk_status_t status, const char *argument, void (*spoil)(Layer &),
                    unsigned line = __builtin_LINE()) {
        for (const Layer::Entry entry : entries) {
            const char *own_name = entry == multiply ? "w" : entry == group ? "bank" : "source";
            faults.push_back(
                {&weights.back(), entry, status, argument == the_weights ? own_name : argument, spoil, line});
        }
    }
};

void list_gguf(Catalogue &refuse) {
    refuse.weights.push_back(random_gguf(refuse.random, NK_GGUF_Q4_0, 6, 64));
    refuse.entries = {multiply, group, convert, gather, repack, encode};
    refuse(invalid, "flags", [](Layer &l) { l.options.flags = NK_FLAG_MIRROR; });
    refuse(invalid, "part", [](Layer &l) { l.options.part = 1; });

    refuse.entries = {multiply};
    refuse(invalid, "flags", [](Layer &l) { l.options.flags = NK_FLAG_BANK_SCALE; });
    refuse.entries = {group};
    refuse(invalid, "w_format", [](Layer &l) { l.options.flags = NK_FLAG_BANK_SCALE; });

    refuse.entries = {multiply, group, convert, gather, repack};
    refuse(null, the_weights, [](Layer &l) { l.w.matrix.data = nullptr; });
    refuse(null, "format", [](Layer &l) { l.w.parts.format = nullptr; });
    refuse(null, "codes", [](Layer &l) { l.w.parts.codes = nullptr; });
    refuse(null, "codes", [](Layer &l) { l.w.codes.data = nullptr; });
    refuse(invalid, "size", [](Layer &l) { l.w.parts.size = 1; });
    refuse(invalid, "size", [](Layer &l) { l.w.format.size = 1; });
    refuse(invalid, "reserved", [](Layer &l) { l.w.format.reserved = 1; });
    refuse(invalid, "scaling", [](Layer &l) { l.w.format.scaling = NK_SCALING_MX; });
    refuse(invalid, "scales", [](Layer &l) { l.w.parts.scales = &l.bias; });
    refuse(invalid, "encoding", [](Layer &l) { l.w.format.encoding = 9; });
    refuse(unsupported, "Q8_K", [](Layer &l) { l.w.format.code = 15; });
    refuse(unsupported, "codes", [](Layer &l) { l.w.codes.type = NK_TYPE_U4; });
    refuse(shape, "codes", [](Layer &l) { l.w.codes.columns -= 1; });
    refuse(shape, "codes", [](Layer &l) { l.w.codes.rows -= 1; });
    refuse(shape, "codes", [](Layer &l) { l.w.codes.rows = 1, l.w.codes.columns = 6 * 36 - 1; });
    refuse(shape, "Q4_K", [](Layer &l) { l.w.format.code = NK_GGUF_Q4_K; }); // 64 is no whole block
    refuse(range, the_weights, [](Layer &l) { l.w.matrix.first_row = 1; });
    refuse(range, the_weights, [](Layer &l) { l.w.matrix.first_row = SIZE_MAX; });
    refuse(NK_ERROR_STRIDE, "codes", [](Layer &l) { l.w.codes.row_stride -= 1; });
    refuse(NK_ERROR_STRIDE, "codes", [](Layer &l) { l.w.codes.row_stride = 1, l.w.codes.column_stride = 6; });
    refuse(NK_ERROR_SIZE_OVERFLOW, "codes", [](Layer &l) { l.w.codes.row_stride = PTRDIFF_MAX; });

    refuse.entries = {gather};
    refuse(range, "ids", [](Layer &l) { l.rows[5] = 6; });
    refuse(overlap, "target", [](Layer &l) { l.w.codes.data = l.values.data; });

    refuse.entries = {repack};
    refuse(null, "source", [](Layer &l) { l.missing = &l.w.matrix; });
    refuse(null, "packed", [](Layer &l) { l.packed = nullptr; });
    refuse(invalid, "source", [](Layer &l) { l.w.matrix = l.x; });
    refuse(overlap, "packed", [](Layer &l) { l.w.codes.data = l.packed; });
    refuse(NK_ERROR_BUFFER_TOO_SMALL, "bytes", [](Layer &l) { l.bytes = Packed(l.w.matrix).bytes.size() - 1; });
}

void list_products(Catalogue &refuse) {
    refuse.entries = {multiply, group};
    refuse(null, "x", [](Layer &l) { l.missing = &l.x; });
    refuse(null, "x", [](Layer &l) { l.x.data = nullptr; });
    refuse(null, "y", [](Layer &l) { l.y.data = l.sums.data = nullptr; });
    refuse(null, "bias", [](Layer &l) { l.with_bias(1, 2), l.bias.data = nullptr; });
    refuse(shape, "x", [](Layer &l) { l.x.columns = 32; });
    refuse(shape, "y", [](Layer &l) { l.y.rows = l.sums.rows = 3; });
    refuse(shape, "bias", [](Layer &l) { l.with_bias(1, 5); });
    refuse(unsupported, "x", [](Layer &l) { l.x.type = 1000; });
    refuse(unsupported, "y", [](Layer &l) { l.y.type = l.sums.type = NK_TYPE_I32; });
    refuse(invalid, "size", [](Layer &l) { l.matmul.size = 1; });
    refuse(invalid, "precision", [](Layer &l) { l.matmul.precision = NK_PRECISION_FAST + 1; });
    refuse(invalid, "precision", [](Layer &l) { l.matmul.precision = -1; });
    refuse(invalid, "activation", [](Layer &l) { l.matmul.activation = catalog::activation_count(); });
    refuse(invalid, "activation", [](Layer &l) { l.matmul.activation = -1; });
    refuse(unsupported, "x_format", [](Layer &l) { l.matmul.x_format = &l.w.format; });
    refuse(unsupported, "w_format", [](Layer &l) { l.matmul.w_format = &l.w.format; });
    refuse(overlap, "x", [](Layer &l) { l.y.data = l.sums.data = &element<float>(l.x, 0); });
    refuse(overlap, "y", [](Layer &l) { l.y.data = l.sums.data = &element<float>(l.w.codes, 0); });

    refuse.entries = {multiply};
    refuse(null, "w", [](Layer &l) { l.missing = &l.w.matrix; });
    refuse(null, "y", [](Layer &l) { l.missing = &l.y; });
    refuse(shape, "y", [](Layer &l) { l.y.columns = 5; });
    refuse(shape, "bias", [](Layer &l) { l.with_bias(3, 6); });
    refuse(overlap, "bias", [](Layer &l) { l.with_bias(1, 6), l.bias.data = l.y.data; });
    refuse(null, "lora_a", [](Layer &l) { l.with_adapters().lora_a = nullptr; });
    refuse(null, "lora_b", [](Layer &l) { l.with_adapters().lora_b = nullptr; });
    refuse(shape, "lora_a", [](Layer &l) { l.with_adapters(), l.lora_a[1].columns = 63; });
    refuse(shape, "lora_b", [](Layer &l) { l.with_adapters(), l.lora_b[1].rows = 5; });
    refuse(shape, "lora_b", [](Layer &l) { l.with_adapters(), l.lora_b[1].columns = 2; });
    refuse(overlap, "lora_a", [](Layer &l) { l.with_adapters(), l.y.data = &element<float>(l.lora_a[1], 0); });
    refuse(range, "lora_ids", [](Layer &l) { l.with_adapters(), l.adapters.ids[3] = 2; });
    refuse(range, "lora_ids", [](Layer &l) { l.with_adapters(), l.adapters.ids[3] = -2; });

    refuse.entries = {group};
    refuse(null, "bank", [](Layer &l) { l.missing = &l.w.matrix; });
    refuse(null, "ids", [](Layer &l) { l.missing = &l.ids; });
    refuse(null, "weights", [](Layer &l) { l.weights.data = nullptr; });
    refuse(shape, "bank", [](Layer &l) { l.w.matrix.rows = 5; });
    refuse(shape, "x", [](Layer &l) { l.x.rows = 3; });
    refuse(shape, "y", [](Layer &l) { l.missing = &l.weights; });
    refuse(shape, "weights", [](Layer &l) { l.weights.columns = 1; });
    refuse(shape, "bias", [](Layer &l) { l.with_bias(2, 2); });
    refuse(unsupported, "ids", [](Layer &l) { l.ids.type = NK_TYPE_F32; });
    refuse(unsupported, "weights", [](Layer &l) { l.weights.type = NK_TYPE_F16; });
    refuse(invalid, "adapters", [](Layer &l) { l.with_adapters(); });
    refuse(overlap, "weights", [](Layer &l) { l.weights.data = l.sums.data; });
    refuse(overlap, "ids", [](Layer &l) { l.ids.data = l.sums.data; });
    refuse(range, "ids", [](Layer &l) { element<std::int32_t>(l.ids, 7) = 3; });
    refuse(range, "ids", [](Layer &l) { element<std::int32_t>(l.ids, 7) = -2; });
    refuse(range, "ids", [](Layer &l) { element<std::int32_t>(l.ids, 7) = INT32_MIN; });
}

void list_quantizing(Catalogue &refuse) {
    refuse.entries = {encode};
    refuse(null, "source", [](Layer &l) { l.missing = &l.x; });
    refuse(null, "format", [](Layer &l) { l.missing = &l.format; });
    refuse(null, "codes", [](Layer &l) { l.missing = &l.codes; });
    refuse(null, "scales", [](Layer &l) { l.missing = &l.scales; });
    refuse(null, "zeros", [](Layer &l) { l.missing = &l.zeros; });
    refuse(shape, "codes", [](Layer &l) { l.codes.columns = 63; });
    refuse(shape, "scales", [](Layer &l) { l.scales.columns = 1; });
    refuse(shape, "zeros", [](Layer &l) { l.zeros.rows = 3; });
    refuse(unsupported, "Q4_K", [](Layer &l) { l.format = gguf_format(NK_GGUF_Q4_K); });
    refuse(unsupported, "F16", [](Layer &l) { l.format = gguf_format(NK_GGUF_F16); });
    refuse(shape, "whole Q8_0 blocks", [](Layer &l) { l.format = gguf_format(NK_GGUF_Q8_0), l.x.columns = 48; });
    refuse(shape, "codes", [](Layer &l) { l.format = gguf_format(NK_GGUF_Q8_0), l.codes.type = NK_TYPE_U8; });
    refuse(unsupported, "code", [](Layer &l) { l.format.code = NK_TYPE_F16; });
    refuse(unsupported, "codes", [](Layer &l) { l.codes.type = NK_TYPE_I8; });
    refuse(unsupported, "scales", [](Layer &l) { l.scales.type = NK_TYPE_F16; });
    refuse(unsupported, "codes", [](Layer &l) { to_scaled(l, NK_SCALING_MX), l.codes.type = NK_TYPE_U4; });
    refuse(unsupported, "code", [](Layer &l) { to_scaled(l, NK_SCALING_MX).code = 9; });
    refuse(invalid, "parts", [](Layer &l) { l.options.parts = 2; });
    refuse(invalid, "global_scales", [](Layer &l) { l.global_scales = l.sums, l.global_scales.columns = 1; });
    refuse(invalid, "zeros", [](Layer &l) { to_scaled(l, NK_SCALING_MX), l.missing = nullptr; });
    refuse(invalid, "scaling", [](Layer &l) { to_scaled(l, NK_SCALING_NVFP4 + 1); });
    refuse(invalid, "exponent_bits", [](Layer &l) { to_scaled(l, NK_SCALING_MX).exponent_bits = 4; });
    refuse(invalid, "global_scale", [](Layer &l) { to_scaled(l, NK_SCALING_MX).global_scale = 1; });
    refuse(invalid, "global_scale", [](Layer &l) { to_scaled(l, NK_SCALING_NVFP4).global_scale = -1; });
    refuse(invalid, "global_scale", [](Layer &l) { to_scaled(l, NK_SCALING_NVFP4).global_scale = NAN; });
    refuse(invalid, "global_scale", [](Layer &l) { to_scaled(l, NK_SCALING_NVFP4).global_scale = INFINITY; });
    refuse(invalid, "exponent_bits", [](Layer &l) { to_custom(l, 1, 3, 0), l.format.exponent_bits = 0; });
    refuse(invalid, "mantissa_bits", [](Layer &l) { to_custom(l, 4, 4, 0); });
    refuse(invalid, "mantissa_bits", [](Layer &l) { to_custom(l, 4, -1, 0); });
    refuse(invalid, "mantissa_bits", [](Layer &l) { to_custom(l, 4, INT32_MAX, 0); });
    refuse(invalid, "bias_offset", [](Layer &l) { to_custom(l, 4, 3, 92); });  // the smallest is 2^-101
    refuse(invalid, "bias_offset", [](Layer &l) { to_custom(l, 4, 3, -93); }); // the largest is over 2^101
    refuse(invalid, "bias_offset", [](Layer &l) { to_custom(l, 4, 3, INT32_MAX); });
    refuse(overlap, "codes", [](Layer &l) { l.codes.data = &element<float>(l.x, 0); });
    refuse(overlap, "zeros", [](Layer &l) { l.zeros.data = l.scales.data; });
}

void list_other_encodings(Catalogue &refuse) {
    const Matrix source = uneven_matrix(refuse.random, 6, 64);
    refuse.entries = {multiply, group, convert, gather, repack};
    refuse.weights.push_back(quantize(source, scaled_format(NK_FLOAT_E2M1, NK_SCALING_NVFP4), Quantizing{6}));
    refuse(null, "scales", [](Layer &l) { l.w.parts.scales = nullptr; });
    refuse(shape, "codes", [](Layer &l) { l.w.codes.columns = 62; });
    refuse(shape, "scales", [](Layer &l) { l.w.format.block = 15; });
    refuse(shape, "global_scales", [](Layer &l) { l.w.global_scales.rows = 4; });
    refuse(shape, "global_scales", [](Layer &l) { l.w.global_scales.rows = 0; });
    refuse(unsupported, "codes", [](Layer &l) { l.w.format.code = NK_FLOAT_E4M3; });
    refuse(unsupported, "scales", [](Layer &l) { l.w.scales.type = NK_TYPE_U4; });
    refuse(unsupported, "global_scales", [](Layer &l) { l.w.global_scales.type = NK_TYPE_I32; });
    refuse(invalid, "global_scales", [](Layer &l) { l.w.format.scaling = NK_SCALING_MX, l.w.format.block = 16; });
    refuse(invalid, "zeros", [](Layer &l) { l.w.parts.zeros = &l.w.scales; });

    refuse.weights.push_back(quantize(source, affine_format(NK_TYPE_U4, 16)));
    refuse(shape, "zeros", [](Layer &l) { l.w.zeros.columns = 3; });
    refuse(unsupported, "codes", [](Layer &l) { l.w.codes.type = NK_TYPE_I4; });

    refuse.weights.push_back(random_codebook(refuse.random, source.block(0, 5, 0, 4), 6, 64));
    refuse(null, "codebook", [](Layer &l) { l.w.parts.codebook = nullptr; });
    refuse(range, "codebook", [](Layer &l) { element<std::uint8_t>(l.w.codes, 6 * 16 - 1) = 5; });
    refuse(shape, "codes", [](Layer &l) { l.w.codes.columns = 15; });
    refuse(shape, "codebook", [](Layer &l) { l.bias.columns = 5, l.w.parts.codebook = &l.bias; });
    refuse(range, "codebook", [](Layer &l) { l.bias.columns = 0, l.w.parts.codebook = &l.bias; });
    refuse(range, "codebook", [](Layer &l) {
        l.bias = {l.values.data, NK_TYPE_U8, NK_STORAGE_STRIDED, 257, 4, 4, 0, 0};
        l.w.parts.codebook = &l.bias;
    });
    refuse(unsupported, "codebook", [](Layer &l) { l.w.parts.codebook = &l.w.matrix; }); // itself, without end
}

} // namespace

nk_matmul_t &Layer::with_bias(std::size_t height, std::size_t width) {
    bias.rows = height;
    bias.columns = width;
    matmul.bias = &bias;
    return matmul;
}

nk_matmul_t &Layer::with_adapters() {
    matmul = adapters.attached(matmul);
    for (std::size_t at = 0; at < lora_a.size(); ++at) {
        lora_a[at] = *own(adapters.a[at]).input();
        lora_b[at] = *own(adapters.b[at]).input();
    }
    adapters.ids = {0, 1, -1, 1};
    matmul.lora_ids = adapters.ids.data();
    matmul.lora_a = lora_a.data();
    matmul.lora_b = lora_b.data();
    return matmul;
}

std::vector<Matrix> Layer::contents() const {
    const Bytes pack = target.read();
    std::vector<Matrix> all = {Matrix(NK_TYPE_U8, 1, pack.size())};
    all[0].codes.assign(pack.begin(), pack.end());
    for (const Stored &matrix : owned) all.push_back(matrix.read());
    return all;
}

nk_output_t Layer::output(nk_type_t type, std::size_t rows, std::size_t columns) {
    return *own(unwritten(type, rows, columns)).output();
}

const std::vector<LayerFault> &layer_faults() {
    static Catalogue catalogue;
    if (catalogue.faults.empty())
        for (const auto list : {list_gguf, list_products, list_quantizing, list_other_encodings}) list(catalogue);
    return catalogue.faults;
}

} // namespace support
