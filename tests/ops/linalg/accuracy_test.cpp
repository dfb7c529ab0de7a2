// LAPACK's measure, on each kind of matrix, at sizes on either side of the vector widths and the block sizes.
#include "ops/linalg/calls.hpp"

#include <cmath>

using namespace support;
using namespace support::linalg;
using reference::kind_count;
using reference::lower_triangle;
using reference::solution_error;
using reference::transposed;

namespace {

struct Sample {
    Kind kind;
    Matrix a;
    Random &random;

    [[nodiscard]] Matrix right_sides() const { return random.matrix(a.type, a.rows, random.extent(40)); }
    [[nodiscard]] Matrix first(const TensorCall &call) const { return results(call, random)[0].item(); }
};

using Check = void (*)(const Sample &);

void try_sample(Check check, Random &random, nk_type_t type, Kind kind, std::size_t rows, std::size_t columns) {
    CAPTURE(type, kind, rows, columns);
    check({kind, reference::sample_matrix(kind, type, rows, columns, random.below(SIZE_MAX)), random});
}

// Each kind takes every `every`-th of the shapes, starting at a place of its own.
void try_samples(Check check, std::uint64_t seed, std::initializer_list<std::array<std::size_t, 2>> shapes,
                 std::size_t every = 1) {
    Random random(seed);
    for (const nk_type_t type : types) {
        for (std::size_t kind = 0; kind < kind_count; ++kind) {
            for (std::size_t index = (kind + static_cast<std::size_t>(type)) % every; index < shapes.size();
                 index += every)
                try_sample(check, random, type, static_cast<Kind>(kind), shapes.begin()[index][0],
                           shapes.begin()[index][1]);
        }
    }
}

void check_determinant(const Sample &sample) {
    const std::vector<Tensor> parts = results(logdet(sample.a), sample.random);
    expect_no_problem(reference::determinant_error(sample.a, sample.first(det(sample.a)).value(0, 0),
                                                   parts[0].item().value(0, 0), parts[1].item().value(0, 0)));
}

void check_lu(const Sample &sample) {
    const Matrix &a = sample.a;
    const Matrix b = sample.right_sides();
    const Outcome factors = StoredCall(lu(a), sample.random).run();
    // Rounding may keep the pivots of a rank-deficient matrix from zero, and it is then solved like any other.
    const bool zero_pivot = sample.kind == Kind::ones ? a.rows > 1 : sample.kind > Kind::rank_deficient && a.rows > 0;
    if (zero_pivot || (sample.kind == Kind::rank_deficient && factors.status != NK_SUCCESS)) {
        CHECK((factors.status == NK_ERROR_SINGULAR && StoredCall(solve(a, b)).run().status == NK_ERROR_SINGULAR));
        CHECK(sample.first(det(a)).value(0, 0) == 0);
        expect_outputs(results(logdet(a), sample.random),
                       {{Matrix(a.type, 1, 1, {-HUGE_VALL}), {}}, {Matrix(a.type, 1, 1), {}}});
        return;
    }
    succeed(factors.status);
    expect_no_problem(reference::lu_error(a, factors.outputs[0].item(), factors.outputs[1].item()));
    const Matrix x = sample.first(solve(a, b));
    expect_no_problem(solution_error(a, b, x));
    expect_same(sample.first(lu_solve(factors.outputs, b)), x);
    expect_no_problem(solution_error(transposed(a), b, sample.first(lu_solve(factors.outputs, b, NK_FLAG_TRANSPOSE))));
    if (sample.kind < Kind::random) check_determinant(sample);
}

void check_cholesky(const Sample &sample) {
    if (sample.kind > Kind::graded) return;
    const Matrix a = positive_matrix(sample.kind, sample.a.type, sample.a.rows, sample.random.below(SIZE_MAX));
    expect_no_problem(reference::cholesky_error(a, sample.first(cholesky(lower_triangle(a, NAN)))));
}

// Triangles of random numbers are so ill-conditioned that their solutions overflow, so these are factors of the sample.
void check_triangular(const Sample &sample) {
    if (sample.kind >= Kind::rank_deficient) return;
    const Matrix b = sample.right_sides();
    const bool unit = sample.random.below(2) == 0;
    const Matrix lower = unit ? lower_triangle(sample.first(lu(sample.a)), 0, 1)
                              : transposed(results(qr(sample.a), sample.random)[1].item());
    const Matrix stored = unit ? lower_triangle(lower, NAN, NAN) : lower_triangle(lower, NAN);
    for (const bool upper : {false, true}) {
        for (const bool transpose : {false, true}) {
            const int flags =
                (upper ? NK_FLAG_UPPER : 0) | (transpose ? NK_FLAG_TRANSPOSE : 0) | (unit ? NK_FLAG_UNIT_DIAGONAL : 0);
            CAPTURE(flags);
            const Matrix x = sample.first(solve_triangular(upper ? transposed(stored) : stored, b, flags));
            expect_no_problem(solution_error(upper == transpose ? lower : transposed(lower), b, x));
        }
    }
}

void check_square(const Sample &sample) {
    check_lu(sample);
    check_cholesky(sample);
    check_triangular(sample);
}

void check_orthogonal(const Sample &sample) {
    const std::vector<Tensor> two = results(qr(sample.a), sample.random);
    expect_no_problem(reference::qr_error(sample.a, two[0].item(), two[1].item()));
    const std::vector<Tensor> three = results(svd(sample.a), sample.random);
    expect_no_problem(reference::svd_error(sample.a, three[0].item(), three[1].item(), three[2].item()));
}

} // namespace

