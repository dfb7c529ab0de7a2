// nk_normalize: layer norm, RMSNorm and the softmax, each with or without a residual sum.
#include "variety.hpp"

#include <cfloat>
#include <cmath>

using namespace support;
using reference::inaccuracy;

namespace {

// The bounds of docs/accuracy.md, in units of 2^-24.
constexpr double norm_units = 5.01;
constexpr double softmax_units = 16;

constexpr std::array shapes = {Sizes{0, 2, 4},   Sizes{3, 2, 0},    Sizes{4, 1, 1},    Sizes{3, 9, 7},
                               Sizes{5, 3, 64},  Sizes{23, 1, 384}, Sizes{2, 1, 577},  Sizes{2, 2, 1045},
                               Sizes{300, 2, 3}, Sizes{2, 50, 40},  Sizes{1, 1, 4099}, Sizes{1, 1, 8201}};
constexpr std::array kinds = {NK_NORM_LAYER, NK_NORM_RMS, NK_NORM_SOFTMAX};

nk_norm_t norm_of(nk_norm_kind_t kind, std::size_t heads = 0, float epsilon = 0) {
    return {sizeof(nk_norm_t), kind, epsilon, heads, nullptr, nullptr, nullptr, nullptr};
}

Matrix normalized(const Matrix &x, const nk_norm_t *norm) {
    const Stored y(unwritten(NK_TYPE_F32, x.rows, x.columns));
    succeed(nk_normalize(Stored(x).input(), norm, y.output(), nullptr));
    return y.read();
}

struct NormVariety : LayerVariety {
    using LayerVariety::LayerVariety;

    void check_norm(const Matrix &x, nk_norm_t norm, const Matrix *weight = nullptr, const Matrix *bias = nullptr) {
        const Stored weights = place(weight != nullptr ? *weight : x);
        const Stored biases = place(bias != nullptr ? *bias : x);
        if (weight != nullptr) norm.weight = weights.input();
        if (bias != nullptr) norm.bias = biases.input();
        const bool is_softmax = norm.kind == NK_NORM_SOFTMAX;
        auto expected = is_softmax                 ? reference::softmax(x, norm.heads)
                        : norm.kind == NK_NORM_RMS ? reference::rms_norm(x, norm.heads, weight, norm.epsilon)
                                                   : reference::layer_norm(x, norm.heads, weight, norm.epsilon);
        if (bias != nullptr) expected = reference::with_bias(expected, *bias);
        check_layer(
            x,
            [&](auto *input, auto *y, const nk_options_t *options) { return nk_normalize(input, &norm, y, options); },
            [&](const Matrix &y) {
                return is_softmax ? inaccuracy(y, expected, softmax_units, 0x1p-125)
                                  : inaccuracy(y, expected, norm_units);
            });
    }

    // Each output is written over operand 0 (x), 1 (the residual) or 2 (neither). A sum at 3 is not written at all.
    void check_residual(const Matrix &x, const Matrix &residual, nk_norm_t norm, std::size_t y_at, std::size_t sum_at) {
        CAPTURE(describe(x), describe(residual), norm.kind, norm.heads, y_at, sum_at);
        const Matrix sums = reference::sum_in_f32(x, residual);
        const Matrix expected = normalized(sums, &norm);
        const Stored inputs[] = {place(x), place(residual)};
        const Stored fresh_y = place(unwritten(real_type(), x.rows, x.columns));
        const Stored fresh_sum = place(unwritten(real_type(), x.rows, x.columns));
        const Stored &y = y_at < 2 ? inputs[y_at] : fresh_y;
        const Stored &sum = sum_at < 2 ? inputs[sum_at] : fresh_sum;
        norm.residual = inputs[1].input();
        norm.sum = sum_at < 3 ? sum.output() : nullptr;
        run([&](auto *options) { return nk_normalize(inputs[0].input(), &norm, y.output(), options); });
        expect_same(y.read(), expected.converted(y.output()->type));
        if (sum_at < 3) expect_same(sum.read(), sums.converted(sum.output()->type));
    }
};

} // namespace

TEST_CASE("Layer norm and RMSNorm take any weight and bias, for rows or heads", "[layers][quick]") {
    NormVariety variety(630);
    for (const auto &[rows, heads, depth] : shapes)
        for (int round = 0; round < 9; ++round) {
            CAPTURE(rows, heads, depth, round);
            const Matrix weight = variety.operand(1, round % 3 == 1 ? depth : heads * depth);
            const Matrix bias = variety.operand(1, round / 3 == 1 ? depth : heads * depth);
            const nk_norm_t norm = norm_of(round % 4 == 3 ? NK_NORM_RMS : NK_NORM_LAYER, heads, round < 5 ? 1e-5F : 2);
            variety.check_norm(variety.operand(rows, heads * depth), norm, round % 3 == 0 ? nullptr : &weight,
                               round / 3 == 0 ? nullptr : &bias);
        }
}

