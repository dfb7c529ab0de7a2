// An owned pack that grows like a vector, at a multiple of 64 bytes whatever its allocator gives.
#pragma once

#include <nkernels/cpp/editable_pack.hpp>
#include <nkernels/cpp/pack_view.hpp>
#include <nkernels/cpp/region.hpp>

namespace nkernels {

// Copies, moves and allocators behave as for std::vector. A pack that was moved from has no rows, columns or bytes, and
// operations on it throw. Views end with any change of capacity, and no other thread may use a pack during an edit.
// editable_pack.hpp has its shape and its edits.
template <class T, class Allocator = std::allocator<std::byte>>
class Pack : public detail::EditablePack<Allocator> {
    static_assert(is_element(type_id<T>) && !std::is_const_v<T>, "T is not an element type");
    using Base = detail::EditablePack<Allocator>;
    using Lines = detail::Lines<Allocator>;
    using Base::lines_, Base::packed;

  public:
    using value_type = T;

    // Packs the rows of any operand, converted to T.
    template <class Source, class = decltype(std::declval<const Source &>().descriptor())>
    explicit Pack(const Source &source, const Options &options = {}, const Allocator &allocator = Allocator())
        : Base(Lines(allocator)) {
        static_assert(is_element(type_id<ElementOf<Source>>), "the source does not have an element type");
        pack(source.descriptor(), source.rows(), options);
    }

    Pack(const Pack &other, const Allocator &allocator) : Base(other, allocator) {}
    Pack(Pack &&other, const Allocator &allocator) : Base(std::move(other), allocator) {}

    // No rows yet, and room for `capacity`.
    static Pack with_capacity(std::size_t capacity, std::size_t columns, const Allocator &allocator = Allocator()) {
        Pack result{Lines(allocator)};
        result.pack({nullptr, type_id<T>, NK_STORAGE_STRIDED, 0, columns, 0, 0, 0}, capacity, {});
        return result;
    }

    // Packs a region, converted to T, reading it in place. The rows are its first `row_axes` axes.
    template <class Stored>
    static Pack from_region(const Region<Stored> &source, std::size_t row_axes, const Options &options = {},
                            const Allocator &allocator = Allocator()) {
        static_assert(is_element(type_id<Stored>), "the source does not have an element type");
        const nk_box_t box = source.box();
        const auto [rows, columns] = source.shape(row_axes);
        const std::size_t bytes = size_for(rows, columns);
        Pack result(detail::lines_for(bytes, allocator));
        options.call_whole(nk_layout_pack, &box, row_axes, type_id<T>, rows, result.packed(), bytes);
        return result;
    }

    // A copy of saved bytes, verified as by PackView.
    static Pack from_bytes(const void *data, std::size_t bytes, const Options &options = {},
                           const Allocator &allocator = Allocator()) {
        return Pack(Base::copy_of(PackView<T>(data, bytes, options).descriptor().data, allocator));
    }

    PackView<T> view() const { return PackView<T>(packed()); }
    nk_matrix_t descriptor() const { return view().descriptor(); }

    friend void swap(Pack &left, Pack &right) noexcept { left.lines_.swap(right.lines_); }

  private:
    explicit Pack(Lines lines) : Base(std::move(lines)) {}

    static std::size_t size_for(std::size_t capacity, std::size_t columns) {
        std::size_t bytes = 0;
        check(nk_pack_size(type_id<T>, capacity, columns, &bytes));
        return bytes;
    }

    void pack(const nk_matrix_t &source, std::size_t capacity, const Options &options) {
        const std::size_t bytes = size_for(capacity, source.columns);
        detail::lines_for(bytes, this->get_allocator()).swap(lines_);
        options.call_whole(nk_pack, &source, type_id<T>, capacity, packed(), bytes);
    }
};

template <class Source>
Pack(const Source &, const Options & = {}) -> Pack<ElementOf<Source>>;

} // namespace nkernels
