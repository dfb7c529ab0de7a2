// BLAS, linear algebra and sorting, on numbers whose results can be worked out by hand.
#include "cpp/common.hpp"

#include <cmath>

using namespace wrapper_test;

namespace {

static_assert(std::is_convertible_v<Matrix<f64> &, TensorView<f64>>);
static_assert(!std::is_convertible_v<const Matrix<f64> &, TensorView<f64>>);
static_assert(!std::is_convertible_v<View<f32>, TensorView<const f64>>);

// LAPACK's measure, 30 n eps, for 3 rows of numbers near 1.
bool near(const Numbers &found, const Numbers &expected) {
    return std::equal(found.begin(), found.end(), expected.begin(), expected.end(), [](double left, double right) {
        return std::abs(left - right) < 90 * std::numeric_limits<double>::epsilon();
    });
}

} // namespace

TEST_CASE("A tensor view checks its shape") {
    Numbers values(24);
    CHECK(TensorView(values, {2, 3, 4}).transposed().swap_axes(0, 1).shape() == Extents{4, 2, 3});
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, TensorView(values).swap_axes(0, 1));
    CHECK_STATUS(NK_ERROR_RANK, TensorView(values).transposed());
    CHECK_STATUS(NK_ERROR_RANK, TensorView(values.data(), Extents(9, 1)));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, TensorView(values, {5, 5}));
    CHECK_STATUS(NK_ERROR_STRIDE, TensorView(values.data(), {2, 3}, {0, 8}));
    CHECK_STATUS(NK_ERROR_STRIDE, TensorView(View(values.data(), 2, 3, 0)));
}

TEST_CASE("Float BLAS takes batches and strides") {
    const Numbers values = {1, 2, 3, 4, 0, 1, 1, 0};
    const View first(values.data(), 2, 2);
    Numbers c(8, 1), y = {1, 2};
    blas::gemm(2, TensorView(values, {2, 2, 2}).transposed(), first, -1, TensorView(c, {2, 2, 2}));
    CHECK(c == Numbers{19, 27, 27, 39, 5, 7, 1, 3});
    blas::gemv(1, first, TensorView(&values[1], {2}, {-8}), 10, y);
    CHECK(y == Numbers{14, 30});
    CHECK(blas::dot(point_values, point_values) == 30);
}

TEST_CASE("Integer BLAS is exact or throws") {
    constexpr i64 most = std::numeric_limits<i64>::max();
    const std::array<i64, 4> values = {1, 2, -3, 4};
    const View a(values, 2, 2);
    Matrix<i64> c(2, 2);
    blas::matmul(a, a, c);
    blas::gemm(blas::q10_one / 2, a, a, blas::q10_one, c);
    CHECK(numbers(c) == Numbers{-7, 15, -22, 15});
    CHECK_STATUS(NK_ERROR_NOT_CONTIGUOUS, blas::matmul(a.transposed(), a, c));

    std::array<i64, 4> y = {0, 0, 0, most - 2};
    blas::axpy(blas::q10_one / 2, values, y);
    CHECK_STATUS(NK_ERROR_OVERFLOW, blas::scale(2 * blas::q10_one, y));
    CHECK((y == std::array<i64, 4>{0, 1, -1, most}));
}

TEST_CASE("Each item of a batch gets its status") {
    const Numbers values = {1, 2, 2, 4, 0, 2, 4, 0, NAN, 0, 0, 1}, b = {2, 8};
    const TensorView a(values, {3, 2, 2});
    Matrix<f64> x(3, 2);
    std::array<nk_status_t, 3> statuses{};
    std::vector<u8> workspace(linalg::workspace_size(linalg::Call::solve, a, b));
    const Options options = Options().workspace(workspace.data(), workspace.size());
    CHECK_STATUS(NK_ERROR_SINGULAR, linalg::solve(a, b, x, options, statuses));
    CHECK(numbers(statuses) == Numbers{NK_ERROR_SINGULAR, NK_SUCCESS, NK_ERROR_NOT_FINITE});
    CHECK(Numbers{x(1, 0), x(1, 1)} == Numbers{2, 1});
    CHECK_STATUS(NK_ERROR_NOT_FINITE, linalg::svd(a, nullptr, x, nullptr, {}, statuses));
    CHECK(numbers(statuses) == Numbers{NK_SUCCESS, NK_SUCCESS, NK_ERROR_NOT_FINITE});
    std::array<nk_status_t, 2> too_few{};
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, linalg::solve(a, b, x, {}, too_few));
}

TEST_CASE("Each system may have a vector of its own") {
    const Numbers values = {2, 0, 0, 4, 1, 0, 0, 2};
    const TensorView a(values, {2, 2, 2});
    Numbers x = {2, 8, 3, 10};
    const View b(x, 2, 2);
    std::array<nk_status_t, 2> statuses{};
    std::vector<u8> workspace(linalg::workspace_size(linalg::Call::solve, a, b, Flag::vectors));
    linalg::solve(a, b, b, Options(Flag::vectors).workspace(workspace.data(), workspace.size()), statuses);
    CHECK(x == Numbers{1, 2, 3, 5});
}

TEST_CASE("Factors solve and give determinants") {
    const Numbers values = {1, 3, 2, 2}, definite = {4, 99, 2, 17};
    const View a(values, 2, 2);
    Matrix<f64> factors(2, 2);
    std::array<i32, 2> pivots{};
    Numbers x = {1, 2};
    linalg::lu(a, factors, pivots);
    linalg::lu_solve(factors, pivots, x, x, Flag::transpose);
    CHECK(x == Numbers{0.5, 0.25});
    linalg::solve_triangular(factors, x, x, Options(Flag::upper).flag(Flag::unit_diagonal));
    CHECK(x == Numbers{0, 0.25});
    linalg::cholesky(View(definite, 2, 2), factors);
    CHECK(numbers(factors) == Numbers{2, 0, 1, 4});

    f64 det = 0, logdet = 0, sign = 0;
    linalg::det(a, TensorView(&det, {}));
    linalg::logdet(a, TensorView(&logdet, {}), TensorView(&sign, {}));
    CHECK(near({det, logdet, sign}, {-4, std::log(4.0), -1}));
}

TEST_CASE("Orthogonal factors multiply back") {
    const Numbers values = {1, 1, 0, 1, 1, 0};
    const View a(values, 3, 2);
    Matrix<f64> left(3, 2), right(2, 2), product(3, 2);
    linalg::qr(a, left, right);
    blas::matmul(left, right, product);
    CHECK(near(numbers(product), values));

    Numbers s(2);
    linalg::svd(a, left, s, right);
    CHECK(near(s, {std::sqrt(3.0), 1}));
    for (std::size_t row = 0; row < 2; ++row) blas::scale(s[row], TensorView(&right(row, 0), {2}));
    blas::matmul(left, right, product);
    CHECK(near(numbers(product), values));
}

TEST_CASE("Sorting is stable along any axis") {
    Numbers values = {3, 1, 3, 2, 5, -4};
    const View grid(values, 2, 3);
    Matrix<i64> indices(2, 3);
    std::vector<u8> workspace(sort_workspace_size(grid, -1));
    argsort_into(grid, -1, indices, Options(Flag::descending).workspace(workspace.data(), workspace.size()));
    CHECK(numbers(indices) == Numbers{0, 2, 1, 1, 0, 2});
    sort_into(grid, 0, grid);
    CHECK(values == Numbers{2, 1, -4, 3, 5, 3});
}
