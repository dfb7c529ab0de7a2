#include "ops/search/radius.hpp"

#include "ops/search/lock.hpp"
#include "ops/search/quickselect.hpp"
#include "ops/search/scan.hpp"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <mutex>

namespace nk::search {
namespace {

// One more than the rank of the worst value of `type` that is within the radius.
uint64_t limit_for(const Ranking &ranking, nk_metric_t metric, nk_type_t type, double radius) {
    const bool larger_wins = metric == NK_METRIC_DOT;
    const auto limit_near = [&]<class Value>(Value value) {
        const bool is_within = larger_wins ? value >= radius : value <= radius;
        Byte bytes[sizeof(double)] = {};
        store(bytes, value);
        return ranking.neighbor(bytes, 0).rank + (is_within ? 1 : 0);
    };
    // Ranks have no gaps, so a value on either side of the radius will do.
    switch (type) {
    case NK_TYPE_F64: return limit_near(radius);
    case NK_TYPE_F32:
        return limit_near(
            static_cast<float>(std::isinf(radius) ? radius : std::clamp<double>(radius, -FLT_MAX, FLT_MAX)));
    case NK_TYPE_I32: return limit_near(static_cast<int32_t>(std::clamp<double>(radius, INT32_MIN, INT32_MAX)));
    default: return limit_near(static_cast<uint32_t>(std::clamp<double>(radius, 0, UINT32_MAX)));
    }
}

// Where all the workers' matches go: to the caller's sink, or into its array.
class Outlet {
  public:
    Outlet(const Radius &radius, FloatMode caller_mode) : radius_(radius), caller_mode_(caller_mode) {}

    // Returns whether the search should go on.
    bool take(const nk_match_t *matches, size_t count) {
        const std::scoped_lock lock(lock_);
        if (is_closed_ || count == 0) return !is_closed_;
        if (radius_.sink != nullptr) {
            const FloatModeScope mode(caller_mode_);
            is_closed_ = radius_.sink(radius_.sink_context, matches, count) != 0;
        } else if (count_ < radius_.capacity)
            std::memcpy(reinterpret_cast<Byte *>(radius_.matches) + count_ * sizeof *matches, matches,
                        smaller(count, radius_.capacity - count_) * sizeof *matches);
        count_ += count;
        return !is_closed_;
    }

    [[nodiscard]] size_t count() const { return count_; }
    [[nodiscard]] bool is_closed() const { return is_closed_; }

  private:
    const Radius &radius_;
    FloatMode caller_mode_;
    Lock lock_;
    size_t count_ = 0;
    bool is_closed_ = false;
};

// The selector that gathers one worker's matches, and hands them to the outlet in batches.
class Collector final : public Selector {
  public:
    static size_t scratch_bytes(size_t block_rows) {
        return most_held * sizeof(nk_match_t) + Selector::scratch_bytes(block_rows);
    }

    Collector(const Request &request, const Ranking &ranking, Limits limits, bool is_against_itself, Outlet &outlet,
              Byte *scratch, Worker &worker)
        : Selector(request.table, ranking, request.filter, limits, scratch + most_held * sizeof(nk_match_t)),
          is_against_itself_(is_against_itself), outlet_(outlet), held_(reinterpret_cast<nk_match_t *>(scratch)),
          worker_(worker) {
        labels.id_base = request.id_base;
    }

    // A screen needs all the rows of a block, so a strip on the diagonal is computed whole.
    [[nodiscard]] Area wanted(Area area) const override {
        const bool is_below_diagonal = is_against_itself_ && area.columns.end <= area.rows.begin + 1;
        return is_below_diagonal ? Area{} : Selector::wanted(area);
    }

    [[nodiscard]] Columns allowed(const dots::Strip &strip, size_t row, Columns lanes) const override {
        if (is_against_itself_) {
            const bool is_kept = filter_.bitmap == nullptr || filter_.keeps(row, {row, row + 1}) != 0;
            if (!is_kept || row + 1 >= strip.columns.end) return 0;
            if (row >= strip.columns.begin) lanes &= ~Columns{0} << strip.lane_of(row + 1);
        }
        return Selector::allowed(strip, row, lanes);
    }

