#include "ops/dots/driver.hpp"

#include "ops/convert/blocks.hpp"
#include "ops/dots/in_place.hpp"
#include "ops/pack/panels.hpp"

#include <cstring>

namespace nk::dots {
namespace {

// Cuts a tile's rows into pieces of max_tile_rows, the most that a client takes at once. Only AMX's tile is taller.
template <class Visit>
void in_pieces(Range rows, Grid grid, const Visit &visit) {
    for (size_t row = rows.begin; row < rows.end; row += max_tile_rows)
        visit(rows.from(row, max_tile_rows), grid.at(row - rows.begin, 0));
}

} // namespace

// Lanes count from the start of the right matrix's first panel, so strips begin at multiples of 16 even where the
// matrix is a range of a pack.
struct Driver::Block {
    Range rows;
    Range depth;
    Range lanes;  // of this block of columns
    Range wanted; // of all the columns that the caller asked for
};

// The panels that the tiles of the current strip prefetch.
struct Driver::Upcoming {
    const Byte *panels;
    size_t stride;
    size_t bytes; // of each panel
};

void Driver::prepare_left(Range rows, Range depth) {
    if (rows == prepared_rows_ && depth == prepared_depth_) return;
    prepared_rows_ = rows;
    prepared_depth_ = depth;
    const ProductKernel &kernel = product_.kernel;
    const Matrix &left = product_.left;
    const size_t row_bytes = (plan_.block_depth >> kernel.unit_shift) * kernel.unit_bytes;
    assert(depth.size() <= plan_.block_depth && plan_.left_lines + rows.size() * row_bytes <= plan_.plain_left);
    for (size_t row = rows.begin; row < rows.end && !depth.empty(); row += plan_.tiles->rows) {
        const Range some = rows.from(row, plan_.tiles->rows);
        ConstGrid plain;
        if (left.has_plain_rows() && left.type == kernel.left) {
            plain = left.grid.at(row, 0);
            plain.data += bytes_of(left.type, depth.begin);
        } else {
            const Grid converted =
                plain_rows(scratch_ + plan_.plain_left, bytes_of(kernel.left, plan_.block_depth), kernel.left);
            convert::read_block(product_.table, left, some, depth, kernel.left, converted);
            plain = converted.read_only();
        }
        kernel.prepare(plain.data, plain.row_stride, some.size(), plan_.tiles->entry(some.size()).height, depth.size(),
                       scratch_ + plan_.left_lines + (row - rows.begin) * row_bytes);
    }
}

Area Driver::area_at(Range rows, Range lanes, const Client &client) const {
    const size_t first = product_.right.first_lane;
    return client.wanted({rows, {lanes.begin - first, lanes.end - first}});
}

Strip Driver::strip_of(const Block &block, Range columns) const {
    const Matrix &right = product_.right;
    Strip strip = Strip::of_columns(right, columns);
    const size_t lane = right.first_lane + columns.begin - strip.first_lane;
    if (right.packed) {
        strip.trailers = right.panel(lane / panel_lanes) + trailer_offset(right.type, right.columns);
        strip.trailer_stride = static_cast<size_t>(right.grid.row_stride);
    } else {
        strip.trailers = scratch_ + plan_.trailers + (lane - block.lanes.begin) / panel_lanes * max_trailer_bytes;
        strip.trailer_stride = max_trailer_bytes;
    }
    return strip;
}

// Points the tile at the strip's panels, after packing and decoding them if the plan says so. Panels in scratch have a
// spare cache line between them, so that they do not compete for the same cache sets.
void Driver::load_right(const Strip &strip, Range depth, Tile &tile) {
    const ProductKernel &kernel = product_.kernel;
    const Matrix &right = product_.right;
    const size_t first_lane = right.first_lane + strip.columns.begin - strip.first_lane;
    tile.panels = strip.panels;
    tile.groups = group_count(kernel.right, depth.size());
    if (right.packed) {
        tile.right = right.panel(first_lane / panel_lanes) + panel_data_bytes(kernel.right, depth.begin);
        tile.panel_stride = static_cast<size_t>(right.grid.row_stride);
    } else {
        Byte *const panels = scratch_ + plan_.packed_strip;
        tile.right = panels;
        tile.panel_stride = round_down(tile.groups * group_bytes(kernel.right) + line_bytes, line_bytes);
        for (size_t panel = 0; panel < strip.panels; ++panel) {
            Byte *trailer = nullptr;
            if (product_.needs_trailers()) {
                trailer = scratch_ + (strip.trailers - scratch_) + panel * strip.trailer_stride;
                if (depth.begin == 0) std::memset(trailer, 0, max_trailer_bytes);
            }
            if (right.encoded != nullptr)
                right.decode_panel(product_.table, right, first_lane + panel * panel_lanes, depth,
                                   panels + panel * tile.panel_stride);
            else
                pack::pack_groups(product_.table, right,
                                  Range{0, right.rows}.from(first_lane + panel * panel_lanes, panel_lanes), depth,
                                  kernel.right, panels + panel * tile.panel_stride, trailer);
        }
    }
    if (plan_.tiles != &kernel.staged) return;
    Byte *const decoded = scratch_ + plan_.staged_strip;
    const size_t stride = kernel.staged_stride(tile.groups);
    const size_t groups = tile.groups;
    assert(plan_.staged_strip + strip.panels * stride <= plan_.sums);
    for (size_t panel = 0; panel < strip.panels; ++panel)
        tile.groups = kernel.stage(tile.right + panel * tile.panel_stride, groups, decoded + panel * stride);
    tile.right = decoded;
    tile.panel_stride = stride;
}

// A strip's share of the next block of left rows, cut into as many runs as the strip has panels.
Driver::Upcoming Driver::upcoming_rows(const Block &block, size_t lane) const {
    const Matrix &left = product_.left;
    const size_t row_bytes = bytes_of(left.type, left.columns);
    const auto stride = static_cast<size_t>(left.grid.row_stride);
    if (!left.has_plain_rows() || stride > 2 * row_bytes) return {scratch_, 0, 0};
    const size_t first = round_down(block.wanted.begin, panel_lanes);
    const size_t bytes = block.rows.size() * stride / divide_up(block.wanted.end - first, panel_lanes);
    return {left.grid.at(block.rows.end, 0).data + (lane - first) / panel_lanes * bytes, bytes, bytes};
}

// Prefetches all that follows the groups of some stored panels, if the block that starts at `depth` will need it.
void Driver::fetch_trailers(Range lanes, size_t depth) const {
    const Matrix &right = product_.right;
    if (!product_.needs_trailers() || depth + plan_.block_depth < product_.depth()) return;
    for (size_t panel = lanes.begin / panel_lanes; panel * panel_lanes < lanes.end; ++panel)
        for (size_t at = trailer_offset(right.type, right.columns); at < magnitude(right.grid.row_stride);
             at += line_bytes)
            __builtin_prefetch(right.panel(panel) + at, 0, 2);
}

// Finds the stored panels that follow the strip at `lane` in the order of the loops. They may lie beyond the columns of
// this call, since the same worker usually gets those next.
Driver::Upcoming Driver::upcoming(const Block &block, size_t lane, const Client &client) const {
    const Matrix &right = product_.right;
    size_t depth = block.depth.begin;
    const auto stride = static_cast<size_t>(right.grid.row_stride);
    if (plan_.streams) {
        fetch_trailers(Range{lane + plan_.strip_columns, lane + 2 * plan_.strip_columns}.within(block.wanted), depth);
        const size_t distance = product_.table.tuning.stream_distance;
        return {right.panel(lane / panel_lanes) + panel_data_bytes(right.type, depth) + distance, stride,
                panel_data_bytes(right.type, block.depth.size())};
    }
    if (plan_.is_resident && block.rows.begin != 0) return upcoming_rows(block, lane);
    lane += plan_.strip_columns;
    if (lane >= block.lanes.end) {
        const bool deeper = block.depth.end < product_.depth();
        lane = deeper ? block.lanes.begin : round_up(block.lanes.end, panel_lanes);
        depth = deeper ? block.depth.end : 0;
    }
    const Range lanes =
        Range{lane, lane + plan_.strip_columns}.within({right.first_lane, right.first_lane + right.rows});
    if (!right.packed || lanes.empty() || (product_.is_sparse && area_at(block.rows, lanes, client).empty()))
        return {scratch_, 0, 0};
    fetch_trailers(lanes, depth);
    return {right.panel(lane / panel_lanes) + panel_data_bytes(right.type, depth), stride,
            panel_data_bytes(right.type, smaller(plan_.block_depth, product_.depth() - depth))};
}

// Some integer engines add a constant to each left element, and (a + c) . b is too large by c x sum(b). This writes the
// correction for each lane, from the row sums in the trailers.
void Driver::correct_offsets(const Strip &strip, uint32_t *offsets) const {
    const ProductKernel &kernel = product_.kernel;
    // For signed bits, the trailer counts the ones. Read as -1 and +1, a row sums to 2 x ones - bits, where `bits`
    // includes the padding to a whole group of 32.
    const bool is_signed = (kernel.flags & NK_FLAG_SIGNED_BITS) != 0;
    const auto factor = static_cast<uint32_t>(-kernel.left_offset * (is_signed ? 2 : 1));
    const auto constant = static_cast<uint32_t>(is_signed ? kernel.left_offset * round_up(product_.depth(), 32) : 0);
    for (size_t panel = 0; panel < strip.panels; ++panel) {
        const Byte *sums = strip.trailers + panel * strip.trailer_stride + norms_bytes(kernel.right);
        for (size_t lane = 0; lane < panel_lanes; ++lane)
            offsets[panel * panel_lanes + lane] = factor * load<uint32_t>(sums + 4 * lane) + constant;
    }
}

// Adds a tile's sums over a finished piece of depth to its f64 totals. After the last piece the sums become the totals.
void Driver::add_piece(const Block &block, size_t lane, Range rows, const Strip &strip, Grid sums) const {
    double *totals = reinterpret_cast<double *>(scratch_ + plan_.totals) +
                     (lane - block.lanes.begin) * plan_.block_rows +
                     (rows.begin - block.rows.begin) * plan_.strip_columns;
    for (size_t row = 0; row < rows.size(); ++row, totals += plan_.strip_columns)
        for (size_t column = 0; column < strip.lanes(); ++column) {
            const double sum = load<float>(sums.at(row, column).data);
            totals[column] = block.depth.end <= summed_piece_depth ? sum : totals[column] + sum;
            if (block.depth.end == product_.depth())
                store(sums.at(row, column).data, static_cast<float>(totals[column]));
        }
}

void Driver::multiply_strip(const Block &block, size_t lane, Client &client) {
    const ProductKernel &kernel = product_.kernel;
    const Area area = area_at(block.rows, block.lanes.from(lane, plan_.strip_columns).within(block.wanted), client);
    if (area.empty()) return;
    const Strip strip = strip_of(block, area.columns);
    const size_t rows_end = area.rows.end;
    prepare_left(block.rows, block.depth);
    assert(strip.panels <= max_strip_panels && strip.lanes() <= plan_.strip_columns);
    Tile tile{};
    load_right(strip, block.depth, tile);

    const bool is_first = block.depth.begin == 0;
    const bool is_last = block.depth.end == product_.depth();
    const bool has_pieces = product_.sums_in_pieces();
    const bool starts_piece = has_pieces && block.depth.begin % summed_piece_depth == 0;
    const bool ends_piece = has_pieces && (is_last || block.depth.end % summed_piece_depth == 0);
    uint32_t offsets[max_strip_columns];
    if (is_last && kernel.left_offset != 0) {
        correct_offsets(strip, offsets);
        tile.offsets = reinterpret_cast<const Byte *>(offsets);
    }

    if (is_last) client.open_strip(strip);

    // Each tile prefetches a part of the next strip, in proportion to its rows. `share` is the bytes of each panel for
    // one row, and `step_share` the same for one group of depth, in sixteenths of a byte.
    const Upcoming next = upcoming(block, lane, client);
    const auto share = static_cast<float>(next.bytes) / static_cast<float>(rows_end - block.rows.begin);
    const float step_share = 16 * share / static_cast<float>(larger(1, tile.groups));
    tile.upcoming_stride = next.stride;

    const size_t left_bytes = (plan_.block_depth >> kernel.unit_shift) * kernel.unit_bytes;
    const Grid strip_sums{scratch_ + plan_.sums + (lane - block.lanes.begin) * plan_.block_rows * kernel.sum_bytes,
                          as_stride(plan_.strip_columns * kernel.sum_bytes), as_stride(kernel.sum_bytes)};
    for (size_t index = 0; block.rows.begin + index < rows_end; index += plan_.tiles->rows) {
        const Range rows = block.rows.from(block.rows.begin + index, plan_.tiles->rows);
        const Grid sums = strip_sums.at(is_first && is_last ? 0 : index, 0);
        const Grid destination =
            is_last && kernel.settle == nullptr && !has_pieces ? client.destination(strip, rows) : Grid{};
        const Grid target = destination.data != nullptr ? destination : sums;
        tile.left = scratch_ + plan_.left_lines + index * left_bytes;
        tile.rows = rows.size();
        bool continues = !is_first && !starts_piece;
        if (is_first)
            in_pieces(rows, sums, [&](Range some, Grid place) { continues = client.start(strip, some, place); });
        tile.start = continues ? sums.data : nullptr;
        tile.start_stride = sums.row_stride;
        tile.sums = target.data;
        tile.sums_stride = target.row_stride;
        tile.upcoming = next.panels + static_cast<size_t>(share * static_cast<float>(index));
        tile.upcoming_step = static_cast<size_t>(step_share * static_cast<float>(rows.size()) + 0.9F);
        assert(rows.size() <= plan_.tiles->entry(rows.size()).height);
        assert(sums.at(rows.size(), 0).data <= scratch_ + plan_.totals);
        plan_.tiles->entry(rows.size()).multiply(tile);
        if (ends_piece) add_piece(block, lane, rows, strip, sums);
        if (destination.data != nullptr)
            in_pieces(rows, destination, [&](Range some, Grid place) { client.adjust(strip, some, place); });
        if (!is_last || destination.data != nullptr) continue;
        for (size_t row = 0; row < rows.size() && kernel.settle != nullptr; ++row)
            kernel.settle(sums.at(row, 0).data, strip.lanes());
        in_pieces(rows, {sums.data, sums.row_stride, as_stride(bytes_of(kernel.result, 1))},
                  [&](Range some, Grid place) { client.finish(strip, some, place); });
    }
}

void Driver::multiply(Range rows, Range columns, Client &client) {
    assert(rows.end <= product_.left.rows && columns.end <= product_.right.rows);
    assert(product_.left.columns == product_.right.columns && (plan_.block_rows != 0 || rows.empty()));
    const OrderedKernel *const ordered = plan_.may_skip_panels ? find_ordered_kernel(product_) : nullptr;
    for (size_t row = rows.begin; row < rows.end; row += plan_.block_rows)
        if (ordered != nullptr)
            multiply_in_place(*ordered, product_, row, columns, plan_.strip_columns, scratch_ + plan_.float_row, client,
                              worker_);
        else
            multiply_block(rows.from(row, plan_.block_rows), columns, client);
}

void Driver::multiply_block(Range rows, Range columns, Client &client) {
    const Range wanted{product_.right.first_lane + columns.begin, product_.right.first_lane + columns.end};
    const Range depth{0, product_.depth()};
    client.open_rows(rows);
    if (columns.empty()) return;
    for (size_t first = round_down(wanted.begin, panel_lanes); first < wanted.end; first += plan_.block_columns) {
        Block block{rows, {}, wanted.from(first, plan_.block_columns), wanted};
        do { // at least once, so that a product of depth 0 gives zeros
            block.depth = depth.from(block.depth.end, plan_.block_depth);
            if (product_.sums_in_pieces())
                block.depth.end = smaller(block.depth.end, round_up(block.depth.begin + 1, summed_piece_depth));
            for (size_t lane = first; lane < block.lanes.end; lane += plan_.strip_columns) {
                if (!worker_.carry_on(plan_.strip_cycles)) return;
                multiply_strip(block, lane, client);
            }
        } while (block.depth.end < depth.end);
    }
}

} // namespace nk::dots
