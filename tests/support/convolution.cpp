// Random problems whose results show any wrong sum, and images with any strides.
#include "support/convolution.hpp"

#include "support/layout_random.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace support {
namespace {

using reference::Code;
using reference::Requantization;

constexpr std::array image_orders = {ImageOrder::nchw, ImageOrder::nhwc, ImageOrder::nchw_with_gaps,
                                     ImageOrder::nhwc_with_gaps, ImageOrder::scrambled};

int lowest_of(nk_type_t type) { return type == NK_TYPE_I8 ? -128 : 0; }
int between(Random &random, int low, int high) { return low + static_cast<int>(random.below(high - low + 1)); }

// With `ends`, most values are `low` or `high`.
Images random_images(Random &random, nk_type_t type, const ImageShape &shape, int low, int high, bool ends) {
    Images images{shape, Matrix(type, shape[0], shape[1] * shape[2] * shape[3])};
    for (Code &code : images.values.codes) {
        const int beyond = ends ? 2 * (high - low) : 0;
        code = std::clamp(between(random, low - beyond, high + beyond), low, high) & 0xFF;
    }
    return images;
}

// The middle of the range and 0 need no correction, so they are the likeliest to have their own code.
int random_zero(Random &random, nk_type_t type, Values values) {
    const int lowest = lowest_of(type);
    if (values == Values::extreme) return lowest + 255 * between(random, 0, 1);
    return any_of(random, std::array{0, lowest + 128, lowest + between(random, 0, 255)});
}

void spread_results(Random &random, Convolution &problem, const std::vector<std::int64_t> &sums) {
    const ImageShape shape = problem.output_shape();
    const std::size_t outputs = shape[1];
    const std::size_t pixels = shape[2] * shape[3];
    Requantization &own = problem.requantization;
    own.bias.resize(random.below(4) != 0 && !sums.empty() ? outputs : 0);
    for (std::size_t output = 0; output < own.bias.size(); ++output)
        own.bias[output] = between(random, -50, 50) - static_cast<int>(sums[output * pixels + pixels / 2]);

    own.multipliers.assign(random.below(2) == 0 ? 1 : std::max<std::size_t>(outputs, 1), 1);
    std::vector<std::int64_t> peaks(own.multipliers.size(), 100);
    for (std::size_t at = 0; at < sums.size(); ++at) {
        const std::size_t output = at / pixels % outputs;
        std::int64_t &peak = peaks[output % peaks.size()];
        peak = std::max(peak, std::abs(sums[at] + (own.bias.empty() ? 0 : own.bias[output])));
    }
    for (std::size_t index = 0; index < peaks.size(); ++index)
        own.multipliers[index] = static_cast<float>(between(random, 100, 200) * (random.below(8) == 0 ? -1 : 1)) /
                                 static_cast<float>(peaks[index]);
}

Point image_strides(const ImageShape &shape, ImageOrder order, Random &random) {
    const Extents extents(shape.begin(), shape.end());
    if (order == ImageOrder::scrambled) return spaced_strides(random, extents, shuffled(random, 4), true);
    const bool planar = order == ImageOrder::nchw || order == ImageOrder::nchw_with_gaps;
    const Extents finest_first = planar ? Extents{3, 2, 1, 0} : Extents{1, 3, 2, 0};
    if (order > ImageOrder::nhwc) return spaced_strides(random, extents, finest_first, false);
    Point strides(4);
    std::size_t span = 1;
    for (const std::size_t axis : finest_first) {
        strides[axis] = static_cast<std::int64_t>(span);
        span *= shape[axis];
    }
    return strides;
}

std::size_t span_of(const ImageShape &shape, const Point &strides) {
    std::size_t span = 1;
    for (std::size_t axis = 0; axis < 4; ++axis) span += (shape[axis] - 1) * std::abs(strides[axis]);
    return shape[0] == 0 ? 0 : span;
}

// Calls visit(offset from the first element) in the order NCHW.
template <class Visit>
void for_each_element(const std::size_t *extents, const Point &strides, Visit visit) {
    const auto along = [&](std::size_t axis, std::size_t index) {
        return static_cast<std::int64_t>(index) * strides[axis];
    };
    for (std::size_t n = 0; n < extents[0]; ++n)
        for (std::size_t c = 0; c < extents[1]; ++c)
            for (std::size_t i = 0; i < extents[2]; ++i)
                for (std::size_t j = 0; j < extents[3]; ++j)
                    visit(along(0, n) + along(1, c) + along(2, i) + along(3, j));
}

Images blank_images(nk_type_t type, const ImageShape &shape) {
    return {shape, unwritten(type, shape[0], shape[1] * shape[2] * shape[3])};
}

void run(const Threading *threading, const Call &call, nk_flags_t flags) {
    const nk_options_t options = make_options(flags);
    threading != nullptr ? threading->run(call, flags) : succeed(call(flags == 0 ? nullptr : &options));
}

} // namespace

