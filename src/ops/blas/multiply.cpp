// The blocking loop of gemm and of the factorizations, whose operands nobody has packed. Preparing left rows, as
// dots/driver.hpp does, would cost a tenth of the time or more. So the micro-kernel of kernels/blas/gemm_tile.hpp reads
// them in place, and it is a block of the right operand that stays in the second-level cache:
//
//                                    +-------+-------+
//                        depth (KC)  | strip | strip |    a block of the right operand, KC x NC,
//                                    +-------+-------+    copied into strips if many rows will use it
//       left rows,   +----------+    +-------+-------+
//       in place     |  6 rows  |    |    target     |    for each piece of depth
//                    |    ...   |    |               |      for each item: a block of columns and some rows
//                    +----------+    +---------------+        the micro-kernel passes the rows over the strips
//
// `choose_way` picks one of three methods, which all give the same bits:
//
//     multiply_directly    a small product on one thread: a single call of the micro-kernel
//     multiply_streaming   a few left rows against a large right operand, which is read once
//     multiply_in_place    the loop above
//
// Before that, `is_better_transposed` may exchange the operands, so that a thin product reads its large operand along
// the rows in which it is stored.
#include "ops/blas/algebra.hpp"
#include "ops/convert/blocks.hpp"

#include <utility>

namespace nk::blas {
namespace {

// A product is summed in equal pieces of depth, of at most this many bytes of a row, and each piece is added to the
// target. One running sum would lose digits in proportion to its length, and in f32 stop growing at 2^24 equal terms.
// The pieces decide the last bits, so their length must not follow the CPU. Six left rows of it fill about half of any
// first-level cache.
constexpr size_t piece_bytes = 3 << 10;
// A product with at most this many rows or columns is thin: it takes about as long to bring its large operand from
// memory as to multiply it, so the two must overlap.
constexpr size_t thin_extent = 64;
// A transposed left operand is copied so many rows at a time. The right operand is copied again for each such block,
// which then takes about 3% of the time.
constexpr size_t most_copied_rows = 528;
// Where columns are taken a few at a time, it is so many bytes of them: whole strips on every path.
constexpr size_t band_bytes = 256;
// With fewer columns in a block, copying its left rows would take over 3% of its time.
constexpr size_t columns_worth_preparing = 1024;

// How many strips of `strip_size` bytes make one block of the right operand.
size_t most_strips(const Tuning &tuning, size_t strip_size) { return larger(1, tuning.gemm_block_bytes / strip_size); }

// The stride of rows in scratch. An odd number of cache lines spreads them over all the sets of a cache.
size_t padded_stride(size_t bytes) { return (divide_up(bytes, line_bytes) | 1) * line_bytes; }

Update some_of(const Update &update, Range rows, Range columns) {
    Update some = update;
    some.left = update.left.at(rows.begin, 0);
    some.right = update.right.at(0, columns.begin);
    some.target = update.target.at(rows.begin, columns.begin);
    some.rows = rows.size();
    some.columns = columns.size();
    some.below += static_cast<ptrdiff_t>(columns.begin - rows.begin);
    return some;
}

// Whether to compute target^T = right^T left^T instead. A thin product suits its large operand, and any other its
// target.
bool is_better_transposed(const Update &update, size_t size) {
    const auto is_transposed = [adjacent = as_stride(size)](const auto &grid) {
        return grid.row_stride == adjacent && grid.column_stride != adjacent;
    };
    if (update.below == 0) return false;
    if (smaller(update.rows, update.columns) <= thin_extent &&
        smaller(larger(update.rows, update.columns), update.depth) >= 4 * thin_extent)
        return is_transposed(update.rows < update.columns ? update.right : update.left);
    if (update.rows == 1) return false;
    return update.columns > 1
               ? is_transposed(update.target)
               : update.target.row_stride == as_stride(size) && update.left.row_stride == as_stride(size);
}

void prefetch_rows(ConstGrid grid, Range rows, size_t bytes) {
    for (size_t row = rows.begin; row < rows.end; ++row)
        for (size_t at = 0; at < bytes; at += line_bytes) __builtin_prefetch(grid.at(row, 0).data + at, 0, 2);
}

} // namespace

// Room for a block of the right operand, and for a block of left rows after it.
size_t Algebra::scratch_bytes(const KernelTable &table, nk_type_t type, size_t extent) {
    const size_t size = bytes_of(type, 1);
    const size_t depth = smaller(extent, piece_bytes / size);
    const size_t strip_bytes = table.blas[type == NK_TYPE_F32].strip_bytes;
    const size_t strips = most_strips(table.tuning, larger(1, depth) * strip_bytes);
    const size_t block_bytes =
        smaller(larger(table.tuning.gemm_block_bytes, strips * depth * strip_bytes),
                round_up(smaller(extent, table.tuning.gemm_block_bytes) * size, strip_bytes) * depth);
    const size_t left_rows = extent > table.tuning.gemm_deepest_transposed ? smaller(extent, most_copied_rows) : 0;
    return round_up(block_bytes, line_bytes) + left_rows * padded_stride(depth * size);
}

void Algebra::multiply_directly(const Update &update, size_t) const {
    if (update.right.column_stride == as_stride(size)) {
        kernels.multiply(update, kernels.strip_bytes);
        return;
    }
    const size_t strip_size = update.depth * kernels.strip_bytes;
    Update copied = update;
    copied.right = copy_strips(update, scratch_, strip_size);
    kernels.multiply(copied, strip_size);
}

// The loop of the diagram above. The right block is copied if its rows are not plain, or if enough left rows use it.
// Left rows are copied only if they are deep and not plain, since each of their elements would then cost a cache line.
void Algebra::multiply_in_place(const Update &update, size_t workers) const {
    const size_t strip_columns = kernels.strip_bytes / size;
    const size_t strip_size = larger(1, update.depth) * kernels.strip_bytes;
    const size_t block_columns = most_strips(table.tuning, strip_size) * strip_columns;
    const bool copies_left =
        update.left.column_stride != as_stride(size) && update.depth > table.tuning.gemm_deepest_transposed;
    // If one right block serves all the rows, it is copied once, so left blocks can be small and stay in the cache.
    const size_t copied_rows = update.columns <= block_columns ? most_copied_rows / 4 : most_copied_rows;
    // Reading a left row and its target again takes about as long as 8 results, and copying a row or a column as long
    // as 16.
    const Partition partition(
        {.rows = {.range = {0, update.rows},
                  .unit = max_tile_rows,
                  .most = copies_left ? copied_rows : SIZE_MAX,
                  .setup = copies_left ? 24.0 : 8.0},
         .columns = {.range = {0, update.columns}, .unit = strip_columns, .most = block_columns, .setup = 16},
         .is_uneven = update.rows_of(1) < update.rows},
        workers);
    const size_t across = partition.column_blocks();
    const bool copies_right =
        update.right.column_stride != as_stride(size) ||
        (partition.block_rows() >= table.tuning.gemm_rows_worth_a_copy && update.columns > across * strip_columns);
    const size_t left_stride = padded_stride(update.depth * size);
    const size_t right_room =
        scratch_each_ - (copies_left ? smaller(update.rows, partition.block_rows()) * left_stride : 0);

    run_workers(execution_, partition.work(scratch_each_, scratch_), [&](Worker &worker) {
        const Grid left_copy = plain_rows(worker.scratch() + right_room, left_stride, type);
        ConstGrid right_copy{};
        Area held{{SIZE_MAX, SIZE_MAX}, {SIZE_MAX, SIZE_MAX}}; // what the two copies are of
        for (size_t item = 0; worker.next(item);) {
            // Take the blocks of columns from right to left, since in an upper triangle the last ones have the most
            // rows.
            const Area area = partition.area_of(round_down(item, across) + across - 1 - item % across);
            const Range rows = area.rows.within({0, update.rows_of(area.columns.end)});
            assert(divide_up(area.columns.size(), strip_columns) * update.depth * kernels.strip_bytes <= right_room);
            if (rows.empty() || area.columns.empty()) continue;
            Update some = some_of(update, rows, area.columns);
            if (copies_left && held.rows.begin != area.rows.begin)
                convert::copy_elements(table, some.left, left_copy, area.rows.size(), some.depth, size);
            if (copies_right && held.columns.begin != area.columns.begin)
                right_copy = copy_strips(some, worker.scratch(), strip_size);
            held = area;
            if (copies_left) some.left = left_copy.read_only();
            if (copies_right) some.right = right_copy;
            multiply_block(some, copies_right ? strip_size : kernels.strip_bytes);
        }
    });
}

// The micro-kernel writes plain rows, so the results for any other target pass through a buffer.
void Algebra::multiply_block(const Update &update, size_t strip_stride) const {
    if (update.target.column_stride == as_stride(size)) {
        kernels.multiply(update, strip_stride);
        return;
    }
    constexpr size_t height = 48;
    alignas(line_bytes) Byte buffer[height * band_bytes];
    for (size_t row = 0; row < update.rows; row += height)
        for (size_t at = 0; at < update.columns * size; at += band_bytes) {
            const Range columns = Range{0, update.columns}.from(at / size, band_bytes / size);
            if (row >= update.rows_of(columns.end)) continue;
            const Update some = some_of(update, Range{0, update.rows_of(columns.end)}.from(row, height), columns);
            const Dense sums = plain(buffer, some.rows, some.columns, band_bytes);
            kernels.multiply({.left = some.left,
                              .right = update.right.at(0, at / kernels.strip_bytes * strip_stride / size),
                              .target = sums.grid,
                              .rows = sums.rows,
                              .columns = sums.columns,
                              .depth = some.depth},
                             strip_stride);
            combine(some.alpha, sums, some.beta, {some.target, some.rows, some.columns});
        }
}

// Copies the right operand into strips. A plain one goes 8 rows at a time, so that memory is read along its rows.
ConstGrid Algebra::copy_strips(const Update &update, Byte *scratch, size_t strip_size) const {
    const Grid strips = plain_rows(scratch, kernels.strip_bytes, type);
    const size_t strip_columns = kernels.strip_bytes / size;
    const size_t band = update.right.column_stride == as_stride(size) ? 8 : update.depth;
    for (size_t row = 0; row < update.depth; row += band)
        for (size_t at = 0; at < update.columns; at += strip_columns)
            convert::copy_elements(
                table, update.right.at(row, at),
                {strips.at(row, 0).data + at / strip_columns * strip_size, strips.row_stride, strips.column_stride},
                smaller(band, update.depth - row), smaller(strip_columns, update.columns - at), size);
    return strips.read_only();
}

// The right operand is read once, along a few of its rows at a time, and the running sums wait in scratch.
void Algebra::multiply_streaming(const Update &update, size_t workers) const {
    // More rows at once spare loads and stores of the sums. Fewer suit the hardware's prefetcher.
    const bool is_memory_bound = update.rows <= 2;
    constexpr size_t followed_streams = 8; // so many need no prefetching of ours
    const size_t most_streams = table.tuning.gemm_most_streams;
    const size_t streams =
        is_memory_bound ? followed_streams : larger(followed_streams, most_streams / (update.rows <= 12 ? 4 : 1));
    // With so little arithmetic, the sums must stay in the first-level cache.
    const size_t sums_bytes = is_memory_bound ? 16 << 10 : table.tuning.gemm_block_bytes / 4;
    // Memory serves short runs of a row slowly: starting on one costs about as much as 256 more columns.
    const Partition partition(
        {.rows = {.range = {0, update.rows}, .unit = update.rows, .setup = 256},
         .columns = {.range = {0, update.columns}, .unit = band_bytes / size, .most = sums_bytes / update.rows / size}},
        workers);
    run_workers(execution_, partition.work(scratch_each_, scratch_), [&](Worker &worker) {
        for (size_t item = 0; worker.next(item);) {
            const Update some = some_of(update, {0, update.rows}, partition.area_of(item).columns);
            assert(some.rows * padded_stride(some.columns * size) <= scratch_each_);
            const Dense sums = plain(worker.scratch(), some.rows, some.columns, padded_stride(some.columns * size));
            for (size_t at = 0; at < some.depth; at += streams) {
                const size_t depth = smaller(streams, some.depth - at);
                const Update band{.left = some.left.at(0, at),
                                  .right = some.right.at(at, 0),
                                  .target = sums.grid,
                                  .rows = sums.rows,
                                  .columns = sums.columns,
                                  .depth = depth,
                                  .start = at != 0 ? sums.grid : Grid{}};
                if (streams == followed_streams)
                    kernels.multiply(band, kernels.strip_bytes);
                else
                    multiply_and_prefetch(band, smaller(streams, some.depth - at - depth));
            }
            combine(some.alpha, sums, some.beta, {some.target, some.rows, some.columns});
        }
    });
}

// Multiplies a tile's rows at a time, and before each prefetches its share of the `next_rows` right rows that follow.
// So memory works throughout the arithmetic, and not only while the first tile reads a strip.
void Algebra::multiply_and_prefetch(const Update &update, size_t next_rows) const {
    const size_t tiles = divide_up(update.rows, 6);
    const size_t height = round_up(divide_up(update.rows, tiles), 2);
    const size_t share = divide_up(next_rows, tiles);
    const Range next{update.depth, update.depth + next_rows};
    const size_t width = band_bytes / size;
    Update tile = update;
    for (size_t column = 0; column < update.columns; column += width) {
        tile.right = update.right.at(0, column);
        tile.columns = smaller(width, update.columns - column);
        for (size_t row = 0, fetched = next.begin; row < update.rows; row += height, fetched += share) {
            prefetch_rows(tile.right, next.within({fetched, fetched + share}), tile.columns * size);
            tile.left = update.left.at(row, 0);
            tile.target = update.target.at(row, column);
            if (update.start.data != nullptr) tile.start = update.start.at(row, column);
            tile.rows = smaller(height, update.rows - row);
            kernels.multiply(tile, kernels.strip_bytes);
        }
    }
}

Algebra::Way Algebra::choose_way(const Update &update, size_t workers) const {
    const bool plain_left = update.left.column_stride == as_stride(size);
    const bool plain_right = update.right.column_stride == as_stride(size);
    const bool plain_target = update.target.column_stride == as_stride(size);
    const size_t right_bytes = update.depth * round_up(update.columns * size, kernels.strip_bytes);
    const bool is_resident = right_bytes <= table.tuning.gemm_block_bytes;
    const bool is_one_strip = update.columns * size <= kernels.strip_bytes;
    // A copy aligns the right rows and spreads them over the cache's sets, which a small operand hardly needs.
    const size_t rows_worth_a_copy =
        table.tuning.gemm_rows_worth_a_copy * (right_bytes <= table.tuning.gemm_block_bytes / 4 ? 3 : 1);
    if (plain_target && workers == 1 &&
        (plain_left || update.depth <= table.tuning.gemm_deepest_transposed || update.rows <= thin_extent) &&
        ((plain_right && is_one_strip) || (is_resident && update.rows < rows_worth_a_copy)))
        return &Algebra::multiply_directly;
    if (plain_right && update.rows <= smaller(thin_extent, larger(12, update.depth / 2)) && !is_resident &&
        update.columns * size > band_bytes)
        return &Algebra::multiply_streaming;
    return &Algebra::multiply_in_place;
}

// Progress is reported between blocks, which are large enough to cost little speed.
void Algebra::multiply_in_blocks(Way way, const Update &update, size_t workers) const {
    const double cycles = longest_item_cycles * static_cast<double>(workers);
    const auto most_rows = static_cast<size_t>(cycles / product_cycles(type, 1, update.columns, update.depth));
    const size_t rows = even_size(update.rows, larger(360, most_rows), max_tile_rows);
    const auto most_columns = static_cast<size_t>(cycles / product_cycles(type, rows, 1, update.depth));
    const size_t columns = even_size(update.columns, larger(columns_worth_preparing, most_columns), max_strip_columns);
    for (size_t row = 0; row < update.rows; row += rows)
        for (size_t column = update.below == 0 ? row : 0; column < update.columns && !is_cancelled();
             column += columns) {
            const Update some =
                some_of(update, Range{0, update.rows}.from(row, rows), Range{0, update.columns}.from(column, columns));
            (this->*way)(some, workers);
            meter_->add(product_cycles(type, some.rows, some.columns, some.depth));
        }
}

void Algebra::multiply(Update update) const {
    if (update.rows == 0 || update.columns == 0) return;
    const ptrdiff_t adjacent = as_stride(size);
    const bool upper = update.below == 0;
    if (is_better_transposed(update, size)) {
        std::swap(update.left, update.right);
        std::swap(update.rows, update.columns);
        update.left = update.left.transposed();
        update.right = update.right.transposed();
        update.target = update.target.transposed();
    }
    if (update.columns == 1) update.right.column_stride = update.target.column_stride = adjacent;
    const size_t piece_depth = even_size(update.depth, piece_bytes / size, panel_lanes);
    const size_t workers =
        workers_for(product_cycles(type, update.rows, update.columns, piece_depth) / (upper ? 2 : 1));
    const Way way = choose_way(update, workers);
    size_t first = 0;
    do { // at least once, so that a product of depth 0 still scales the target
        Update piece = update;
        piece.left = update.left.at(0, first);
        piece.right = update.right.at(first, 0);
        piece.depth = smaller(piece_depth, update.depth - first);
        if (first != 0) piece.beta = 1;
        if (meter_ != nullptr && meter_->is_watched())
            multiply_in_blocks(way, piece, workers);
        else
            (this->*way)(piece, workers);
        first += piece_depth;
    } while (first < update.depth && !is_cancelled());
}

} // namespace nk::blas
