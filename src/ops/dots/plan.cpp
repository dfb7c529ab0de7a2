#include "ops/dots/plan.hpp"

#include "base/range.hpp"
#include "runtime/scratch.hpp"

namespace nk::dots {
namespace {

// Blocks of depth end on whole lanes and whole left units of every type.
constexpr size_t depth_granule = 32;
// Four decoded panels of this depth take 32 KiB.
constexpr size_t decoded_piece_depth = 128;
// A strip of bits is so small that this many rows hide its fetching.
constexpr size_t rows_for_tables = 12;

// Whether left rows become tables to look bits up in, which are far longer than the rows that they stand for. Tables
// for two bits are no longer than f64, and are planned as that is.
bool makes_tables(const ProductKernel &kernel) { return kernel.unit_bytes >> kernel.unit_shift > sizeof(double); }

// What a unit of a right row comes to, as the engine takes it.
size_t engine_bytes(const ProductKernel &kernel) {
    return makes_tables(kernel) ? size_t{1} << kernel.unit_shift : kernel.unit_bytes;
}

} // namespace

const ProductKernel &fastest_form(const ProductKernel &kernel, const Matrix &left) {
    // Shorter rows cost more to examine than the shortcut saves.
    const bool suits = kernel.shortcut != nullptr && left.columns >= line_bytes && left.has_plain_rows() &&
                       left.type == kernel.left &&
                       kernel.suits_shortcut(left.grid.data, left.grid.row_stride, left.rows, left.columns);
    return suits ? *kernel.shortcut : kernel;
}

double Product::cycles(size_t rows, size_t columns) const {
    // Two vectors a cycle; reading a right operand from memory costs as much as several rows of arithmetic.
    const auto row_bytes =
        static_cast<double>((depth() >> kernel.unit_shift) + 1) * static_cast<double>(engine_bytes(kernel));
    return static_cast<double>(rows + 4) * static_cast<double>(columns) * row_bytes / 128;
}

Plan::Plan(const Product &product, size_t rows, size_t columns) {
    const ProductKernel &kernel = product.kernel;
    const Tuning &tuning = product.table.tuning;
    const size_t left_budget = tuning.left_block_bytes;
    const size_t unit = size_t{1} << kernel.unit_shift;
    const size_t units = larger(1, (product.depth() + unit - 1) >> kernel.unit_shift);

    const bool staged = rows >= kernel.staged_from;
    tiles = staged ? &kernel.staged : &kernel.direct;
    const bool one_tile = rows <= tiles->rows;
    // Tiles that load long tables are a whole strip wide, so that each table serves many columns.
    const bool has_wide_tiles = makes_tables(kernel) || (staged && tiles->columns == max_strip_columns);
    // Short panels make short tiles, whose overheads a wider strip spreads further.
    const bool wide = one_tile || has_wide_tiles || units * kernel.unit_bytes <= 4 * line_bytes;
    strip_columns = wide && !product.is_sparse ? max_strip_columns : 2 * panel_lanes;
    streams = one_tile && !staged && product.right.packed &&
              panel_data_bytes(kernel.right, product.depth()) > tuning.short_panel_bytes;
    const size_t strip_budget = streams ? SIZE_MAX : tuning.strip_bytes;

    const size_t row_bytes = units * kernel.unit_bytes;
    // Decoding a strip costs several times what fetching it does, so it should serve more rows.
    const bool decodes = product.right.encoded != nullptr;
    const size_t factor = decodes ? 3 : 2;
    const auto wanted = [&](size_t usual) { return makes_tables(kernel) ? rows_for_tables : usual * factor / 2; };
    const size_t strip_units = makes_tables(kernel) ? SIZE_MAX : strip_budget / strip_columns / kernel.unit_bytes;
    if (units <= strip_units && row_bytes * smaller(rows, wanted(tuning.sufficient_rows)) <= left_budget) {
        block_rows = rows * row_bytes <= left_budget ? rows : even_size(rows, left_budget / row_bytes, tiles->rows);
        block_depth = units << kernel.unit_shift;
    } else {
        block_rows = even_size(rows, wanted(tuning.ample_rows), tiles->rows);
        const size_t most = smaller(left_budget / block_rows / kernel.unit_bytes, strip_units);
        block_depth = even_size(units << kernel.unit_shift, most << kernel.unit_shift, larger(unit, depth_granule));
    }
    // For one tile's rows, it should stay in the first-level cache instead, and its panels be read from end to end.
    const bool decodes_in_pieces = decodes && one_tile;
    if (decodes_in_pieces) block_depth = smaller(block_depth, decoded_piece_depth);
    if (product.sums_in_pieces()) block_depth = smaller(block_depth, summed_piece_depth);
    constexpr double overhead_cycles = 200; // of the driver and its client, which is all that a shallow strip takes
    strip_cycles = overhead_cycles + product.cycles(block_rows, strip_columns) * static_cast<double>(block_depth) /
                                         static_cast<double>(units << kernel.unit_shift);
    // A first lane costs no more scratch, so that a plan for a matrix also serves any range of its rows.
    const size_t lanes = round_up(columns + panel_lanes - 1, max_strip_columns);
    // Left rows are prepared again for each block of columns. That is cheap enough at the width which the budget allows
    // ample rows, so fewer rows get no wider a block.
    const size_t total_bytes = product.sums_in_pieces() ? sizeof(double) : 0;
    const size_t most_columns =
        tuning.running_sums_bytes / (larger(block_rows, tuning.ample_rows) * (kernel.sum_bytes + total_bytes));
    block_columns = has_whole_depth(product) || decodes_in_pieces ? strip_columns
                                                                  : even_size(lanes, most_columns, max_strip_columns);

    const size_t strip_panels = strip_columns / panel_lanes;
    const size_t groups = group_count(kernel.right, block_depth);
    const bool packs = !product.right.packed;
    ScratchLayout scratch;
    const size_t last_rows = block_rows % tiles->rows;
    const size_t prepared_rows = block_rows - last_rows + (last_rows != 0 ? tiles->entry(last_rows).height : 0);
    left_lines = scratch.add(prepared_rows * (block_depth >> kernel.unit_shift) * kernel.unit_bytes);
    plain_left = scratch.add(smaller(block_rows, tiles->rows) * bytes_of(kernel.left, block_depth));
    packed_strip = scratch.add(packs ? strip_panels * (groups * group_bytes(kernel.right) + line_bytes) : 0);
    trailers = scratch.add(packs ? block_columns / panel_lanes * max_trailer_bytes : 0);
    staged_strip = scratch.add(staged ? strip_panels * kernel.staged_stride(groups) : 0);
    sums = scratch.add((has_whole_depth(product) ? larger(max_tile_rows, tiles->rows) : block_rows) * block_columns *
                       kernel.sum_bytes);
    totals = scratch.add(block_rows * block_columns * total_bytes);
    scratch_bytes = scratch.bytes();
    assert(block_rows <= rows && block_depth % unit == 0 && block_columns % strip_columns == 0);
    assert(has_whole_depth(product) || block_depth % depth_granule == 0);
    assert(tiles->rows != 0 && (!staged || kernel.stage != nullptr));
}

// Each term bounds the part of the constructor's layout that has its name.
size_t Plan::most_scratch_bytes(const Tuning &tuning, const ProductKernel &kernel, size_t extent, size_t depth) {
    assert(kernel.stage == nullptr && depth <= deepest_single_sum);
    const size_t row_bytes = larger(1, divide_up(depth, size_t{1} << kernel.unit_shift)) * kernel.unit_bytes;
    const size_t side = round_up(smaller(extent, tuning.running_sums_bytes) + panel_lanes, max_strip_columns);
    const size_t tile_bytes = max_tile_rows * row_bytes;
    const bool may_cut_depth = row_bytes * max_strip_columns > tuning.strip_bytes ||
                               row_bytes * smaller(side, tuning.sufficient_rows) > tuning.left_block_bytes;
    const size_t sums_rows = may_cut_depth ? smaller(side, tuning.ample_rows) : max_tile_rows;
    const size_t sums_columns = may_cut_depth
                                    ? smaller(side, tuning.running_sums_bytes / tuning.ample_rows / kernel.sum_bytes)
                                    : max_strip_columns;
    ScratchLayout scratch;
    scratch.add(smaller(side * row_bytes, tuning.left_block_bytes + tile_bytes)); // left_lines
    scratch.add(tile_bytes);                                                      // plain_left
    scratch.add(max_strip_columns * row_bytes + max_strip_panels * line_bytes);   // packed_strip
    scratch.add(divide_up(sums_columns, panel_lanes) * max_trailer_bytes);        // trailers
    scratch.add(sums_rows * sums_columns * kernel.sum_bytes);                     // sums
    return scratch.bytes();
}

} // namespace nk::dots
