// Borrowed rows of a pack: of a Pack, or of bytes from outside, such as a mapped file.
#pragma once

#include <nkernels/cpp/pack_bytes.hpp>
#include <nkernels/cpp/types.hpp>

namespace nkernels {

template <class T, class Allocator>
class Pack;

template <class T>
class PackView {
    static_assert(is_element(type_id<T>) && !std::is_const_v<T>, "T is not an element type");

  public:
    using value_type = T;

    // Verifies the bytes, checksums included unless Flag::structure_only is given, and that they hold elements of T.
    PackView(const void *data, std::size_t bytes, const Options &options = {})
        : PackView(detail::verified_pack(data, bytes, type_id<T>, options)) {}

    std::size_t rows() const noexcept { return matrix_.rows; }
    std::size_t columns() const noexcept { return matrix_.columns; }

    PackView row_range(std::size_t first, std::size_t count) const {
        detail::require_range(first, count, rows());
        PackView range = *this;
        range.matrix_.first_row += first;
        range.matrix_.rows = count;
        return range;
    }

    // For the C ABI.
    nk_matrix_t descriptor() const noexcept { return matrix_; }

  private:
    template <class, class>
    friend class Pack;

    explicit PackView(const void *trusted) { check(nk_packed_view(trusted, &matrix_)); }

    nk_matrix_t matrix_{};
};

} // namespace nkernels
