// Products and convolutions of i8 or u8, requantized to i8 or u8. q_matmul.h has the definitions.
//
//     auto y = q_conv2d(x, filters, Convolution().strides(2, 2), Requantization(0.01f).zeros(128, 0, 128), pool);
//
// The results are the same on every path. Ties round away from zero, unless there is Flag::ties_to_even.
#pragma once

#include <nkernels/cpp/filter_pack.hpp>

namespace nkernels {

// y = clamp(round((bias + sum of (x - x_zero) (w - w_zero)) x multiplier) + y_zero). It owns its lists.
class Requantization {
  public:
    // One multiplier, or one for each column or output channel. There is no bias, and the zero points are 0.
    explicit Requantization(f32 multiplier) : multipliers_{multiplier} {}
    explicit Requantization(std::vector<f32> multipliers) noexcept : multipliers_(std::move(multipliers)) {}
    explicit Requantization(std::initializer_list<f32> multipliers) : multipliers_(multipliers) {}

    // One for each column or output channel.
    Requantization &bias(std::vector<i32> values) noexcept {
        bias_ = std::move(values);
        return *this;
    }

    Requantization &zeros(i32 x_zero, i32 w_zero, i32 y_zero) noexcept {
        zeros_ = {x_zero, w_zero, y_zero};
        return *this;
    }

    // For the C ABI. It points into these settings.
    nk_requantization_t descriptor(std::size_t columns) const {
        const auto [x, w, y] = zeros_;
        const i32 *const added = detail::optional_list("bias", bias_, columns);
        return {sizeof(nk_requantization_t), x, w, y, 0, added, multipliers_.data(), multipliers_.size()};
    }

  private:
    std::vector<f32> multipliers_;
    std::vector<i32> bias_;
    std::array<i32, 3> zeros_{};
};

// `x` is [rows, depth] and `w` [columns, depth], each strided or packed.
template <class X, class W, class Y>
void q_matmul_into(const X &x, const W &w, const Requantization &requantization, Y &&y, const Options &options = {}) {
    const nk_matrix_t left = detail::input_of<is_int8>(x), right = detail::input_of<is_int8>(w);
    const nk_requantization_t described = requantization.descriptor(right.rows);
    const nk_output_t output = detail::output_of<is_int8>(y);
    options.call(nk_q_matmul, &left, &right, &described, &output);
}

namespace detail {

template <class T, class X>
using Requantized = std::conditional_t<std::is_void_v<T>, ElementOf<X>, T>;

} // namespace detail

// The result has the type of `x` unless T is given.
template <class T = void, class X, class W, class Allocator = DefaultAllocator>
auto q_matmul(const X &x, const W &w, const Requantization &requantization, const Options &options = {},
              const Allocator &allocator = {}) {
    MatrixFor<detail::Requantized<T, X>, Allocator> y(x.rows(), w.rows(), allocator);
    q_matmul_into(x, w, requantization, y, options);
    return y;
}

// Input row = output row x stride + tap x dilation - padding before; and likewise for columns. At first the strides and
// dilations are 1, without padding.
class Convolution {
  public:
    Convolution &strides(std::size_t down, std::size_t across) noexcept { return set(stated_.strides, {down, across}); }
    Convolution &dilations(std::size_t down, std::size_t across) noexcept {
        return set(stated_.dilations, {down, across});
    }

    // Rows and columns of the input's zero point.
    Convolution &padding(std::size_t top, std::size_t left, std::size_t bottom, std::size_t right) noexcept {
        return set(stated_.padding, {top, left, bottom, right});
    }

    ImageExtents output_shape(const ImageExtents &x, const FilterShape &filters) const {
        ImageExtents y{};
        check(nk_q_conv2d_shape(x.data(), filters.extents.data(), filters.groups, &stated_, y.data()));
        return y;
    }

    // For the C ABI.
    const nk_convolution_t &descriptor() const noexcept { return stated_; }

  private:
    Convolution &set(std::size_t *setting, std::initializer_list<std::size_t> values) noexcept {
        for (const std::size_t value : values) *setting++ = value;
        return *this;
    }

    nk_convolution_t stated_{sizeof(nk_convolution_t), {1, 1}, {1, 1}, {}};
};

// `x` and `y` are each an ImageView or Images, in any order. `filters` is a FilterPack or a view of one.
template <class X, class Filters, class Y>
void q_conv2d_into(const X &x, const Filters &filters, const Convolution &convolution,
                   const Requantization &requantization, Y &&y, const Options &options = {}) {
    const nk_images_t input = x.images(), output = y.output_images();
    const nk_requantization_t described = requantization.descriptor(filters.shape().extents[0]);
    options.call(nk_q_conv2d, &input, filters.filters(), &convolution.descriptor(), &described, &output);
}

// The result has the order of `x`, and its type unless T is given.
template <class T = void, class X, class Filters, class Allocator = DefaultAllocator>
auto q_conv2d(const X &x, const Filters &filters, const Convolution &convolution, const Requantization &requantization,
              const Options &options = {}, const Allocator &allocator = {}) {
    const ImageExtents extents = convolution.output_shape(x.extents(), filters.shape());
    ImagesFor<detail::Requantized<T, X>, Allocator> y(extents, x.order(), allocator);
    q_conv2d_into(x, filters, convolution, requantization, y, options);
    return y;
}

} // namespace nkernels
