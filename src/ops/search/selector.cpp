#include "ops/search/selector.hpp"

#include <cmath>

namespace nk::search {

Columns Filter::keeps(size_t query, Range bits) const {
    const Byte *bytes = bitmap + query * stride + bits.begin / 8;
    const size_t skipped = bits.begin % 8;
    Columns kept = bytes[0] >> skipped;
    for (size_t position = 8 - skipped; position < bits.size(); position += 8) kept |= Columns{*++bytes} << position;
    return kept & ~Columns{0} >> (max_strip_columns - bits.size());
}

// The bits of scattered ids are looked up only for the values that pass, so they spare no arithmetic.
Area Selector::wanted(Area area) const {
    if (filter_.bitmap == nullptr || labels.ids != nullptr) return area;
    const Columns ends = Columns{1} << (area.columns.size() - 1) | 1;
    const size_t end = filter_.stride == 0 ? area.rows.begin + 1 : area.rows.end;
    Columns kept = 0;
    for (size_t row = area.rows.begin; row < end && (kept & ends) != ends; ++row)
        kept |= kept_columns(row, area.columns);
    if (kept == 0) return {};
    return {area.rows, {area.columns.begin + std::countr_zero(kept), area.columns.begin + std::bit_width(kept)}};
}

Columns Selector::allowed(const dots::Strip &strip, size_t row, Columns lanes) const {
    lanes &= strip.real_lanes();
    if (filter_.bitmap == nullptr) return lanes;
    if (labels.ids == nullptr) return lanes & kept_columns(row, strip.columns) << strip.first_lane;
    Columns kept = 0;
    dots::for_lanes(lanes, [&](size_t lane) {
        const auto id = static_cast<size_t>(labels.id(strip.column_of(lane)));
        kept |= filter_.keeps(labels.query(row), {id, id + 1}) << lane;
    });
    return kept;
}

double Selector::threshold(uint64_t limit) const {
    return limit <= ranking_.last_rank() ? ranking_.number(ranking_.bits_of(limit)) : NAN;
}

void Selector::start_sweep(Range rows) {
    rows_ = rows;
    for (size_t row = rows.begin; row < rows.end; ++row) set_limit(row, UINT64_MAX);
}

void Selector::set_limit(size_t row, uint64_t limit) {
    limits_[row - rows_.begin] = limit;
    ranking_.write(ranking_.bits_of(smaller(limit, ranking_.last_rank())), threshold_at(row));
}

void Selector::finish(const dots::Strip &strip, Range rows, Grid values) {
    uint64_t highest = 0;
    for (size_t row = rows.begin; row < rows.end; ++row) highest = larger(highest, limit(row));
    Columns passed[max_tile_rows];
    if (select_(strip.values(rows, values), threshold_at(rows.begin), passed) == 0 && highest <= ranking_.last_rank())
        return;
    for (size_t row = rows.begin; row < rows.end; ++row) {
        // No threshold lets the kernel pass the values of the last rank.
        Columns lanes = limits_[row - rows_.begin] > ranking_.last_rank() ? ~Columns{0} : passed[row - rows.begin];
        if (lanes != 0) lanes = allowed(strip, row, lanes);
        if (lanes != 0) offer(strip, row, lanes, values.at(row - rows.begin, 0).data);
    }
}

} // namespace nk::search
