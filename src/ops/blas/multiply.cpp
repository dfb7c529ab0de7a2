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
// `choose_way` picks one of four methods, which all give the same bits:
//
//     multiply_directly    a small product on one thread: a single call of the micro-kernel
//     multiply_streaming   a few left rows against a large right operand, which is read once
//     multiply_in_place    the loop above
//     multiply_packed      dots::Driver, where the left operand or the target has to be rearranged anyway
#include "ops/blas/algebra.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/dots/schedule.hpp"

#include <utility>

namespace nk::blas {
namespace {

// A product is summed in equal pieces of depth, of at most this many bytes of a row, and each piece is added to the
// target. One running sum would lose digits in proportion to its length, and in f32 stop growing at 2^24 equal terms.
// The pieces decide the last bits, so their length must not follow the CPU. Six left rows of it fill about half of any
// first-level cache.
constexpr size_t piece_bytes = 3 << 10;
// The sums of this many left rows fit the stack buffer of multiply_streaming.
constexpr size_t most_streaming_rows = 12;
// With fewer columns in a block, preparing its left rows would take over 3% of its time.
constexpr size_t columns_worth_preparing = 1024;

// How many strips of `strip_size` bytes make one block of the right operand.
size_t most_strips(const Tuning &tuning, size_t strip_size) { return larger(1, tuning.gemm_block_bytes / strip_size); }

// The driver's client for multiply_packed. It applies alpha and beta to each finished tile.
class Blender final : public dots::Client {
  public:
    Blender(const Algebra &algebra, const Update &update)
        : algebra_(algebra), update_(update), target_{update.target, update.rows, update.columns} {}

    [[nodiscard]] Area wanted(Area area) const override {
        return {area.rows.within({0, update_.rows_of(area.columns.end)}), area.columns};
    }

    [[nodiscard]] Grid destination(const dots::Strip &strip, Range rows) const override {
        if (!algebra_.is_plain(target_)) return {};
        if (update_.alpha == 1 && update_.beta == 0 && strip.has_whole_panels())
            return target_.grid.at(rows.begin, strip.columns.begin);
        // The driver asks just before it multiplies the tile, so the target's lines arrive in time for `finish`.
        const size_t bytes = strip.columns.size() * algebra_.size;
        for (size_t row = rows.begin; row < rows.end; ++row)
            for (size_t at = 0; at < bytes + line_bytes - 1; at += line_bytes)
                __builtin_prefetch(target_.at(row, strip.columns.begin) + smaller(at, bytes - 1), 0, 2);
        return {};
    }

    void finish(const dots::Strip &strip, Range rows, Grid sums) override {
        const Dense place = target_.part(rows.begin, strip.columns.begin, rows.size(), strip.columns.size());
        algebra_.combine(update_.alpha, {sums.at(0, strip.first_lane), place.rows, place.columns}, update_.beta, place);
    }

