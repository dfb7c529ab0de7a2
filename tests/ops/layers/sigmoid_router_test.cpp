// The router that chooses by sigmoid plus bias, among the best groups of experts.
#include "variety.hpp"

#include <cmath>

using namespace support;

namespace {

nk_router_t router_of(std::size_t groups, std::size_t chosen_groups, float scale = 1) {
    return {sizeof(nk_router_t), nullptr, groups, chosen_groups, scale, 0};
}

// The sigmoids are those of nk_activate, whose accuracy has tests of its own. One more rounding gives the weights.
void check_router(LayerVariety &variety, const Matrix &logits, const Matrix *bias, nk_router_t router, std::size_t k) {
    const Stored scores(logits.converted(NK_TYPE_F32));
    succeed(nk_activate(NK_ACTIVATION_SIGMOID, scores.input(), scores.output(), nullptr));
    const Stored biases = variety.place(bias != nullptr ? *bias : logits);
    if (bias != nullptr) router.bias = biases.input();
    for (const nk_flags_t flags : {nk_flags_t{0}, nk_flags_t{NK_FLAG_RENORMALIZE}}) {
        CAPTURE(describe(logits), router.groups, router.chosen_groups, k, flags);
        const Stored source = variety.place(logits);
        const Stored ids = variety.place(unwritten(NK_TYPE_I32, logits.rows, k));
        const bool in_place = logits.type == NK_TYPE_F32 && k == logits.columns;
        const Stored weights = in_place ? source : variety.place(unwritten(NK_TYPE_F32, logits.rows, k));
        variety.run(
            [&](auto *options) {
                return nk_route_sigmoid(source.input(), &router, ids.output(), weights.output(), options);
            },
            flags);
        const reference::Routes expected = reference::route_by_scores(scores.read(), bias, router, k, flags != 0);
        expect_same(ids.read(), expected.ids);
        CHECK(reference::inaccuracy(weights.read(), expected.weights, 1) == "");
    }
}

} // namespace

TEST_CASE("The sigmoid router chooses with the bias, and weighs without it", "[layers][quick]") {
    LayerVariety variety(650);
    using Shape = std::array<std::size_t, 5>;
    for (const auto &[rows, experts, groups, chosen, k] :
         {Shape{0, 4, 2, 1, 2}, Shape{3, 4, 1, 1, 0}, Shape{2, 1, 1, 1, 1}, Shape{30, 256, 8, 4, 8},
          Shape{9, 160, 1, 1, 8}, Shape{5, 61, 61, 7, 7}, Shape{4, 35, 5, 5, 35}, Shape{2, 3003, 3, 2, 40}}) {
        const Matrix bias = variety.operand(1, experts);
        const Matrix whole_bias = variety.matrix(NK_TYPE_F16, 1, experts, Fill::whole);
        check_router(variety, variety.operand(rows, experts), &bias, router_of(groups, chosen, 2.5F), k);
        check_router(variety, variety.matrix(NK_TYPE_F32, rows, experts), nullptr, router_of(groups, chosen), k);
        check_router(variety, variety.matrix(NK_TYPE_BF16, rows, experts, Fill::whole), &whole_bias,
                     router_of(groups, chosen), k);
    }
}

TEST_CASE("The sigmoid router ranks NaN last, and never chooses from a dropped group", "[layers]") {
    LayerVariety variety(651);
    const std::vector<std::vector<long double>> patterns = {
        {0}, {-5}, {NAN}, {-HUGE_VALL}, {1, 2, 3, 4, NAN, 5, 6}, {HUGE_VALL, -HUGE_VALL, 30, -200, 0}};
    for (const std::vector<long double> &logits : patterns)
        for (const std::vector<long double> &biases : patterns) {
            const Matrix bias(NK_TYPE_F32, 1, 12, biases);
            for (const std::size_t chosen : {2, 4})
                check_router(variety, Matrix(NK_TYPE_F32, 2, 12, logits), &bias, router_of(4, chosen), 5);
        }
}

TEST_CASE("A null router has no bias, groups or scale", "[layers]") {
    const Stored logits(Matrix(NK_TYPE_F32, 1, 3, {0, -HUGE_VALL, HUGE_VALL}));
    const Stored ids(unwritten(NK_TYPE_I32, 1, 2));
    const Stored weights(unwritten(NK_TYPE_F32, 1, 2));
    succeed(nk_route_sigmoid(logits.input(), nullptr, ids.output(), weights.output(), nullptr));
    expect_same(ids.read(), Matrix(NK_TYPE_I32, 1, 2, {2, 0}));
    expect_same(weights.read(), Matrix(NK_TYPE_F32, 1, 2, {1, 0.5}));
}

TEST_CASE("The sigmoid router refuses bad arguments by name, and writes nothing", "[layers][once]") {
    const Stored logits(Matrix(NK_TYPE_F32, 2, 6));
    const Stored short_row(Matrix(NK_TYPE_F32, 1, 5));
    const Stored ids(unwritten(NK_TYPE_I32, 2, 3));
    const Stored weights(unwritten(NK_TYPE_F32, 2, 3));
    const nk_matrix_t in_weights{weights.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, 1, 6, 0, 0, 0};
    const auto refuses = [&](auto field, auto value, nk_status_t status, const char *name) {
        nk_router_t router = router_of(3, 2);
        router.*field = value;
        expect_error(nk_route_sigmoid(logits.input(), &router, ids.output(), weights.output(), nullptr), status, name);
    };
    refuses(&nk_router_t::bias, logits.input(), NK_ERROR_SHAPE_MISMATCH, "bias");
    refuses(&nk_router_t::bias, short_row.input(), NK_ERROR_SHAPE_MISMATCH, "bias");
    refuses(&nk_router_t::bias, &in_weights, NK_ERROR_OVERLAP, "bias");
    refuses(&nk_router_t::groups, 4U, NK_ERROR_SHAPE_MISMATCH, "groups");
    for (const std::size_t chosen : {1, 4})
        refuses(&nk_router_t::chosen_groups, chosen, NK_ERROR_OUT_OF_RANGE, "chosen_groups");
    for (const float scale : {INFINITY, NAN}) refuses(&nk_router_t::scale, scale, NK_ERROR_OUT_OF_RANGE, "scale");
    refuses(&nk_router_t::reserved, 1, NK_ERROR_INVALID_OPTION, "reserved");
    expect_same(ids.read(), unwritten(NK_TYPE_I32, 2, 3));
    expect_same(weights.read(), unwritten(NK_TYPE_F32, 2, 3));
}
