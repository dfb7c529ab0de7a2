// The calls that read all of a matrix, which may be a pack, with their other arguments shaped to suit it.
#include "targets.hpp"

namespace fuzz {
namespace {

void copy(Choices &choices, const nk_matrix_t &matrix) {
    const Dense target(choices, any_element_type(choices), matrix.rows, matrix.columns);
    CALL(nk_convert, &matrix, &target.out, Options(choices).get());
    CALL(nk_tile_copy, &matrix, &target.out, nullptr);
}

void repack(Choices &choices, const nk_matrix_t &matrix) {
    const nk_type_t type = any_element_type(choices);
    size_t bytes = 0;
    if (!CALL(nk_pack_size, type, matrix.rows, matrix.columns, &bytes)) return;
    const Heap pack(choices, bytes);
    CALL(nk_pack, &matrix, type, 0, pack.data(), bytes, Options(choices).get());
}

void recompress(Choices &choices, const nk_matrix_t &matrix) { compress(choices, matrix, choices.among({1, 4, 8})); }

void append(Choices &choices, const nk_matrix_t &matrix) {
    const Dense none(choices, any_element_type(choices), 0, matrix.columns);
    size_t bytes = 0;
    if (!CALL(nk_pack_size, none.in.type, matrix.rows, matrix.columns, &bytes)) return;
    const Heap pack(choices, bytes);
    if (!CALL(nk_pack, &none.in, NK_TYPE_NONE, matrix.rows, pack.data(), bytes, nullptr)) return;
    CALL(nk_packed_append, pack.data(), &matrix, nullptr);
    CALL(nk_packed_replace, pack.data(), 0, &matrix, nullptr);
}

void quantize(Choices &choices, const nk_matrix_t &matrix) {
    const nk_scaling_t scaling = choices.among({NK_SCALING_TENSOR, NK_SCALING_ROW, NK_SCALING_MX});
    const nk_format_t format{sizeof format, NK_ENCODING_SCALED, NK_FLOAT_E4M3, scaling, 0, 0, 0, 0, 0, 0};
    const bool is_mx = scaling == NK_SCALING_MX;
    const Dense codes(choices, NK_TYPE_U8, matrix.rows, matrix.columns);
    const Dense scales(choices, is_mx ? NK_TYPE_U8 : NK_TYPE_F32, scaling == NK_SCALING_TENSOR ? 1 : matrix.rows,
                       is_mx ? (matrix.columns + 31) / 32 : 1);
    CALL(nk_quantize, &matrix, &format, &codes.out, &scales.out, nullptr, nullptr, Options(choices).get());
}

void look_up(Choices &choices, const nk_matrix_t &codebook) {
    const nk_format_t format{sizeof format, NK_ENCODING_CODEBOOK, 0, 0, 0, 0, 0, 0, 0, 0};
    const Dense codes(choices, NK_TYPE_U8, 2, 1);
    codes.bytes.data()[0] = codes.bytes.data()[1] = static_cast<std::uint8_t>(choices.below(codebook.rows + 1));
    const nk_encoded_t parts{sizeof parts, 2, &format, &codes.in, nullptr, nullptr, nullptr, &codebook};
    copy(choices, {&parts, NK_TYPE_F32, NK_STORAGE_ENCODED, 2, codebook.columns, 0, 0, 0});
}

void measure(Choices &choices, const nk_matrix_t &a, const nk_matrix_t &b) {
    const Measure measure(choices, a, b);
    const Dense c(choices, measure.result, a.rows, b.rows);
    if (measure.metric == NK_METRIC_DOT)
        CALL(nk_dots, &a, &b, &c.out, Options(choices, kernel_flags | NK_FLAG_ACCUMULATE).get());
    else
        CALL(nk_distances, measure.metric, &a, &b, &c.out, Options(choices, kernel_flags).get());
}

void measure_within(Choices &choices, const nk_matrix_t &vectors) {
    const Measure measure(choices, vectors, vectors);
    const Dense c(choices, measure.result, vectors.rows, vectors.rows);
    const Options options(choices, NK_FLAG_MIRROR | NK_FLAG_COMPENSATED);
    if (measure.metric == NK_METRIC_DOT)
        CALL(nk_dots_symmetric, &vectors, &c.out, &options);
    else
        CALL(nk_distances_symmetric, measure.metric, &vectors, &c.out, &options);
}

void multiply(Choices &choices, const nk_matrix_t &x, const nk_matrix_t &w) {
    const Dense y(choices, any_real_type(choices), x.rows, w.rows);
    const nk_format_t format = make_quantized_format(choices);
    nk_matmul_t matmul{};
    matmul.size = sizeof matmul;
    matmul.precision = choices.among({NK_PRECISION_EXACT, NK_PRECISION_INT8, NK_PRECISION_FAST});
    if (choices.one_in(6)) matmul.x_format = &format;
    if (choices.one_in(6)) matmul.w_format = &format;
    CALL(nk_matmul, &x, &w, &matmul, &y.out, Options(choices, NK_FLAG_ACCUMULATE | NK_FLAG_ROUND_TO_BF16).get());
    CALL(nk_tile_multiply_add, &x, &w, &y.out, nullptr);
}

void multiply_integers(Choices &choices, const nk_matrix_t &x, const nk_matrix_t &w) {
    const Dense y(choices, NK_TYPE_U8, x.rows, w.rows);
    const float multiplier = 0.01F;
    const nk_requantization_t requantization{
        sizeof requantization, choices.byte() % 3, choices.byte() % 3, 0, 0, nullptr, &multiplier, 1};
    CALL(nk_q_matmul, &x, &w, &requantization, &y.out, Options(choices, NK_FLAG_TIES_TO_EVEN).get());
}

void adapt(Choices &choices, const nk_matrix_t &matrix) {
    const bool is_down = choices.one_in(2);
    const size_t few = choices.extent(20);
    const Dense other(choices, NK_TYPE_F32, is_down ? few : matrix.columns, is_down ? matrix.rows : few);
    nk_matmul_t matmul{};
    matmul.size = sizeof matmul;
    matmul.adapters = 1;
    matmul.lora_a = is_down ? &matrix : &other.in;
    matmul.lora_b = is_down ? &other.in : &matrix;
    const Dense x(choices, NK_TYPE_F32, choices.extent(8), matmul.lora_a->columns);
    const Dense w(choices, NK_TYPE_BF16, matmul.lora_b->rows, x.in.columns);
    const Dense y(choices, NK_TYPE_F32, x.in.rows, w.in.rows);
    const Dense ids = make_ids(choices, NK_TYPE_I32, 1, x.in.rows, -1, 1);
    matmul.lora_ids = static_cast<const std::int32_t *>(ids.in.data);
    CALL(nk_matmul, &x.in, &w.in, &matmul, &y.out, Options(choices).get());
}

} // namespace

Dense make_partner(Choices &choices, const nk_matrix_t &right) {
    nk_type_t type = choices.one_in(3) ? choices.among({NK_TYPE_F32, NK_TYPE_I8, NK_TYPE_U8}) : right.type;
    if (is_compressed(right)) type = choices.one_in(2) ? any_element_type(choices) : NK_TYPE_F32;
    return {choices, type, choices.extent(choices.one_in(8) ? 70 : 8), right.columns};
}

void use_whole(Choices &choices, const nk_matrix_t &matrix) {
    for (const auto use : {copy, repack, recompress, append, quantize, look_up, measure_within, adapt})
        attempt([&] { use(choices, matrix); });
    for (const auto use : {measure, multiply, multiply_integers})
        attempt([&] { use(choices, make_partner(choices, matrix).in, matrix); },
                [&] { use(choices, matrix, make_partner(choices, matrix).in); });
}

} // namespace fuzz
