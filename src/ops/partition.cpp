#include "ops/partition.hpp"

#include "contract/panel.hpp"

#include <bit>
#include <initializer_list>

namespace nk {
namespace {

// The time that items of this size take, in results, until the last worker has finished.
double makespan(const Workload &workload, size_t workers, size_t block_rows, size_t row_blocks, size_t column_blocks) {
    const WorkAxis &side = workload.columns;
    const size_t widest = divide_up(divide_up(side.range.size(), side.unit), column_blocks) * side.unit;
    const auto rows = static_cast<double>(block_rows);
    const auto columns = static_cast<double>(smaller(widest, side.range.size()));
    const size_t rounds = divide_up(workload.copies * row_blocks * column_blocks, workers);
    const size_t setups = workload.keeps_rows ? smaller(rounds, workload.copies * row_blocks) : rounds;
    // Threads differ in speed by some 15%, and uneven items by their whole length. One worker ends that much later.
    const double straggling = workload.is_uneven ? 1 : 0.15;
    return (static_cast<double>(rounds) + straggling) * (rows + side.setup) * columns +
           static_cast<double>(setups) * rows * workload.rows.setup;
}

} // namespace

Area cell_of_part(const Area &whole, const Execution &execution) {
    const size_t parts = execution.parts;
    if (parts == 1) return whole;
    // These units and setup costs are typical of all products. Columns are cut between pairs of panels.
    const WorkAxis rows{.range = whole.rows, .unit = 4, .setup = 32};
    const WorkAxis columns{.range = whole.columns, .unit = 2 * panel_lanes, .setup = 12};
    const auto time_with = [&](size_t row_blocks) {
        const auto height = static_cast<double>(rows.range.share(0, row_blocks, rows.unit).size());
        const auto width = static_cast<double>(columns.range.share(0, parts / row_blocks, columns.unit).size());
        return height * width + height * rows.setup + width * columns.setup;
    };
    size_t best = 1;
    for (size_t factor = 1; factor <= NK_MAX_THREADS && factor * factor <= parts; ++factor)
        for (const size_t row_blocks : {factor, parts / factor})
            if (parts % factor == 0 && time_with(row_blocks) < time_with(best)) best = row_blocks;
    // Neighbouring parts have the same columns, since their threads are the likeliest to share a cache.
    return {rows.range.share(execution.part % best, best, rows.unit),
            columns.range.share(execution.part / best, parts / best, columns.unit)};
}

Partition::Partition(const Workload &workload, size_t workers, double item_cycles)
    : whole_{workload.rows.range, workload.columns.range}, column_unit_(workload.columns.unit),
      copies_(workload.copies), workers_(workers), block_rows_(smaller(whole_.rows.size(), workload.rows.most)) {
    if (whole_.empty() || copies_ == 0) return;
    assert(workers != 0 && block_rows_ != 0);
    const size_t columns = whole_.columns.size();
    row_blocks_ = block_rows_ == whole_.rows.size() ? 1 : divide_up(whole_.rows.size(), block_rows_);
    column_blocks_ =
        columns <= workload.columns.most ? 1 : divide_up(columns, round_down(workload.columns.most, column_unit_));
    if (const double by_time = workload.cycles / static_cast<double>(copies_ * row_blocks_) / item_cycles;
        by_time >= 2) {
        // Narrower blocks would spend over 3% of their time on the setup of their rows.
        const size_t narrowest =
            larger(column_unit_, workload.keeps_rows ? 0 : static_cast<size_t>(32 * workload.rows.setup));
        column_blocks_ = larger(column_blocks_, smaller(static_cast<size_t>(by_time), columns / narrowest));
    }
    if (workers > 1) choose_grid(workload);
}

Partition::Partition(const Workload &workload, const Execution &execution)
    : Partition(workload, execution.workers_for(workload.cycles),
                execution.executor != nullptr || execution.progress != nullptr ? longest_item_cycles : HUGE_VAL) {}

// Starts from the fewest blocks that the limits allow. For each number of row blocks, it tries the numbers of column
// blocks that give every worker one item, two or four.
void Partition::choose_grid(const Workload &workload) {
    const size_t rows = whole_.rows.size();
    const size_t fewest_row_blocks = row_blocks_;
    const size_t fewest_column_blocks = column_blocks_;
    const size_t most_row_blocks = smaller(divide_up(rows, workload.rows.unit), workers_ * items_per_worker / copies_);
    const size_t most_column_blocks = divide_up(whole_.columns.size(), column_unit_);
    size_t height = block_rows_;
    double best = HUGE_VAL;
    for (size_t wanted = fewest_row_blocks;;) {
        const size_t row_blocks = divide_up(rows, height);
        for (size_t each = 1; each <= items_per_worker; each *= 2) {
            const size_t column_blocks =
                larger(fewest_column_blocks, smaller(each * workers_ / (copies_ * row_blocks), most_column_blocks));
            const double time = makespan(workload, workers_, height, row_blocks, column_blocks);
            if (time >= best) continue;
            best = time;
            block_rows_ = height;
            row_blocks_ = row_blocks;
            column_blocks_ = column_blocks;
        }
        // Powers of two divide the usual numbers of workers, and steps of an eighth between them bound the search.
        wanted = smaller(wanted + 1 + wanted / 8, std::bit_ceil(wanted + 1));
        if (wanted > most_row_blocks) return;
        height = smaller(height, round_up(divide_up(rows, wanted), workload.rows.unit));
    }
}

Area Partition::area_of(size_t item, size_t first_column) const {
    assert(item < items());
    const size_t row_block = column_blocks_ == 1 ? item : item / column_blocks_;
    const size_t first_row = whole_.rows.begin + (copies_ == 1 ? row_block : row_block % row_blocks_) * block_rows_;
    const Range columns = whole_.columns.within({first_column, SIZE_MAX});
    return {whole_.rows.from(first_row, block_rows_),
            columns.share(item - row_block * column_blocks_, column_blocks_, column_unit_)};
}

} // namespace nk
