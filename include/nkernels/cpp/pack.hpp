// An owned pack that grows like a vector, at a multiple of 64 bytes whatever its allocator gives.
#pragma once

#include <nkernels/cpp/pack_bytes.hpp>
#include <nkernels/cpp/pack_view.hpp>
#include <nkernels/cpp/region.hpp>

#include <algorithm>

namespace nkernels {

// Copies, moves and allocators behave as for std::vector. A pack that was moved from has no rows, columns or bytes, and
// operations on it throw. Views end with any change of capacity, and no other thread may use a pack during an edit.
template <class T, class Allocator = std::allocator<std::byte>>
class Pack : public detail::PackBytes<Allocator> {
    static_assert(is_element(type_id<T>) && !std::is_const_v<T>, "T is not an element type");
    using Base = detail::PackBytes<Allocator>;
    using Lines = detail::Lines<Allocator>;
    using Base::info, Base::lines_, Base::packed;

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

    std::size_t rows() const { return info().rows; }
    std::size_t columns() const { return info().depth; }
    std::size_t capacity() const { return info().capacity; }

    PackView<T> view() const { return PackView<T>(packed()); }
    nk_matrix_t descriptor() const { return view().descriptor(); }

    // Adds rows, converted to T, and at least doubles the capacity if they do not fit. They may be this pack's own.
    template <class Source>
    void append(const Source &source, const Options &options = {}) {
        const nk_matrix_t added = source.descriptor();
        const nk_packed_info_t old = info();
        const bool fits = added.rows <= old.capacity - old.rows;
        if (fits && added.data != packed()) return options.call(nk_packed_append, packed(), &added);
        // The old bytes stay until the end, since they may be the source and the call may fail.
        Lines grown = with_room(fits ? old.capacity : std::max(old.rows + added.rows, 2 * old.capacity));
        options.call(nk_packed_append, grown.data(), &added);
        lines_.swap(grown);
    }

    // Overwrites the rows from `first_row` on, which must all exist.
    template <class Source>
    void replace(std::size_t first_row, const Source &source, const Options &options = {}) {
        const nk_matrix_t rows = source.descriptor();
        options.call(nk_packed_replace, packed(), first_row, &rows);
    }

    // Removes a row by moving the last one into its place.
    void swap_remove(std::size_t row) { check(nk_packed_swap_remove(packed(), row)); }

    // Keeps the first `rows` rows, and the capacity.
    void truncate(std::size_t rows) { check(nk_packed_truncate(packed(), rows)); }

    void reserve(std::size_t rows) {
        if (rows > capacity()) with_room(rows).swap(lines_);
    }

    void shrink_to_fit() {
        if (rows() < capacity()) with_room(rows()).swap(lines_);
    }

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

    // The same pack with another capacity.
    Lines with_room(std::size_t capacity) const {
        const std::size_t bytes = size_for(capacity, columns());
        Lines target = detail::lines_for(bytes, this->get_allocator());
        check(nk_packed_reserve(packed(), capacity, target.data(), bytes));
        return target;
    }
};

template <class Source>
Pack(const Source &, const Options & = {}) -> Pack<ElementOf<Source>>;

} // namespace nkernels