Geometry any_geometry(Random &random) {
    const std::size_t kind = random.below(4);
    const bool grouped = kind == 1;
    const bool depthwise = kind == 2;
    const bool pointwise = kind == 3;
    Geometry geometry{{random.extent(3)}, 0};
    geometry.groups = depthwise ? 1 + random.below(70) : grouped ? 2 + random.below(3) : 1;
    geometry.x[1] = geometry.groups * (depthwise ? 1 : random.extent(pointwise ? 130 : 24));
    geometry.outputs = geometry.groups * (depthwise ? any_of(random, Extents{1, 1, 1, 2, 3}) : random.extent(70));
    for (std::size_t side = 0; side < 2; ++side) {
        geometry.filter[side] = pointwise ? 1 : any_of(random, Extents{1, 2, 3, 3, 3, 4, 5, 7});
        geometry.strides[side] = any_of(random, Extents{1, 1, 1, 2, 2, 3, 5});
        geometry.dilations[side] = any_of(random, Extents{1, 1, 1, 2, 3});
        const std::size_t window = (geometry.filter[side] - 1) * geometry.dilations[side] + 1;
        for (const std::size_t end : {side, side + 2})
            geometry.padding[end] = random.below(4) == 0 ? random.below(window + 3) : window / 2;
        const std::size_t padding = geometry.padding[side] + geometry.padding[side + 2];
        geometry.x[2 + side] = std::max(window, padding + random.extent(side == 0 ? 14 : 40)) - padding;
    }
    return geometry;
}

Solved solve(const Convolution &problem) { return {problem, problem.requantized(problem.sums())}; }

Solved random_convolution(Random &random, const Geometry &geometry, Values values, bool symmetric) {
    const nk_type_t x_type = any_of(random, byte_types);
    const nk_type_t w_type = symmetric ? nk_type_t{NK_TYPE_I8} : any_of(random, byte_types);
    const nk_type_t y_type = any_of(random, byte_types);
    const int x_low = values == Values::small_images ? 0 : lowest_of(x_type);
    const int x_high = values == Values::small_images ? 127 : x_low + 255;
    const bool small = values == Values::small_weights || values == Values::almost_small;
    const int w_low = lowest_of(w_type) + (small ? 64 : 0);
    const ImageShape filters = {geometry.outputs, geometry.x[1] / geometry.groups, geometry.filter[0],
                                geometry.filter[1]};
    Convolution problem{
        random_images(random, x_type, geometry.x, x_low, x_high, values != Values::any),
        random_images(random, w_type, filters, w_low, w_low + (small ? 128 : 255), values != Values::any),
        {y_type, random_zero(random, x_type, values), symmetric ? 0 : random_zero(random, w_type, values),
         lowest_of(y_type) + between(random, 90, 166)},
        geometry.groups};
    if (std::vector<Code> &weights = problem.w.values.codes; values == Values::almost_small && weights.size() > 1) {
        const std::size_t pair = random.below(weights.size() / 2);
        weights[2 * pair] = weights[2 * pair + 1] = (lowest_of(w_type) + 255 * between(random, 0, 1)) & 0xFF;
    }
    problem.requantization.flags = random.below(2) * NK_FLAG_TIES_TO_EVEN;
    std::ranges::copy(geometry.strides, problem.steps.strides);
    std::ranges::copy(geometry.dilations, problem.steps.dilations);
    std::ranges::copy(geometry.padding, problem.steps.padding);
    const std::vector<std::int64_t> sums = problem.sums();
    spread_results(random, problem, sums);
    return {problem, problem.requantized(sums)};
}

Convolution as_convolution(const Matrix &x, const Matrix &w, const Requantization &requantization) {
    return {{{x.rows, x.columns, 1, 1}, x}, {{w.rows, w.columns, 1, 1}, w}, requantization};
}

nk_requantization_t settings_of(const Requantization &requantization) {
    return {sizeof(nk_requantization_t),
            requantization.x_zero,
            requantization.w_zero,
            requantization.y_zero,
            0,
            requantization.bias.empty() ? nullptr : requantization.bias.data(),
            requantization.multipliers.data(),
            requantization.multipliers.size()};
}

StoredImages::StoredImages(const Images &images, ImageOrder order, Random &random)
    : strides_(image_strides(images.shape, order, random)),
      start_(images.shape[0] == 0 ? 0 : reach_below({images.shape.begin(), images.shape.end()}, strides_)),
      buffer_(span_of(images.shape, strides_), random.output_layout().offset) {
    std::uint8_t *first = buffer_.data() + start_;
    descriptor.data = first;
    descriptor.type = images.values.type;
    descriptor.order = order == ImageOrder::nhwc ? NK_ORDER_NHWC : NK_ORDER_NCHW;
    std::ranges::copy(images.shape, descriptor.extents);
    if (order > ImageOrder::nhwc) std::ranges::copy(strides_, descriptor.strides);
    const Code *code = images.values.codes.data();
    for_each_element(descriptor.extents, strides_,
                     [&](std::int64_t offset) { first[offset] = static_cast<std::uint8_t>(*code++); });
}

