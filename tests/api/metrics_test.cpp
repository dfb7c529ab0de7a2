// Which metrics each pair of types has, the types of their results, and the refusal of all others.
#include "support/expect.hpp"

#include <map>

using namespace support;

namespace {

// The widest result of each metric between two types.
std::map<std::array<std::int32_t, 3>, nk_type_t> offered_results() {
    std::vector<Kernel> table = distance_kernels();
    for (const Kernel &kernel : kernels()) table.push_back(kernel);
    std::map<std::array<std::int32_t, 3>, nk_type_t> results;
    for (const Kernel &kernel : table) {
        nk_type_t &result = results[{kernel.metric, kernel.left, kernel.right}];
        if (result != NK_TYPE_F64) result = kernel.result;
    }
    return results;
}

// Both general calls give `status` for rows of one type, and write nothing.
void expect_refusal(nk_metric_t metric, nk_type_t type, nk_type_t result, nk_flags_t flags, nk_status_t status,
                    const std::string &argument) {
    CAPTURE(metric, type, result, flags);
    const Stored vectors(Matrix(type, 3, 9));
    const Stored c(unwritten(result, 3, 3));
    const nk_options_t options = make_options(flags);
    expect_error(nk_distances(metric, vectors.input(), vectors.input(), c.output(), &options), status, argument);
    expect_error(nk_distances_symmetric(metric, vectors.input(), c.output(), &options), status, argument);
    expect_same(c.read(), unwritten(result, 3, 3));
}

} // namespace

TEST_CASE("Each metric has a result type for just the pairs of types that it takes", "[distances][once]") {
    const auto offered = offered_results();
    const nk_type_t beyond = reference::formats().back().type + 1;
    for (nk_metric_t metric = NK_METRIC_DOT; metric <= NK_METRIC_JACCARD; ++metric) {
        for (nk_type_t left = -1; left <= beyond; ++left) {
            for (nk_type_t right = -1; right <= beyond; ++right) {
                CAPTURE(metric, left, right);
                const auto found = offered.find({metric, left, right});
                nk_type_t result = NK_TYPE_NONE;
                const nk_status_t status = nk_result_type(metric, left, right, &result);
                CHECK(status == (found == offered.end() ? NK_ERROR_UNSUPPORTED_TYPE : NK_SUCCESS));
                CHECK(result == (found == offered.end() ? NK_TYPE_NONE : found->second));
            }
        }
    }
    expect_error(nk_result_type(NK_METRIC_DOT, NK_TYPE_F32, NK_TYPE_F32, nullptr), NK_ERROR_NULL_POINTER, "result");
}

TEST_CASE("Unknown metrics are refused", "[distances][bad-input][once]") {
    for (const nk_metric_t metric : {-1, NK_METRIC_JACCARD + 1, INT32_MAX, INT32_MIN}) {
        nk_type_t result = NK_TYPE_NONE;
        expect_error(nk_result_type(metric, NK_TYPE_F32, NK_TYPE_F32, &result), NK_ERROR_INVALID_OPTION, "metric");
        expect_refusal(metric, NK_TYPE_F32, NK_TYPE_F32, 0, NK_ERROR_INVALID_OPTION, "metric");
    }
}

TEST_CASE("Distances refuse types that do not suit the metric", "[distances][bad-input][once]") {
    constexpr nk_status_t unsupported = NK_ERROR_UNSUPPORTED_TYPE;
    expect_refusal(NK_METRIC_HAMMING, NK_TYPE_U8, NK_TYPE_U32, 0, unsupported, "u8");
    expect_refusal(NK_METRIC_JACCARD, NK_TYPE_F32, NK_TYPE_F32, 0, unsupported, "f32");
    expect_refusal(NK_METRIC_HAMMING, NK_TYPE_U1, NK_TYPE_F32, 0, unsupported, "c");
    expect_refusal(NK_METRIC_JACCARD, NK_TYPE_U1, NK_TYPE_U32, 0, unsupported, "c");
    expect_refusal(NK_METRIC_SQUARED_EUCLIDEAN, NK_TYPE_I8, NK_TYPE_I32, 0, unsupported, "c");
    expect_refusal(NK_METRIC_EUCLIDEAN, NK_TYPE_F64, NK_TYPE_F32, 0, unsupported, "c");
    expect_refusal(NK_METRIC_ANGULAR, NK_TYPE_BF16, NK_TYPE_F64, 0, unsupported, "c");
}

TEST_CASE("The dot metric gives the bits of nk_dots", "[distances]") {
    Random random(96);
    for (const Kernel &kernel : kernels()) {
        CAPTURE(describe(kernel));
        const Product product = random_product(random, kernel, {19, 19, 37});
        const Stored a(product.a);
        const Stored b(product.b);
        const Stored c(product.unwritten_result());
        const nk_options_t options = make_options(kernel.flags);
        succeed(nk_distances(NK_METRIC_DOT, a.input(), b.input(), c.output(), &options));
        expect_same(c.read(), product.multiply());
        if (kernel.left != kernel.right) continue;
        const Stored upper(product.unwritten_result());
        succeed(nk_distances_symmetric(NK_METRIC_DOT, a.input(), upper.output(), &options));
        expect_same(upper.read(), upper_triangle(symmetric_result(kernel, product.a)));
    }
}
