// Each output is the dot product of a filter with a patch, in 64 bits, so that no sum can wrap.
#include "reference/convolution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

namespace reference {
namespace {

std::vector<std::int64_t> centred(const Matrix &matrix, std::int64_t zero) {
    const std::int64_t wrap = matrix.format().is_signed ? 256 : 0;
    std::vector<std::int64_t> values(matrix.codes.begin(), matrix.codes.end());
    for (std::int64_t &value : values) value -= zero + (value >= 128 ? wrap : 0);
    return values;
}

// What the filters see of `channels` for one output pixel. Padding equals the zero point, so it counts as 0.
void read_patch(const Convolution &problem, const std::int64_t *channels, std::size_t row, std::size_t column,
                std::int64_t *patch) {
    const nk_convolution_t &steps = problem.steps;
    const std::size_t height = problem.x.shape[2];
    const std::size_t width = problem.x.shape[3];
    for (std::size_t channel = 0; channel < problem.w.shape[1]; ++channel) {
        for (std::size_t down = 0; down < problem.w.shape[2]; ++down) {
            for (std::size_t across = 0; across < problem.w.shape[3]; ++across) {
                // Before the image these wrap to huge numbers.
                const std::size_t i = row * steps.strides[0] + down * steps.dilations[0] - steps.padding[0];
                const std::size_t j = column * steps.strides[1] + across * steps.dilations[1] - steps.padding[1];
                *patch++ = i < height && j < width ? channels[(channel * height + i) * width + j] : 0;
            }
        }
    }
}

} // namespace

ImageShape Convolution::output_shape() const {
    ImageShape shape = {x.shape[0], w.shape[0]};
    for (std::size_t side = 0; side < 2; ++side) {
        const std::size_t padded = steps.padding[side] + x.shape[2 + side] + steps.padding[2 + side];
        const std::size_t last_tap = (w.shape[2 + side] - 1) * steps.dilations[side];
        while (shape[2 + side] * steps.strides[side] + last_tap < padded) ++shape[2 + side];
    }
    return shape;
}

std::vector<std::int64_t> Convolution::sums() const {
    const auto [batch, outputs, height, width] = output_shape();
    const std::vector<std::int64_t> images = centred(x.values, requantization.x_zero);
    const std::vector<std::int64_t> filters = centred(w.values, requantization.w_zero);
    const std::size_t pixels = height * width;
    const std::size_t share = outputs / groups;
    std::vector<std::int64_t> result(batch * outputs * pixels);
    std::vector<std::int64_t> patch(w.values.columns);
    for (std::size_t slab = 0; slab < batch * groups; ++slab) {
        for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
            read_patch(*this, images.data() + slab * (x.values.columns / groups), pixel / width, pixel % width,
                       patch.data());
            const std::int64_t *filter = filters.data() + slab % groups * share * patch.size();
            for (std::size_t output = 0; output < share; ++output, filter += patch.size())
                result[(slab * share + output) * pixels + pixel] =
                    std::inner_product(patch.begin(), patch.end(), filter, std::int64_t{0});
        }
    }
    return result;
}

Matrix Convolution::requantized(const std::vector<std::int64_t> &sums) const {
    const auto [batch, outputs, height, width] = output_shape();
    const Requantization &own = requantization;
    Matrix y(own.y_type, batch, outputs * height * width);
    const double lowest = y.format().is_signed ? -128 : 0;
    for (std::size_t plane = 0; plane < batch * outputs; ++plane) {
        const std::int64_t bias = own.bias.empty() ? 0 : own.bias[plane % outputs];
        const float multiplier = own.multipliers[plane % outputs % own.multipliers.size()];
        for (std::size_t at = plane * height * width; at < (plane + 1) * height * width; ++at) {
            const float product = static_cast<float>(sums[at] + bias) * multiplier;
            const double rounded = own.flags == NK_FLAG_TIES_TO_EVEN ? std::nearbyint(product) : std::round(product);
            y.codes[at] = static_cast<int>(std::clamp(rounded + own.y_zero, lowest, lowest + 255)) & 0xFF;
        }
    }
    return y;
}

std::string describe(const Convolution &problem) {
    std::ostringstream text;
    const auto list = [&](const char *name, const auto &numbers) {
        text << name;
        for (const auto number : numbers) text << " " << number;
        text << ", ";
    };
    const Requantization &own = problem.requantization;
    list(problem.x.values.format().name, problem.x.shape);
    list(problem.w.values.format().name, problem.w.shape);
    list("strides", problem.steps.strides);
    list("dilations", problem.steps.dilations);
    list("padding", problem.steps.padding);
    list("zeros", std::array{own.x_zero, own.w_zero, own.y_zero});
    text << problem.groups << " groups, " << own.bias.size() << " biases, " << own.multipliers.size()
         << " multipliers, flags " << own.flags;
    return text.str();
}

} // namespace reference