Matrix StoredImages::read() const {
    const std::size_t *extents = descriptor.extents;
    Matrix values(descriptor.type, extents[0], extents[1] * extents[2] * extents[3]);
    Bytes bytes = buffer_.read();
    Code *code = values.codes.data();
    for_each_element(extents, strides_,
                     [&](std::int64_t offset) { *code++ = std::exchange(bytes[start_ + offset], poison); });
    if (!is_poison(bytes)) throw std::runtime_error("bytes between the elements of an image were written");
    return values;
}

Buffer pack_filters(const nk_images_t &filters, std::size_t groups) {
    std::size_t bytes = 0;
    succeed(nk_q_conv2d_pack_size(&filters, groups, &bytes));
    Buffer packed(bytes);
    succeed(nk_q_conv2d_pack(&filters, groups, packed.data(), bytes, nullptr));
    return packed;
}

std::string q_matmul_error(Random &random, const Solved &solved, const Threading *threading) {
    const Convolution &problem = solved.problem;
    const nk_requantization_t settings = settings_of(problem.requantization);
    for (const bool usual : {true, false}) {
        const Layout x_layout = usual ? Layout{} : random.input_layout();
        const Layout w_layout = usual ? Layout{Order::pack} : random.input_layout();
        const Layout y_layout = usual ? Layout{} : random.output_layout();
        const Stored x(problem.x.values, x_layout);
        const Stored w(problem.w.values, w_layout);
        const Stored y(unwritten(solved.y.type, solved.y.rows, solved.y.columns), y_layout);
        const Call call = [&](const nk_options_t *options) {
            return nk_q_matmul(x.input(), w.input(), &settings, y.output(), options);
        };
        run(threading, call, problem.requantization.flags);
        if (const std::string wrong = difference(y.read(), solved.y); !wrong.empty())
            return wrong + "\n" + describe(problem) + "\nx " + describe(x_layout) + ", w " + describe(w_layout) +
                   ", y " + describe(y_layout);
    }
    return {};
}

std::string q_conv2d_error(Random &random, const Solved &solved, ImageOrder x_order, ImageOrder y_order,
                           const Threading *threading) {
    const Convolution &problem = solved.problem;
    ImageShape shape{};
    succeed(nk_q_conv2d_shape(problem.x.shape.data(), problem.w.shape.data(), problem.groups, &problem.steps,
                              shape.data()));
    if (shape != problem.output_shape()) return "a wrong shape for " + describe(problem);

    const StoredImages x(problem.x, x_order, random);
    const StoredImages w(problem.w, any_of(random, image_orders), random);
    const StoredImages y(blank_images(solved.y.type, shape), y_order, random);
    const Buffer packed = pack_filters(w.descriptor, problem.groups);
    const nk_requantization_t settings = settings_of(problem.requantization);
    const Call call = [&](const nk_options_t *options) {
        return nk_q_conv2d(&x.descriptor, packed.data(), &problem.steps, &settings, &y.descriptor, options);
    };
    run(threading, call, problem.requantization.flags);
    const std::string wrong = difference(y.read(), solved.y);
    if (wrong.empty()) return {};
    return wrong + "\n" + describe(problem) + "\nfrom order " + std::to_string(static_cast<int>(x_order)) + " to " +
           std::to_string(static_cast<int>(y_order));
}

std::string q_conv2d_error(Random &random, const Solved &solved, const Threading *threading) {
    for (const auto &[from, to] : {std::pair{ImageOrder::nchw, ImageOrder::nchw},
                                   {ImageOrder::nhwc, ImageOrder::nhwc},
                                   {any_of(random, image_orders), any_of(random, image_orders)}})
        if (std::string wrong = q_conv2d_error(random, solved, from, to, threading); !wrong.empty()) return wrong;
    return {};
}

void use_filters(const Buffer &packed) {
    nk_images_t filters{};
    std::size_t groups = 0;
    succeed(nk_q_conv2d_packed_shape(packed.data(), &filters, &groups));
    const std::size_t *extents = filters.extents;
    if (reference::volume({extents, 4}) > packed.size()) throw std::runtime_error("a pack has more weights than bytes");
    Random random(0);
    const StoredImages x(blank_images(NK_TYPE_U8, {1, groups * extents[1], extents[2], extents[3]}), ImageOrder::nhwc,
                         random);
    const StoredImages y(blank_images(NK_TYPE_U8, {1, extents[0], 1, 1}), ImageOrder::nhwc, random);
    const Requantization requantization;
    const nk_requantization_t settings = settings_of(requantization);
    succeed(nk_q_conv2d(&x.descriptor, packed.data(), nullptr, &settings, &y.descriptor, nullptr));
    static_cast<void>(y.read());
}

} // namespace support
