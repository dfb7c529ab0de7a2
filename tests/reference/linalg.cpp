// A matrix with chosen singular values is a diagonal one between random reflections, as in LAPACK's tests.
#include "reference/linalg.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace reference {
namespace {

constexpr long double threshold = 30;

long double uniform(std::mt19937_64 &generator) { return static_cast<std::int64_t>(generator()) * 0x1p-63L; }

// From 1 down to the reciprocal of the worst condition number that the type can solve.
long double decay(nk_type_t type, std::size_t index, std::size_t count) {
    const double share = count < 2 ? 0 : static_cast<double>(index) / static_cast<double>(count - 1);
    return std::pow(type == NK_TYPE_F32 ? 1e-6 : 1e-15, share);
}

long double singular_value(Kind kind, nk_type_t type, std::size_t index, std::size_t count) {
    const bool single = type == NK_TYPE_F32;
    const long double ordinary = 1 + static_cast<long double>(index * 7 % count * 9) / count;
    switch (kind) {
    case Kind::identity: return 1;
    case Kind::repeated: return index % 2 == 0 ? 1 : 0.5L;
    case Kind::clustered: return 1 + index * 4 * roundoff(type);
    case Kind::small: return ordinary * (single ? 1e-18L : 1e-150L);
    case Kind::large: return ordinary * (single ? 1e18L : 1e150L);
    case Kind::tiny: return ordinary * (single ? 1e-27L : 1e-280L);
    case Kind::huge: return ordinary * (single ? 1e27L : 1e280L);
    case Kind::ill_conditioned: return decay(type, index, count);
    case Kind::rank_deficient: return index % 3 == 0 ? ordinary : 0;
    default: return ordinary;
    }
}

// Multiplies from the right by an orthogonal matrix that depends only on the seed and the number of columns.
Wide reflected(Wide matrix, std::uint64_t seed) {
    constexpr int reflections = 7; // odd, so that the determinant changes its sign
    std::mt19937_64 generator(seed);
    std::vector<long double> normal(matrix.columns);
    for (int turn = 0; turn < reflections; ++turn) {
        long double length = 0;
        for (long double &value : normal) {
            value = uniform(generator);
            length += value * value;
        }
        for (std::size_t row = 0; row < matrix.rows; ++row) {
            long double dot = 0;
            for (std::size_t column = 0; column < matrix.columns; ++column)
                dot += matrix.at(row, column) * normal[column];
            dot *= 2 / length;
            for (std::size_t column = 0; column < matrix.columns; ++column)
                matrix.at(row, column) -= dot * normal[column];
        }
    }
    return matrix;
}

Wide with_spectrum(Kind kind, nk_type_t type, Wide matrix, std::uint64_t left_seed, std::uint64_t right_seed) {
    const std::size_t count = std::min(matrix.rows, matrix.columns);
    for (std::size_t index = 0; index < count; ++index)
        matrix.at(index, index) = singular_value(kind, type, index, count);
    if (kind == Kind::identity || kind == Kind::diagonal) return matrix;
    matrix = reflected(reflected(matrix.transposed(), left_seed).transposed(), right_seed);
    if (kind != Kind::graded) return matrix;
    for (std::size_t row = 0; row < matrix.rows; ++row)
        for (std::size_t column = 0; column < matrix.columns; ++column)
            matrix.at(row, column) *= decay(type, row, matrix.rows) * decay(type, column, matrix.columns);
    return matrix;
}

// An element of the kinds that are defined by a pattern, and nothing for the others.
std::optional<long double> patterned(Kind kind, std::size_t row, std::size_t column, long double noise) {
    switch (kind) {
    case Kind::random: return noise;
    case Kind::bidiagonal: return column == row ? noise + std::copysign(0.5L, noise) : column == row + 1 ? noise : 0;
    case Kind::zero_columns: return column % 3 == 0 ? 0 : noise;
    case Kind::shift: return column == row + 1 || (column == row && row % 5 == 3) ? noise : 0;
    case Kind::ones: return 1;
    case Kind::zero: return 0;
    default: return {};
    }
}

long double norm(const Wide &matrix) {
    long double largest = 0;
    for (std::size_t column = 0; column < matrix.columns; ++column) {
        long double sum = 0;
        for (std::size_t row = 0; row < matrix.rows; ++row) sum += std::fabs(matrix.at(row, column));
        if (std::isnan(sum)) return sum;
        largest = std::max(largest, sum);
    }
    return largest;
}

// Judges an error against n eps times `size`, for the n and the eps of `a`.
std::string excess(const char *what, long double error, long double size, const Matrix &a) {
    const long double unit = std::max(a.rows, a.columns) * roundoff(a.type) * size;
    if (error <= threshold * unit) return "";
    return std::string(what) + " is " + std::to_string(error / unit) + " n eps. ";
}

long double distance(Wide actual, const Wide &expected) {
    for (std::size_t index = 0; index < actual.values.size(); ++index) actual.values[index] -= expected.values[index];
    return norm(actual);
}

std::string residual_error(const Matrix &a, const Wide &product) {
    return excess("The residual", distance(product, Wide(a)), norm(Wide(a)), a);
}

std::string orthogonality_error(const Matrix &a, const Matrix &columns) {
    Wide identity(columns.columns, columns.columns);
    for (std::size_t index = 0; index < identity.rows; ++index) identity.at(index, index) = 1;
    return excess("The loss of orthogonality", distance(Wide(transposed(columns)) * columns, identity), 1, a);
}

bool is_lower(const Matrix &matrix) { return Wide(lower_triangle(matrix, 0)).values == Wide(matrix).values; }

void exchange_rows(Wide &matrix, std::size_t first, std::size_t second) {
    for (std::size_t column = 0; column < matrix.columns; ++column)
        std::swap(matrix.at(first, column), matrix.at(second, column));
}

// The sign and the logarithm of the determinant, by Gaussian elimination.
std::pair<long double, long double> eliminate(Wide a) {
    long double sign = 1;
    long double logarithm = 0;
    for (std::size_t step = 0; step < a.rows; ++step) {
        std::size_t pivot = step;
        for (std::size_t row = step; row < a.rows; ++row)
            if (std::fabs(a.at(row, step)) > std::fabs(a.at(pivot, step))) pivot = row;
        exchange_rows(a, step, pivot);
        if ((pivot != step) != (a.at(step, step) < 0)) sign = -sign;
        logarithm += std::log(std::fabs(a.at(step, step)));
        for (std::size_t row = step + 1; row < a.rows; ++row) {
            const long double factor = a.at(row, step) / a.at(step, step);
            for (std::size_t column = step; column < a.columns; ++column)
                a.at(row, column) -= factor * a.at(step, column);
        }
    }
    return {sign, logarithm};
}

} // namespace

