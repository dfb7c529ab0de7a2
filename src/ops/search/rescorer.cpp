#include "ops/search/rescorer.hpp"

#include <utility>

namespace nk::search {

Rescorer::Rescorer(const dots::Product &exact, const RescoringPlan &plan, Byte *scratch, Worker &worker,
                   dots::Client &next)
    : all_queries_(exact.left),
      queries_(all_queries_.gather(ids_, max_tile_rows)), product_{exact.table, exact.kernel, queries_, exact.right,
                                                                   exact.needs_norms},
      plan_(plan), scratch_(scratch), worker_(worker), next_(next) {}

// The lanes to rescore at a time. A tile that is a whole strip wide also has a form for one panel, which with the
// gathering of its rows takes about 40% of the time. That pays while a query needs up to two panels on average.
size_t Rescorer::width_for(std::span<const Mark> marks) const {
    const size_t widest = round_up(plan_.driver.tiles->columns, panel_lanes);
    if (widest != max_strip_columns) return widest;
    size_t panels = 0;
    for (const Mark &mark : marks)
        for (size_t first = 0; first < max_strip_columns; first += panel_lanes)
            panels += static_cast<uint16_t>(mark.lanes >> first) != 0 ? 1 : 0;
    // A few marks cost a tile's latency for each panel that they are spread over.
    return marks.size() > max_strip_panels && panels <= 2 * marks.size() ? panel_lanes : widest;
}

// Each query meets the lanes in increasing order, as the selector needs.
size_t Rescorer::rescore(const dots::Strip &strip, std::span<const Mark> marks) {
    const size_t width = width_for(marks);
    size_t cost = 0;
    for (size_t first = 0; first < strip.lanes(); first += width) {
        const Columns some = ~Columns{0} >> (max_strip_columns - width) << first;
        size_t count = 0;
        Columns lanes = 0;
        for (const Mark &mark : marks) {
            if ((mark.lanes & some) == 0) continue;
            ids_[count++] = static_cast<int64_t>(mark.query);
            lanes |= mark.lanes & some;
            if (count == max_tile_rows)
                cost += rescore_tile(strip, std::exchange(count, 0), std::exchange(lanes, 0), width);
        }
        if (count != 0) cost += rescore_tile(strip, count, lanes, width);
    }
    return cost;
}

// Drivers keep the rows that they have prepared, so each tile of other queries needs new ones.
size_t Rescorer::rescore_tile(const dots::Strip &strip, size_t count, Columns lanes, size_t width) {
    distances::Finisher finisher(product_, plan_.finisher, scratch_ + plan_.driver.scratch_bytes, worker_, *this);
    dots::Driver(product_, plan_.driver, scratch_, worker_)
        .multiply({0, count}, strip.span_of(lanes), finisher.front());
    // Reading the panels costs about as much as two more rows.
    return (count + 2) * width * product_.kernel.sum_bytes / sizeof(float);
}

void Rescorer::finish(const dots::Strip &strip, Range rows, Grid values) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
        const auto query = static_cast<size_t>(ids_[row]);
        next_.finish(strip, {query, query + 1}, values.at(row - rows.begin, 0));
    }
}

} // namespace nk::search
