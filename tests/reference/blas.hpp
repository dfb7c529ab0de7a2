// BLAS by its definition: floats in long double, and i64 in integers too wide to overflow.
#pragma once

#include "reference/matrix.hpp"

#include <optional>

namespace reference {

// An element of f32, f64, i32 or i64. A long double holds each of them exactly.
long double number_of(nk_type_t type, Code code);
Code code_of(nk_type_t type, long double number);

// The unit roundoff of f32 or f64, which LAPACK calls eps.
long double roundoff(nk_type_t type);

// A matrix whose own rounding errors are too small to count, and whose range holds the square of any f64.
struct Wide {
    std::size_t rows;
    std::size_t columns;
    std::vector<long double> values;

    Wide(std::size_t height, std::size_t width) : rows(height), columns(width), values(height * width) {}
    explicit Wide(const Matrix &matrix);

    [[nodiscard]] long double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
    long double &at(std::size_t row, std::size_t column) { return values[row * columns + column]; }
    [[nodiscard]] Matrix rounded(nk_type_t type) const;
    [[nodiscard]] Wide transposed() const;
};

Wide operator*(const Wide &a, const Matrix &b);

Matrix transposed(const Matrix &matrix);

// Where `after` is further from alpha a b + beta before than sums in its type can be, or "" if nowhere.
std::string gemm_error(long double alpha, const Matrix &a, const Matrix &b, long double beta, const Matrix &before,
                       const Matrix &after);

// (alpha a b + beta c) / 1024 and y + (alpha x) / 1024 in i64, or nothing if an element does not fit.
std::optional<Matrix> exact_gemm(std::int64_t alpha, const Matrix &a, const Matrix &b, std::int64_t beta, Matrix c);
std::optional<Matrix> exact_axpy(std::int64_t alpha, const Matrix &x, Matrix y);

// Each i64 of `matrix` brought into [low, high], half of them to an end, where sums are largest.
Matrix confined(Matrix matrix, std::int64_t low, std::int64_t high);

} // namespace reference
