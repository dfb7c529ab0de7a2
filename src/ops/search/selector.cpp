#include "ops/search/selector.hpp"

#include <cmath>

namespace nk::search {

Columns Filter::keeps(size_t query, Range columns) const {
    const Byte *bytes = bitmap + query * stride + columns.begin / 8;
    const size_t skipped = columns.begin % 8;
    Columns bits = bytes[0] >> skipped;
    for (size_t position = 8 - skipped; position < columns.size(); position += 8) bits |= Columns{*++bytes} << position;
    return bits & ~Columns{0} >> (max_strip_columns - columns.size());
}

Area Selector::wanted(Area area) const {
    if (filter_.bitmap == nullptr) return area;
    const Columns ends = Columns{1} << (area.columns.size() - 1) | 1;
    const size_t end = filter_.stride == 0 ? area.rows.begin + 1 : area.rows.end;
    Columns kept = 0;
    for (size_t query = area.rows.begin; query < end && (kept & ends) != ends; ++query)
        kept |= filter_.keeps(query, area.columns);
    if (kept == 0) return {};
    return {area.rows, {area.columns.begin + std::countr_zero(kept), area.columns.begin + std::bit_width(kept)}};
}

Columns Selector::allowed(const dots::Strip &strip, size_t query) const {
    return filter_.bitmap == nullptr ? strip.real_lanes() : filter_.keeps(query, strip.columns) << strip.first_lane;
}

double Selector::threshold(size_t query) const {
    const Best &best = lists_.of(query);
    return best.is_full() ? ranking_.number(best.worst().bits) : NAN;
}

void Selector::finish(const dots::Strip &strip, Range rows, Grid values) {
    const size_t size = ranking_.value_bytes();
    Byte *const thresholds = lists_.thresholds + (rows.begin - lists_.queries.begin) * size;
    Columns passed[max_tile_rows];
    select_(strip.values(rows, values), thresholds, passed);
    Best *const lists = &lists_.of(rows.begin);
    for (size_t row = 0; row < rows.size(); ++row) {
        Best &best = lists[row];
        if (best.is_full() && passed[row] == 0) continue;
        dots::for_lanes((best.is_full() ? passed[row] : ~Columns{0}) & allowed(strip, rows.begin + row),
                        [&](size_t lane) {
                            best.offer(ranking_.neighbor(values.at(row, lane).data,
                                                         id_base_ + static_cast<int64_t>(strip.column_of(lane))),
                                       worker_);
                        });
        if (best.is_full()) ranking_.write(best.worst(), thresholds + row * size);
    }
}

} // namespace nk::search
