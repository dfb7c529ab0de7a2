// Depths at which one running f32 sum would lose its digits or stop growing, in dot products and in gemm.
#include "support/expect.hpp"

#include <cmath>

using namespace support;

namespace {

nk_matrix_t one_row(const void *data, nk_type_t type, std::size_t depth) {
    return {data, type, NK_STORAGE_STRIDED, 1, depth, 0, 0, 0};
}

// The dot product with itself of a row in which one byte, or one pair of bytes, repeats.
float square_of(nk_type_t type, std::uint16_t pattern, std::size_t depth) {
    const std::vector<std::uint16_t> row(depth * nk_type_bits(type) / 16 + 1, pattern);
    const nk_matrix_t matrix = one_row(row.data(), type, depth);
    float result = 0;
    const nk_output_t output{&result, NK_TYPE_F32, 0, 1, 1, 0, 0};
    succeed(nk_dots(&matrix, &matrix, &output, nullptr));
    return result;
}

// x^T x for x of [depth, 2], and then x^T times its first column by gemv.
std::array<float, 6> gram_of(const std::vector<float> &x, const nk_options_t *options = nullptr) {
    const std::size_t depth = x.size() / 2;
    std::array<float, 6> results{};
    const nk_tensor_t tall{x.data(), NK_TYPE_F32, 2, {depth, 2}, {}};
    const nk_tensor_t wide{x.data(), NK_TYPE_F32, 2, {2, depth}, {4, 8}};
    const nk_tensor_t column{x.data(), NK_TYPE_F32, 1, {depth}, {8}};
    const nk_output_tensor_t square{results.data(), NK_TYPE_F32, 2, {2, 2}, {}};
    const nk_output_tensor_t vector{&results[4], NK_TYPE_F32, 1, {2}, {}};
    succeed(nk_blas_matmul(&wide, &tall, &square, options));
    succeed(nk_blas_gemv(nullptr, &wide, &column, nullptr, &vector, options));
    return results;
}

} // namespace

TEST_CASE("Small floats that are whole numbers stay exact beyond the depth of integer sums", "[dots][edges][slow]") {
    for (const std::size_t depth : {596'523, 596'524, 2'000'001})
        CHECK(square_of(NK_TYPE_E2M3, 0x1F1F, depth) == static_cast<float>(7.5 * 7.5 * static_cast<double>(depth)));
    for (const std::size_t depth : {14'913'080, 14'913'081})
        CHECK(square_of(NK_TYPE_E2M1, 0x7777, depth) == static_cast<float>(36 * static_cast<double>(depth)));
}

TEST_CASE("A dot product of ones counts past 2^24", "[dots][edges][slow]") {
    constexpr std::size_t depth = 17'000'000;
    CHECK(square_of(NK_TYPE_BF16, 0x3F80, depth) == depth);
    CHECK(square_of(NK_TYPE_F16, 0x3C00, depth) == depth);
    CHECK(square_of(NK_TYPE_E4M3, 0x3838, depth) == depth);
}

TEST_CASE("A product that is summed in pieces has the same bits by every route", "[dots][same-bits][slow]") {
    Random random(950);
    for (const nk_type_t right : {NK_TYPE_F32, NK_TYPE_E5M2, NK_TYPE_U1}) {
        const Kernel kernel = kernel_for(NK_TYPE_F32, right, NK_TYPE_F32);
        const Product product = random_product(random, kernel, {14, 35, 70'001});
        const Matrix whole = product.multiply();
        expect_accurate(product, whole);
        for_each_route(product, [&](const Matrix &c) { expect_same(c, whole); });
        expect_same(Product{kernel, product.a.row_range(13, 1), product.b}.multiply(), whole.row_range(13, 1));
    }
}

TEST_CASE("gemm and the transposed gemv count past 2^24", "[blas][edges][once][slow]") {
    for (const float result : gram_of(std::vector<float>(40'000'000, 1))) CHECK(result == 20'000'000);
}

TEST_CASE("gemm and the transposed gemv keep their digits over a million terms", "[blas][slow]") {
    Random random(951);
    std::vector<float> x(2'000'000);
    for (float &value : x) value = std::ldexp(static_cast<float>(random.below(1 << 24)), -24);
    const std::array<float, 6> results = gram_of(x);
    // 1,300 pieces are added in f32, and their roundings add up like a random walk: about 10 x 2^-24.
    constexpr double tolerance = 32 * 0x1p-24;
    for (std::size_t index = 0; index < 4; ++index) {
        double exact = 0;
        for (std::size_t row = 0; row < x.size(); row += 2) exact += double{x[row + index / 2]} * x[row + index % 2];
        CHECK(std::abs(results[index] - exact) < tolerance * exact);
    }
    CHECK((results[4] == results[0] && results[5] == results[2]));
    const Pool pool = make_pool(3);
    const nk_options_t options = make_options(0, nk_pool_executor(pool.get()));
    CHECK(gram_of(x, &options) == results);
}
