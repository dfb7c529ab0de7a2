#include "ops/search/selector.hpp"

#include <cmath>
#include <mutex>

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

double Selector::threshold(uint64_t limit) const {
    return limit <= ranking_.last_rank() ? ranking_.number(ranking_.bits_of(limit)) : NAN;
}

void Selector::start_sweep(Range queries) {
    queries_ = queries;
    for (size_t query = queries.begin; query < queries.end; ++query) set_limit(query, UINT64_MAX);
}

void Selector::set_limit(size_t query, uint64_t limit) {
    limits_[query - queries_.begin] = limit;
    ranking_.write(ranking_.bits_of(smaller(limit, ranking_.last_rank())), threshold_at(query));
}

// The caller holds the list. Storing an unchanged limit would take its cache line from every other worker.
void Selector::publish_limit(size_t query) const {
    std::atomic<uint64_t> &shared = shared_.limits[query - shared_.queries.begin];
    const uint64_t limit = list_of(query).best.bar().rank + 1;
    if (shared.load(std::memory_order_relaxed) != limit) shared.store(limit, std::memory_order_relaxed);
}

void Selector::offer_deferred() {
    for (size_t index = 0; index < deferred_count_;) {
        const size_t query = deferred_[index].query;
        const std::scoped_lock lock(list_of(query));
        for (; index < deferred_count_ && deferred_[index].query == query; ++index)
            list_of(query).best.offer(deferred_[index].neighbor, worker_);
        publish_limit(query);
    }
    deferred_count_ = 0;
}

void Selector::offer(const dots::Strip &strip, size_t query, Columns lanes, const Byte *values) {
    const auto neighbor_at = [values, ranking = ranking_,
                              lane_0 = id_base_ - static_cast<int64_t>(strip.first_lane) +
                                       static_cast<int64_t>(strip.columns.begin)](size_t lane) {
        return ranking.neighbor(values + lane * ranking.value_bytes(), lane_0 + static_cast<int64_t>(lane));
    };
    Shortlist &list = list_of(query);
    std::unique_lock lock(list, std::defer_lock);
    if (shared_.has_several_workers && !lock.try_lock()) {
        dots::for_lanes(lanes, [&](size_t lane) { deferred_[deferred_count_++] = {query, neighbor_at(lane)}; });
        if (deferred_count_ + max_strip_columns > most_deferred) offer_deferred();
        return;
    }
    dots::for_lanes(lanes, [&](size_t lane) { list.best.offer(neighbor_at(lane), worker_); });
    publish_limit(query);
    const Neighbor &bar = list.best.bar();
    const bool has_passed_bar = bar.id - id_base_ < static_cast<int64_t>(strip.columns.end);
    set_limit(query, bar.rank + (has_passed_bar ? 0 : 1));
}

void Selector::finish(const dots::Strip &strip, Range rows, Grid values) {
    uint64_t highest = 0;
    for (size_t query = rows.begin; query < rows.end; ++query) highest = larger(highest, limit(query));
    Columns passed[max_tile_rows];
    if (select_(strip.values(rows, values), threshold_at(rows.begin), passed) == 0 && highest <= ranking_.last_rank())
        return;
    for (size_t query = rows.begin; query < rows.end; ++query) {
        // No threshold lets the kernel pass the values of the last rank.
        Columns lanes =
            limits_[query - queries_.begin] > ranking_.last_rank() ? ~Columns{0} : passed[query - rows.begin];
        if (lanes != 0) lanes &= allowed(strip, query);
        if (lanes != 0) offer(strip, query, lanes, values.at(query - rows.begin, 0).data);
    }
}

} // namespace nk::search
