// Batches of images, and banks of filters, of i8 or u8: borrowed, or owned.
#pragma once

#include <nkernels/cpp/matrix.hpp>
#include <nkernels/q_matmul.h>

#include <array>

namespace nkernels {

enum class Order : nk_image_order_t {
    // generate `{lower} = {constant},` for NK_ORDER_(.*)
    nchw = NK_ORDER_NCHW,
    nhwc = NK_ORDER_NHWC,
    // end of generated lines
};

// The batch, channels, height and width, whatever the order. Filters have outputs, and the channels of a group.
using ImageExtents = std::array<std::size_t, 4>;

// ImageView<T> may be written, ImageView<const T> only read.
template <class T>
class ImageView {
    static_assert(is_int8(type_id<T>), "images hold i8 or u8");

  public:
    using value_type = std::remove_const_t<T>;

    // Dense images. The reference keeps arrays away, for the constructor that checks their size.
    template <class U, detail::IfSameOrLessConst<U, T> = 0>
    ImageView(U *const &data, const ImageExtents &extents, Order order)
        : data_(data), extents_(extents), order_(order) {}

    // All of a contiguous container, whose size must fit the extents exactly.
    template <class Container, detail::IfSameOrLessConst<detail::Stored<Container>, T> = 0>
    ImageView(Container &container, const ImageExtents &extents, Order order)
        : ImageView(std::data(container), extents, order) {
        detail::require_length("the container", std::size(container), detail::product(extents.data(), 4));
    }

    // A stride for each extent. They may be negative.
    ImageView(T *data, const ImageExtents &extents, const std::array<std::ptrdiff_t, 4> &strides)
        : data_(data), extents_(extents), strides_(strides) {
        // C would take them for dense images.
        if (strides == decltype(strides_){} && detail::product(extents.data(), 4) > 1)
            throw Error(NK_ERROR_STRIDE, "the strides are all 0, so the elements overlap");
    }

    template <class U, detail::IfSameOrLessConst<U, T> = 0>
    ImageView(const ImageView<U> &other)
        : data_(other.data_), extents_(other.extents_), strides_(other.strides_), order_(other.order_) {}

    T *data() const noexcept { return data_; }
    ImageExtents extents() const noexcept { return extents_; }
    Order order() const noexcept { return order_; } // nchw if there are strides

    // For the C ABI.
    nk_images_t images() const noexcept {
        return {const_cast<value_type *>(data_),
                type_id<T>,
                static_cast<nk_image_order_t>(order_),
                {extents_[0], extents_[1], extents_[2], extents_[3]},
                {strides_[0], strides_[1], strides_[2], strides_[3]}};
    }

    nk_images_t output_images() const noexcept {
        static_assert(!std::is_const_v<T>, "a view of const elements cannot be an output");
        return images();
    }

  private:
    template <class>
    friend class ImageView;

    T *data_;
    ImageExtents extents_;
    std::array<std::ptrdiff_t, 4> strides_{};
    Order order_ = Order::nchw;
};

template <class T>
ImageView(T *const &, const ImageExtents &, Order) -> ImageView<T>;

template <class Container>
ImageView(Container &, const ImageExtents &, Order) -> ImageView<detail::Stored<Container>>;

// Dense images. Copies, moves and allocators behave as for Matrix, so those that were moved from have a batch of 0.
template <class T, class Allocator = std::allocator<T>>
class Images {
  public:
    using value_type = T;

    // All zeros.
    Images(const ImageExtents &extents, Order order, const Allocator &allocator = Allocator())
        : elements_(extents[0], detail::product(&extents[1], 3), allocator), extents_(extents), order_(order) {}

    ImageExtents extents() const noexcept { return {elements_.rows(), extents_[1], extents_[2], extents_[3]}; }
    Order order() const noexcept { return order_; }

    // As a container of the elements, in their order.
    std::size_t size() const noexcept { return elements_.size(); }
    T *data() noexcept { return elements_.data(); }
    const T *data() const noexcept { return elements_.data(); }
    auto begin() noexcept { return elements_.begin(); }
    auto begin() const noexcept { return elements_.begin(); }
    auto end() noexcept { return elements_.end(); }
    auto end() const noexcept { return elements_.end(); }

    ImageView<T> view() { return {data(), extents(), order_}; }
    ImageView<const T> view() const { return {data(), extents(), order_}; }

    // For the C ABI.
    nk_images_t images() const { return view().images(); }
    nk_images_t output_images() { return view().output_images(); }

  private:
    Matrix<T, Allocator> elements_; // a row for each image
    ImageExtents extents_;
    Order order_;
};

template <class T, class Allocator>
using ImagesFor = Images<T, typename MatrixFor<T, Allocator>::allocator_type>;

} // namespace nkernels
