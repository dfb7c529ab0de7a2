// One description of where a tensor's values live. layout.h has the definitions. Strides and offsets count elements.
//
//     Layout(2).axis(1, columns).axis(0, rows)                               // transposed
//     Layout(2).dimension(Dimension(length).scale(0, stride).scale(1, 1))    // windows and their taps
#pragma once

#include <nkernels/cpp/partitioning.hpp>
#include <nkernels/cpp/types.hpp>

namespace nkernels {

// A scale, an offset or a divisor. A number converts to a fixed one.
class Term {
  public:
    Term(i64 fixed) noexcept : term_{fixed, 0} {}

    // Number `binding`, from 0, of each call's bindings. `limit` is the highest scale or the lowest divisor.
    static Term bound(u32 binding, i64 limit = 0) noexcept {
        Term result(limit);
        result.term_.binding = std::size_t{binding} + 1;
        return result;
    }

    // For the C ABI.
    nk_term_t descriptor() const noexcept { return term_; }

  private:
    nk_term_t term_;
};

// index = floor((sum of scale x coordinate + offset) / divisor). An index outside the extent is out of bounds.
class Dimension {
  public:
    // Scales and an offset of 0, and a divisor of 1.
    explicit Dimension(std::size_t extent) noexcept : dimension_{extent, {}, {}, {1, 0}, 0, 0} {}

    Dimension &scale(std::size_t axis, Term term) {
        detail::require_at_most("the axis", axis, NK_MAX_AXES - 1);
        return set(dimension_.scales[axis], term);
    }

    Dimension &offset(Term term) noexcept { return set(dimension_.offset, term); }
    Dimension &divisor(Term term) noexcept { return set(dimension_.divisor, term); }

    // Takes the index modulo the extent.
    Dimension &wrapping() noexcept {
        dimension_.wraps = 1;
        return *this;
    }

    // For the C ABI.
    const nk_dimension_t &descriptor() const noexcept { return dimension_; }

  private:
    Dimension &set(nk_term_t &setting, Term term) noexcept {
        setting = term.descriptor();
        return *this;
    }

    nk_dimension_t dimension_;
};

struct Compaction;

// Add the dimensions first, then any paging, and then strides or a partitioning, without which the storage is
// row-major. A step that throws leaves the layout as it was.
class Layout {
  public:
    explicit Layout(std::size_t axes) {
        layout_.size = sizeof layout_;
        edit(nk_layout_init, axes);
    }

    // A dimension for each axis, in their order.
    static Layout row_major(const Extents &extents) {
        Layout layout(extents.size());
        for (std::size_t axis = 0; axis < extents.size(); ++axis) layout.axis(axis, extents[axis]);
        return layout;
    }

    // Adds a dimension after the others: any, or the usual one, whose index is one axis's coordinate.
    Layout &dimension(const Dimension &added) { return edit(nk_layout_add_dimension, &added.descriptor()); }
    Layout &axis(std::size_t number, std::size_t extent) { return edit(nk_layout_add_axis, number, extent); }

    // Makes a dimension the number of a block, and adds a last dimension for the place within it.
    Layout &split(std::size_t number, std::size_t block) { return edit(nk_layout_split, number, block); }

    // Finds the indices of two dimensions through a region's page table. For the storage, `sequence` is then the page
    // and `position` the row within it.
    Layout &paged(std::size_t sequence, std::size_t position, std::size_t page_size, std::size_t pages) {
        return edit(nk_layout_set_paging, sequence, position, page_size, pages);
    }

    Layout &strided(const std::vector<i64> &strides, std::size_t start = 0) {
        detail::require_length("strides", strides.size(), layout_.dimension_count);
        return edit(nk_layout_set_strides, strides.data(), start);
    }

    // Throws a Misfit if it cannot store the dimensions.
    Layout &partitioned(const Partitioning &partitioning, std::size_t start = 0) {
        detail::ask(nk_layout_set_partitioning, &layout_, &partitioning.descriptor(), start).require();
        return *this;
    }

    std::size_t axes() const noexcept { return layout_.axes; }

    // The extent that the storage has for each dimension.
    Extents stored_extents() const {
        Extents extents(layout_.dimension_count);
        for (std::size_t index = 0; index < extents.size(); ++index) extents[index] = layout_.dimensions[index].extent;
        if (layout_.page_size != 0) {
            extents[layout_.sequence_dimension] = layout_.pages;
            extents[layout_.position_dimension] = layout_.page_size;
        }
        return extents;
    }

    // The elements that a buffer needs.
    std::size_t elements() const { return count(nk_layout_elements); }

    // The gcd of the innermost extent, the coarser strides and the start.
    std::size_t alignment() const { return count(nk_layout_alignment); }

    // For each axis, the extent of the box that one aligned load of `width` elements brings; or throws a Misfit.
    Extents vector_tile(std::size_t width) const {
        Extents tile(axes());
        detail::ask(nk_layout_vector_tile, &layout_, width, tile.data()).require();
        return tile;
    }

    // What `tile` reads, at `origin` or at zeros. Without bindings, bound scales and divisors count as their limits and
    // stay bound in the result's layout.
    Compaction compaction(const Extents &tile, const std::vector<i64> &origin = {},
                          const std::vector<i64> &bindings = {}) const;

    // For the C ABI.
    const nk_layout_t &descriptor() const noexcept { return layout_; }

  private:
    template <class Function, class... Arguments>
    Layout &edit(Function function, Arguments... arguments) {
        check(function(&layout_, arguments...));
        return *this;
    }

    std::size_t count(nk_status_t (*query)(const nk_layout_t *, std::size_t *)) const {
        std::size_t answer = 0;
        check(query(&layout_, &answer));
        return answer;
    }

    nk_layout_t layout_{};
};

// The smallest box that holds what a tile reads: in dimension d, the indices firsts[d] + steps[d] i for i < cells[d].
struct Compaction {
    Extents steps, cells;
    std::vector<i64> firsts;
    Layout layout; // addresses the cells, stored row-major, by the coordinates within the tile
};

inline Compaction Layout::compaction(const Extents &tile, const std::vector<i64> &origin,
                                     const std::vector<i64> &bindings) const {
    detail::require_length("tile", tile.size(), axes());
    nk_compaction_t found{};
    found.size = sizeof found;
    Layout box(axes());
    check(nk_layout_compaction(&layout_, tile.data(), detail::optional_list("origin", origin, axes()),
                               bindings.empty() ? nullptr : bindings.data(), bindings.size(), &found, &box.layout_));
    const std::size_t used = layout_.dimension_count;
    return {
        {found.steps, found.steps + used}, {found.cells, found.cells + used}, {found.firsts, found.firsts + used}, box};
}

} // namespace nkernels
