// BLAS in i64: a result that fits is exact, whichever engine the operands allow, and one that does not changes nothing.
#include "ops/blas/calls.hpp"

#include "support/float_mode.hpp"

using namespace support;
using reference::exact_gemm;
using reference::transposed;

namespace {

constexpr nk_type_t i64 = NK_TYPE_I64;
constexpr std::int64_t one = NK_Q10_ONE;

constexpr std::int64_t power(int exponent) { return std::int64_t{1} << exponent; }

using Range = std::array<std::int64_t, 2>;

// On either side of what int8, int16, exact f64 sums, 32-bit multiplies and 64-bit lanes can hold.
constexpr std::array<Range, 14> ranges = {{{-128, 127},
                                           {-129, 128},
                                           {0, 255},
                                           {-1000, 1000},
                                           {-32768, 32767},
                                           {power(23) - 9, power(23) + 9},
                                           {-power(26), power(26)},
                                           {power(26) - 9, power(26) + 9},
                                           {-power(31), power(31) - 1},
                                           {power(31) - 9, power(31) + 9},
                                           {0, power(32)},
                                           {-power(40), power(40)},
                                           {-power(53) - 1, power(53) + 1},
                                           {INT64_MIN, INT64_MAX}}};

Matrix within(Random &random, std::size_t rows, std::size_t columns, const Range &range) {
    return reference::confined(random.matrix(i64, rows, columns), range[0], range[1]);
}

Matrix integers(std::size_t rows, std::size_t columns, std::initializer_list<std::int64_t> values) {
    Matrix matrix(i64, rows, columns);
    for (std::size_t index = 0; index < matrix.codes.size(); ++index)
        matrix.codes[index] = static_cast<reference::Code>(values.begin()[index % values.size()]);
    return matrix;
}

// Whether there was a result to expect, rather than an overflow.
bool expect_exact(Random &random, const TensorCall &call, const std::optional<Matrix> &expected) {
    INFO(describe(call));
    const Outcome outcome = StoredCall(call, random).run();
    CHECK(outcome.status == (expected ? NK_SUCCESS : NK_ERROR_OVERFLOW));
    expect_outputs(outcome.outputs, {expected ? Tensor(*expected, call.outputs[0].shape) : call.outputs[0]});
    return expected.has_value();
}

// As a gemm, its first column as a gemv, and its first element as a dot product.
bool expect_products(Random &random, std::int64_t alpha, const Matrix &a, const Matrix &b, std::int64_t beta,
                     const Matrix &c) {
    const Matrix x = b.block(0, b.rows, 0, 1);
    const Matrix y = c.block(0, c.rows, 0, 1);
    const Matrix row = a.row_range(0, 1);
    expect_exact(random, gemv(alpha, a, x, beta, y), exact_gemm(alpha, a, x, beta, y));
    expect_exact(random, dot(row, x), exact_gemm(one, row, x, 0, Matrix(i64, 1, 1)));
    return expect_exact(random, gemm(alpha, a, b, beta, c), exact_gemm(alpha, a, b, beta, c));
}

// alpha (a . b) + beta c has this answer, alone and as each element of a matrix with whole tiles and tails.
void expect_answer(Random &random, std::int64_t alpha, std::initializer_list<std::int64_t> a,
                   std::initializer_list<std::int64_t> b, std::int64_t beta, std::int64_t c,
                   std::optional<std::int64_t> answer) {
    for (const std::size_t size : {1U, 19U}) {
        const Matrix left = integers(size, a.size(), a);
        const Matrix right = transposed(integers(size, b.size(), b));
        const Matrix before = integers(size, size, {c});
        const std::optional<Matrix> expected = exact_gemm(alpha, left, right, beta, before);
        CHECK((answer ? expected == integers(size, size, {*answer}) : !expected));
        expect_products(random, alpha, left, right, beta, before);
    }
}

} // namespace

TEST_CASE("Integer products are exact or overflow, for entries of every size", "[blas][i64][quick]") {
    Random random(820);
    const std::array<std::int64_t, 8> scalars = {one, one, 0, 1, -1, -one, 1537, -3 * one};
    std::size_t fitted = 0;
    for (const Range &left : ranges) {
        for (std::size_t turn = 0; turn < 12; ++turn) {
            const Range &right = turn < 6 ? left : ranges[random.below(ranges.size())];
            const auto [m, n, k] = Extents{random.extent(40), random.extent(60), random.extent(turn % 2 ? 200 : 8)};
            const Matrix a = within(random, m, k, left);
            const Matrix b = within(random, k, n, right);
            const Matrix c = within(random, m, n, ranges[random.below(ranges.size())]);
            const std::int64_t alpha = scalars[random.below(scalars.size())];
            fitted += expect_products(random, alpha, a, b, scalars[random.below(scalars.size())], c) ? 1 : 0;
        }
    }
    CHECK((fitted > 60 && fitted < 150)); // both outcomes are common
}

