#include "ops/search/scan.hpp"

#include "runtime/scratch.hpp"

namespace nk::search {
namespace {

// The columns of one trial of the bounds. A failed trial wastes about its own time, so the first is short. Each trial
// may have to prepare the queries again, so later ones are long.
constexpr size_t shortest_stretch = 2 * max_strip_columns;
constexpr size_t longest_stretch = 64 * max_strip_columns;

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

Scan::Scan(const dots::Product &exact, nk_metric_t metric, size_t queries, size_t k, const Execution &execution)
    : exact_(exact), metric_(metric), k_(k),
      kernels_(exact, queries, exact.right.rows / execution.workers_for(exact.cycles(queries, exact.right.rows)), k),
      steady_(screening(exact, kernels_.floats)), fastest_(screening(steady_, kernels_.bounds)),
      schedule_(fastest_, {{{0, queries}, {0, exact.right.rows}}}, execution),
      finisher_(exact_, metric, schedule_.plan().block_rows),
      steady_plan_(steady_, schedule_.plan().block_rows, exact.right.rows),
      rescoring_plan_(exact_, max_tile_rows, max_strip_columns) {
    ScratchLayout scratch;
    scratch.add(schedule_.plan().scratch_bytes);
    finisher_scratch_ = scratch.add(finisher_.scratch_bytes);
    steady_scratch_ = scratch.add(kernels_.bounds != nullptr ? steady_plan_.scratch_bytes : 0);
    rescoring_scratch_ = scratch.add(screens() ? rescoring_plan_.scratch_bytes : 0);
    screen_scratch_ = scratch.add(screens() ? Screen::scratch_bytes(schedule_.plan().block_rows) : 0);
    scratch_bytes_ = scratch.bytes();
}

void Scan::scan(Worker &worker, Range batch, Selector &selector) const {
    Byte *const scratch = worker.scratch();
    distances::Finisher finisher(exact_, finisher_, scratch + finisher_scratch_, worker, selector);
    if (!screens()) {
        schedule_.drive(worker, finisher.front(), batch);
        return;
    }
    Rescorer rescorer(exact_, rescoring_plan_, scratch + rescoring_scratch_, worker, finisher.front());
    Screen screen(exact_, metric_, schedule_.plan().block_rows, scratch + screen_scratch_, rescorer, selector);
    if (kernels_.bounds == nullptr)
        schedule_.drive(worker, screen, batch);
    else
        alternate(worker, batch, screen, kernels_.floats != nullptr ? screen : finisher.front());
}

void Scan::alternate(Worker &worker, Range batch, Screen &screen, dots::Client &steady_client) const {
    dots::Driver bounds(fastest_, schedule_.plan(), worker.scratch(), worker);
    dots::Driver steady(steady_, steady_plan_, worker.scratch() + steady_scratch_, worker);
    Range queries;
    size_t stretch = 0;
    size_t pause = 0;      // the columns of the latest pause
    size_t pause_left = 0; // the columns that remain before the next trial
    for (Area area; schedule_.next(worker, batch, area);) {
        if (area.rows != queries) { // a new block of queries, whose lists are empty
            queries = area.rows;
            stretch = shortest_stretch;
            // Start with a pause: over these first columns, most queries gain a neighbor in most strips.
            pause_left = pause = 2 * k_ * shortest_stretch;
            screen.open_rows(queries);
        }
        for (Range columns{0, area.columns.begin}; columns.end < area.columns.end;) {
            columns = area.columns.from(columns.end, pause_left != 0 ? pause_left : stretch);
            if (pause_left != 0) {
                steady.multiply(queries, columns, steady_client);
                pause_left -= columns.size();
                continue;
            }
            const Tally before = screen.tally();
            bounds.multiply(queries, columns, screen);
            const bool paid = bounds_have_paid(before, screen.tally());
            stretch = paid ? smaller(2 * stretch, longest_stretch) : shortest_stretch;
            pause_left = pause = paid ? 0 : round_up(pause + pause / 2, shortest_stretch) + shortest_stretch;
        }
    }
}

} // namespace nk::search
