// The spline, RMSNorm and the router, and what these and the activations refuse.
#include "support/catalog.hpp"
#include "variety.hpp"

#include <cfloat>
#include <cmath>

using namespace support;
using reference::inaccuracy;

namespace {

// The bounds of docs/accuracy.md, in units of 2^-24. At most 17 knots are within reach, and each addition rounds.
constexpr double norm_units = 3.01;
double spline_units(std::size_t knots) { return 8 + static_cast<double>(std::min<std::size_t>(knots, 17)); }
constexpr double router_units = 16;

struct Variety : LayerVariety {
    using LayerVariety::LayerVariety;

    void check_spline(const Matrix &x, const Matrix &coefficients, float lowest, float highest) {
        const Stored stored = place(coefficients);
        const auto expected = reference::spline(x, coefficients, lowest, highest);
        constexpr double dropped = 0x1p-100 * 2 * 60000; // two tails, and no type here has larger coefficients
        check_layer(
            x,
            [&](auto *input, auto *y, const nk_options_t *options) {
                return nk_spline(input, stored.input(), lowest, highest, y, options);
            },
            [&](const Matrix &y) { return inaccuracy(y, expected, spline_units(coefficients.columns), dropped); });
    }

    void check_norm(const Matrix &x, std::size_t heads, const Matrix *weight, float epsilon) {
        const Stored stored = place(weight != nullptr ? *weight : x);
        const auto expected = reference::rms_norm(x, heads, weight, epsilon);
        check_layer(
            x,
            [&](auto *input, auto *y, const nk_options_t *options) {
                return nk_rms_norm(input, heads, weight != nullptr ? stored.input() : nullptr, epsilon, y, options);
            },
            [&](const Matrix &y) { return inaccuracy(y, expected, norm_units); });
    }

    void check_router(const Matrix &logits, std::size_t k, bool in_place = false) {
        for (const nk_flags_t flags : {nk_flags_t{0}, nk_flags_t{NK_FLAG_RENORMALIZE}}) {
            const Stored source = place(logits);
            const Stored ids = place(unwritten(NK_TYPE_I32, logits.rows, k));
            const Stored weights = in_place ? source : place(unwritten(NK_TYPE_F32, logits.rows, k));
            run([&](auto *options) { return nk_route(source.input(), ids.output(), weights.output(), options); },
                flags);
            const reference::Routes expected = reference::route(logits, k, flags != 0);
            CAPTURE(describe(logits), k, flags);
            expect_same(ids.read(), expected.ids);
            CHECK(inaccuracy(weights.read(), expected.weights, router_units, 0x1p-125) == "");
        }
    }
};

} // namespace

TEST_CASE("The spline sums a Gaussian for each knot", "[layers][quick]") {
    Variety variety(620);
    for (const auto &[rows, channels, knots] : {Sizes{0, 4, 3}, Sizes{4, 0, 3}, Sizes{2, 5, 0}, Sizes{3, 17, 1},
                                                Sizes{200, 3, 2}, Sizes{18, 70, 8}, Sizes{2, 33, 75}}) {
        for (const auto &[lowest, highest] : {std::pair{-8.0F, 7.3F}, {2.0F, -1.0F}, {-100.0F, 5.0F}}) {
            CAPTURE(rows, channels, knots, lowest);
            const Matrix x = variety.operand(rows, channels);
            variety.check_spline(x, variety.operand(channels, knots), lowest, highest);
        }
    }
}

TEST_CASE("The spline takes extreme arguments and grids", "[layers]") {
    Variety variety(621);
    const Matrix x(NK_TYPE_F32, 3, 7, {0, HUGE_VALL, -HUGE_VALL, NAN, FLT_MAX, -FLT_MAX, 1e-44, 1e38, 2, -3e-45});
    const Matrix coefficients = variety.matrix(NK_TYPE_F32, 7, 5);
    variety.check_spline(x, coefficients, -FLT_MAX, FLT_MAX);
    variety.check_spline(x, coefficients, 0, FLT_TRUE_MIN);
    variety.check_spline(x, coefficients, -2, 2);
    variety.check_spline(x, coefficients.block(0, 7, 0, 1), 1, 1);
}

