// Layouts by their definitions: every element's indices and address are worked out on their own.
#pragma once

#include "reference/matrix.hpp"

#include <nkernels/layout.h>

#include <span>

namespace reference {

using Point = std::vector<std::int64_t>;
using Extents = std::vector<std::size_t>;

// What stands for the address of an element that is out of bounds.
constexpr std::int64_t outside = -1;

std::size_t volume(std::span<const std::size_t> extents);

// Moves to the next point of a box in row-major order. After the last it is back at the first, and the result is false.
bool advance(Point &point, const Point &origin, const Extents &extents);

std::int64_t index_of(const nk_dimension_t &dimension, const Point &point, const Point &bindings);

// The extents of the dimensions as they are stored: with paging, two of them are the page and its row.
Extents stored_extents(const nk_layout_t &layout);

std::int64_t partitioned_address(const nk_partitioning_t &partitioning, Extents extents, Point indices);

// One more than the highest address.
std::size_t needed_elements(const nk_layout_t &layout);

struct Box {
    nk_layout_t layout;
    Extents extents;
    Point origin = Point(extents.size());
    Point bindings = {};
    std::vector<std::int32_t> page_ids = {};
    std::size_t pages_per_sequence = 0;
    double fill = 0;

    // Where in `page_ids` a point's page is named, or `outside`.
    [[nodiscard]] std::int64_t page_entry(const Point &point) const;

    // Of each element, in row-major order.
    [[nodiscard]] Point addresses() const;
};

// The steps and cells of a tile, by the formulas.
nk_compaction_t compaction(const nk_layout_t &layout, const Extents &tile);

// Whether the tile divides the extents, and every aligned tile is one run of addresses.
bool tiles_are_runs(const nk_partitioning_t &partitioning, const Extents &extents, const Extents &tile);

std::string describe(const Box &box);

} // namespace reference
