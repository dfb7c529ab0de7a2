// Borrowed rows of a pack: of a Pack, or of bytes from outside, such as a mapped file.
#pragma once

#include <nkernels/cpp/options.hpp>
#include <nkernels/cpp/types.hpp>
#include <nkernels/pack.h>

namespace nkernels {

template <class T, class Allocator>
class Pack;

template <class T>
class PackView {
    static_assert(is_element(type_id<T>) && !std::is_const_v<T>, "T is not an element type");

  public:
    using value_type = T;

    // Verifies the bytes, checksums included unless Flag::structure_only is given, and that they hold elements of T.
    PackView(const void *data, std::size_t bytes, const Options &options = {}) {
        options.call(nk_packed_verify, data, bytes);
        check(nk_packed_view(data, &matrix_));
        if (matrix_.type != type_id<T>)
            throw Error(NK_ERROR_TYPE_MISMATCH, std::string("the bytes are a pack of ") + nk_type_name(matrix_.type) +
                                                    ", not of " + nk_type_name(type_id<T>));
    }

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
