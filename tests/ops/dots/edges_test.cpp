// Inputs on which libraries of this kind have gone wrong, each with one row and many, packed and not, threaded and not.
#include "support/expect.hpp"

#include <cmath>
#include <limits>

using namespace support;
using reference::format_of;

namespace {

using Values = std::vector<long double>;

// Rows that all repeat `left`, against rows that all repeat `right`.
void expect_dot(const Kernel &kernel, std::size_t depth, const Values &left, const Values &right, long double dot) {
    const std::size_t columns = depth < 10'000 ? 17 : 2;
    for (const std::size_t rows : {1, 7}) {
        const Product product{kernel, Matrix(kernel.left, rows, depth, left),
                              Matrix(kernel.right, columns, depth, right)};
        for_each_route(product, [&](const Matrix &c) { expect_same(c, Matrix(kernel.result, rows, columns, {dot})); });
    }
}

} // namespace

TEST_CASE("Empty shapes give zeros or write nothing, and need no data", "[dots][edges]") {
    for (const Kernel &kernel : kernels_and_distances(0)) {
        expect_dot(kernel, 0, {1}, {1}, 0);
        for (const auto &[rows, columns, depth] : {Shape{0, 5, 3}, Shape{5, 0, 3}, Shape{5, 3, 0}, Shape{0, 0, 0}}) {
            CAPTURE(describe(kernel), rows, columns, depth);
            const Product product{kernel, Matrix(kernel.left, rows, depth), Matrix(kernel.right, columns, depth)};
            const Matrix zeros(kernel.result, rows, columns);
            expect_same(product.multiply(), zeros);

            const Stored a(product.a);
            const Stored b(product.b);
            const Stored c(product.unwritten_result());
            nk_matrix_t left = *a.input();
            nk_matrix_t right = *b.input();
            nk_output_t result = *c.output();
            if (product.a.codes.empty()) left.data = nullptr;
            if (product.b.codes.empty()) right.data = nullptr;
            if (zeros.codes.empty()) result.data = nullptr;
            succeed(call_product(kernel.metric, &left, &right, &result, nullptr));
            expect_same(c.read(), zeros);
        }
    }
}

TEST_CASE("Byte products do not saturate", "[dots][edges]") {
    expect_dot(kernel_for(NK_TYPE_U8, NK_TYPE_I8, NK_TYPE_I32), 2, {255}, {127}, 64770);
    expect_dot(kernel_for(NK_TYPE_I8, NK_TYPE_U8, NK_TYPE_I32), 2, {127}, {255}, 64770);
    expect_dot(kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32), 2, {-128}, {-128}, 32768);
}

TEST_CASE("Unsigned sums pass the signed limit", "[dots][edges]") {
    expect_dot(kernel_for(NK_TYPE_U8, NK_TYPE_U8, NK_TYPE_U32), 33'026, {255}, {255}, 2'147'515'650);
}

TEST_CASE("Accumulated integers wrap around", "[dots][edges]") {
    const Product product{kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32), Matrix(NK_TYPE_I8, 7, 2, {1}),
                          Matrix(NK_TYPE_I8, 17, 2, {1})};
    const Matrix start(NK_TYPE_I32, 7, 17, {INT32_MAX});
    expect_same(product.multiply({}, nullptr, &start), Matrix(NK_TYPE_I32, 7, 17, {INT32_MIN + 1}));
}

TEST_CASE("Sums are wider than their inputs", "[dots][edges]") {
    for (const Kernel &kernel : kernels()) expect_dot(kernel, 4096, {1}, {1}, 4096);
    expect_dot(kernel_for(NK_TYPE_F16, NK_TYPE_F16, NK_TYPE_F32), 2, {65504}, {65504}, 2.0L * 65504 * 65504);
    expect_dot(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F64), 3, {0x1p30, 1, -0x1p30}, {1}, 1);
    expect_dot(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F64), 2, {0x1p100}, {0x1p100}, 0x1p201);
}

TEST_CASE("Rows of f32 are not rounded to the type of a narrower pack", "[dots][edges]") {
    for (const Kernel &kernel : kernels())
        if (kernel.left == NK_TYPE_F32) expect_dot(kernel, 2, {1 + 0x1p-23, -1}, {1}, 0x1p-23);
}

TEST_CASE("Signed bits count as -1 and +1", "[dots][edges]") {
    for (const auto &[left, result] : {std::pair{NK_TYPE_I8, NK_TYPE_I32}, std::pair{NK_TYPE_F32, NK_TYPE_F32}}) {
        expect_dot(kernel_for(left, NK_TYPE_U1, result), 3, {1, 10, 100}, {1, 0, 1}, 101);
        expect_dot(kernel_for(left, NK_TYPE_U1, result, NK_FLAG_SIGNED_BITS), 3, {1, 10, 100}, {1, 0, 1}, 91);
    }
}

