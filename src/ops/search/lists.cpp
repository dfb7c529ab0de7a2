#include "ops/search/lists.hpp"

#include "ops/pack/panels.hpp"
#include "ops/search/keeper.hpp"
#include "ops/search/scan.hpp"

#include <algorithm>
#include <new>
#include <numeric>

namespace nk::search {
namespace {

// The probes of one batch. That bounds the memory for sorting them to a few MiB, and still gives each of some thousands
// of lists several tiles of queries.
constexpr size_t most_probes = size_t{1} << 17;
// Rotated queries are kept for a whole batch, in at most this many bytes.
constexpr size_t rotated_budget = size_t{16} << 20;
// The queries of one visit. More would not fit the cache together, so they would gain nothing from sharing a list.
constexpr size_t most_visitors = 384;

struct Probe {
    int64_t list;
    int64_t query;
    bool operator==(const Probe &) const = default;
};

// A stable radix sort by list, of numbers below `lists`, through as many spare probes. Returns the array that is
// sorted.
Probe *sort_by_list(Probe *probes, Probe *spare, size_t count, size_t lists) {
    constexpr size_t digit_bits = 8;
    for (size_t shift = 0; shift < 64 && (lists - 1) >> shift != 0; shift += digit_bits, std::swap(probes, spare)) {
        size_t places[1 << digit_bits] = {};
        const auto place_of = [&](const Probe &probe) -> size_t & {
            return places[static_cast<uint8_t>(probe.list >> shift)];
        };
        for (const Probe &probe : std::span(probes, count)) ++place_of(probe);
        std::exclusive_scan(std::begin(places), std::end(places), places, size_t{0});
        for (const Probe &probe : std::span(probes, count)) spare[place_of(probe)++] = probe;
    }
    return probes;
}

struct Group {
    List list;
    Range probes;      // in the sorted order
    size_t visitors;   // the queries of one visit
    size_t spans;      // into which the list's rows are cut
    size_t first_item; // its visits are this item and the following ones
};

// Some queries of a group against some rows of its list.
class Visit {
  public:
    Visit(const ListSearch &request, const Matrix &queries, const ProductKernel &kernel, const Group &group,
          const int64_t *sorted_queries, size_t index, size_t k)
        : Visit(request, queries, kernel, group.list, sorted_queries,
                group.probes.from(group.probes.begin + index / group.spans * group.visitors, group.visitors),
                Range{0, group.list.vectors.matrix.rows}.share(index % group.spans, group.spans, max_strip_columns),
                k) {}

    [[nodiscard]] size_t scan_bytes() const { return scan_.work().scratch_bytes; }
    [[nodiscard]] size_t rounded_bytes() const { return pairs_.bytes().value(); }

    // For compressed lists, rotated(query) is a query's row in the rotated basis.
    template <class Rotated>
    void run(Worker &worker, Keeper &keeper, Byte *rounded_memory, const Rotated &rotated) {
        if (pairs_.rounded) {
            pairs_.rounded->place(rounded_memory);
            for (size_t row = 0; row < queries_.rows; ++row) pairs_.rounded->round(row, rotated(labels_.query(row)));
        }
        keeper.labels = labels_;
        scan_.scan_alone(worker, keeper);
    }

  private:
    Visit(const ListSearch &request, const Matrix &queries, const ProductKernel &kernel, const List &list,
          const int64_t *sorted_queries, Range probes, Range rows, size_t k)
        : labels_{.queries = sorted_queries + probes.begin,
                  .ids = list.ids != nullptr ? list.ids + rows.begin * sizeof(int64_t) : nullptr,
                  .id_base = list.id_base + static_cast<int64_t>(rows.begin),
                  .first_bit = static_cast<size_t>(list.id_base) + rows.begin},
          queries_(queries.gather(labels_.queries, probes.size())), vectors_{list.vectors.matrix.rows_from(rows.begin,
                                                                                                           rows.size()),
                                                                             list.vectors.basis},
          pairs_(request.table, kernel, request.metric, queries_, vectors_,
                 request.filter.bitmap != nullptr && list.ids == nullptr),
          scan_(pairs_, probes.size(), k, Execution{}) {}

    Labels labels_;
    Matrix queries_;
    Vectors vectors_;
    Pairs pairs_;
    Scan scan_;
};

class ListSearcher {
  public:
    ListSearcher(const ListSearch &request, ListReader &reader, const Execution &execution)
        : request_(request), reader_(reader), execution_(execution),
          queries_(execution.share({0, request.values.rows}, 1)), k_(request.values.columns), batch_(batch_size()),
          measured_(request.queries) {}