Matrix sample_matrix(Kind kind, nk_type_t type, std::size_t rows, std::size_t columns, std::uint64_t seed) {
    Wide matrix(rows, columns);
    if (!patterned(kind, 0, 0, 0)) return with_spectrum(kind, type, matrix, seed, ~seed).rounded(type);
    std::mt19937_64 generator(seed);
    for (std::size_t row = 0; row < rows; ++row)
        for (std::size_t column = 0; column < columns; ++column)
            matrix.at(row, column) = *patterned(kind, row, column, uniform(generator));
    return matrix.rounded(type);
}

Matrix positive_matrix(Kind kind, nk_type_t type, std::size_t size, std::uint64_t seed) {
    return with_spectrum(kind, type, Wide(size, size), seed, seed).rounded(type);
}

Matrix lower_triangle(Matrix matrix, long double above, std::optional<long double> diagonal) {
    const Code filler = code_of(matrix.type, above);
    for (std::size_t row = 0; row < std::min(matrix.rows, matrix.columns); ++row) {
        if (diagonal) matrix.code(row, row) = code_of(matrix.type, *diagonal);
        for (std::size_t column = row + 1; column < matrix.columns; ++column) matrix.code(row, column) = filler;
    }
    return matrix;
}

std::string solution_error(const Matrix &a, const Matrix &b, const Matrix &x) {
    const long double size = norm(Wide(a));
    const Wide product = Wide(a) * x;
    for (std::size_t column = 0; column < b.columns; ++column) {
        long double length = 0;
        long double residual = 0;
        for (std::size_t row = 0; row < b.rows; ++row) {
            length += std::fabs(number_of(x.type, x.code(row, column)));
            residual += std::fabs(product.at(row, column) - number_of(b.type, b.code(row, column)));
        }
        if (!std::isfinite(length)) return "A solution is not finite.";
        std::string problem = excess("The residual", residual, size * length, a);
        if (!problem.empty()) return problem;
    }
    return "";
}

std::string lu_error(const Matrix &a, const Matrix &lu, const Matrix &pivots) {
    const Wide l(lower_triangle(lu, 0, 1));
    for (const long double multiplier : l.values)
        if (std::fabs(multiplier) > 1) return "A pivot was not the largest in its column.";
    Wide product = l * transposed(lower_triangle(transposed(lu), 0));
    for (std::size_t step = a.rows; step-- != 0;) {
        if (pivots.codes[step] < step || pivots.codes[step] >= a.rows) return "A pivot is out of range.";
        exchange_rows(product, step, pivots.codes[step]);
    }
    return residual_error(a, product);
}

std::string cholesky_error(const Matrix &a, const Matrix &l) {
    const Wide factor(l);
    if (!is_lower(l)) return "L is not lower triangular.";
    for (std::size_t index = 0; index < l.rows; ++index)
        if (factor.at(index, index) <= 0) return "The diagonal of L is not positive.";
    return residual_error(a, factor * transposed(l));
}

std::string qr_error(const Matrix &a, const Matrix &q, const Matrix &r) {
    if (!is_lower(transposed(r))) return "R is not upper triangular.";
    return residual_error(a, Wide(q) * r) + orthogonality_error(a, q);
}

std::string svd_error(const Matrix &a, const Matrix &u, const Matrix &s, const Matrix &vt) {
    const std::vector<long double> values = Wide(s).values;
    if (!std::is_sorted(values.rbegin(), values.rend()) || (!values.empty() && std::signbit(values.back())))
        return "The singular values do not descend to 0 or more.";
    Wide scaled(u);
    for (std::size_t index = 0; index < scaled.values.size(); ++index)
        scaled.values[index] *= values[index % values.size()];
    return residual_error(a, scaled * vt) + orthogonality_error(a, u) + orthogonality_error(a, transposed(vt));
}

std::string determinant_error(const Matrix &a, long double det, long double logdet, long double sign) {
    const auto [true_sign, logarithm] = eliminate(Wide(a));
    if (sign != true_sign) return "The sign is wrong.";
    // Beyond the type's range this is an infinity or a zero, and just inside it the roundings are coarser.
    const long double expected = number_of(a.type, code_of(a.type, sign * std::exp(logarithm)));
    const long double error = det == expected ? 0 : std::fabs(det - expected) - number_of(a.type, Code{1});
    return excess("The error of det", error, std::isinf(expected) ? 0 : std::fabs(expected), a) +
           excess("The error of logdet", std::fabs(logdet - logarithm),
                  1 + std::fabs(logarithm) / std::max<std::size_t>(a.rows, 1), a);
}

} // namespace reference