TEST_CASE("RMSNorm normalizes rows or heads, with any weight", "[layers][quick]") {
    Variety variety(622);
    for (const auto &[rows, heads, depth] :
         {Sizes{0, 2, 4}, Sizes{3, 2, 0}, Sizes{4, 1, 1}, Sizes{3, 9, 7}, Sizes{5, 3, 64}, Sizes{2, 1, 577},
          Sizes{2, 2, 1045}, Sizes{700, 2, 3}, Sizes{2, 50, 40}}) {
        for (int round = 0; round < 6; ++round) {
            CAPTURE(rows, heads, depth, round);
            const Matrix weight = variety.operand(1, round % 3 == 1 ? depth : heads * depth);
            variety.check_norm(variety.operand(rows, heads * depth), heads, round % 3 == 0 ? nullptr : &weight,
                               round < 3 ? 1e-5F : 0.75F);
        }
    }
    const Matrix nibbles = variety.matrix(NK_TYPE_I4, 2, 2090);
    const Matrix bits = variety.matrix(NK_TYPE_U1, 1, 2090);
    for (const std::size_t heads : {2, 110}) variety.check_norm(nibbles, heads, &bits, 0);
}

TEST_CASE("RMSNorm neither overflows nor underflows, and keeps a NaN to its head", "[layers]") {
    Variety variety(623);
    for (const long double size : {0.0F, FLT_TRUE_MIN, FLT_MIN, 1e-25F, 1e25F, FLT_MAX / 4, INFINITY, NAN}) {
        Matrix x(NK_TYPE_F32, 2, 70, {size, -3 * size, 0, 4 * size});
        for (std::size_t column = 35; column < 70; ++column) x.set(1, column, 2);
        CAPTURE(size);
        for (const float epsilon : {0.0F, FLT_TRUE_MIN, 1e-6F}) variety.check_norm(x, 2, nullptr, epsilon);
    }
}

TEST_CASE("The router gives the k largest of the softmax, with ties to the lower id", "[layers][quick]") {
    Variety variety(624);
    for (const auto &[rows, experts, k] :
         {Sizes{0, 4, 2}, Sizes{3, 4, 0}, Sizes{2, 1, 1}, Sizes{30, 8, 2}, Sizes{5, 61, 61}, Sizes{4, 256, 8},
          Sizes{2, 1024, 3}, Sizes{2, 1025, 1}, Sizes{1, 3100, 40}, Sizes{1, 2100, 1500}, Sizes{2, 20000, 2048},
          Sizes{3, 700, 33}}) {
        variety.check_router(variety.matrix(NK_TYPE_F32, rows, experts), k);
        variety.check_router(variety.matrix(NK_TYPE_BF16, rows, experts, Fill::whole), k);
        variety.check_router(variety.operand(rows, experts), k);
    }
    for (const std::size_t experts : {19, 1100})
        variety.check_router(variety.matrix(NK_TYPE_F32, 2, experts), experts, true);
}

TEST_CASE("The router ranks zeros as equal and NaN last, and gives hidden experts no weight", "[layers]") {
    Variety variety(625);
    const std::vector<std::vector<long double>> patterns = {{-0.0L, 0, -1, 0, -0.0L},
                                                            {NAN, 1, -HUGE_VALL, -NAN, 2},
                                                            {NAN},
                                                            {-HUGE_VALL},
                                                            {-HUGE_VALL, -HUGE_VALL, -500},
                                                            {1, HUGE_VALL, 2},
                                                            {-FLT_MAX, FLT_MAX, 0},
                                                            {1e-45, 3e-45, -1e-45}};
    for (const std::vector<long double> &pattern : patterns)
        for (const auto &[experts, k] : {std::pair{5, 2}, {5, 5}, {1030, 900}, {1500, 40}})
            variety.check_router(Matrix(NK_TYPE_F32, 1, experts, pattern), k);
}

