// oneDNN as a second opinion on requantized products and convolutions, on problems for which it is exact.
#include "support/catch.hpp"
#include "support/convolution.hpp"

#include <oneapi/dnnl/dnnl.hpp>

#include <cmath>

using namespace support;

namespace {

using dnnl::memory;
using Forward = dnnl::convolution_forward;

template <class... Numbers>
memory::dims dims(Numbers... numbers) {
    return {static_cast<memory::dim>(numbers)...};
}

memory wrap(const Stored &stored, const memory::dims &extents, const dnnl::engine &engine) {
    const auto type = stored.input()->type == NK_TYPE_I8 ? memory::data_type::s8 : memory::data_type::u8;
    const auto tag = extents.size() == 4 ? memory::format_tag::nchw : memory::format_tag::goihw;
    return {{extents, type, tag}, engine, stored.data()};
}

Matrix onednn_convolution(const Convolution &problem) {
    const auto [batch, outputs, height, width] = problem.output_shape();
    const ImageShape &x = problem.x.shape;
    const ImageShape &w = problem.w.shape;
    const nk_convolution_t &steps = problem.steps;
    reference::Requantization own = problem.requantization;
    const Layout aligned{Order::compact, 0};
    const Stored images(problem.x.values, aligned);
    const Stored filters(problem.w.values, aligned);
    const Stored y(unwritten(own.y_type, batch, outputs * height * width), aligned);

    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    const memory source = wrap(images, dims(x[0], x[1], x[2], x[3]), engine);
    const memory weights = wrap(filters, dims(problem.groups, outputs / problem.groups, w[1], w[2], w[3]), engine);
    const memory target = wrap(y, dims(batch, outputs, height, width), engine);
    const memory zero({dims(1), memory::data_type::s32, memory::format_tag::a}, engine, &own.x_zero);
    std::unordered_map<int, memory> arguments = {{DNNL_ARG_SRC, source},
                                                 {DNNL_ARG_WEIGHTS, weights},
                                                 {DNNL_ARG_DST, target},
                                                 {DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_SRC, zero}};
    const memory::dims strides = dims(steps.strides[0], steps.strides[1]);
    const memory::dims gaps = dims(steps.dilations[0] - 1, steps.dilations[1] - 1);
    const memory::dims before = dims(steps.padding[0], steps.padding[1]);
    const memory::dims after = dims(steps.padding[2], steps.padding[3]);
    const auto inference = dnnl::prop_kind::forward_inference;
    const auto direct = dnnl::algorithm::convolution_direct;
    dnnl::primitive_attr attributes;
#if DNNL_VERSION_MAJOR >= 3
    attributes.set_zero_points_mask(DNNL_ARG_SRC, 0);
    attributes.set_scales_mask(DNNL_ARG_WEIGHTS, 0b11); // one for each group and output of it
    arguments[DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS] =
        memory({dims(outputs), memory::data_type::f32, memory::format_tag::a}, engine, own.multipliers.data());
    const Forward::primitive_desc description(engine, inference, direct, source.get_desc(), weights.get_desc(),
                                              target.get_desc(), strides, gaps, before, after, attributes);
#else
    attributes.set_zero_points(DNNL_ARG_SRC, 0, {DNNL_RUNTIME_S32_VAL});
    attributes.set_output_scales(0b10, own.multipliers); // one for each channel
    const Forward::primitive_desc description(Forward::desc(inference, direct, source.get_desc(), weights.get_desc(),
                                                            target.get_desc(), strides, gaps, before, after),
                                              attributes, engine);
#endif
    dnnl::stream stream(engine);
    Forward(description).execute(stream, arguments);
    stream.wait();
    return y.read();
}

// oneDNN's weights are signed, without a zero point, and it rounds ties to even. Without VNNI it is exact only for even
// weights, which it may halve, and images of 7 bits. Its bias and y's zero point come at other places in the formula.
Solved solved_by_onednn(Random &random, const Geometry &geometry) {
    Convolution problem = random_convolution(random, geometry, Values::small_images).problem;
    Matrix &w = problem.w.values;
    w = random.matrix(NK_TYPE_I8, w.rows, w.columns);
    for (reference::Code &code : w.codes) code &= 0xFE;
    reference::Requantization &own = problem.requantization;
    own = {own.y_type, static_cast<int>(random.below(128)), 0, 0, {}, std::vector<float>(w.rows), NK_FLAG_TIES_TO_EVEN};
    const float typical_sum = 74 * 64 * std::sqrt(static_cast<float>(w.columns)); // from the factors' deviations
    for (float &multiplier : own.multipliers) multiplier = static_cast<float>(20 + random.below(60)) / typical_sum;
    return {problem, onednn_convolution(problem)};
}

} // namespace

TEST_CASE("oneDNN gives the same requantized products and convolutions", "[onednn][q_matmul]") {
    Random random(730);
    for (const Geometry &geometry : std::vector<Geometry>{
             {{1, 3, 23, 23}, 32, {7, 7}, 1, {3, 3, 3, 3}, {2, 2}},
             {{2, 20, 9, 11}, 35, {3, 3}, 1, {1, 1, 1, 1}},
             {{1, 64, 7, 7}, 48},
             {{1, 12, 13, 10}, 18, {3, 2}, 3, {2, 0, 1, 1}, {1, 2}, {2, 3}},
             {{1, 24, 14, 14}, 24, {3, 3}, 24, {0, 0, 1, 1}, {2, 2}},
             {{1, 5, 9, 9}, 10, {5, 5}, 5, {2, 2, 2, 2}},
         })
        CHECK(q_conv2d_error(random, solved_by_onednn(random, geometry)) == "");
    for (const Geometry &pixels : {Geometry{{1, 257, 1, 1}, 130}, Geometry{{21, 70, 1, 1}, 33}})
        CHECK(q_matmul_error(random, solved_by_onednn(random, pixels)) == "");
}
