#include "ops/dots/schedule.hpp"

#include <cmath>

namespace nk::dots {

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
    if (execution.parts_form_grid) return {cell_of_part(*this, execution)};
    if (columns.size() >= rows.size()) return {{rows, execution.share(columns, 2 * panel_lanes)}};
    return {{execution.share(rows, max_tile_rows), columns}};
}

Workload workload_of(const Product &product, const Plan &plan, const Area &area) {
    // Preparing a left row takes about as long as 30 of its results. Fetching a packed right row takes as long as 8,
    // and packing or decoding one as long as 24.
    return {.rows = {.range = area.rows, .unit = plan.tiles->rows, .most = plan.block_rows, .setup = 30},
            .columns = {.range = area.columns, .unit = plan.strip_columns, .setup = product.right.packed ? 8.0 : 24.0},
            .cycles = product.cycles(area.rows.size(), area.columns.size()),
            .keeps_rows = plan.has_whole_depth(product)};
}

Schedule::Schedule(const Product &product, const Region &region, const Execution &execution)
    : product_(product), region_(region), plan_(product, region.rows.size(), region.columns.size()) {
    Workload workload = workload_of(product, plan_, region);
    workload.is_uneven = region.upper;
    // The partition may choose fewer rows than the plan did. A new plan for those may make its blocks deeper, and so
    // allow fewer rows again. Repeat until the two agree.
    for (partition_ = {workload, execution}; partition_.block_rows() != plan_.block_rows;
         partition_ = {workload, execution}) {
        plan_ = Plan(product, partition_.block_rows(), region.columns.size());
        if (plan_.block_rows == partition_.block_rows()) break;
        workload.rows.most = plan_.block_rows;
    }
}

bool Schedule::next(Worker &worker, Range rows, Area &area) const {
    for (size_t item = 0; worker.next(item);) {
        area = partition_.area_of(item);
        if (region_.upper) area = partition_.area_of(item, round_down(area.rows.begin, panel_lanes));
        const size_t shift = rows.begin - region_.rows.begin;
        area.rows = Range{area.rows.begin + shift, area.rows.end + shift}.within(rows);
        if (!area.empty()) return true;
    }
    return false;
}

void Schedule::drive(Worker &worker, Client &client, Range rows) const {
    Driver driver(product_, plan_, worker.scratch(), worker);
    for (Area area; next(worker, rows, area);) driver.multiply(area.rows, area.columns, client);
}

} // namespace nk::dots
