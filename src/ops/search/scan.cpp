#include "ops/search/scan.hpp"

#include "runtime/scratch.hpp"

#include <algorithm>
#include <new>

namespace nk::search {
namespace {

// The columns of one trial of the bounds. A failed trial wastes about its own time, so the first is short. Each trial
// may have to prepare the queries again, so later ones are long.
constexpr size_t shortest_stretch = 2 * max_strip_columns;
constexpr size_t longest_stretch = 64 * max_strip_columns;

// A segment is this many times as long as its tail. The tails are then few enough for all their rows to enter the
// shortlists.
constexpr size_t tails_per_segment = 64;
// Over this many segments, the one that holds the peak of a trend is too small a share of the rows to matter.
constexpr size_t most_segments = 32;
// Fewer columns than this are swept in order, since each jump loses the prefetch of a strip.
constexpr size_t fewest_segmented_columns = 16 * max_strip_columns;

// Bounds take about half the time of the f32 engine, and a rescored pair takes one and a half times as long as usual,
// since its query is gathered. So they pay if at most a third of the pairs are rescored.
bool bounds_have_paid(const Tally &before, const Tally &after) {
    return 3 * (after.rescored - before.rescored) <= after.screened - before.screened;
}

dots::Product screening(const dots::Product &product, const ProductKernel *kernel) {
    if (kernel == nullptr) return product;
    dots::Product screened = product.with(*kernel);
    screened.needs_norms = true;
    return screened;
}

} // namespace

Scan::Scan(const Pairs &pairs, size_t queries, size_t k, const Execution &execution)
    : pairs_(pairs), exact_(pairs.product), k_(k),
      kernels_(pairs.rounded ? ScreeningKernels() : ScreeningKernels(exact_, queries, k)),
      steady_(screening(exact_, kernels_.floats)), fastest_(screening(steady_, kernels_.bounds)),
      partition_(partition_for(queries, execution)), fastest_plan_(fastest_, block_rows(), exact_.right.rows),
      finisher_(exact_, pairs.rounded ? nk_metric_t{NK_METRIC_DOT} : pairs.metric, block_rows()) {
    if (kernels_.bounds != nullptr) steady_plan_.emplace(steady_, block_rows(), exact_.right.rows);
    if (screens()) rescoring_plan_.emplace(exact_, pairs.metric);
    ScratchLayout scratch;
    scratch.add(larger(fastest_plan_.scratch_bytes, pairs.rounded ? pairs.rounded->scratch_bytes() : 0));
    finisher_scratch_ = scratch.add(finisher_.scratch_bytes);
    steady_scratch_ = scratch.add(steady_plan_ ? steady_plan_->scratch_bytes : 0);
    rescoring_scratch_ = scratch.add(rescoring_plan_ ? rescoring_plan_->scratch_bytes() : 0);
    screen_scratch_ = scratch.add(screens() ? Screen::scratch_bytes(block_rows(), exact_.depth()) : 0);
    scratch_bytes_ = scratch.bytes();
}

Partition Scan::partition_for(size_t queries, const Execution &execution) const {
    const size_t columns = exact_.right.rows;
    Workload workload = dots::workload_of(fastest_, {fastest_, queries, columns}, {{0, queries}, {0, columns}});
    // Rescoring is slowest in the first items, while the shortlists are poor.
    workload.is_uneven = screens();
    if (kernels_.bounds != nullptr) {
        // Both operands are measured and rounded, which takes as long as this many bounds.
        workload.rows.setup += 120;
        workload.columns.setup += 40;
    }
    return {workload, execution};
}

// A search starts with a pause: over its first columns, most queries gain a neighbor in most strips.
Pause Scan::first_pause() const {
    const size_t length = kernels_.bounds != nullptr ? 2 * k_ * shortest_stretch : 0;
    return {length, static_cast<ptrdiff_t>(length)};
}

Pause *Scan::start_pauses(Byte *memory, size_t queries) const {
    for (size_t at = 0; at < pause_bytes(queries); at += sizeof(Pause)) new (memory + at) Pause(first_pause());
    return reinterpret_cast<Pause *>(memory);
}

// Claims items, and calls visit(area) for their tails and for the rest. It tells `sweeper` when the queries change or
// the columns go back.
template <class Sweeper, class Visit>
void Scan::for_areas(const Turn &turn, Sweeper &sweeper, const Visit &visit) const {
    const Range batch = turn.batch;
    const size_t tail = round_up(Best::room_for(k_, exact_.right.rows), max_strip_columns);
    Area last;
    for (size_t item = 0; turn.pauses != nullptr ? turn.worker.next(item) : item < partition_.items(); ++item) {
        const Area area = partition_.area_of(item);
        const Range queries = Range{batch.begin + area.rows.begin, batch.begin + area.rows.end}.within(batch);
        const auto take = [&](Range columns) {
            if (queries.empty()) return; // the last batch may be short
            if (queries != last.rows || columns.begin < last.columns.end) sweeper.start_sweep(queries);
            last = {queries, columns};
            visit(last);
        };
        if (area.columns.size() < larger(fewest_segmented_columns, 2 * tail)) {
            take(area.columns);
            continue;
        }
        const size_t count = std::clamp(area.columns.size() / tails_per_segment / tail, size_t{1}, most_segments);
        const auto segment = [&](size_t index) { return area.columns.share(index, count, max_strip_columns); };
        const auto cut = [&](size_t index) { return round_down(segment(index).end - tail, max_strip_columns); };
        take({cut(count - 1), area.columns.end});
        for (size_t index = 0; index + 1 < count; ++index) take({cut(index), segment(index).end});
        for (size_t index = 0; index < count; ++index) take({segment(index).begin, cut(index)});
    }
}

void Scan::scan_alone(Worker &worker, Selector &selector) const {
    scan(worker, {0, exact_.left.rows}, nullptr, selector);
}

void Scan::scan(Worker &worker, Range batch, Pause *pauses, Selector &selector) const {
    const Turn turn{worker, batch, pauses};
    Byte *const scratch = worker.scratch();
    const auto drive = [&](auto &sweeper, dots::Client &client) {
        dots::Driver driver(fastest_, fastest_plan_, scratch, worker);
        for_areas(turn, sweeper, [&](Area area) { driver.multiply(area.rows, area.columns, client); });
    };
    if (pairs_.rounded) {
        compressed::Estimator estimator(*pairs_.rounded, selector);
        drive(selector, estimator);
        return;
    }
    distances::Finisher finisher(exact_, finisher_, scratch + finisher_scratch_, worker, selector);
    if (!rescoring_plan_) {
        drive(selector, finisher.front());
        return;
    }
    Rescorer rescorer(exact_, *rescoring_plan_, scratch + rescoring_scratch_, worker, selector);
    Screen screen(exact_, pairs_.metric, block_rows(), scratch + screen_scratch_, rescorer, selector);
    if (steady_plan_)
        alternate(turn, *steady_plan_, screen, kernels_.floats != nullptr ? screen : finisher.front());
    else
        drive(screen, screen);
}

void Scan::alternate(const Turn &turn, const dots::Plan &steady_plan, Screen &screen,
                     dots::Client &steady_client) const {
    dots::Driver bounds(fastest_, fastest_plan_, turn.worker.scratch(), turn.worker);
    dots::Driver steady(steady_, steady_plan, turn.worker.scratch() + steady_scratch_, turn.worker);
    const size_t workers = work().workers;
    size_t stretch = shortest_stretch;
    Pause own = first_pause();
    for_areas(turn, screen, [&](Area area) {
        Pause &pause = turn.pauses != nullptr ? turn.pauses[(area.rows.begin - turn.batch.begin) / block_rows()] : own;
        for (Range columns{0, area.columns.begin}; columns.end < area.columns.end;) {
            if (const ptrdiff_t left = pause.left; left > 0) {
                const size_t share = round_up(divide_up(static_cast<size_t>(left), workers), shortest_stretch);
                columns = area.columns.from(columns.end, share);
                pause.left -= static_cast<ptrdiff_t>(columns.size());
                steady.multiply(area.rows, columns, steady_client);
                stretch = shortest_stretch;
                continue;
            }
            columns = area.columns.from(columns.end, stretch);
            const Tally before = screen.tally();
            bounds.multiply(area.rows, columns, screen);
            stretch = smaller(2 * stretch, longest_stretch);
            const size_t length =
                bounds_have_paid(before, screen.tally()) ? 0 : pause.length * 3 / 2 + shortest_stretch;
            pause.length = smaller(length, exact_.right.rows);
            if (length != 0) pause.left = static_cast<ptrdiff_t>(length);
        }
    });
}

} // namespace nk::search
