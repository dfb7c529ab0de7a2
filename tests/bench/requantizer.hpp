// The biases and multipliers of a quantized layer, and the plain reference for its results.
#pragma once

#include "data.hpp"

#include <nkernels/q_matmul.h>

#include <functional>
#include <string>

namespace bench {

struct ZeroPoints {
    int32_t x = 0;
    int32_t w = 0;
    int32_t y = 0;
};

/// An element of an i8 or u8 matrix, counted from its first.
int32_t byte_at(const nk_matrix_t &matrix, size_t index);

struct Requantizer {
    /// Random, and such that sums of `depth` products of random bytes spread over a byte's range.
    Requantizer(size_t channels, size_t depth, ZeroPoints zeros = {});

    [[nodiscard]] nk_requantization_t view() const;

    /// The sum of the products, less their zero points, behind one result.
    using Sum = std::function<int32_t(size_t row, size_t channel)>;
    /// Where that result is in `y`.
    using Place = std::function<size_t(size_t row, size_t channel)>;

    /// Throws unless a sample of `y`, with its first and last rows and channels, is exactly as defined.
    void verify(const std::string &name, const nk_matrix_t &y, const Sum &sum, const Place &place) const;

    ZeroPoints zeros;
    std::vector<int32_t> bias;
    std::vector<float> multipliers;
};

} // namespace bench
