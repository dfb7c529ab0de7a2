// A borrowed, strided matrix: View<T> may be written, View<const T> only read.
//
// Shapes count elements and strides count bytes, as in C. For 4-bit and 1-bit types one T is a byte of a row.
#pragma once

#include <nkernels/cpp/error.hpp>
#include <nkernels/cpp/types.hpp>

#include <iterator>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace nkernels {

// One for each axis, or for each dimension of a layout.
using Extents = std::vector<std::size_t>;

namespace detail {

// The objects of type T in a matrix without gaps.
template <class T>
std::size_t object_count(std::size_t rows, std::size_t columns) {
    constexpr std::size_t most = static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max()) / sizeof(T);
    const std::size_t row = objects_per_row<T>(columns);
    if (row == 0 || rows <= most / row) return rows * row;
    throw Error(NK_ERROR_SIZE_OVERFLOW,
                "the shape " + std::to_string(rows) + " x " + std::to_string(columns) + " overflows size_t");
}

// The elements of a box with `count` extents.
inline std::size_t product(const std::size_t *extents, std::size_t count) {
    std::size_t elements = 1;
    for (std::size_t axis = 0; axis < count; ++axis) elements = object_count<u8>(elements, extents[axis]);
    return elements;
}

template <class Container>
using Stored = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;

template <class From, class To>
using IfSameOrLessConst = std::enable_if_t<std::is_same_v<From, To> || std::is_same_v<const From, To>, int>;

} // namespace detail

template <class T>
class View {
    static_assert(type_id<T> != NK_TYPE_NONE, "T is not a type of nkernels");

  public:
    using value_type = std::remove_const_t<T>;

    View() = default;

    // Strides may be negative.
    View(T *data, std::size_t rows, std::size_t columns, std::ptrdiff_t row_stride,
         std::ptrdiff_t column_stride = sizeof(T))
        : data_(data), rows_(rows), columns_(columns), row_stride_(row_stride), column_stride_(column_stride) {
        // C would take it for adjacent elements, which operator() and transposed() do not.
        if (column_stride == 0 && columns > 1 && rows > 0)
            throw Error(NK_ERROR_STRIDE, "the column stride is 0 bytes, so the elements of a row overlap");
    }

    // Rows that follow each other. The reference keeps arrays away, for the constructor that checks their size.
    template <class U, detail::IfSameOrLessConst<U, T> = 0>
    View(U *const &data, std::size_t rows, std::size_t columns)
        : View(data, rows, columns, static_cast<std::ptrdiff_t>(objects_per_row<T>(columns) * sizeof(T))) {}

    // All of a contiguous container, whose size must fit the shape exactly.
    template <class Container, detail::IfSameOrLessConst<detail::Stored<Container>, T> = 0>
    View(Container &container, std::size_t rows, std::size_t columns) : View(std::data(container), rows, columns) {
        detail::require_length("the container", std::size(container), detail::object_count<T>(rows, columns));
    }

    template <class U, detail::IfSameOrLessConst<U, T> = 0>
    View(const View<U> &other)
        : View(other.data(), other.rows(), other.columns(), other.row_stride(), other.column_stride()) {}

    T *data() const noexcept { return data_; }
    std::size_t rows() const noexcept { return rows_; }
    std::size_t columns() const noexcept { return columns_; }
    std::ptrdiff_t row_stride() const noexcept { return row_stride_; }
    std::ptrdiff_t column_stride() const noexcept { return column_stride_; }

    // Unchecked, and unlike the operations it needs the element to be aligned.
    T &operator()(std::size_t row, std::size_t column) const noexcept {
        static_assert(elements_per_object<T> == 1, "elements that share a byte have no address: convert them");
        return *address(row, column);
    }

    View transposed() const {
        static_assert(elements_per_object<T> == 1, "elements that share a byte must stay adjacent");
        return {data_, columns_, rows_, column_stride_, row_stride_};
    }

    View row_range(std::size_t first, std::size_t count) const {
        detail::require_range(first, count, rows_);
        return {count == 0 || columns_ == 0 ? data_ : address(first, 0), count, columns_, row_stride_, column_stride_};
    }

    // Such as a section of a fused QKV buffer.
    View column_range(std::size_t first, std::size_t count) const {
        return transposed().row_range(first, count).transposed();
    }

    // For the C ABI.
    nk_matrix_t descriptor() const noexcept {
        return {data_, type_id<T>, NK_STORAGE_STRIDED, rows_, columns_, row_stride_, column_stride_, 0};
    }

    nk_output_t output() const noexcept {
        static_assert(!std::is_const_v<T>, "a view of const elements cannot be an output");
        return {data_, type_id<T>, 0, rows_, columns_, row_stride_, column_stride_};
    }

  private:
    T *address(std::size_t row, std::size_t column) const noexcept {
        using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
        return reinterpret_cast<T *>(reinterpret_cast<Byte *>(data_) + static_cast<std::ptrdiff_t>(row) * row_stride_ +
                                     static_cast<std::ptrdiff_t>(column) * column_stride_);
    }

    T *data_ = nullptr;
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
    std::ptrdiff_t row_stride_ = 0;
    std::ptrdiff_t column_stride_ = sizeof(T);
};

template <class T>
View(T *const &, std::size_t, std::size_t) -> View<T>;

template <class Container>
View(Container &, std::size_t, std::size_t) -> View<detail::Stored<Container>>;

namespace detail {

// The descriptors of an operand and of an output whose type must pass a test, such as is_f32.
template <bool (*Accepts)(nk_type_t), class Operand>
nk_matrix_t input_of(const Operand &operand) {
    static_assert(Accepts(type_id<ElementOf<Operand>>), "the call does not take an operand of this element type");
    return operand.descriptor();
}

template <bool (*Accepts)(nk_type_t), class Output>
nk_output_t output_of(Output &output) {
    static_assert(Accepts(type_id<ElementOf<Output>>), "the call does not take an output of this element type");
    return output.output();
}

// For an operand that is kept, where a temporary owner would be gone before the call.
template <class Operand>
constexpr void require_lasting() {
    static_assert(std::is_lvalue_reference_v<Operand> || std::is_trivially_copyable_v<Operand>,
                  "this operand is borrowed, so it cannot be a temporary that owns memory");
}

// The descriptor of an operand that settings keep.
template <bool (*Accepts)(nk_type_t), class Operand>
nk_matrix_t borrowed(Operand &&operand) {
    require_lasting<Operand>();
    return input_of<Accepts>(operand);
}

// The address of an argument that may be null.
template <class T>
const T *address(const std::optional<T> &argument) noexcept {
    return argument ? &*argument : nullptr;
}

// The descriptor of an argument for which nullptr means none.
template <bool (*Accepts)(nk_type_t), class Operand>
std::optional<nk_matrix_t> optional_input(const Operand &operand) {
    if constexpr (std::is_null_pointer_v<Operand>)
        return std::nullopt;
    else
        return input_of<Accepts>(operand);
}

template <bool (*Accepts)(nk_type_t), class Output>
std::optional<nk_output_t> optional_output(Output &output) {
    if constexpr (std::is_null_pointer_v<Output>)
        return std::nullopt;
    else
        return output_of<Accepts>(output);
}

} // namespace detail
} // namespace nkernels