TEST_CASE("Operands that are all plain bf16 give the bits of their f32 values, also in place", "[layers][quick]") {
    Random random(637);
    for (const auto &[rows, heads, depth] : shapes)
        for (const nk_norm_kind_t kind : {NK_NORM_LAYER, NK_NORM_RMS}) {
            CAPTURE(rows, heads, depth, kind);
            const Matrix x = random.matrix(NK_TYPE_BF16, rows, heads * depth);
            const Matrix residual = random.matrix(NK_TYPE_BF16, rows, heads * depth);
            const Matrix weight = random.matrix(NK_TYPE_BF16, 1, depth);
            const Matrix bias = random.matrix(NK_TYPE_BF16, 1, heads * depth);
            const auto results_in = [&](nk_type_t type, std::size_t sections) {
                const Stored y(x.converted(type), {Order::padded});
                const Stored sum(residual.converted(type));
                const Stored weights(weight.converted(type));
                const Stored biases(bias.converted(type));
                const nk_norm_t norm{sizeof norm,     kind,           0,           sections,
                                     weights.input(), biases.input(), sum.input(), sum.output()};
                succeed(nk_normalize(y.input(), &norm, y.output(), nullptr));
                return std::pair(y.read().converted(NK_TYPE_BF16), sum.read().converted(NK_TYPE_BF16));
            };
            CHECK((results_in(NK_TYPE_BF16, heads) == results_in(NK_TYPE_F32, heads)));
        }
}

TEST_CASE("Layer norm loses nothing to a common offset or to an outlier that comes first", "[layers]") {
    NormVariety variety(631);
    for (const std::size_t depth : {3, 384, 1000, 20001})
        for (const long double offset : {1e3L, -1e6L, 0x1p24L - 4}) {
            CAPTURE(depth, offset);
            Matrix x = reference::sum_in_f32(variety.matrix(NK_TYPE_F32, 3, depth, Fill::whole),
                                             Matrix(NK_TYPE_F32, 3, depth, {offset}));
            x.set(1, 0, 0);
            for (std::size_t column = 0; column < depth; ++column) x.set(2, column, offset + (column == 1 ? 1 : 0));
            variety.check_norm(x, norm_of(NK_NORM_LAYER, 1));
        }
}

TEST_CASE("Layer norm neither overflows nor underflows, and keeps a NaN to its head", "[layers]") {
    NormVariety variety(632);
    for (const long double size : {0.0F, FLT_TRUE_MIN, FLT_MIN, 1e-25F, 1e25F, FLT_MAX / 4, INFINITY, NAN}) {
        Matrix x(NK_TYPE_F32, 2, 70, {-4 * size, 3 * size, size, 4 * size});
        for (std::size_t column = 35; column < 70; ++column) x.set(1, column, FLT_MAX);
        CAPTURE(size);
        variety.check_norm(x, norm_of(NK_NORM_LAYER, 2));
        if (size > FLT_MIN) variety.check_norm(x, norm_of(NK_NORM_LAYER, 2, 1e-6F));
    }
}

TEST_CASE("A null norm is layer norm, and the kind RMS has the bits of nk_rms_norm", "[layers]") {
    expect_same(normalized(Matrix(NK_TYPE_F32, 1, 2, {3, 7}), nullptr), Matrix(NK_TYPE_F32, 1, 2, {-1, 1}));
    const Matrix x = Random(633).matrix(NK_TYPE_F32, 3, 1500);
    const Stored y(x);
    succeed(nk_rms_norm(y.input(), 1, nullptr, 0.5F, y.output(), nullptr));
    const nk_norm_t norm = norm_of(NK_NORM_RMS, 0, 0.5F);
    expect_same(normalized(x, &norm), y.read());
}

