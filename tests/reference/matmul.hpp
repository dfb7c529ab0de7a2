// Sums of products in f64, each with how far an f32 computation may stray from it.
//
// A term that passes through n roundings, in any order of summation, is off by at most n 2^-24 of its magnitude, to the
// first order. So a sum is off by at most that share of its terms' magnitudes.
#pragma once

#include "reference/encoded.hpp"

namespace reference {

struct Estimate {
    std::size_t rows;
    std::size_t columns;
    std::vector<double> values = std::vector<double>(rows * columns);
    std::vector<double> magnitudes = values;
    std::size_t roundings = 0;

    // Adds `scale` times a row of `other` to a row of this.
    void add(std::size_t row, const Estimate &other, std::size_t other_row, double scale);

    // Where `actual` first lies outside the bound, or "".
    [[nodiscard]] std::string error(const Matrix &actual) const;
};

Estimate known(const Matrix &matrix);

// x w^T with f32 sums.
Estimate product(const Estimate &x, const Matrix &w);

// x w^T for quantized weights and an x of 8-bit integers. Groups of at least 16 products are summed exactly, and only
// their sums rounded, but a code's offset may be applied to such a sum: so a weight counts with its reach, not its
// magnitude.
Estimate integer_product(const Encoded &x, const Encoded &w);

} // namespace reference
