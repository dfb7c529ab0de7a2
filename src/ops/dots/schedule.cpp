#include "ops/dots/schedule.hpp"

#include <cmath>

namespace nk {

size_t rows_to_plan(const Area &region, size_t workers) {
    const size_t rows = region.rows.size();
    if (workers == 1 || rows <= 4 * max_tile_rows) return rows;
    const size_t column_shares = larger(1, smaller(workers, region.columns.size() / columns_worth_preparing));
    return smaller(rows, round_up(divide_up(rows, divide_up(workers, column_shares)), max_tile_rows));
}

Region Region::share(const Execution &execution) const {
    if (execution.parts == 1) return *this;
    if (upper) {
        // The rows from r on hold (columns.end - r)^2 / 2 results.
        const auto area = [&](size_t row) { return std::pow(static_cast<double>(columns.end - row), 2); };
        const auto cut = [&](size_t part) {
            if (part == 0 || part == execution.parts) return part == 0 ? rows.begin : rows.end;
            const double left = std::lerp(area(rows.begin), area(rows.end),
                                          static_cast<double>(part) / static_cast<double>(execution.parts));
            return larger(rows.begin, smaller(rows.end, columns.end - static_cast<size_t>(std::sqrt(left))));
        };
        return {{{cut(execution.part), cut(execution.part + 1)}, columns}, true};
    }
    if (columns.size() >= rows.size()) return {{rows, execution.share(columns, 2 * panel_lanes)}};
    return {{execution.share(rows, max_tile_rows), columns}};
}

Schedule::Schedule(const Product &product, const Region &region, const Execution &execution)
    : product_(product), region_(region),
      workers_(execution.workers_for(product.cycles(region.rows.size(), region.columns.size()))),
      plan_(product, rows_to_plan(region, workers_), region.columns.size()),
      row_blocks_(region.rows.size() <= plan_.block_rows ? 1 : divide_up(region.rows.size(), plan_.block_rows)) {
    if (workers_ == 1 && execution.progress == nullptr) return;
    const size_t columns = region.columns.size();
    const bool prepares_cheaply = plan_.has_whole_depth(product) || plan_.block_rows <= max_tile_rows;
    const size_t narrowest = prepares_cheaply ? 2 * max_strip_columns : columns_worth_preparing;
    const auto by_time = static_cast<size_t>(product.cycles(plan_.block_rows, columns) / longest_item_cycles);
    const size_t by_balance = workers_ == 1 ? 1 : divide_up(workers_ * items_per_worker, row_blocks_);
    column_blocks_ = larger(1, smaller(larger(by_time, by_balance), columns / narrowest));
    // Equal items keep every worker busy to the end only if their number is a multiple of the workers'.
    if (const size_t items = row_blocks_ * column_blocks_; items < workers_ * items_per_worker)
        column_blocks_ = larger(column_blocks_, round_up(items, workers_) / row_blocks_);
    column_blocks_ = smaller(column_blocks_, divide_up(columns, plan_.strip_columns));
}

bool Schedule::next(Worker &worker, Range all_rows, Area &area) const {
    for (size_t item = 0; worker.next(item);) {
        const size_t row_block = column_blocks_ == 1 ? item : item / column_blocks_;
        if (row_block * plan_.block_rows >= all_rows.size()) continue;
        const Range rows = all_rows.from(all_rows.begin + row_block * plan_.block_rows, plan_.block_rows);
        const Range all =
            region_.upper ? Range{round_down(rows.begin, panel_lanes), region_.columns.end} : region_.columns;
        area = {rows, all.share(item - row_block * column_blocks_, column_blocks_, plan_.strip_columns)};
        if (!area.columns.empty()) return true;
    }
    return false;
}

void Schedule::drive(Worker &worker, Client &client, Range rows) const {
    Driver driver(product_, plan_, worker.scratch(), worker);
    for (Area area; next(worker, rows, area);) driver.run(area.rows, area.columns, client);
}

} // namespace nk
