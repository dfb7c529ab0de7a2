// Borrowed rows of a pack: of a Pack, or of bytes from outside, such as a mapped file.
#pragma once

#include <nkernels/cpp/pack_bytes.hpp>
#include <nkernels/cpp/row_range.hpp>
#include <nkernels/cpp/types.hpp>

namespace nkernels {

template <class T, class Allocator>
class Pack;

template <class T>
class PackView : public detail::RowRange<PackView<T>> {
    static_assert(is_element(type_id<T>) && !std::is_const_v<T>, "T is not an element type");

  public:
    using value_type = T;

    // Verifies the bytes, checksums included unless Flag::structure_only is given, and that they hold elements of T.
    PackView(const void *data, std::size_t bytes, const Options &options = {})
        : PackView(detail::verified_pack(data, bytes, type_id<T>, options)) {
        if (detail::info_of(data).kind == NK_PACK_ENCODED)
            throw Error(NK_ERROR_TYPE_MISMATCH, "the bytes are an encoded pack, not a plain one");
        if (detail::info_of(data).kind == NK_PACK_COMPRESSED)
            throw Error(NK_ERROR_TYPE_MISMATCH, "the bytes are a compressed pack, not a plain one");
    }

  private:
    template <class, class>
    friend class Pack;

    explicit PackView(const void *trusted) { check(nk_packed_view(trusted, &this->matrix_)); }
};

} // namespace nkernels
