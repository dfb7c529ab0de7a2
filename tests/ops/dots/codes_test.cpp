// The narrow types through every kernel: each code, and the extreme values that overflow a sum that is too narrow.
#include "support/expect.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

using namespace support;
using reference::Code;
using reference::Format;
using reference::format_of;

namespace {

// With this many rows on the left, a kernel may decode the right operand ahead of its tiles.
constexpr std::size_t many_rows = 210;

// One row for each code, ignored bits included, but for bf16 subnormals, which may count as zero. The code's column
// varies with the row.
Matrix every_code(nk_type_t type, std::size_t depth) {
    const Format &format = format_of(type);
    Matrix matrix(type, std::max<std::size_t>(format.mask() + 1, 256), depth);
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        const Code code = row & format.mask();
        if (type == NK_TYPE_BF16 && std::fabs(decode(format, code)) < std::numeric_limits<float>::min()) continue;
        matrix.code(row, row % depth) = code;
    }
    return matrix;
}

// A column of each row's sum. One that starts from +0 is never -0.
Matrix row_sums(const Matrix &matrix, nk_type_t type) {
    Matrix sums(type, matrix.rows, 1);
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        double sum = 0;
        for (std::size_t k = 0; k < matrix.columns; ++k) sum += matrix.value(row, k);
        sums.set(row, 0, sum);
    }
    return sums;
}

void check_left_codes(const Kernel &kernel, std::size_t depth, bool singly) {
    const Product product{kernel, every_code(kernel.left, depth), Matrix(kernel.right, 1, depth, {1})};
    const Matrix expected = row_sums(product.a, kernel.result);
    expect_same(with_plain_nans(product.multiply()), expected);
    if (!singly) return;
    const Stored a(product.a);
    const Stored b(product.b, {Order::pack});
    const Stored c(product.unwritten_result());
    const nk_options_t options = make_options(kernel.flags);
    for (std::size_t row = 0; row < product.a.rows; ++row) {
        nk_matrix_t left = *a.input();
        nk_output_t result = *c.output();
        left.data = static_cast<std::uint8_t *>(a.data()) + row * a.stride();
        result.data = static_cast<std::uint8_t *>(c.data()) + row * c.stride();
        left.rows = result.rows = 1;
        succeed(nk_dots(&left, b.input(), &result, &options));
    }
    expect_same(with_plain_nans(c.read()), expected);
}

void check_right_codes(const Kernel &kernel, std::size_t depth, std::size_t rows) {
    const Product product{kernel, Matrix(kernel.left, rows, depth, {1}), every_code(kernel.right, depth)};
    Matrix expected = row_sums(product.counted_b(), kernel.result);
    std::swap(expected.rows, expected.columns);
    expect_same(with_plain_nans(product.multiply()), expected.cycled(rows));
}

// Rows of `low`, of `high`, and of the two by turns.
Matrix extreme_rows(nk_type_t type, std::size_t depth, long double low, long double high) {
    Matrix matrix = Matrix(type, 1, depth, {low, high}).cycled(3);
    matrix.put_rows(0, Matrix(type, 1, depth, {low}));
    matrix.put_rows(1, Matrix(type, 1, depth, {high}));
    return matrix;
}

// Beyond the range of every type of up to 8 bits, which all saturate.
constexpr long double beyond = 1e6;

Matrix extreme_rows(nk_type_t type, std::size_t depth) { return extreme_rows(type, depth, -beyond, beyond); }

// The rows of `a` alone, together, and repeated to `rows`.
void check_row_counts(const Product &product, std::size_t rows) {
    CAPTURE(describe(product.kernel), describe(product.a), rows);
    const Matrix c = product.multiply();
    expect_accurate(product, c);
    for (std::size_t row = 0; row < product.a.rows; ++row)
        expect_same(Product{product.kernel, product.a.row_range(row, 1), product.b}.multiply(), c.row_range(row, 1));
    expect_same(Product{product.kernel, product.a.cycled(rows), product.b}.multiply(), c.cycled(rows));
}

// The value of a type of up to 8 bits that is furthest from zero.
double extreme(nk_type_t type) {
    return Matrix(type, 1, 1, {format_of(type).is_signed ? -beyond : beyond}).value(0, 0);
}

