// A matrix as a value: its type is data, not a template argument, and it has no layout in memory.
#pragma once

#include "reference/codec.hpp"

#include <string>

namespace reference {

struct Matrix {
    nk_type_t type;
    std::size_t rows;
    std::size_t columns;
    std::vector<Code> codes;

    // The values repeat until they fill the matrix, row by row.
    Matrix(nk_type_t type, std::size_t rows, std::size_t columns, const std::vector<long double> &values = {0});

    [[nodiscard]] const Format &format() const { return format_of(type); }
    [[nodiscard]] Code code(std::size_t row, std::size_t column) const { return codes[row * columns + column]; }
    Code &code(std::size_t row, std::size_t column) { return codes[row * columns + column]; }
    [[nodiscard]] double value(std::size_t row, std::size_t column) const;
    void set(std::size_t row, std::size_t column, long double value);
    [[nodiscard]] std::vector<double> values() const;

    [[nodiscard]] Matrix block(std::size_t row, std::size_t height, std::size_t column, std::size_t width) const;
    [[nodiscard]] Matrix row_range(std::size_t first, std::size_t count) const;
    [[nodiscard]] Matrix cycled(std::size_t count) const; // the rows repeat until there are `count`
    void put_rows(std::size_t first, const Matrix &source);
    [[nodiscard]] Matrix converted(nk_type_t target) const;

    bool operator==(const Matrix &) const = default;
};

// With one spelling for every NaN, for results in which any is as good as another.
Matrix with_plain_nans(Matrix matrix);

// A u1 matrix with its bits counted as -1 and +1, as i8.
Matrix as_signs(const Matrix &bits);

// Such as "f32 [3, 5]".
std::string describe(const Matrix &matrix);

// Where the bits of two matrices first differ, or "" if they are equal.
std::string difference(const Matrix &actual, const Matrix &expected);

} // namespace reference