TEST_CASE("Layer operations fit the smallest stack when every operand is converted and strided", "[layers]") {
    const Matrix ones(NK_TYPE_BF16, 2, 40, {1});
    const Stored x(ones, {Order::spread});
    const Stored coefficients(Matrix(NK_TYPE_F16, 40, 1, {2}), {Order::spread});
    const Stored y(ones.converted(NK_TYPE_F16), {Order::spread});
    const Stored sum(ones, {Order::spread});
    const Stored ids(unwritten(NK_TYPE_I32, 2, 2), {Order::spread});
    const Stored weights(unwritten(NK_TYPE_F32, 2, 2), {Order::spread});
    run_at_once(1, [&](std::size_t) {
        succeed(nk_gated(NK_ACTIVATION_TAN, x.input(), x.input(), y.output(), nullptr));
        succeed(nk_spline(x.input(), coefficients.input(), 0, 0, y.output(), nullptr));
        succeed(nk_clamped_swiglu(x.input(), x.input(), 1, 1, 1, y.output(), nullptr));
        for (const nk_norm_kind_t kind : {NK_NORM_LAYER, NK_NORM_SOFTMAX}) {
            const nk_norm_t norm{sizeof norm, kind, 0, 0, nullptr, nullptr, x.input(), sum.output()};
            succeed(nk_normalize(x.input(), &norm, y.output(), nullptr));
        }
        succeed(nk_route_sigmoid(x.input(), nullptr, ids.output(), weights.output(), nullptr));
        succeed(nk_rms_norm(x.input(), 1, nullptr, 0, y.output(), nullptr));
        succeed(nk_route(x.input(), ids.output(), weights.output(), nullptr));
    });
    expect_same(y.read(), ones.converted(NK_TYPE_F16));
    expect_same(weights.read(), Matrix(NK_TYPE_F32, 2, 2, {1.0L / 40}));
}

TEST_CASE("Norms of long rows fit the smallest stack when every operand is converted and strided", "[layers]") {
    const Matrix ones(NK_TYPE_BF16, 1, 3000, {1});
    const Stored x(ones, {Order::spread});
    const Stored y(unwritten(NK_TYPE_BF16, 1, 3000), {Order::spread});
    const Stored sum(ones, {Order::spread});
    const nk_norm_t norm{sizeof norm, NK_NORM_LAYER, 0, 0, x.input(), x.input(), x.input(), sum.output()};
    run_at_once(1, [&](std::size_t) { succeed(nk_normalize(x.input(), &norm, y.output(), nullptr)); });
    expect_same(y.read(), ones);
}