nk_matrix_t one_row(const void *data, nk_type_t type, std::size_t depth) {
    return {data, type, NK_STORAGE_STRIDED, 1, depth, 0, 0, 0};
}

// The dot product of two rows of extreme values, which are too long to keep as reference matrices.
double extreme_dot(const Kernel &kernel, std::size_t depth) {
    const auto fill = [&](nk_type_t type) {
        const Stored byte(Matrix(type, 1, 8, {extreme(type)}));
        return Bytes(format_of(type).bytes(depth), *static_cast<const std::uint8_t *>(byte.data()));
    };
    const Bytes left = fill(kernel.left);
    const Bytes right = fill(kernel.right);
    const nk_matrix_t a = one_row(left.data(), kernel.left, depth);
    const nk_matrix_t b = one_row(right.data(), kernel.right, depth);
    const Stored c(unwritten(kernel.result, 1, 1));
    const nk_options_t options = make_options(kernel.flags);
    succeed(nk_dots(&a, &b, c.output(), &options));
    return c.read().value(0, 0);
}

void check_greatest_depths(std::size_t from, std::size_t to) {
    for (const Kernel &kernel : kernels()) {
        if (kernel.max_depth < from || kernel.max_depth >= to) continue;
        CAPTURE(describe(kernel));
        CHECK(extreme_dot(kernel, kernel.max_depth) ==
              extreme(kernel.left) * extreme(kernel.right) * static_cast<double>(kernel.max_depth));
    }
}

// Rows of bytes that fit 7 bits take a faster kernel on CPUs without VNNI.
struct SevenBits {
    int low;
    int high;
    std::vector<int> outside;
};

void for_each_byte_kernel(const std::function<void(const Kernel &, const SevenBits &)> &check) {
    for (const Kernel &kernel : kernels()) {
        if (kernel.left == NK_TYPE_I8) check(kernel, {-64, 63, {-65, 64, -128, 127}});
        if (kernel.left == NK_TYPE_U8) check(kernel, {0, 127, {128, 255}});
    }
}

} // namespace

TEST_CASE("Every code of up to 8 bits has its value in every kernel", "[dots][edges]") {
    for (const Kernel &kernel : kernels()) {
        CAPTURE(describe(kernel));
        const std::size_t depth = kernel.right == NK_TYPE_U1 ? 67 : 11; // over two groups, and prime
        if (format_of(kernel.left).bits <= 8) check_left_codes(kernel, depth, true);
        if (format_of(kernel.right).bits > 8) continue;
        check_right_codes(kernel, depth, 1);
        check_right_codes(kernel, depth, many_rows);
    }
}

TEST_CASE("Every code of 16 bits has its value in every kernel", "[dots][edges][slow]") {
    for (const Kernel &kernel : kernels()) {
        CAPTURE(describe(kernel));
        if (format_of(kernel.left).bits == 16) check_left_codes(kernel, 3, false);
        if (format_of(kernel.right).bits == 16) check_right_codes(kernel, 3, 1);
    }
}

