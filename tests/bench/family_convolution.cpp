// The distinct layers of ResNet-50 (version 1.5) and the depthwise ones of MobileNet (version 1), at batch 1:
//
//     conv-nchw/  from NCHW to NCHW, against oneDNN with the reorders that it needs
//     conv-nhwc/  from NHWC to NHWC, against oneDNN
//
// A shape is named by its input's channels, height and width, its output's channels, and its stride.
#include "families.hpp"
#include "growth.hpp"
#include "peer.hpp"

#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

constexpr ConvolutionShape depthwise(size_t side, size_t channels, size_t stride) {
    return {3, side, channels, channels, stride, channels};
}

std::vector<ConvolutionShape> layers(const Settings &settings) {
    if (settings.quick) return {{7, 12, 3, 16, 2}, {1, 7, 32, 16}, {3, 7, 16, 16}, depthwise(8, 16, 2)};
    return {{7, 224, 3, 64, 2},    {1, 56, 64, 64},        {1, 56, 64, 256},      {1, 56, 256, 64},
            {1, 56, 256, 128},     {1, 56, 256, 512, 2},   {1, 28, 128, 512},     {1, 28, 512, 128},
            {1, 28, 512, 256},     {1, 28, 512, 1024, 2},  {1, 14, 256, 1024},    {1, 14, 1024, 256},
            {1, 14, 1024, 512},    {1, 14, 1024, 2048, 2}, {1, 7, 512, 2048},     {1, 7, 2048, 512},
            {3, 56, 64, 64},       {3, 56, 128, 128, 2},   {3, 28, 128, 128},     {3, 28, 256, 256, 2},
            {3, 14, 256, 256},     {3, 14, 512, 512, 2},   {3, 7, 512, 512},      depthwise(112, 32, 1),
            depthwise(112, 64, 2), depthwise(56, 128, 1),  depthwise(56, 128, 2), depthwise(28, 256, 1),
            depthwise(28, 256, 2), depthwise(14, 512, 1),  depthwise(14, 512, 2), depthwise(7, 1024, 1)};
}

std::string square(size_t side) { return std::to_string(side) + "x" + std::to_string(side); }

std::string name_of(const ConvolutionShape &shape) {
    return std::to_string(shape.inputs) + "x" + square(shape.side) + "-" + std::to_string(shape.outputs) + "-s" +
           std::to_string(shape.stride);
}

std::string name_of(const ConvolutionShape &shape, nk_image_order_t order, Range range) {
    const std::string kind = shape.groups > 1 ? "depthwise" : square(shape.window);
    return case_name(order == NK_ORDER_NCHW ? "conv-nchw" : "conv-nhwc",
                     kind + (range == Range::seven_bit ? "-7bit" : ""), name_of(shape), 1);
}

size_t place_in(nk_image_order_t order, size_t channels, size_t side, size_t pixel, size_t channel) {
    return order == NK_ORDER_NCHW ? channel * side * side + pixel : pixel * channels + channel;
}

int32_t reference_sum(const Convolution &layer, size_t pixel, size_t output) {
    const ConvolutionShape &shape = layer.shape;
    const size_t first_input = output / (shape.outputs / shape.groups) * shape.group_inputs();
    const size_t taps = shape.window * shape.window;
    int32_t sum = 0;
    for (size_t tap = 0; tap < taps; ++tap) {
        // Above or left of the image these wrap around, and so are beyond it too.
        const size_t row = pixel / shape.output_side() * shape.stride + tap / shape.window - shape.padding();
        const size_t column = pixel % shape.output_side() * shape.stride + tap % shape.window - shape.padding();
        if (row >= shape.side || column >= shape.side) continue;
        for (size_t input = 0; input < shape.group_inputs(); ++input)
            sum += byte_at(layer.x.view(), place_in(layer.order, shape.inputs, shape.side, row * shape.side + column,
                                                    first_input + input)) *
                   byte_at(layer.filters.view(), output * shape.depth() + input * taps + tap);
    }
    return sum;
}

nk_images_t images_of(const Matrix &values, nk_image_order_t order, size_t count, size_t channels, size_t side) {
    return {values.bytes().data(), values.view().type, order, {count, channels, side, side}, {}};
}

Buffer packed_filters(const Convolution &layer) {
    const ConvolutionShape &shape = layer.shape;
    const nk_images_t filters =
        images_of(layer.filters, NK_ORDER_NCHW, shape.outputs, shape.group_inputs(), shape.window);
    size_t bytes = 0;
    check(nk_q_conv2d_pack_size(&filters, shape.groups, &bytes));
    Buffer packed(bytes);
    check(nk_q_conv2d_pack(&filters, shape.groups, packed.data(), bytes, nullptr));
    return packed;
}

