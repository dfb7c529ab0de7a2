#include "ops/search/keeper.hpp"

#include <algorithm>
#include <mutex>
#include <new>

namespace nk::search {
namespace {

// Each batch reads all the vectors, so it is as large as the usual budget of bytes allows. With a large k, it takes up
// to the larger budget to reach the queries at which arithmetic and not memory sets the speed, and any amount to reach
// a tile's rows.
constexpr size_t usual_budget = size_t{4} << 20;
constexpr size_t larger_budget = size_t{16} << 20;
constexpr size_t ample_queries = 48;

} // namespace

size_t Shortlists::batch_for(size_t queries) const {
    constexpr size_t overhead = (sizeof(Shortlist) + sizeof(uint64_t)) / sizeof(Neighbor);
    const auto fitting = [&](size_t budget) { return budget / sizeof(Neighbor) / (room_ + overhead); };
    const size_t most = larger(fitting(usual_budget), std::clamp(fitting(larger_budget), max_tile_rows, ample_queries));
    return even_size(queries, most, 1);
}

Checked Shortlists::bytes(size_t batch) const {
    const Checked exact = (Checked(room_) * sizeof(Neighbor) + sizeof(Shortlist) + sizeof(uint64_t)) * batch;
    return exact + (0 - exact.value()) % line_bytes;
}

void Shortlists::start(Byte *memory, Range queries) {
    queries_ = queries;
    shortlists_ = reinterpret_cast<Shortlist *>(memory);
    limits_ = reinterpret_cast<std::atomic<uint64_t> *>(shortlists_ + queries.size());
    auto *const neighbors = reinterpret_cast<Neighbor *>(limits_ + queries.size());
    for (size_t index = 0; index < queries.size(); ++index) {
        new (shortlists_ + index) Shortlist{{neighbors + index * room_, k_, room_}};
        new (limits_ + index) std::atomic<uint64_t>(UINT64_MAX);
    }
}

Status Shortlists::write(const Ranking &ranking, const Output &values, const Output &ids,
                         const Execution &execution) const {
    const auto cycles = 100 * static_cast<double>(k_) + static_cast<double>(values.columns);
    return run_ranges(execution, queries_, 1, cycles, [&](Range some, Worker &worker) {
        for (size_t query = some.begin; query < some.end; ++query)
            of(query).best.write(ranking, values, ids, query, worker);
    });
}

// The caller holds the shortlist. Storing an unchanged limit would take its cache line from every other worker.
void Keeper::publish_limit(size_t query) const {
    std::atomic<uint64_t> &shared = shared_.of(query);
    const uint64_t limit = shortlists_.of(query).best.bar().rank + 1;
    if (shared.load(std::memory_order_relaxed) != limit) shared.store(limit, std::memory_order_relaxed);
}

void Keeper::offer_deferred() {
    for (size_t index = 0; index < deferred_count_;) {
        const size_t query = deferred_[index].query;
        Shortlist &shortlist = shortlists_.of(query);
        const std::scoped_lock lock(shortlist.lock);
        for (; index < deferred_count_ && deferred_[index].query == query; ++index)
            shortlist.best.offer(deferred_[index].neighbor, worker_);
        publish_limit(query);
    }
    deferred_count_ = 0;
}

// Until a query has met many rows, far more than k of a strip's lanes pass. An offer costs as much as comparing the
// whole strip with one value, so this narrows them down as quickselect would, while it is sure to keep the best k.
Columns Keeper::contenders(const dots::Strip &strip, Columns lanes, Byte *values) const {
    const auto k = static_cast<int>(smaller(shortlists_.k(), max_strip_columns));
    // Sorted values would make every pivot a poor one, so only a few are tried.
    constexpr int most_pivots = 8;
    Columns pivots = lanes;
    for (int tried = 0; tried < most_pivots && pivots != 0 && std::popcount(lanes) > k + 2; ++tried) {
        const auto pivot = static_cast<size_t>(std::countr_zero(pivots));
        const Columns better = better_than(strip, values, pivot) & lanes;
        const bool are_enough = std::popcount(better) >= k;
        lanes = are_enough ? better : lanes;
        pivots &= (are_enough ? better : ~better) & ~(Columns{1} << pivot);
    }
    return lanes;
}

void Keeper::offer(const dots::Strip &strip, size_t row, Columns lanes, Byte *values) {
    lanes = contenders(strip, lanes, values);
    const auto neighbor_at = [values, ranking = ranking_, columns = labels, lane_0 = strip.column_of(0)](size_t lane) {
        return ranking.neighbor(values + lane * ranking.value_bytes(), columns.id(lane_0 + lane));
    };
    const size_t query = labels.query(row);
    Shortlist &shortlist = shortlists_.of(query);
    std::unique_lock lock(shortlist.lock, std::defer_lock);
    if (is_shared_ && !lock.try_lock()) {
        dots::for_lanes(lanes, [&](size_t lane) { deferred_[deferred_count_++] = {query, neighbor_at(lane)}; });
        if (deferred_count_ + max_strip_columns > most_deferred) offer_deferred();
        return;
    }
    dots::for_lanes(lanes, [&](size_t lane) { shortlist.best.offer(neighbor_at(lane), worker_); });
    publish_limit(query);
    // Once a sweep has passed the id of the bar, it drops the values that only equal the bar too.
    const Neighbor &bar = shortlist.best.bar();
    const bool has_passed_bar = labels.ids == nullptr && bar.id <= labels.id(strip.columns.end - 1);
    set_limit(row, bar.rank + (has_passed_bar ? 0 : 1));
}

} // namespace nk::search
