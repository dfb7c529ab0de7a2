// Plain triple loops that carry magnitudes beside values.
#include "reference/matmul.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace reference {
namespace {

// Those outside the running sum: of the operands, their scales, a bias and an adapter's share.
constexpr std::size_t other_roundings = 8;

Estimate multiply(const Estimate &x, const Estimate &w, std::size_t additions) {
    Estimate result{x.rows, w.rows};
    result.roundings = x.roundings + additions + other_roundings;
    for (std::size_t i = 0; i < x.rows; ++i) {
        for (std::size_t j = 0; j < w.rows; ++j) {
            double value = 0;
            double magnitude = 0;
            for (std::size_t k = 0; k < x.columns; ++k) {
                value += x.values[i * x.columns + k] * w.values[j * x.columns + k];
                magnitude += x.magnitudes[i * x.columns + k] * w.magnitudes[j * x.columns + k];
            }
            result.values[i * w.rows + j] = value;
            result.magnitudes[i * w.rows + j] = magnitude;
        }
    }
    return result;
}

} // namespace

void Estimate::add(std::size_t row, const Estimate &other, std::size_t other_row, double scale) {
    roundings = std::max(roundings, other.roundings);
    for (std::size_t j = 0; j < columns; ++j) {
        values[row * columns + j] += scale * other.values[other_row * columns + j];
        magnitudes[row * columns + j] += std::fabs(scale) * other.magnitudes[other_row * columns + j];
    }
}

std::string Estimate::error(const Matrix &actual) const {
    if (actual.rows != rows || actual.columns != columns) return "the shape " + describe(actual);
    const std::vector<double> found = actual.values();
    for (std::size_t at = 0; at < found.size(); ++at) {
        const double bound = static_cast<double>(roundings) * 0x1p-24 * magnitudes[at];
        if (std::fabs(found[at] - values[at]) <= bound) continue;
        std::ostringstream text;
        text.precision(9);
        text << describe(actual) << " at (" << at / columns << ", " << at % columns << ") holds " << found[at]
             << " instead of " << values[at] << " +- " << bound;
        return text.str();
    }
    return {};
}

Estimate known(const Matrix &matrix) {
    Estimate result{matrix.rows, matrix.columns, matrix.values()};
    for (double &magnitude : result.magnitudes) magnitude = std::fabs(magnitude);
    return result;
}

Estimate product(const Estimate &x, const Matrix &w) { return multiply(x, known(w), x.columns); }

Estimate integer_product(const Encoded &x, const Encoded &w) {
    return multiply(known(x.values()), {w.rows(), w.depth, w.values().values(), w.reaches().values()}, w.depth / 16);
}

} // namespace reference
