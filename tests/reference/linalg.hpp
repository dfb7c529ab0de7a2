// Matrices that are hard to factor, and LAPACK's measure of a factorization: the 1-norm of each residual, and the loss
// of orthogonality, stay under 30 n eps. Each judge returns the first thing that is wrong, or "".
#pragma once

#include "reference/blas.hpp"

namespace reference {

enum class Kind {
    // Far from singular, with a condition number of at most 10.
    identity,
    diagonal,
    repeated,  // two singular values between them all
    clustered, // singular values a few roundings apart
    small,     // scaled by 1e-150, or in f32 1e-18
    large,
    tiny, // so small that squares underflow
    huge,
    // Invertible.
    random,
    ill_conditioned, // 1e15, or in f32 1e6
    graded,          // rows and columns each shrink by as much
    bidiagonal,
    // Singular, or as near as rounding leaves them.
    rank_deficient,
    zero_columns,
    shift, // bidiagonal, with zeros on the diagonal
    ones,
    zero,
};

constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::zero) + 1;

Matrix sample_matrix(Kind kind, nk_type_t type, std::size_t rows, std::size_t columns, std::uint64_t seed);

// Symmetric and positive definite, for the kinds up to `graded`.
Matrix positive_matrix(Kind kind, nk_type_t type, std::size_t size, std::uint64_t seed);

// With `above` in place of what lies above the diagonal, and `diagonal`, if given, on it.
Matrix lower_triangle(Matrix matrix, long double above, std::optional<long double> diagonal = {});

std::string solution_error(const Matrix &a, const Matrix &b, const Matrix &x);
std::string lu_error(const Matrix &a, const Matrix &lu, const Matrix &pivots);
std::string cholesky_error(const Matrix &a, const Matrix &l);
std::string qr_error(const Matrix &a, const Matrix &q, const Matrix &r);
std::string svd_error(const Matrix &a, const Matrix &u, const Matrix &s, const Matrix &vt);

// For a matrix whose condition number is at most 10.
std::string determinant_error(const Matrix &a, long double det, long double logdet, long double sign);

} // namespace reference
