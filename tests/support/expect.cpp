// Each assertion reports the first thing that is wrong.
#include "support/expect.hpp"

#include "reference/distances.hpp"
#include "reference/dots.hpp"

#include <algorithm>
#include <cctype>

namespace support {
namespace {

void expect_none(const std::string &problem) {
    INFO(problem);
    REQUIRE(problem.empty());
}

// The words of a text, each between spaces. "a_stride" and "a->data" both have the word "a".
std::string words(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
    return " " + text + " ";
}

} // namespace

void expect_same(const Matrix &actual, const Matrix &expected) { expect_none(difference(actual, expected)); }

void expect_same(const Bytes &actual, const Bytes &expected) {
    REQUIRE(actual.size() == expected.size());
    // This file is not optimized, so only the comparison of whole vectors is fast.
    const auto stop =
        actual == expected ? actual.end() : std::mismatch(actual.begin(), actual.end(), expected.begin()).first;
    const auto equal_bytes = stop - actual.begin();
    REQUIRE(static_cast<std::size_t>(equal_bytes) == actual.size());
}

void expect_accurate(const Product &product, const Matrix &c, const Matrix *start) {
    const nk_metric_t metric = product.kernel.metric;
    expect_none(metric == NK_METRIC_DOT ? product_error(product.a, product.counted_b(), c, start)
                                        : distance_error(metric, product.a, product.counted_b(), c));
}

void for_each_route(const Product &product, const std::function<void(const Matrix &)> &check) {
    const Pool pool = make_pool(3);
    for (const Order order : {Order::pack, Order::compact}) {
        CAPTURE(describe(product.kernel), describe(product.a), describe(Layout{order}));
        const StoredProduct stored(product, {{}, {order}, {}});
        check(stored.multiply());
        check(stored.multiply(nk_pool_executor(pool.get())));
    }
}

void expect_error(nk_status_t status, nk_status_t expected, const std::string &argument) {
    const std::string message = nk_last_error();
    CAPTURE(message, argument);
    CHECK(std::string(nk_status_name(status)) == nk_status_name(expected));
    if (status != NK_SUCCESS) CHECK(words(message).find(words(argument)) != std::string::npos);
}

} // namespace support