/// oneDNN rounds ties to even, and from version 3 adds its bias after the multiplier. Either can move a result by 1.
bool within_rounding(const nk_matrix_t &ours, const nk_matrix_t &theirs) {
    for (size_t index = 0; index < ours.columns; ++index)
        if (std::abs(byte_at(ours, index) - byte_at(theirs, index)) > 1) return false;
    return true;
}

/// A verified call from `x`, each of whose rows is the layer's image, to the rows of `y`.
Contender convolving(const std::string &name, const Convolution &layer, const Matrix &x, const Matrix &y) {
    const ConvolutionShape &shape = layer.shape;
    const size_t batch = x.view().rows;
    const nk_images_t source = images_of(x, layer.order, batch, shape.inputs, shape.side);
    const nk_images_t target = images_of(y, layer.order, batch, shape.outputs, shape.output_side());
    const size_t edge = shape.padding();
    const nk_convolution_t geometry{sizeof geometry, {shape.stride, shape.stride}, {1, 1}, {edge, edge, edge, edge}};
    const nk_requantization_t requantization = layer.requantizer.view();
    const auto packed = std::make_shared<Buffer>(packed_filters(layer));
    Contender ours{[=] { check(nk_q_conv2d(&source, packed->data(), &geometry, &requantization, &target, nullptr)); }};
    ours.run_first();
    const size_t pixels = shape.output_pixels();
    layer.requantizer.verify(
        name, y.view(), [&](size_t pixel, size_t output) { return reference_sum(layer, pixel % pixels, output); },
        [&](size_t pixel, size_t output) {
            return pixel / pixels * y.view().columns +
                   place_in(layer.order, shape.outputs, shape.output_side(), pixel % pixels, output);
        });
    return ours;
}

void against_peer(Session &session, const ConvolutionShape &shape, nk_image_order_t order, Range range) {
    const std::string name = name_of(shape, order, range);
    if (!session.wants(name)) return;
    const Convolution layer(shape, order, range);
    const size_t results = shape.outputs * shape.output_pixels();
    const Matrix y(NK_TYPE_I8, 1, results);
    const Matrix peer_y(NK_TYPE_I8, 1, results);
    Case timed{.name = name,
               .operations = 2.0 * static_cast<double>(results * shape.depth()),
               .engine = kernel_named("i8.i8.i32").engine_for(range),
               .ours = convolving(name, layer, layer.x, y),
               .rival = peer_convolution(layer, peer_y)};

    if (timed.rival) {
        timed.rival->contender.run_first();
        // Without VNNI, oneDNN's 16-bit sums of two products saturate unless the weights have 7 bits.
        timed.rival->inexact = !within_rounding(y.view(), peer_y.view());
        if (timed.rival->inexact && range != Range::full) throw std::runtime_error(name + ": the peer disagrees");
    }
    session.run(timed);
}

/// There are more images, or else one with more pixels.
void grow_images(Session &session, const ConvolutionShape &usual, bool more_images) {
    const std::string subject = more_images ? "conv-batch" : "conv-pixels";
    run_growth(session, subject, name_of(usual), [&](size_t factor, const Visit &visit) {
        ConvolutionShape shape = usual;
        if (!more_images) shape.side = grown_side(usual.side, factor, 2);
        const size_t batch = more_images ? factor : 1;
        const Convolution layer(shape, NK_ORDER_NCHW, Range::full);
        const Buffer &image = layer.x.bytes();
        const Matrix x(NK_TYPE_U8, batch, image.size());
        for (size_t index = 0; index < batch; ++index)
            std::memcpy(x.bytes().data() + index * image.size(), image.data(), image.size());
        const Matrix y(NK_TYPE_I8, batch, shape.outputs * shape.output_pixels());
        visit(convolving(subject, layer, x, y));
    });
}

} // namespace

void bench_convolution(Session &session) {
    for (const nk_image_order_t order : {NK_ORDER_NCHW, NK_ORDER_NHWC})
        for (const Range range : {Range::full, Range::seven_bit})
            for (const ConvolutionShape &shape : layers(session.settings())) against_peer(session, shape, order, range);
    const auto usual = session.settings().quick ? ConvolutionShape{3, 7, 16, 16} : ConvolutionShape{3, 56, 64, 64};
    for (const bool more_images : {true, false}) grow_images(session, usual, more_images);
}

} // namespace bench