  private:
    const Algebra &algebra_;
    const Update &update_;
    Dense target_;
};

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

} // namespace

size_t Algebra::scratch_bytes(const KernelTable &table, nk_type_t type, size_t extent) {
    const size_t size = bytes_of(type, 1);
    const size_t depth = smaller(extent, piece_bytes / size);
    const size_t strip_bytes = table.blas[type == NK_TYPE_F32].strip_bytes;
    const size_t strips = most_strips(table.tuning, larger(1, depth) * strip_bytes);
    const size_t block_bytes =
        smaller(larger(table.tuning.gemm_block_bytes, strips * depth * strip_bytes),
                round_up(smaller(extent, table.tuning.gemm_block_bytes) * size, strip_bytes) * depth);
    return larger(round_up(block_bytes, line_bytes),
                  dots::Plan::most_scratch_bytes(table.tuning, *table.product(type, type, type, 0), extent, depth));
}

void Algebra::multiply_directly(const Update &update, size_t) const { kernels.multiply(update, kernels.strip_bytes); }

// The loop of the diagram above. The right block is copied if its rows are not plain, or if enough left rows use it.
void Algebra::multiply_in_place(const Update &update, size_t workers) const {
    const size_t strip_columns = kernels.strip_bytes / size;
    const size_t strip_size = larger(1, update.depth) * kernels.strip_bytes;
    // Reading a left row and its target again takes about as long as 8 results, and copying a right column as long
    // as 16.
    const Partition partition({.rows = {.range = {0, update.rows}, .unit = max_tile_rows, .setup = 8},
                               .columns = {.range = {0, update.columns},
                                           .unit = strip_columns,
                                           .most = most_strips(table.tuning, strip_size) * strip_columns,
                                           .setup = 16},
                               .is_uneven = update.rows_of(1) < update.rows},
                              workers);
    const size_t across = partition.column_blocks();
    const bool copies =
        update.right.column_stride != as_stride(size) ||
        (partition.block_rows() >= table.tuning.gemm_rows_worth_a_copy && update.columns > across * strip_columns);

    run_workers(execution_, partition.work(scratch_each_, scratch_), [&](Worker &worker) {
        const Grid strips = plain_rows(worker.scratch(), kernels.strip_bytes, type);
        for (size_t item = 0; worker.next(item);) {
            // Take the blocks of columns from right to left, since in an upper triangle the last ones have the most
            // rows.
            const Area area = partition.area_of(round_down(item, across) + across - 1 - item % across);
            const Range some_columns = area.columns;
            const Range rows = area.rows.within({0, update.rows_of(some_columns.end)});
            assert(divide_up(some_columns.size(), strip_columns) * update.depth * kernels.strip_bytes <= scratch_each_);
            if (rows.empty()) continue;
            Update some = some_of(update, rows, some_columns);
            if (copies) some.right = copy_strips(some, strips, strip_size);
            kernels.multiply(some, copies ? strip_size : kernels.strip_bytes);
        }
    });
}

// Copies the right operand into strips. A plain one goes 8 rows at a time, so that memory is read along its rows.
ConstGrid Algebra::copy_strips(const Update &update, Grid strips, size_t strip_size) const {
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

// With few left rows, memory is the limit. So the right operand is read once, along 8 of its rows at a time, and the
// running sums stay in the first-level cache.
void Algebra::multiply_streaming(const Update &update, size_t workers) const {
    constexpr size_t sums_bytes = 16 << 10;
    constexpr size_t streams = 8;
    const size_t strip_columns = kernels.strip_bytes / size;
    // Memory serves short runs of a row slowly: starting on one costs about as much as 256 more columns.
    const Partition partition(
        {.rows = {.range = {0, update.rows}, .unit = update.rows, .setup = 256},
         .columns = {.range = {0, update.columns}, .unit = strip_columns, .most = sums_bytes / update.rows / size}},
        workers);
    run_workers(execution_, partition.work(0), [&](Worker &worker) {
        alignas(line_bytes) Byte buffer[sums_bytes + most_streaming_rows * line_bytes];
        for (size_t item = 0; worker.next(item);) {
            const Update some = some_of(update, {0, update.rows}, partition.area_of(item).columns);
            assert(some.rows * round_up(some.columns * size, line_bytes) <= sizeof buffer);
            const Dense sums = plain(buffer, some.rows, some.columns, round_up(some.columns * size, line_bytes));
            for (size_t at = 0; at < some.depth; at += streams)
                kernels.multiply({.left = some.left.at(0, at),
                                  .right = some.right.at(at, 0),
                                  .target = sums.grid,
                                  .rows = sums.rows,
                                  .columns = sums.columns,
                                  .depth = smaller(streams, some.depth - at),
                                  .start = at != 0 ? sums.grid : Grid{}},
                                 kernels.strip_bytes);
            combine(some.alpha, sums, some.beta, {some.target, some.rows, some.columns});
        }
    });
}

void Algebra::multiply_packed(const Update &update, size_t workers) const {
    const Matrix left{update.left, type, update.rows, update.depth};
    const Matrix right{update.right.transposed(), type, update.columns, update.depth};
    const dots::Product product{table, *table.product(type, type, type, 0), left, right};
    const Execution execution = workers == 1 ? Execution{} : execution_;
    const dots::Region region{{{0, update.rows}, {0, update.columns}}, update.below == 0};
    const dots::Schedule schedule(product, region, execution);
    assert(schedule.plan().scratch_bytes <= scratch_each_);
    run_workers(execution,
                {.items = schedule.work().items,
                 .workers = smaller(workers, schedule.work().workers),
                 .scratch_bytes = scratch_each_,
                 .scratch = scratch_},
                [&](Worker &worker) {
                    Blender blender(*this, update);
                    schedule.drive(worker, blender, region.rows);
                });
}

Algebra::Way Algebra::choose_way(const Update &update, size_t workers) const {
    const bool plain_right = update.right.column_stride == as_stride(size);
    const bool plain_target = update.target.column_stride == as_stride(size);
    const bool is_resident = update.depth * update.columns * size <= table.tuning.gemm_block_bytes;
    const bool is_one_strip = update.columns * size <= kernels.strip_bytes;
    if (plain_right && plain_target && workers == 1 &&
        (is_one_strip || (is_resident && update.rows < table.tuning.gemm_rows_worth_a_copy)))
        return &Algebra::multiply_directly;
    if (plain_right && update.rows <= most_streaming_rows && !is_resident && update.depth != 0)
        return &Algebra::multiply_streaming;
    if (plain_target && (update.depth <= table.tuning.gemm_deepest_transposed ||
                         update.left.column_stride == as_stride(size) || is_one_strip))
        return &Algebra::multiply_in_place;
    return &Algebra::multiply_packed;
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
    // For a target whose columns are plain, compute the transposed product, whose rows then are.
    if (update.target.row_stride == adjacent && update.rows > 1 && !upper &&
        (update.columns > 1 ? update.target.column_stride != adjacent : update.left.row_stride == adjacent)) {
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