TEST_CASE("Blocked and deep integer products are exact in each engine", "[blas][i64][slow]") {
    Random random(821);
    for (const std::size_t index : {0U, 3U, 5U, 7U, 9U}) {
        const std::int64_t alpha = index == 9 ? 1 : -1537;
        for (const auto &[m, n, k] : {Extents{30, 70, 300}, {3, 50, 700}})
            CHECK(expect_products(random, alpha, within(random, m, k, ranges[index]),
                                  within(random, k, n, ranges[index]), 700, within(random, m, n, ranges[11])));
    }
    // Sums of int8 that pass 2^31, and odd sums of larger entries that pass 2^53.
    for (const std::int64_t entry : {std::int64_t{-128}, power(18) + 1}) {
        constexpr std::size_t depth = 131'073;
        expect_products(random, one, integers(2, depth, {entry}), integers(depth, 2, {entry}), 0, Matrix(i64, 2, 2));
    }
}

TEST_CASE("Huge products that cancel give exact results", "[blas][i64]") {
    Random random(822);
    for (const Range &range : {ranges[8], ranges[11], Range{-INT64_MAX, INT64_MAX}}) {
        for (const auto &[m, n, half] : {Extents{1, 1, 1}, {9, 21, 5}, {17, 35, 150}}) {
            // [p, p, s] times [q, -q, t] is s t, after sums of up to 133 bits.
            const Matrix p = within(random, half, m, range);
            Matrix a = p.cycled(2 * half + 1);
            a.put_rows(2 * half, within(random, 1, m, ranges[6]));
            const Matrix q = within(random, half, n, range);
            Matrix b = q.cycled(2 * half + 1);
            b.put_rows(half, *reference::exact_axpy(-one, q, Matrix(i64, half, n)));
            b.put_rows(2 * half, within(random, 1, n, ranges[6]));
            CHECK(expect_products(random, -1537, transposed(a), b, 3, within(random, m, n, ranges.back())));
        }
    }
}

TEST_CASE("Integer results reach both ends of i64 and no further, and divide once toward zero", "[blas][i64][edges]") {
    Random random(823);
    constexpr std::int64_t top = INT64_MAX;
    constexpr std::int64_t bottom = INT64_MIN;
    expect_answer(random, one, {power(31) + 1}, {power(31) + 1}, 0, 9, 4611686022722355201);
    expect_answer(random, one, {power(32), -1}, {power(31), 1}, 0, 9, top);
    expect_answer(random, one, {power(32), 0}, {power(31), 1}, 0, 9, {});
    expect_answer(random, one, {-power(31), -power(31)}, {-power(31), -power(31)}, 0, 9, {});
    expect_answer(random, -one, {-power(31), -power(31)}, {-power(31), -power(31)}, 0, 9, bottom);
    expect_answer(random, one, {bottom}, {1}, 0, 9, bottom);
    expect_answer(random, one, {bottom, -1}, {1, 1}, 0, 9, {});
    expect_answer(random, one, {bottom}, {-1}, 0, 9, {});
    expect_answer(random, one, {bottom}, {-1}, one, -1, top);
    expect_answer(random, one, {bottom, bottom, bottom}, {bottom, top, 1}, 0, 9, 0);
    expect_answer(random, one, {bottom, bottom, bottom, bottom}, {bottom, bottom, bottom, bottom}, 0, 9, {}); // 2^128
    expect_answer(random, one, {power(32)}, {power(32)}, 0, 9, {});                                           // 2^64
    expect_answer(random, 0, {bottom}, {bottom}, one, top, top);
    expect_answer(random, bottom, {bottom}, {bottom}, 0, 9, {});
    expect_answer(random, bottom, {power(31)}, {power(31)}, power(62), top, -power(52));
    expect_answer(random, top, {32}, {32}, 0, 9, top);
    // The remainder is dropped before the range is judged.
    expect_answer(random, 1, {1023}, {1}, one, top, top);
    expect_answer(random, 1, {1024}, {1}, one, top, {});
    expect_answer(random, 1, {-1023}, {1}, one, bottom, bottom);
    expect_answer(random, 1, {-1024}, {1}, one, bottom, {});
    expect_answer(random, one, {1}, {1}, one, top, {});
    expect_answer(random, one, {0}, {0}, -one, bottom, {});
    expect_answer(random, 512, {-3}, {1}, 0, 9, -1);
    expect_answer(random, 512, {1}, {1}, 512, 1, 1);
    expect_answer(random, -512, {1}, {1}, one, 5, 4);
    expect_answer(random, 1, {-1}, {1}, 0, 9, 0);
    expect_answer(random, one, {}, {}, -512, 7, -3);
}

