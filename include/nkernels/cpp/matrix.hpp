// An owned matrix whose rows follow each other: what the allocating operations return.
#pragma once

#include <nkernels/cpp/view.hpp>

#include <memory>
#include <vector>

namespace nkernels {

// Copies, moves and allocators behave as for std::vector. A matrix that was moved from is 0 x 0.
template <class T, class Allocator = std::allocator<T>>
class Matrix {
    using Objects = std::vector<T, Allocator>;

  public:
    using value_type = T;
    using allocator_type = Allocator;

    Matrix() = default;
    explicit Matrix(const Allocator &allocator) : objects_(allocator) {}

    // All zeros.
    Matrix(std::size_t rows, std::size_t columns, const Allocator &allocator = Allocator())
        : objects_(detail::object_count<T>(rows, columns), allocator), shape_(rows, columns) {}

    Matrix(const Matrix &) = default;
    Matrix(const Matrix &other, const Allocator &allocator)
        : objects_(other.objects_, allocator), shape_(other.shape_) {}
    Matrix(Matrix &&other) noexcept : objects_(std::move(other.objects_)), shape_(other.give_up()) {}
    Matrix(Matrix &&other, const Allocator &allocator)
        : objects_(std::move(other.objects_), allocator), shape_(other.give_up()) {}

    // Emptied first, so that a failed allocation leaves no shape without elements.
    Matrix &operator=(const Matrix &other) {
        if (this == &other) return *this;
        give_up();
        objects_ = other.objects_;
        shape_ = other.shape_;
        return *this;
    }

    Matrix &operator=(Matrix &&other) noexcept(std::is_nothrow_move_assignable_v<Objects>) {
        if (this == &other) return *this;
        give_up();
        objects_ = std::move(other.objects_);
        shape_ = other.give_up();
        return *this;
    }

    Allocator get_allocator() const noexcept { return objects_.get_allocator(); }
    std::size_t rows() const noexcept { return shape_.first; }
    std::size_t columns() const noexcept { return shape_.second; }

    // As a container of objects of type T, row after row.
    std::size_t size() const noexcept { return objects_.size(); }
    T *data() noexcept { return objects_.data(); }
    const T *data() const noexcept { return objects_.data(); }
    auto begin() noexcept { return objects_.begin(); }
    auto begin() const noexcept { return objects_.begin(); }
    auto end() noexcept { return objects_.end(); }
    auto end() const noexcept { return objects_.end(); }

    View<T> view() { return {data(), rows(), columns()}; }
    View<const T> view() const { return {data(), rows(), columns()}; }
    T &operator()(std::size_t row, std::size_t column) { return view()(row, column); }
    const T &operator()(std::size_t row, std::size_t column) const { return view()(row, column); }

    // For the C ABI.
    nk_matrix_t descriptor() const { return view().descriptor(); }
    nk_output_t output() { return view().output(); }

  private:
    using Shape = std::pair<std::size_t, std::size_t>;

    // Becomes empty, and returns the shape that it had.
    Shape give_up() noexcept {
        objects_.clear();
        return std::exchange(shape_, Shape());
    }

    Objects objects_;
    Shape shape_;
};

// Allocating operations take an allocator of any value type, and rebind it.
using DefaultAllocator = std::allocator<std::byte>;

template <class T, class Allocator>
using MatrixFor = Matrix<T, typename std::allocator_traits<Allocator>::template rebind_alloc<T>>;

} // namespace nkernels
