// What plain and compressed packs share: rows that grow, change and go like the elements of a vector.
#pragma once

#include <nkernels/compressed.h>
#include <nkernels/cpp/pack_bytes.hpp>
#include <nkernels/cpp/types.hpp>

#include <algorithm>
#include <iterator>
#include <vector>

namespace nkernels {

// The row that had the number `from` now has the number `to`.
struct RowMove {
    std::size_t from;
    std::size_t to;
};

namespace detail {

// The bits of each element of a compressed pack whose codes have this type.
constexpr std::size_t code_bits(nk_type_t type) { return 8 / packing_of(type); }

template <class Allocator>
class EditablePack : public PackBytes<Allocator> {
  public:
    std::size_t rows() const { return info().rows; }
    std::size_t columns() const { return info().depth; }
    std::size_t capacity() const { return info().capacity; }

    // Adds rows, converted or compressed as the others were, and at least doubles the capacity if they do not fit. They
    // may be a plain pack's own.
    template <class Source>
    void append(const Source &source, const Options &options = {}) {
        const nk_matrix_t added = source.descriptor();
        const nk_packed_info_t old = info();
        const bool fits = added.rows <= old.capacity - old.rows;
        if (fits && added.data != packed()) return options.call(nk_packed_append, packed(), &added);
        // The old bytes stay until the end, since they may be the source and the call may fail.
        Lines<Allocator> grown = with_room(fits ? old.capacity : std::max(old.rows + added.rows, 2 * old.capacity));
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

    // Removes the rows in a contiguous container of i64, given in any order; a repeated one counts once. Rows from the
    // end fill the gaps, so apply the moves to whatever you keep for each row.
    template <class Rows = std::vector<i64>>
    std::vector<RowMove> remove(const Rows &rows) {
        const std::size_t count = std::size(rows);
        std::vector<i64> from(count), to(count);
        std::vector<RowMove> moves;
        moves.reserve(count); // A failure to allocate after the edit would lose the moves.
        std::size_t moved = 0;
        check(nk_packed_remove(packed(), std::data(rows), count, from.data(), to.data(), &moved, nullptr));
        for (std::size_t index = 0; index < moved; ++index)
            moves.push_back({static_cast<std::size_t>(from[index]), static_cast<std::size_t>(to[index])});
        return moves;
    }

    // Keeps the first `rows` rows, and the capacity.
    void truncate(std::size_t rows) { check(nk_packed_truncate(packed(), rows)); }

    void reserve(std::size_t rows) {
        if (rows > capacity()) with_room(rows).swap(lines_);
    }

    void shrink_to_fit() {
        if (rows() < capacity()) with_room(rows()).swap(lines_);
    }

  protected:
    using PackBytes<Allocator>::PackBytes;
    using PackBytes<Allocator>::info, PackBytes<Allocator>::lines_, PackBytes<Allocator>::packed;

  private:
    // The same pack with another capacity.
    Lines<Allocator> with_room(std::size_t capacity) const {
        const nk_packed_info_t old = info_of(packed());
        std::size_t bytes = 0;
        const nk_compression_t compression{sizeof compression, code_bits(old.type), nullptr};
        check(old.kind == NK_PACK_COMPRESSED ? nk_compressed_pack_size(&compression, capacity, old.depth, &bytes)
                                             : nk_pack_size(old.type, capacity, old.depth, &bytes));
        Lines<Allocator> target = lines_for(bytes, this->get_allocator());
        check(nk_packed_reserve(packed(), capacity, target.data(), bytes));
        return target;
    }
};

} // namespace detail
} // namespace nkernels