    // A worker must call this before it returns.
    void hand_over() {
        if (!outlet_.take(held_, std::exchange(count_, 0))) worker_.cancel();
    }

  private:
    static constexpr size_t most_held = 1024;

    void offer(const dots::Strip &strip, size_t row, Columns lanes, Byte *values) override {
        dots::for_lanes(lanes, [&](size_t lane) {
            const Neighbor found =
                ranking_.neighbor(values + lane * ranking_.value_bytes(), labels.id(strip.column_of(lane)));
            held_[count_++] = {static_cast<int64_t>(row), found.id, ranking_.number(found.bits)};
        });
        if (count_ + max_strip_columns > most_held) hand_over();
    }

    bool is_against_itself_;
    Outlet &outlet_;
    nk_match_t *held_;
    Worker &worker_;
    size_t count_ = 0;
};

// An nk_match_t at any address, in the order of the results.
template <bool larger_wins>
struct [[gnu::packed, gnu::may_alias]] OrderedMatch {
    int64_t query;
    int64_t id;
    double value;

    bool operator<(const OrderedMatch &other) const {
        if (query != other.query) return query < other.query;
        if (value != other.value) return larger_wins ? value > other.value : value < other.value;
        return id < other.id;
    }
};

template <bool larger_wins>
Status sort_matches(nk_match_t *matches, size_t count, const Execution &execution) {
    auto *const first = reinterpret_cast<OrderedMatch<larger_wins> *>(matches);
    return run_ranges(execution, {0, 1}, 1, 0, [&](Range, Worker &worker) {
        Quickselect<OrderedMatch<larger_wins>>(worker).sort(first, first + count);
    });
}

} // namespace

Status search_radius(const Request &request, const Radius &radius, const Execution &execution, size_t &count) {
    const Range queries = execution.share({0, request.queries.rows}, 1);
    if (queries.empty() || request.vectors.matrix.rows == 0) {
        count = 0;
        return NK_SUCCESS;
    }
    Pairs pairs = request.pairs(request.fastest_form());
    // The limit is at its final value from the start, as that of a search for one row soon is.
    const Scan scan(pairs, queries.size(), 1, execution);
    Work work = scan.work();
    ScratchLayout own;
    own.add(work.scratch_bytes);
    const size_t collector_scratch = own.add(Collector::scratch_bytes(scan.block_rows()));
    work.scratch_bytes = own.bytes();
    const Checked bytes = Checked(work.scratch_bytes) * work.workers + scan.pause_bytes(queries.size()) + pairs.bytes();
    if (!bytes.fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the scratch for %zu queries overflows size_t", request.queries.rows);
    Scratch scratch;
    NK_TRY(scratch.borrow(bytes.value()));
    work.scratch = scratch.data();
    Byte *const shared = work.scratch + work.workers * work.scratch_bytes;
    NK_TRY(pairs.prepare(shared + scan.pause_bytes(queries.size()), request.queries, queries, work,
                         execution.stage(0, pairs.preparation())));

    const Ranking ranking(request.metric, radius.type);
    std::atomic<uint64_t> limit = limit_for(ranking, request.metric, radius.type, radius.radius);
    Pause *const pauses = scan.start_pauses(shared, queries.size());
    Outlet outlet(radius, execution.caller_mode);
    const Execution rest = execution.stage(pairs.preparation(), 1);
    const double scanning = radius.sink != nullptr ? 1 : 0.9;
    const Status status = run_workers(rest.stage(0, scanning), work, [&](Worker &worker) {
        Collector collector(request, ranking, {&limit, 0, 0}, radius.is_against_itself, outlet,
                            worker.scratch() + collector_scratch, worker);
        scan.scan(worker, queries, pauses, collector);
        collector.hand_over();
    });
    if (outlet.is_closed()) return NK_FAIL(NK_ERROR_CANCELLED, "radius->sink cancelled the call");
    NK_TRY(status);
    count = outlet.count();
    if (radius.sink != nullptr) return NK_SUCCESS;
    if (count > radius.capacity)
        return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "capacity is %zu, but there are %zu matches", radius.capacity, count);
    return (request.metric == NK_METRIC_DOT ? sort_matches<true> : sort_matches<false>)(radius.matches, count,
                                                                                        rest.stage(scanning, 1));
}

} // namespace nk::search
