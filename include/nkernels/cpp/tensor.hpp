// A borrowed, strided array of up to 8 axes: TensorView<T> may be written, TensorView<const T> only read.
//
// The calls that take one also take whatever converts to it: a View, a Matrix or a contiguous container.
#pragma once

#include <nkernels/cpp/matrix.hpp>
#include <nkernels/tensor.h>

#include <algorithm>

namespace nkernels {
namespace detail {

template <class Container>
inline constexpr bool is_matrix = false;

template <class T, class Allocator>
inline constexpr bool is_matrix<Matrix<T, Allocator>> = true;

} // namespace detail

template <class T>
class TensorView {
    static_assert(is_number(type_id<T>), "tensors hold f32, f64, i32 or i64");

  public:
    using value_type = std::remove_const_t<T>;

    // A stride in bytes for each axis. They may be negative.
    TensorView(T *data, const Extents &shape, const std::vector<std::ptrdiff_t> &strides) {
        detail::require_length("strides", strides.size(), shape.size());
        place(data, shape);
        set_strides(strides);
    }

    // Row-major. The reference keeps arrays away, for the constructor that checks their size.
    template <class U, detail::IfSameOrLessConst<U, T> = 0>
    TensorView(U *const &data, const Extents &shape) {
        place(data, shape);
        std::size_t span = detail::object_count<T>(elements(), 1) * sizeof(T);
        for (std::size_t axis = 0; axis < shape.size() && span != 0; ++axis) {
            span /= shape[axis];
            tensor_.strides[axis] = static_cast<std::ptrdiff_t>(span);
        }
    }

    // All of a contiguous container, whose size must fit the shape exactly.
    template <class Container, detail::IfSameOrLessConst<detail::Stored<Container>, T> = 0>
    TensorView(Container &container, const Extents &shape) : TensorView(std::data(container), shape) {
        detail::require_length("the container", std::size(container), elements());
    }

    // A Matrix has two axes, and any other container one.
    template <class Container, detail::IfSameOrLessConst<detail::Stored<Container>, T> = 0,
              class = decltype(std::size(std::declval<Container &>()))>
    TensorView(Container &container) {
        if constexpr (detail::is_matrix<std::remove_const_t<Container>>)
            *this = container.view();
        else
            tensor_ = {std::data(container), type_id<T>, 1, {std::size(container)}, {sizeof(T)}};
    }

    template <class U, detail::IfSameOrLessConst<U, T> = 0>
    TensorView(const View<U> &view) : tensor_{view.data(), type_id<T>, 2, {view.rows(), view.columns()}, {}} {
        set_strides(std::initializer_list<std::ptrdiff_t>{view.row_stride(), view.column_stride()});
    }

    template <class U, detail::IfSameOrLessConst<U, T> = 0>
    TensorView(const TensorView<U> &other) : tensor_(other.tensor()) {}

    T *data() const noexcept { return static_cast<T *>(const_cast<void *>(tensor_.data)); }
    std::size_t rank() const noexcept { return tensor_.rank; }
    Extents shape() const { return Extents(tensor_.shape, tensor_.shape + rank()); }

    TensorView swap_axes(std::size_t first, std::size_t second) const {
        detail::require_range(std::max(first, second), 1, rank());
        TensorView swapped = *this;
        std::swap(swapped.tensor_.shape[first], swapped.tensor_.shape[second]);
        std::swap(swapped.tensor_.strides[first], swapped.tensor_.strides[second]);
        return swapped;
    }

    // The transpose of each matrix of a batch.
    TensorView transposed() const {
        if (rank() < 2) throw Error(NK_ERROR_RANK, "the tensor has fewer than the 2 axes that a transposition needs");
        return swap_axes(rank() - 2, rank() - 1);
    }

    // For the C ABI.
    nk_tensor_t tensor() const noexcept { return tensor_; }

    nk_output_tensor_t output_tensor() const noexcept {
        static_assert(!std::is_const_v<T>, "a view of const elements cannot be an output");
        nk_output_tensor_t output{data(), type_id<T>, tensor_.rank, {}, {}};
        std::copy_n(tensor_.shape, rank(), output.shape);
        std::copy_n(tensor_.strides, rank(), output.strides);
        return output;
    }

  private:
    std::size_t elements() const { return detail::product(tensor_.shape, rank()); }

    void place(T *data, const Extents &shape) {
        if (shape.size() > NK_MAX_RANK)
            throw Error(NK_ERROR_RANK, "the shape has " + std::to_string(shape.size()) +
                                           " axes, but a tensor has at most " + std::to_string(NK_MAX_RANK));
        tensor_ = {data, type_id<T>, static_cast<std::uint32_t>(shape.size()), {}, {}};
        std::copy(shape.begin(), shape.end(), tensor_.shape);
    }

    template <class List>
    void set_strides(const List &strides) {
        std::copy(strides.begin(), strides.end(), tensor_.strides);
        for (std::size_t axis = 0; axis < rank(); ++axis) {
            // C would take it for dense, and read elements that the caller may not have.
            if (tensor_.strides[axis] == 0 && tensor_.shape[axis] > 1 && elements() > 0)
                throw Error(NK_ERROR_STRIDE,
                            "axis " + std::to_string(axis) + " has a stride of 0, so elements overlap");
        }
    }

    nk_tensor_t tensor_{};
};

template <class T>
TensorView(T *const &, const Extents &) -> TensorView<T>;

template <class Container>
TensorView(Container &, const Extents &) -> TensorView<detail::Stored<Container>>;

template <class Container, class = decltype(std::size(std::declval<Container &>()))>
TensorView(Container &) -> TensorView<detail::Stored<Container>>;

template <class T>
TensorView(const View<T> &) -> TensorView<T>;

namespace detail {

// The descriptors of an input and of an output of type T, which must pass a test, such as is_real.
template <bool (*Accepts)(nk_type_t), class T, class Input>
nk_tensor_t tensor_of(const Input &input) {
    static_assert(Accepts(type_id<T>), "the call does not take tensors of this element type");
    return TensorView<const T>(input).tensor();
}

template <class T, class Output>
nk_output_tensor_t output_tensor_of(Output &output) {
    return TensorView<T>(output).output_tensor();
}

} // namespace detail
} // namespace nkernels