    Status run() {
        NK_TRY(borrow_tables());
        // Every list is checked, and all the memory borrowed, before the first batch writes anything.
        const size_t batches = divide_up(queries_.size(), batch_);
        for (size_t index = 0; index < batches; ++index) {
            NK_TRY(form_groups(batch_at(index)));
            measure_groups();
        }
        Shortlists shortlists(k_, candidates_);
        ScratchLayout own;
        own.add(scan_bytes_);
        keeper_scratch_ = own.add(Keeper::scratch_bytes(most_visitors));
        rounded_scratch_ = own.add(rounded_bytes_);
        const Checked bytes = Checked(own.bytes()) * most_workers_ + shortlists.bytes(batch_) +
                              (basis_.center != nullptr ? Checked(batch_) * basis_.depth * sizeof(float)
                                                        : round_up(batch_, panel_lanes) * sizeof(double));
        if (!bytes.fits()) return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the scratch for a k of %zu overflows size_t", k_);
        Scratch scratch;
        NK_TRY(scratch.borrow(bytes.value()));
        Byte *const shortlist_memory = scratch.data() + own.bytes() * most_workers_;
        prepared_ = shortlist_memory + shortlists.bytes(batch_).value();

        Execution execution = execution_;
        for (execution.jobs = batches; execution.job < batches; ++execution.job) {
            const Range batch = batch_at(execution.job);
            if (batches > 1) NK_TRY(form_groups(batch));
            shortlists.start(shortlist_memory, batch);
            NK_TRY(prepare_queries(batch, execution.stage(0, 0.05)));
            NK_TRY(
                visit(batch, shortlists, {items_, workers_, own.bytes(), scratch.data()}, execution.stage(0.05, 0.95)));
            NK_TRY(shortlists.write(ranking(), request_.values, request_.ids, execution.stage(0.95, 1)));
        }
        return NK_SUCCESS;
    }

  private:
    [[nodiscard]] Ranking ranking() const { return {request_.metric, request_.values.type}; }
    [[nodiscard]] Range batch_at(size_t index) const { return queries_.from(queries_.begin + index * batch_, batch_); }

    [[nodiscard]] size_t batch_size() const {
        const size_t by_probes = most_probes / larger(1, request_.probes.columns);
        const size_t by_depth = rotated_budget / sizeof(float) / rotated_depth(request_.queries.columns);
        return Shortlists(k_, k_).batch_for(even_size(queries_.size(), larger(1, smaller(by_probes, by_depth)), 1));
    }

    Status borrow_tables() {
        const Checked probes = Checked(batch_) * request_.probes.columns;
        const size_t groups = smaller(probes.value(), request_.list_count);
        const Checked bytes = probes * (2 * sizeof(Probe) + sizeof(int64_t)) + Checked(groups) * sizeof(Group);
        if (!bytes.fits()) return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the columns of probes overflow size_t");
        NK_TRY(tables_.borrow(bytes.value()));
        groups_ = reinterpret_cast<Group *>(tables_.data());
        probes_ = reinterpret_cast<Probe *>(groups_ + groups);
        sorted_queries_ = reinterpret_cast<int64_t *>(probes_ + 2 * probes.value());
        return NK_SUCCESS;
    }

    Status form_groups(Range batch) {
        Probe *end = probes_;
        for (size_t query = batch.begin; query < batch.end; ++query)
            for (size_t column = 0; column < request_.probes.columns; ++column)
                if (const auto list = load<int64_t>(request_.probes.grid.at(query, column).data); list >= 0)
                    *end++ = {list, static_cast<int64_t>(query)};
        const auto given = static_cast<size_t>(end - probes_);
        Probe *const sorted = sort_by_list(probes_, end, given, request_.list_count);
        const auto count = static_cast<size_t>(std::unique(sorted, sorted + given) - sorted);
        group_count_ = 0;
        for (Range same; same.end < count;) {
            const int64_t number = sorted[same.begin = same.end].list;
            for (; same.end < count && sorted[same.end].list == number; ++same.end)
                sorted_queries_[same.end] = sorted[same.end].query;
            List list;
            NK_TRY(reader_.read(static_cast<size_t>(number), list));
            // Rows without depth take no memory, so there may be any number. They all tie, and the first k win.
            if (list.vectors.matrix.columns == 0 && list.ids == nullptr && request_.filter.bitmap == nullptr)
                list.vectors.matrix.rows = smaller(list.vectors.matrix.rows, k_);
            if (list.vectors.matrix.rows != 0)
                new (groups_ + group_count_++)
                    Group{list, same, even_size(same.size(), most_visitors, max_tile_rows), 1, 0};
        }
        cut_groups();
        return NK_SUCCESS;
    }

    // Cuts long lists, until every worker has several visits and none of those takes long.
    void cut_groups() {
        const auto cycles_of = [&](const Group &group, size_t queries) {
            const Matrix &rows = group.list.vectors.matrix;
            return dots::Product{request_.table, reader_.kernel(), rows, rows}.cycles(queries, rows.rows);
        };
        double cycles = 0;
        for (const Group &group : groups()) cycles += cycles_of(group, group.probes.size());
        workers_ = execution_.workers_for(cycles);
        const double longest =
            workers_ > 1 ? std::min(cycles / static_cast<double>(workers_ * items_per_worker), 4 * longest_item_cycles)
                         : HUGE_VAL;
        // A visit of fewer rows would spend a tenth of its time on preparing its queries.
        constexpr size_t fewest_rows = 4 * max_strip_columns;
        items_ = 0;
        for (Group &group : groups()) {
            const auto wanted = static_cast<size_t>(cycles_of(group, group.visitors) / longest);
            group.spans = larger(1, smaller(wanted, group.list.vectors.matrix.rows / fewest_rows));
            group.first_item = items_;
            items_ += group.spans * divide_up(group.probes.size(), group.visitors);
        }
    }

