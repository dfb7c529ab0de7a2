#include "ops/search/rescorer.hpp"

#include <utility>

namespace nk::search {

Rescorer::Rescorer(const dots::Product &exact, const dots::Plan &plan, Byte *scratch, Worker &worker,
                   dots::Client &next)
    : queries_(exact.left.gather(ids_, max_tile_rows)), product_{exact.table, exact.kernel, queries_, exact.right,
                                                                 exact.needs_norms},
      plan_(plan), scratch_(scratch), worker_(worker), next_(next) {}

// Each query meets the lanes in increasing order, as the selector needs.
size_t Rescorer::rescore(const dots::Strip &strip, std::span<const Mark> marks) {
    const size_t width = round_up(plan_.tiles->columns, panel_lanes);
    size_t cost = 0;
    for (size_t first = 0; first < strip.lanes(); first += width) {
        const Columns some = ~Columns{0} >> (max_strip_columns - width) << first;
        size_t count = 0;
        Columns lanes = 0;
        for (const Mark &mark : marks) {
            if ((mark.lanes & some) == 0) continue;
            ids_[count++] = static_cast<int64_t>(mark.query);
            lanes |= mark.lanes & some;
            if (count == max_tile_rows) cost += rescore_tile(strip, std::exchange(count, 0), std::exchange(lanes, 0));
        }
        if (count != 0) cost += rescore_tile(strip, count, lanes);
    }
    return cost;
}

size_t Rescorer::rescore_tile(const dots::Strip &strip, size_t count, Columns lanes) {
    dots::Driver(product_, plan_, scratch_, worker_).multiply({0, count}, strip.span_of(lanes), *this);
    // Reading the panels costs about as much as two more rows.
    return (count + 2) * round_up(plan_.tiles->columns, panel_lanes) * product_.kernel.sum_bytes / sizeof(float);
}

void Rescorer::finish(const dots::Strip &strip, Range rows, Grid sums) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
        const auto query = static_cast<size_t>(ids_[row]);
        next_.finish(strip, {query, query + 1}, sums.at(row - rows.begin, 0));
    }
}

} // namespace nk::search
