// The reference is the formula of q_matmul.h, one result at a time.
#include "requantizer.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

namespace bench {

int32_t byte_at(const nk_matrix_t &matrix, size_t index) {
    return matrix.type == NK_TYPE_U8 ? static_cast<const nk_u8_t *>(matrix.data)[index]
                                     : static_cast<const nk_i8_t *>(matrix.data)[index];
}

Requantizer::Requantizer(size_t channels, size_t depth, ZeroPoints zeros)
    : zeros(zeros), bias(channels), multipliers(channels) {
    // The root mean square of a random u8 is 147, and that of an i8 74.
    const float deviation = 147 * 74 * std::sqrt(static_cast<float>(depth));
    std::mt19937 generator(channels);
    std::uniform_real_distribution<float> share(-0.25F, 0.25F);
    std::ranges::generate(bias, [&] { return static_cast<int32_t>(share(generator) * deviation); });
    std::ranges::generate(multipliers, [&] { return 64 * (1 + share(generator)) / deviation; });
}

nk_requantization_t Requantizer::view() const {
    return {sizeof(nk_requantization_t), zeros.x,           zeros.w, zeros.y, 0, bias.data(),
            multipliers.data(),          multipliers.size()};
}

void Requantizer::verify(const std::string &name, const nk_matrix_t &y, const Sum &sum, const Place &place) const {
    constexpr size_t steps = 15;
    const size_t rows = y.rows * y.columns / bias.size();
    const long lowest = y.type == NK_TYPE_U8 ? 0 : -128;
    for (size_t down = 0; down <= steps; ++down) {
        for (size_t across = 0; across <= steps; ++across) {
            const size_t row = down * (rows - 1) / steps;
            const size_t channel = across * (bias.size() - 1) / steps;
            const float scaled = static_cast<float>(bias[channel] + sum(row, channel)) * multipliers[channel];
            if (byte_at(y, place(row, channel)) != std::clamp(std::lround(scaled) + zeros.y, lowest, lowest + 255))
                throw std::runtime_error(name + ": the result is wrong at row " + std::to_string(row) + ", channel " +
                                         std::to_string(channel));
        }
    }
}

} // namespace bench