TEST_CASE("Layer operations refuse bad arguments by name, and write nothing", "[layers][once]") {
    const auto zeros = [](std::size_t rows, std::size_t columns) { return Stored(Matrix(NK_TYPE_F32, rows, columns)); };
    const Stored input = zeros(4, 6);
    const Stored other = zeros(6, 3);
    const Stored short_row = zeros(1, 3);
    const Stored packed(Matrix(NK_TYPE_F32, 4, 6), {Order::pack});
    const Stored output(unwritten(NK_TYPE_F32, 4, 6));
    const Stored ids(unwritten(NK_TYPE_I32, 4, 6));
    const nk_matrix_t *x = input.input();
    const nk_output_t *y = output.output();
    nk_matrix_t inside_y = *other.input();
    inside_y.data = y->data;
    nk_matrix_t row_of_y = *output.input();
    row_of_y.rows = 1;
    nk_matrix_t narrower_y = *output.input();
    narrower_y.type = NK_TYPE_BF16;
    const nk_options_t flagged = make_options(NK_FLAG_RENORMALIZE);

    expect_error(nk_activate(catalog::activation_count(), x, y, nullptr), NK_ERROR_INVALID_OPTION, "activation");
    expect_error(nk_activate(0, nullptr, y, nullptr), NK_ERROR_NULL_POINTER, "x");
    expect_error(nk_activate(0, x, nullptr, nullptr), NK_ERROR_NULL_POINTER, "y");
    expect_error(nk_activate(0, packed.input(), y, nullptr), NK_ERROR_INVALID_OPTION, "x");
    expect_error(nk_activate(0, x, ids.output(), nullptr), NK_ERROR_UNSUPPORTED_TYPE, "y");
    expect_error(nk_activate(0, other.input(), y, nullptr), NK_ERROR_SHAPE_MISMATCH, "y");
    expect_error(nk_activate(0, &narrower_y, y, nullptr), NK_ERROR_OVERLAP, "x");
    CHECK(nk_activate(0, x, y, &flagged) != NK_SUCCESS);

    expect_error(nk_gated(-1, x, x, y, nullptr), NK_ERROR_INVALID_OPTION, "activation");
    expect_error(nk_gated(0, x, nullptr, y, nullptr), NK_ERROR_NULL_POINTER, "up");
    expect_error(nk_gated(0, x, other.input(), y, nullptr), NK_ERROR_SHAPE_MISMATCH, "up");
    expect_error(nk_gated(0, x, &narrower_y, y, nullptr), NK_ERROR_OVERLAP, "up");

    expect_error(nk_spline(x, x, 0, 1, y, nullptr), NK_ERROR_SHAPE_MISMATCH, "coefficients");
    expect_error(nk_spline(x, &inside_y, 0, 1, y, nullptr), NK_ERROR_OVERLAP, "coefficients");
    expect_error(nk_spline(x, other.input(), 1, 1, y, nullptr), NK_ERROR_OUT_OF_RANGE, "grid_min");
    expect_error(nk_spline(x, other.input(), NAN, 1, y, nullptr), NK_ERROR_OUT_OF_RANGE, "grid_min");
    expect_error(nk_spline(x, other.input(), 0, INFINITY, y, nullptr), NK_ERROR_OUT_OF_RANGE, "grid_max");

    for (const std::size_t heads : {0, 4, 7})
        expect_error(nk_rms_norm(x, heads, nullptr, 0, y, nullptr), NK_ERROR_SHAPE_MISMATCH, "heads");
    for (const float epsilon : {-1.0F, INFINITY, NAN})
        expect_error(nk_rms_norm(x, 1, nullptr, epsilon, y, nullptr), NK_ERROR_OUT_OF_RANGE, "epsilon");
    expect_error(nk_rms_norm(x, 3, short_row.input(), 0, y, nullptr), NK_ERROR_SHAPE_MISMATCH, "weight");
    expect_error(nk_rms_norm(x, 1, x, 0, y, nullptr), NK_ERROR_SHAPE_MISMATCH, "weight");
    expect_error(nk_rms_norm(x, 1, &row_of_y, 0, y, nullptr), NK_ERROR_OVERLAP, "weight");

    nk_output_t ids_in_y = *ids.output();
    ids_in_y.data = y->data;
    expect_error(nk_route(x, y, y, nullptr), NK_ERROR_UNSUPPORTED_TYPE, "ids");
    expect_error(nk_route(x, ids.output(), ids.output(), nullptr), NK_ERROR_UNSUPPORTED_TYPE, "weights");
    expect_error(nk_route(other.input(), ids.output(), y, nullptr), NK_ERROR_SHAPE_MISMATCH, "ids");
    expect_error(nk_route(x, ids.output(), other.output(), nullptr), NK_ERROR_SHAPE_MISMATCH, "weights");
    expect_error(nk_route(zeros(4, 5).input(), ids.output(), y, nullptr), NK_ERROR_OUT_OF_RANGE, "ids");
    expect_error(nk_route(x, &ids_in_y, y, nullptr), NK_ERROR_OVERLAP, "ids");
    expect_error(nk_route(&narrower_y, ids.output(), y, nullptr), NK_ERROR_OVERLAP, "weights");

    expect_same(output.read(), unwritten(NK_TYPE_F32, 4, 6));
    expect_same(ids.read(), unwritten(NK_TYPE_I32, 4, 6));
}
