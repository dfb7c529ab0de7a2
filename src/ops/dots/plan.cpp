#include "ops/dots/plan.hpp"

#include "base/range.hpp"
#include "runtime/scratch.hpp"

namespace nk::dots {
namespace {

// Blocks of depth are multiples of this many elements, which fill whole lanes and whole left units for every type.
constexpr size_t depth_granule = 32;
// The block of depth for one tile's rows against an encoded matrix. Four f32 panels of it take 32 KiB, and so stay in
// the first-level cache.
constexpr size_t decoded_piece_depth = 128;
// The rows of a block for kernels that make tables. A strip of bits is so small that these few hide its fetching.
constexpr size_t rows_for_tables = 12;

// Whether the kernel turns left rows into lookup tables of partial sums, which are far longer than the rows. Tables
// that are indexed by two bits take no more room than f64 rows, so they do not count.
bool makes_tables(const ProductKernel &kernel) { return kernel.unit_bytes >> kernel.unit_shift > sizeof(double); }

// The bytes that the engine works through for one unit of depth, from which its time is estimated.
size_t engine_bytes(const ProductKernel &kernel) {
    return makes_tables(kernel) ? size_t{1} << kernel.unit_shift : kernel.unit_bytes;
}

} // namespace

const ProductKernel &fastest_form(const ProductKernel &kernel, const Matrix &left) {
    // For rows of fewer than 64 elements, checking them costs more than the shortcut saves.
    const bool suits = kernel.shortcut != nullptr && left.columns >= line_bytes && left.has_plain_rows() &&
                       left.type == kernel.left &&
                       kernel.suits_shortcut(left.grid.data, left.grid.row_stride, left.rows, left.columns);
    return suits ? *kernel.shortcut : kernel;
}

double Product::cycles(size_t rows, size_t columns) const {
    // This assumes 128 bytes of multiply-adds a cycle. Reading the right operand from memory counts as 4 more rows.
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
    const bool has_wide_tiles = tiles->columns == max_strip_columns;
    // A shallow product spends little time in each tile, so a wider strip is needed to repay the cost of the call.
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
        is_resident =
            product.right.packed && !staged && !product.is_sparse && rows * row_bytes > left_budget &&
            row_bytes * 4 * tiles->rows <= tuning.strip_bytes / 2 &&
            product.right.rows <= tuning.resident_pack_bytes / larger(1, bytes_of(kernel.right, product.depth()));
        const size_t budget = is_resident ? tuning.strip_bytes / 2 : left_budget;
        block_rows = rows * row_bytes <= budget ? rows : even_size(rows, budget / row_bytes, tiles->rows);
        block_depth = units << kernel.unit_shift;
    } else {
        block_rows = even_size(rows, wanted(tuning.ample_rows), tiles->rows);
        const size_t most = smaller(left_budget / block_rows / kernel.unit_bytes, strip_units);
        block_depth = even_size(units << kernel.unit_shift, most << kernel.unit_shift, larger(unit, depth_granule));
    }
    // With only one tile's rows, decoded panels are used once. So decode small pieces that stay in the first-level
    // cache, and finish each strip before the next, which reads the encoded panels from end to end.
    const bool decodes_in_pieces = decodes && one_tile;
    if (decodes_in_pieces) block_depth = smaller(block_depth, decoded_piece_depth);
    if (product.sums_in_pieces()) block_depth = smaller(block_depth, summed_piece_depth);
    constexpr double overhead_cycles = 200; // what the driver and its client spend on any strip
    strip_cycles = overhead_cycles + product.cycles(block_rows, strip_columns) * static_cast<double>(block_depth) /
                                         static_cast<double>(units << kernel.unit_shift);
    // This allows for a matrix that starts in the middle of a panel, so the plan also serves any range of its rows.
    const size_t lanes = round_up(columns + panel_lanes - 1, max_strip_columns);
    // Left rows are prepared again for each block of columns. At the width that the budget gives a block of ample_rows,
    // that is already cheap, so a block of fewer rows gets no wider.
    const size_t total_bytes = product.sums_in_pieces() ? sizeof(double) : 0;
    const size_t most_columns =
        tuning.running_sums_bytes / (larger(block_rows, tuning.ample_rows) * (kernel.sum_bytes + total_bytes));
    block_columns = has_whole_depth(product) || decodes_in_pieces ? strip_columns
                                                                  : even_size(lanes, most_columns, max_strip_columns);

    const size_t strip_panels = strip_columns / panel_lanes;
    const size_t groups = group_count(kernel.right, block_depth);
    const bool packs = !product.right.packed;
    may_skip_panels = packs && rows == 1 && product.depth() <= deepest_single_sum;
    ScratchLayout scratch;
    const size_t last_rows = block_rows % tiles->rows;
    const size_t prepared_rows = block_rows - last_rows + (last_rows != 0 ? tiles->entry(last_rows).height : 0);
    left_lines = scratch.add(prepared_rows * (block_depth >> kernel.unit_shift) * kernel.unit_bytes);
    plain_left = scratch.add(smaller(block_rows, tiles->rows) * bytes_of(kernel.left, block_depth));
    float_row = scratch.add(may_skip_panels ? product.depth() * sizeof(float) : 0);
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

} // namespace nk::dots