TEST_CASE("Extreme values do not overflow a narrow running sum", "[dots][edges]") {
    for (const Kernel &kernel : kernels()) {
        if (format_of(kernel.left).bits > 8) continue;
        const auto check = [&](std::size_t depth, std::size_t rows) {
            check_row_counts({kernel, extreme_rows(kernel.left, depth), extreme_rows(kernel.right, depth)}, rows);
        };
        check(2501, many_rows);
        if (format_of(kernel.right).bits < 8) check(70'001, 4); // even a count of bits passes 2^16
    }
}

TEST_CASE("Bits are counted exactly where only their low or high nibbles are full", "[dots][edges]") {
    Random random(34);
    const Kernel kernel = kernel_for(NK_TYPE_U1, NK_TYPE_U1, NK_TYPE_U32);
    for (std::size_t trial = 0; trial < 60; ++trial) {
        const Shape shape{1 + random.below(27), 1 + random.below(70), 1 + random.below(1700)};
        Product product = random_product(random, kernel, shape);
        for (Matrix *matrix : {&product.a, &product.b})
            for (std::size_t row = 0; row < matrix->rows; ++row) {
                const std::size_t full = std::array{0x00, 0x0F, 0xF0, 0xFF}[random.below(4)];
                for (std::size_t k = random.below(2) * 512; k < shape.depth; ++k)
                    matrix->code(row, k) |= full >> k % 8 & 1;
            }
        const Matrix start = random.matrix(kernel.result, shape.rows, shape.columns);
        const Matrix *accumulated = trial % 3 == 0 ? &start : nullptr;
        CAPTURE(trial, shape.rows, shape.columns, shape.depth);
        expect_accurate(product, product.multiply({}, nullptr, accumulated), accumulated);
    }
}

TEST_CASE("Integer sums are exact at the greatest depth", "[dots][edges]") { check_greatest_depths(0, 1'000'000); }

TEST_CASE("Sums of 4-bit and 1-bit integers are exact at the greatest depth", "[dots][edges][slow]") {
    check_greatest_depths(1'000'000, UINT32_MAX); // u1 x u1 would need rows of 512 MiB
}

TEST_CASE("A depth beyond the greatest is refused before any element is read", "[dots][edges]") {
    for (const Kernel &kernel : kernels_and_distances(0)) {
        if (kernel.max_depth == SIZE_MAX) continue;
        CAPTURE(describe(kernel));
        const std::size_t depth = kernel.max_depth + 1;
        Reservation unreadable(depth);
        const nk_matrix_t a = one_row(unreadable.open(0, 0), kernel.left, depth);
        const nk_matrix_t b = one_row(a.data, kernel.right, depth);
        const Stored c(unwritten(kernel.result, 1, 1));
        const nk_options_t options = make_options(kernel.flags);
        expect_error(call_product(kernel.metric, &a, &b, c.output(), &options), NK_ERROR_DEPTH_OVERFLOW, "depth");
        expect_same(c.read(), unwritten(kernel.result, 1, 1));
    }
}

TEST_CASE("Floats that are multiplied as integers have no depth limit", "[dots][edges][slow]") {
    // The sums of 8 x e2m3 and of 2 x e2m1 pass 2^31 at these depths. A sum that wraps is off by more than its value;
    // one in f32 is off by at most depth u of it, and by half of that since its partial sums grow evenly.
    for (const auto &[type, depth] : {std::pair{NK_TYPE_E2M3, 700'000}, std::pair{NK_TYPE_E2M1, 15'000'000}}) {
        const double exact = extreme(type) * extreme(type) * depth;
        const double error = std::fabs(extreme_dot(kernel_for(type, type, NK_TYPE_F32), depth) - exact);
        CHECK(error <= exact * depth * 0x1p-25);
    }
}

TEST_CASE("Bytes that fit 7 bits are exact at their extremes", "[dots][edges]") {
    for_each_byte_kernel([](const Kernel &kernel, const SevenBits &range) {
        for (const std::size_t depth : {3, 67, 4099})
            check_row_counts(
                {kernel, extreme_rows(kernel.left, depth, range.low, range.high), extreme_rows(kernel.right, depth)},
                depth < 100 ? many_rows : 15);
    });
}

TEST_CASE("One byte that does not fit 7 bits is noticed anywhere", "[dots][edges]") {
    Random random(33);
    for_each_byte_kernel([&](const Kernel &kernel, const SevenBits &range) {
        for (const auto &[rows, columns, depth] :
             {Shape{1, 17, 131}, Shape{15, 3, 67}, Shape{many_rows, 3, 35}, Shape{2, 3, 4099}}) {
            Product product{kernel, extreme_rows(kernel.left, depth, range.low, range.high).cycled(rows),
                            extreme_rows(kernel.right, depth).cycled(columns)};
            const std::size_t step = rows < many_rows ? 1 : 41;
            for (std::size_t last = rows; last > 0; last -= std::min(step, last)) {
                for (const std::size_t position : {std::size_t{0}, depth / 2, depth - 1}) {
                    const std::size_t values = rows <= 2 ? 1 : 2;
                    for (const int value : share(range.outside, values, random.below(values))) {
                        CAPTURE(describe(kernel), last, position, value);
                        const Code kept = product.a.code(last - 1, position);
                        product.a.set(last - 1, position, value);
                        expect_accurate(product, product.multiply());
                        product.a.code(last - 1, position) = kept;
                    }
                }
            }
        }
    });
}
