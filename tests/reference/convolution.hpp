// The requantized convolution by its definition. A matrix product is the one whose images and filters are single
// pixels.
#pragma once

#include "reference/matrix.hpp"

#include <nkernels/q_matmul.h>

#include <array>

namespace reference {

// Batch, channels, height and width.
using ImageShape = std::array<std::size_t, 4>;

struct Images {
    ImageShape shape;
    Matrix values; // a row for each image, in the order CHW
};

struct Requantization {
    nk_type_t y_type = NK_TYPE_I8;
    std::int32_t x_zero = 0;
    std::int32_t w_zero = 0;
    std::int32_t y_zero = 0;
    std::vector<std::int32_t> bias = {};
    std::vector<float> multipliers = {1};
    nk_flags_t flags = 0;
};

inline constexpr nk_convolution_t plain_steps = {sizeof(nk_convolution_t), {1, 1}, {1, 1}, {}};

struct Convolution {
    Images x;
    Images w;
    Requantization requantization = {};
    std::size_t groups = 1;
    nk_convolution_t steps = plain_steps;

    [[nodiscard]] ImageShape output_shape() const;

    // Without the bias, in the order NCHW.
    [[nodiscard]] std::vector<std::int64_t> sums() const;

    [[nodiscard]] Matrix requantized(const std::vector<std::int64_t> &sums) const;
};

std::string describe(const Convolution &problem);

} // namespace reference