TEST_CASE("Integer axpy and scale are exact or overflow", "[blas][i64][quick]") {
    Random random(824);
    const auto expect_both = [&](std::int64_t alpha, const Matrix &x, const Matrix &y) {
        expect_exact(random, axpy(alpha, x, y), reference::exact_axpy(alpha, x, y));
        expect_exact(random, scale(alpha, x), reference::exact_axpy(alpha, x, Matrix(i64, x.rows, 1)));
    };
    for (const Range &range : ranges) {
        for (const std::int64_t alpha : {one, -one, std::int64_t{0}, std::int64_t{-513}, power(31) + 1, INT64_MIN}) {
            const std::size_t length = random.below(70);
            expect_both(alpha, within(random, length, 1, range), within(random, length, 1, ranges[11]));
        }
    }
    // Only the last element is near an end, so all the others must be kept if it overflows.
    const std::array<std::array<std::int64_t, 3>, 7> lasts = {{{one, 1, INT64_MAX - 1},
                                                               {one, 1, INT64_MAX},
                                                               {one, -1, INT64_MIN},
                                                               {-one, INT64_MIN, -1},
                                                               {2 * one, INT64_MAX, INT64_MIN},
                                                               {2 * one, -power(62), 0},
                                                               {512, -1, 5}}};
    for (const auto &[alpha, x_last, y_last] : lasts) {
        Matrix x = within(random, 2051, 1, ranges[3]);
        Matrix y = x;
        x.put_rows(2050, integers(1, 1, {x_last}));
        y.put_rows(2050, integers(1, 1, {y_last}));
        expect_both(alpha, x, y);
    }
}

TEST_CASE("One overflow leaves a whole batch unchanged, on any threads", "[blas][i64][once][slow]") {
    Random random(825);
    const Tensor b = within(random, 40, 90, {2, 1000});
    const Tensor c(within(random, 300, 90, ranges[3]), {5, 60, 90});
    for (const std::size_t place : {0U, 11'999U}) {
        Tensor a(within(random, 300, 40, ranges[3]), {5, 60, 40});
        a.codes[place] = INT64_MAX;
        const TensorCall call = gemm(one, a, b, one, c);
        expect_refusal(StoredCall(call), NK_ERROR_OVERFLOW, place == 0 ? "element 0" : "element 26910");
        expect_same_on_any_threads(call);
        a.codes[place] = power(52);
        expect_same_on_any_threads(gemm(one, a, b, one, c));
    }
    Matrix x = within(random, 70'001, 1, ranges[3]);
    x.codes.back() = INT64_MAX;
    expect_same_on_any_threads(axpy(one, x, x));
    expect_same_on_any_threads(scale(2 * one, x));
}

TEST_CASE("Each part of an integer product overflows or succeeds on its own", "[blas][i64]") {
    Random random(826);
    Matrix a = within(random, 200, 10, ranges[3]);
    Matrix b = within(random, 10, 200, ranges[3]);
    a.code(0, 0) = b.code(0, 0) = power(40); // only their own product is too large
    const StoredCall stored(matmul(a, b, Matrix(i64, 200, 200)));
    nk_options_t options = make_options();
    std::size_t failures = 0;
    for (options.parts = 4; options.part < options.parts; ++options.part) {
        const Outcome before = stored.read(NK_SUCCESS);
        const Outcome after = stored.run(&options);
        if (after.status == NK_SUCCESS) continue;
        failures += 1;
        expect_error(after.status, NK_ERROR_OVERFLOW, "element 0");
        expect_outputs(after.outputs, before.outputs);
    }
    CHECK(failures == 1);
}

TEST_CASE("Integer products are exact in any floating-point mode", "[blas][i64][quick]") {
    Random random(827);
    const Matrix a = within(random, 20, 100, ranges[5]);
    const Matrix b = within(random, 100, 40, ranges[5]);
    const Matrix c = within(random, 20, 40, ranges[11]);
    for (const FloatMode mode : unusual_float_modes()) {
        const StoredCall stored(gemm(-1537, a, b, 3, c));
        run_in_float_mode(mode, [&] { succeed(stored.invoke()); });
        expect_outputs(stored.read(NK_SUCCESS).outputs, {*exact_gemm(-1537, a, b, 3, c)});
    }
}

TEST_CASE("An integer matrix must have contiguous rows", "[blas][i64][bad-input][once]") {
    const Matrix square(i64, 4, 4);
    const Matrix column(i64, 4, 1);
    for (std::size_t index = 0; index < 4; ++index) {
        const TensorCall call = index < 3 ? matmul(square, square, square) : gemv({}, square, column, {}, column);
        for (const Order order : {Order::transposed, Order::columns_reversed, Order::spread}) {
            StoredCall stored(call);
            stored.operands[index % 3] = StoredTensor(square, {order});
            expect_refusal(stored, NK_ERROR_NOT_CONTIGUOUS, call.names[1 + index % 3]);
        }
    }
}