    // Raises the needs of the whole call to those of this batch.
    void measure_groups() {
        most_workers_ = larger(most_workers_, workers_);
        Checked rows = 0;
        for (const Group &group : groups()) {
            rows = rows + group.list.vectors.matrix.rows;
            basis_ = group.list.vectors.basis;
            if (kernel_ == nullptr)
                kernel_ = basis_.center != nullptr ? &reader_.kernel()
                                                   : &dots::fastest_form(reader_.kernel(), request_.queries);
            // Every visit has the queries of the first or of the last, and the rows of the first span or of one of the
            // last two.
            const size_t visits = group.spans * divide_up(group.probes.size(), group.visitors);
            for (size_t index = 0; index < visits; ++index) {
                if (index == group.spans) index = visits - group.spans;
                if (index % group.spans == 1) index += larger(group.spans, 3) - 3;
                const Visit visit(request_, measured_, *kernel_, group, sorted_queries_, index, k_);
                scan_bytes_ = larger(scan_bytes_, visit.scan_bytes());
                rounded_bytes_ = larger(rounded_bytes_, visit.rounded_bytes());
            }
        }
        candidates_ = larger(candidates_, rows.fits() ? rows.value() : PTRDIFF_MAX);
    }

    [[nodiscard]] float *rotated(size_t index) const {
        return reinterpret_cast<float *>(prepared_) + index * basis_.depth;
    }

    // Does once what each of a query's lists would repeat. For plain lists that is its norm. All compressed lists have
    // one rotation, so only the rounding is left for each list's center.
    Status prepare_queries(Range batch, const Execution &execution) {
        const Matrix queries = request_.queries.rows_from(batch.begin, batch.size());
        if (basis_.center != nullptr)
            return run_ranges(execution, {0, batch.size()}, 1, compressed::rotation_cycles(basis_), [&](Range some) {
                for (size_t index = some.begin; index < some.end; ++index)
                    compressed::read_rotated(request_.table, basis_, queries, index, rotated(index));
            });
        auto *const norms = reinterpret_cast<double *>(prepared_);
        measured_.norms = norms;
        measured_.first_measured = batch.begin;
        return run_ranges(execution, {0, batch.size()}, panel_lanes, static_cast<double>(queries.columns) / 2,
                          [&](Range some) { pack::measure_rows(request_.table, queries, some, norms + some.begin); });
    }

    Status visit(Range batch, const Shortlists &shortlists, const Work &work, const Execution &execution) const {
        return run_workers(execution, work, [&](Worker &worker) {
            Keeper keeper(request_.table, ranking(), request_.filter, shortlists, work.workers > 1,
                          worker.scratch() + keeper_scratch_, worker);
            for (size_t item = 0; worker.next(item);) {
                const Group &group = std::ranges::upper_bound(groups(), item, {}, &Group::first_item)[-1];
                Visit(request_, measured_, *kernel_, group, sorted_queries_, item - group.first_item, k_)
                    .run(worker, keeper, worker.scratch() + rounded_scratch_,
                         [&](size_t query) { return rotated(query - batch.begin); });
            }
            keeper.offer_deferred();
        });
    }

    [[nodiscard]] std::span<Group> groups() const { return {groups_, group_count_}; }

    const ListSearch &request_;
    ListReader &reader_;
    const Execution &execution_;
    Range queries_;
    size_t k_;
    size_t batch_;
    Matrix measured_; // the queries, with the norms of the batch in hand if the lists are plain

    // The batch in hand.
    Scratch tables_;
    Probe *probes_ = nullptr;
    int64_t *sorted_queries_ = nullptr; // those of the probes, as an array that a matrix can gather by
    Group *groups_ = nullptr;
    size_t group_count_ = 0;
    size_t items_ = 0;
    size_t workers_ = 1;
    Byte *prepared_ = nullptr; // the queries' norms, or their rotated rows

    // What serves all the batches.
    const ProductKernel *kernel_ = nullptr;
    Basis basis_;           // of any one list, for its rotation
    size_t candidates_ = 0; // at least the rows that any query meets
    size_t most_workers_ = 1;
    size_t scan_bytes_ = 0;
    size_t rounded_bytes_ = 0;
    size_t keeper_scratch_ = 0;
    size_t rounded_scratch_ = 0;
};

} // namespace

Status search_lists(const ListSearch &request, ListReader &reader, const Execution &execution) {
    if (execution.share({0, request.values.rows}, 1).empty() || request.values.columns == 0) return NK_SUCCESS;
    return ListSearcher(request, reader, execution).run();
}

} // namespace nk::search
