// A quantized convolution of one square image, as the library and the peer both read it.
#pragma once

#include "requantizer.hpp"

namespace bench {

/// The padding keeps the image's side, but for the stride.
struct ConvolutionShape {
    size_t window;
    size_t side;
    size_t inputs;
    size_t outputs;
    size_t stride = 1;
    size_t groups = 1;

    [[nodiscard]] size_t padding() const { return window / 2; }
    [[nodiscard]] size_t output_side() const { return (side - 1) / stride + 1; }
    [[nodiscard]] size_t output_pixels() const { return output_side() * output_side(); }
    [[nodiscard]] size_t group_inputs() const { return inputs / groups; }
    [[nodiscard]] size_t depth() const { return group_inputs() * window * window; }
};

/// Random operands without zero points. The results are i8, so that checks see the sums of both signs.
struct Convolution {
    Convolution(const ConvolutionShape &shape, nk_image_order_t order, Range range)
        : shape(shape), order(order), x(Matrix::random(NK_TYPE_U8, 1, shape.inputs * shape.side * shape.side, 1)),
          filters(Matrix::random(NK_TYPE_I8, shape.outputs, shape.depth(), 2, range)),
          requantizer(shape.outputs, shape.depth()) {}

    ConvolutionShape shape;
    nk_image_order_t order; // of x and of the results
    Matrix x;
    Matrix filters; // [outputs, channels of a group, height, width]
    Requantizer requantizer;
};

} // namespace bench