TEST_CASE("Each factorization is accurate on a tiny and a small matrix", "[linalg][quick]") {
    Random random(839);
    for (const nk_type_t type : types) {
        for (const std::size_t size : {3, 35}) {
            try_sample(check_square, random, type, Kind::random, size, size);
            try_sample(check_orthogonal, random, type, Kind::random, size + 2, size);
        }
    }
}

TEST_CASE("LU, Cholesky, solving and determinants are accurate on small matrices of each kind", "[linalg]") {
    try_samples(check_square, 840, {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {8, 8}, {15, 15}, {16, 16}, {17, 17}}, 2);
    try_samples(check_square, 841, {{31, 31}, {32, 32}, {33, 33}, {47, 47}}, 4);
}

TEST_CASE("QR and the SVD are accurate on small matrices of each kind", "[linalg]") {
    try_samples(check_orthogonal, 842, {{1, 1}, {2, 2}, {3, 3}, {7, 12}, {17, 16}, {33, 33}});
    try_samples(check_orthogonal, 843,
                {{0, 0}, {0, 4}, {4, 0}, {1, 40}, {40, 1}, {2, 3}, {70, 9}, {15, 65}, {31, 32}, {49, 26}}, 3);
}

TEST_CASE("Blocked LU, Cholesky, solving and determinants are accurate", "[linalg][slow]") {
    try_samples(check_square, 844, {{63, 63}, {64, 64}, {65, 65}, {97, 97}, {128, 128}, {129, 129}}, 6);
    Random random(845);
    try_sample(check_square, random, NK_TYPE_F64, Kind::ill_conditioned, 201, 201);
}

TEST_CASE("Blocked QR and SVD are accurate", "[linalg][slow]") {
    try_samples(check_orthogonal, 846, {{64, 64}, {65, 63}, {90, 101}, {129, 128}, {300, 40}, {70, 200}}, 6);
    Random random(847);
    try_sample(check_orthogonal, random, NK_TYPE_F32, Kind::ill_conditioned, 200, 200);
}

TEST_CASE("Factorizations of more than 256 columns are accurate", "[linalg][once][slow]") {
    Random random(849);
    try_sample(check_square, random, NK_TYPE_F32, Kind::random, 290, 290);
    try_sample(check_orthogonal, random, NK_TYPE_F64, Kind::random, 270, 258);
}

// Below a diagonal of twos, the factor is a sign for each row times one for each column. Every step is then exact.
TEST_CASE("Cholesky of more than 2048 rows finds a known factor", "[linalg][once][slow]") {
    constexpr std::size_t size = 2070;
    Random random(850);
    std::vector<double> signs(2 * size);
    for (double &sign : signs) sign = random.below(2) == 0 ? 1 : -1;
    Matrix a(NK_TYPE_F32, size, size);
    Matrix factor = a;
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t column = 0; column < row; ++column) {
            factor.set(row, column, signs[row] * signs[size + column]);
            a.set(row, column, signs[row] * (signs[column] * static_cast<double>(column) + 2 * signs[size + column]));
        }
        factor.set(row, row, 2);
        a.set(row, row, row + 4);
    }
    expect_outputs(StoredCall(cholesky(a)).run().outputs, {factor});
}

TEST_CASE("Matrices at the ends of the type's range are factored", "[linalg][edges]") {
    Random random(848);
    for (const nk_type_t type : types) {
        const bool single = type == NK_TYPE_F32;
        const long double top = single ? 0x1p124L : 0x1p1020L;
        const long double subnormal = single ? 0x1p-140L : 0x1p-1060L;
        check_orthogonal({Kind::huge, Matrix(type, 3, 2, {top, 2 * top, -3 * top, top, 2 * top, 2 * top}), random});
        check_orthogonal(
            {Kind::graded, Matrix(type, 3, 3, {1, 0, 0, 0, subnormal, subnormal, 0, subnormal, 0}), random});
        // The reciprocal of this pivot overflows, but the solution does not.
        const Matrix a(type, 2, 2, {4 * subnormal, 0, 2 * subnormal, 4 * subnormal});
        const Matrix b(type, 2, 1, {4 * subnormal, 10 * subnormal});
        expect_outputs(results(solve(a, b), random), {Matrix(type, 2, 1, {1, 2})});
        expect_outputs(results(solve_triangular(a, b), random), {Matrix(type, 2, 1, {1, 2})});
        // The product of the first pivots is out of range, but the determinant is not.
        Matrix diagonal(type, 4, 4);
        for (std::size_t index = 0; index < 4; ++index) diagonal.set(index, index, index < 2 ? top : 1 / top);
        expect_same(results(det(diagonal), random)[0].item(), Matrix(type, 1, 1, {1}));
    }
}