TEST_CASE("Compensated sums keep what products and sums round away", "[dots][edges]") {
    const Kernel kernel = kernel_for(NK_TYPE_F64, NK_TYPE_F64, NK_TYPE_F64, NK_FLAG_COMPENSATED);
    expect_dot(kernel, 3, {0x1p80, 1, -0x1p80}, {1}, 1);
    expect_dot(kernel, 2, {1 + 0x1p-40, -1}, {1 - 0x1p-40, 1}, -0x1p-80);
    // Products of 62 bits, then their rounded values negated. What remains are the rounding errors: whole numbers so
    // small that a second double sums them exactly, however far apart the terms that cancel lie.
    Random random(32);
    for (const std::size_t count : {1, 20, 2050}) {
        Values left(2 * count);
        Values right(2 * count, -1);
        long double errors = 0;
        for (std::size_t k = 0; k < count; ++k) {
            left[k] = random.below(INT32_MAX);
            right[k] = random.below(INT32_MAX);
            left[count + k] = static_cast<double>(left[k] * right[k]);
            errors += left[k] * right[k] - left[count + k];
        }
        expect_dot(kernel, 2 * count, left, right, errors);
    }
}

TEST_CASE("Subnormal inputs and results are kept", "[dots][edges]") {
    expect_dot(kernel_for(NK_TYPE_F64, NK_TYPE_F64, NK_TYPE_F64), 3, {0x1p-1074L}, {1}, 0x3p-1074L);
    expect_dot(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), 3, {1}, {0x1p-149}, 0x3p-149);
    expect_dot(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F64), 3, {0x1p-149}, {0x1p-149}, 0x3p-298);
    expect_dot(kernel_for(NK_TYPE_F16, NK_TYPE_F16, NK_TYPE_F32), 3, {0x1p-24}, {0x1p-24}, 0x3p-48);
}

TEST_CASE("An output full of NaN is not read", "[dots][edges]") {
    REQUIRE(std::isnan(unwritten(NK_TYPE_F32, 1, 1).value(0, 0)));
    for (const Kernel &kernel : kernels()) expect_dot(kernel, 3, {1}, {1}, 3);
}

TEST_CASE("Padding does not turn an infinity into NaN", "[dots][edges]") {
    const long double infinity = std::numeric_limits<long double>::infinity();
    for (const Kernel &kernel : kernels()) {
        if (format_of(kernel.left).has_infinity()) expect_dot(kernel, 3, {1, 1, infinity}, {1}, infinity);
        if (format_of(kernel.right).has_infinity()) expect_dot(kernel, 3, {-1}, {1, 1, infinity}, -infinity);
    }
}

TEST_CASE("A NaN spoils its own row or column and no other", "[dots][edges]") {
    const long double nan = std::numeric_limits<long double>::quiet_NaN();
    Random random(30);
    std::vector<Kernel> table = distance_kernels();
    for (const Kernel &kernel : kernels()) table.push_back(kernel);
    for (const Kernel &kernel : table) {
        if (!format_of(kernel.left).has_nan()) continue;
        for (const std::size_t position : {0, 36}) {
            Product product = random_product(random, kernel, {15, 35, 37});
            Matrix expected = product.multiply();
            product.a.set(4, position, nan);
            expected.put_rows(4, Matrix(kernel.result, 1, expected.columns, {nan}));
            if (format_of(kernel.right).has_nan()) {
                product.b.set(17, position, nan);
                for (std::size_t row = 0; row < expected.rows; ++row) expected.set(row, 17, nan);
            }
            for_each_route(product, [&](const Matrix &c) { expect_same(with_plain_nans(c), expected); });
        }
    }
}

TEST_CASE("Rows more than 4 GiB apart give the compact answer", "[dots][edges]") {
    constexpr std::size_t rows = 3;
    constexpr std::size_t far = std::size_t{1} << 32;
    constexpr std::size_t stride = far + 64;
    Random random(31);
    for (const Kernel &kernel : kernels_and_distances(1)) {
        CAPTURE(describe(kernel));
        const Product product = random_product(random, kernel, {rows, rows, 37});
        std::vector<Reservation> mappings;
        const auto scatter = [&](const Matrix &matrix) {
            Reservation &mapping = mappings.emplace_back(rows * far);
            std::array<std::uint8_t *, rows> starts{};
            for (std::size_t i = 0; i < rows; ++i) {
                starts.at(i) = mapping.open(i * far, 4096) + i * (stride - far);
                for (std::size_t j = 0; j < matrix.columns; ++j)
                    store_code(matrix.format(), starts.at(i), j, matrix.code(i, j));
            }
            return starts.front();
        };
        Matrix result = product.unwritten_result();
        std::uint8_t *result_data = scatter(result);
        const nk_matrix_t a{scatter(product.a), kernel.left, NK_STORAGE_STRIDED, rows, 37, stride, 0, 0};
        const nk_matrix_t b{scatter(product.b), kernel.right, NK_STORAGE_STRIDED, rows, 37, stride, 0, 0};
        const nk_output_t c{result_data, kernel.result, 0, rows, rows, stride, 0};
        const nk_options_t options = make_options(kernel.flags);
        succeed(call_product(kernel.metric, &a, &b, &c, &options));
        for (std::size_t i = 0; i < rows; ++i)
            for (std::size_t j = 0; j < rows; ++j)
                result.code(i, j) = load_code(result.format(), result_data + i * stride, j);
        expect_same(result, product.multiply());
    }
}
