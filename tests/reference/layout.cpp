// Projections, storages and paging, one element at a time.
#include "reference/layout.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

namespace reference {
namespace {

std::int64_t value_of(const nk_term_t &term, const Point &bindings) {
    return term.binding == 0 ? term.value : bindings.at(term.binding - 1);
}

std::int64_t floored(std::int64_t number, std::int64_t divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

bool is_within(std::int64_t index, const nk_dimension_t &dimension) {
    return index >= 0 && index < static_cast<std::int64_t>(dimension.extent);
}

std::int64_t stored_address(const nk_layout_t &layout, const Extents &extents, const Point &indices) {
    const auto start = static_cast<std::int64_t>(layout.start);
    if (layout.arrangement == NK_ARRANGEMENT_PARTITIONED)
        return start + partitioned_address(layout.partitioning, extents, indices);
    if (layout.arrangement == NK_ARRANGEMENT_STRIDED)
        return std::inner_product(indices.begin(), indices.end(), layout.strides, start);
    std::int64_t address = 0;
    for (std::size_t d = 0; d < indices.size(); ++d)
        address = address * static_cast<std::int64_t>(extents[d]) + indices[d];
    return start + address;
}

std::ostream &operator<<(std::ostream &text, const nk_term_t &term) {
    text << term.value;
    return term.binding == 0 ? text : text << "@" << term.binding;
}

std::ostream &operator<<(std::ostream &text, const nk_piece_t &piece) {
    return text << piece.dimension << ":" << piece.count;
}

template <class Item>
void list(std::ostream &text, const char *name, const Item *items, std::size_t count) {
    if (count == 0) return;
    text << " " << name << " (";
    for (std::size_t index = 0; index < count; ++index) text << (index == 0 ? "" : " ") << items[index];
    text << ")";
}

} // namespace

std::size_t volume(std::span<const std::size_t> extents) {
    return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies{});
}

bool advance(Point &point, const Point &origin, const Extents &extents) {
    for (std::size_t axis = point.size(); axis-- > 0;) {
        if (++point[axis] < origin[axis] + static_cast<std::int64_t>(extents[axis])) return true;
        point[axis] = origin[axis];
    }
    return false;
}

std::int64_t index_of(const nk_dimension_t &dimension, const Point &point, const Point &bindings) {
    std::int64_t sum = value_of(dimension.offset, bindings);
    for (std::size_t axis = 0; axis < point.size(); ++axis)
        sum += value_of(dimension.scales[axis], bindings) * point[axis];
    const std::int64_t divisor = value_of(dimension.divisor, bindings);
    const std::int64_t index = divisor > 1 ? floored(sum, divisor) : sum;
    const auto extent = static_cast<std::int64_t>(dimension.extent);
    return dimension.wraps != 0 ? index - floored(index, extent) * extent : index;
}

Extents stored_extents(const nk_layout_t &layout) {
    Extents extents(layout.dimension_count);
    for (std::size_t d = 0; d < extents.size(); ++d) extents[d] = layout.dimensions[d].extent;
    if (layout.page_size != 0) {
        extents[layout.sequence_dimension] = layout.pages;
        extents[layout.position_dimension] = layout.page_size;
    }
    return extents;
}

std::int64_t partitioned_address(const nk_partitioning_t &partitioning, Extents extents, Point indices) {
    std::int64_t address = 0;
    std::int64_t stride = 1;
    const auto take = [&](std::size_t d, std::size_t count) {
        const auto digits = static_cast<std::int64_t>(count);
        address += indices[d] % digits * stride;
        indices[d] /= digits;
        extents[d] /= count;
        stride *= digits;
    };
    for (const nk_piece_t &piece : std::span(partitioning.pieces, partitioning.piece_count))
        take(piece.dimension, piece.count);
    for (const std::size_t d : std::span(partitioning.order, partitioning.dimensions)) take(d, extents[d]);
    return address;
}

std::size_t needed_elements(const nk_layout_t &layout) {
    const Extents extents = stored_extents(layout);
    Point last(extents.size());
    for (std::size_t d = 0; d < last.size(); ++d)
        if (layout.arrangement != NK_ARRANGEMENT_STRIDED || layout.strides[d] > 0)
            last[d] = static_cast<std::int64_t>(extents[d]) - 1;
    return static_cast<std::size_t>(stored_address(layout, extents, last)) + 1;
}

std::int64_t Box::page_entry(const Point &point) const {
    const nk_dimension_t &sequences = layout.dimensions[layout.sequence_dimension];
    const nk_dimension_t &positions = layout.dimensions[layout.position_dimension];
    const std::int64_t sequence = index_of(sequences, point, bindings);
    const std::int64_t position = index_of(positions, point, bindings);
    if (!is_within(sequence, sequences) || !is_within(position, positions)) return outside;
    return static_cast<std::int64_t>(sequence * pages_per_sequence + position / layout.page_size);
}

Point Box::addresses() const {
    const Extents stored = stored_extents(layout);
    Point result(volume(extents), outside);
    Point point = origin;
    Point indices(stored.size());
    for (std::int64_t &address : result) {
        bool inside = true;
        for (std::size_t d = 0; d < indices.size() && inside; ++d) {
            indices[d] = index_of(layout.dimensions[d], point, bindings);
            inside = is_within(indices[d], layout.dimensions[d]);
        }
        if (inside && layout.page_size != 0) {
            indices[layout.sequence_dimension] = page_ids.at(page_entry(point));
            indices[layout.position_dimension] %= static_cast<std::int64_t>(layout.page_size);
        }
        if (inside) address = stored_address(layout, stored, indices);
        advance(point, origin, extents);
    }
    return result;
}

nk_compaction_t compaction(const nk_layout_t &layout, const Extents &tile) {
    nk_compaction_t result{};
    for (std::size_t d = 0; d < layout.dimension_count; ++d) {
        const nk_dimension_t &dimension = layout.dimensions[d];
        const auto divisor = static_cast<std::size_t>(dimension.divisor.value);
        std::size_t step = divisor != 1 || dimension.divisor.binding != 0 ? 1 : 0;
        std::size_t reach = 0;
        for (std::size_t axis = 0; axis < tile.size(); ++axis) {
            if (tile[axis] == 1) continue;
            const auto scale = static_cast<std::size_t>(std::abs(dimension.scales[axis].value));
            step = std::gcd(step, dimension.scales[axis].binding != 0 ? 1 : scale);
            reach += (tile[axis] - 1) * scale;
        }
        const bool is_whole = dimension.wraps != 0 && reach != 0;
        result.steps[d] = is_whole || step == 0 ? 1 : step;
        result.cells[d] = is_whole ? dimension.extent : 1 + (reach / result.steps[d] + divisor - 1) / divisor;
    }
    return result;
}

bool tiles_are_runs(const nk_partitioning_t &partitioning, const Extents &extents, const Extents &tile) {
    for (std::size_t d = 0; d < tile.size(); ++d)
        if (extents[d] % tile[d] != 0) return false;
    // Tiles that are runs of one length cover the addresses only if each starts at a multiple of it.
    std::vector<Point> owners(volume(extents) / volume(tile));
    const Point zeros(tile.size());
    Point point = zeros;
    do {
        Point owner = point;
        for (std::size_t d = 0; d < tile.size(); ++d) owner[d] /= static_cast<std::int64_t>(tile[d]);
        Point &known = owners.at(partitioned_address(partitioning, extents, point) / volume(tile));
        if (!known.empty() && known != owner) return false;
        known = owner;
    } while (advance(point, zeros, extents));
    return true;
}

std::string describe(const Box &box) {
    const nk_layout_t &layout = box.layout;
    std::ostringstream text;
    list(text, "origin", box.origin.data(), box.origin.size());
    list(text, "extents", box.extents.data(), box.extents.size());
    list(text, "bindings", box.bindings.data(), box.bindings.size());
    for (const nk_dimension_t &dimension : std::span(layout.dimensions, layout.dimension_count)) {
        text << "\n extent " << dimension.extent;
        list(text, "scales", dimension.scales, layout.axes);
        text << " + " << dimension.offset << " / " << dimension.divisor << (dimension.wraps != 0 ? " wraps" : "");
    }
    text << "\n start " << layout.start;
    if (layout.arrangement == NK_ARRANGEMENT_STRIDED) list(text, "strides", layout.strides, layout.dimension_count);
    list(text, "pieces", layout.partitioning.pieces, layout.partitioning.piece_count);
    list(text, "order", layout.partitioning.order, layout.partitioning.dimensions);
    if (layout.page_size != 0)
        text << "\n " << layout.pages << " pages of " << layout.page_size << " in dimensions "
             << layout.sequence_dimension << " and " << layout.position_dimension;
    list(text, "table", box.page_ids.data(), box.page_ids.size());
    return text.str();
}

} // namespace reference
