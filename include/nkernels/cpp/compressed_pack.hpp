// Vectors of 1, 4 or 8 bits an element, owned or borrowed, against which the searches estimate a metric.
//
// Queries may have any element type, and the values are f32. compressed.h gives the method and its error.
#pragma once

#include <nkernels/cpp/editable_pack.hpp>
#include <nkernels/cpp/row_range.hpp>
#include <nkernels/cpp/view.hpp>

namespace nkernels {

struct Compression {
    std::size_t bits; // 1, 4 or 8

    // One row, best near both the rows and the queries. Without one it is the mean of the rows that are given first.
    std::optional<View<const f32>> center = std::nullopt;
};

class CompressedPackView : public detail::RowRange<CompressedPackView> {
  public:
    using value_type = Compressed;

    // Verifies the bytes, checksums included unless Flag::structure_only is given, and that they are such a pack.
    CompressedPackView(const void *data, std::size_t bytes, const Options &options = {}) {
        options.call(nk_packed_verify, data, bytes);
        if (detail::info_of(data).kind != NK_PACK_COMPRESSED)
            throw Error(NK_ERROR_TYPE_MISMATCH, "the bytes are a pack, but not of compressed vectors");
        check(nk_packed_view(data, &matrix_));
    }

    std::size_t bits() const noexcept { return detail::code_bits(matrix_.type); }

  private:
    template <class>
    friend class CompressedPack;

    explicit CompressedPackView(const void *trusted) { check(nk_packed_view(trusted, &matrix_)); }
};

// It is edited, copied and moved as a Pack is. New rows are compressed around the center that it was made with.
template <class Allocator = std::allocator<std::byte>>
class CompressedPack : public detail::EditablePack<Allocator> {
    using Base = detail::EditablePack<Allocator>;

  public:
    using value_type = Compressed;

    template <class Source, class = decltype(std::declval<const Source &>().descriptor())>
    CompressedPack(const Source &source, const Compression &compression, const Options &options = {},
                   const Allocator &allocator = Allocator())
        : Base(compress(source.descriptor(), compression, source.rows(), options, allocator)) {
        static_assert(is_element(type_id<ElementOf<Source>>), "the source does not have an element type");
    }

    CompressedPack(const CompressedPack &other, const Allocator &allocator) : Base(other, allocator) {}
    CompressedPack(CompressedPack &&other, const Allocator &allocator) : Base(std::move(other), allocator) {}

    // No rows yet, and room for `capacity` rows as long as `center`, which is one row.
    static CompressedPack with_capacity(std::size_t capacity, std::size_t bits, View<const f32> center,
                                        const Allocator &allocator = Allocator()) {
        return CompressedPack(compress(center.row_range(0, 0).descriptor(), {bits, center}, capacity, {}, allocator));
    }

    // A copy of saved bytes, verified as by CompressedPackView.
    static CompressedPack from_bytes(const void *data, std::size_t bytes, const Options &options = {},
                                     const Allocator &allocator = Allocator()) {
        return CompressedPack(Base::copy_of(CompressedPackView(data, bytes, options).descriptor().data, allocator));
    }

    std::size_t bits() const { return view().bits(); }

    CompressedPackView view() const { return CompressedPackView(this->packed()); }
    nk_matrix_t descriptor() const { return view().descriptor(); }

    friend void swap(CompressedPack &left, CompressedPack &right) noexcept { left.lines_.swap(right.lines_); }

  private:
    explicit CompressedPack(detail::Lines<Allocator> lines) : Base(std::move(lines)) {}

    static detail::Lines<Allocator> compress(const nk_matrix_t &source, const Compression &compression,
                                             std::size_t capacity, const Options &options, const Allocator &allocator) {
        const nk_matrix_t center = compression.center ? compression.center->descriptor() : nk_matrix_t{};
        const nk_compression_t settings{sizeof settings, compression.bits, compression.center ? &center : nullptr};
        std::size_t bytes = 0;
        check(nk_compressed_pack_size(&settings, capacity, source.columns, &bytes));
        detail::Lines<Allocator> lines = detail::lines_for(bytes, allocator);
        options.call_whole(nk_compressed_pack, &source, &settings, capacity, lines.data(), bytes);
        return lines;
    }
};

} // namespace nkernels