TEST_CASE("The softmax takes rows or heads of any length", "[layers][quick]") {
    NormVariety variety(634);
    for (const auto &[rows, heads, depth] : shapes)
        for (int round = 0; round < 4; ++round)
            variety.check_norm(variety.operand(rows, heads * depth), norm_of(NK_NORM_SOFTMAX, heads));
    variety.check_norm(Matrix(NK_TYPE_F32, 1, 150'001, {0.1L, 0.2L, -0.3L}), norm_of(NK_NORM_SOFTMAX, 1));
}

TEST_CASE("The softmax gives masked entries 0, even in a row of nothing else, and keeps NaN to its row", "[layers]") {
    NormVariety variety(635);
    for (const std::size_t depth : {5, 70, 2100})
        for (const long double rest : {-HUGE_VALL, -1e38L, -86.0L, 1.0L})
            for (const long double odd : {-HUGE_VALF, HUGE_VALF, NAN, FLT_MAX, 0.0F}) {
                CAPTURE(depth, rest, odd);
                Matrix x(NK_TYPE_F32, 3, depth, {rest, -HUGE_VALL, rest});
                x.set(0, 0, odd);
                x.set(2, depth - 1, odd);
                variety.check_norm(x, norm_of(NK_NORM_SOFTMAX, 1));
            }
    const nk_norm_t norm = norm_of(NK_NORM_SOFTMAX);
    expect_same(normalized(Matrix(NK_TYPE_F32, 2, 2, {-HUGE_VALL, 3, -HUGE_VALL, -HUGE_VALL}), &norm),
                Matrix(NK_TYPE_F32, 2, 2, {0, 1, 0, 0}));
}

TEST_CASE("A residual gives the bits of a separate sum, wherever the two outputs go", "[layers][quick]") {
    NormVariety variety(636);
    for (const auto &[rows, heads, depth] : shapes)
        for (const nk_norm_kind_t kind : kinds)
            for (std::size_t places = 0; places < 12; ++places) {
                const std::size_t y_at = places % 3;
                const std::size_t sum_at = places / 3;
                if (y_at == sum_at && y_at < 2) continue;
                const auto operand = [&, height = rows, width = heads * depth](std::size_t at) {
                    return y_at == at || sum_at == at ? variety.matrix(variety.real_type(), height, width)
                                                      : variety.operand(height, width);
                };
                const Matrix x = operand(0);
                variety.check_residual(x, operand(1), norm_of(kind, heads), y_at, sum_at);
            }
}

TEST_CASE("nk_normalize refuses bad arguments by name, and writes nothing", "[layers][once]") {
    const Matrix blank = unwritten(NK_TYPE_F32, 4, 6);
    const Stored x(blank);
    const Stored y(blank);
    const Stored sum(blank);
    const Stored integers(unwritten(NK_TYPE_I32, 4, 6));
    const Stored row(Matrix(NK_TYPE_F32, 1, 6));
    const Stored short_row(Matrix(NK_TYPE_F32, 1, 5));
    const auto changed = [](const Stored &stored, nk_type_t type, std::size_t rows) {
        nk_matrix_t matrix = *stored.input();
        matrix.type = type;
        matrix.rows = rows;
        return matrix;
    };
    const nk_matrix_t row_of_y = changed(y, NK_TYPE_F32, 1);
    const nk_matrix_t row_of_sum = changed(sum, NK_TYPE_F32, 1);
    const nk_matrix_t narrower_y = changed(y, NK_TYPE_BF16, 4);
    const nk_matrix_t narrower_sum = changed(sum, NK_TYPE_BF16, 4);
    nk_output_t narrower_x = *x.output();
    narrower_x.type = NK_TYPE_BF16;
    const auto refuses = [&](auto field, auto value, nk_status_t status, const char *name,
                             nk_norm_kind_t kind = NK_NORM_LAYER) {
        nk_norm_t norm{sizeof norm, kind, 0, 0, nullptr, nullptr, x.input(), sum.output()};
        norm.*field = value;
        expect_error(nk_normalize(x.input(), &norm, y.output(), nullptr), status, name);
    };
    for (const nk_norm_kind_t kind : {-1, 3}) refuses(&nk_norm_t::kind, kind, NK_ERROR_INVALID_OPTION, "kind");
    for (const float epsilon : {-1.0F, INFINITY, NAN})
        refuses(&nk_norm_t::epsilon, epsilon, NK_ERROR_OUT_OF_RANGE, "epsilon");
    refuses(&nk_norm_t::heads, 4U, NK_ERROR_SHAPE_MISMATCH, "heads");
    for (const auto &[field, name] : {std::pair{&nk_norm_t::weight, "weight"}, {&nk_norm_t::bias, "bias"}}) {
        refuses(field, short_row.input(), NK_ERROR_SHAPE_MISMATCH, name);
        refuses(field, x.input(), NK_ERROR_SHAPE_MISMATCH, name);
        refuses(field, &row_of_y, NK_ERROR_OVERLAP, name);
        refuses(field, &row_of_sum, NK_ERROR_OVERLAP, name);
        refuses(field, row.input(), NK_ERROR_INVALID_OPTION, name, NK_NORM_SOFTMAX);
    }
    refuses(&nk_norm_t::epsilon, 1.0F, NK_ERROR_INVALID_OPTION, "epsilon", NK_NORM_SOFTMAX);
    refuses(&nk_norm_t::residual, nullptr, NK_ERROR_NULL_POINTER, "residual");
    refuses(&nk_norm_t::residual, row.input(), NK_ERROR_SHAPE_MISMATCH, "residual");
    refuses(&nk_norm_t::residual, &narrower_y, NK_ERROR_OVERLAP, "residual");
    refuses(&nk_norm_t::residual, &narrower_sum, NK_ERROR_OVERLAP, "residual");
    refuses(&nk_norm_t::sum, row.output(), NK_ERROR_SHAPE_MISMATCH, "sum");
    refuses(&nk_norm_t::sum, integers.output(), NK_ERROR_UNSUPPORTED_TYPE, "sum");
    refuses(&nk_norm_t::sum, y.output(), NK_ERROR_OVERLAP, "sum");
    refuses(&nk_norm_t::sum, &narrower_x, NK_ERROR_OVERLAP, "sum");
    for (const Stored *stored : {&x, &y, &sum}) expect_same(stored->read(), blank);
}
