#include "ops/search/scan.hpp"

#include "runtime/scratch.hpp"

namespace nk {
namespace {

// In columns. A trial that fails wastes about its own time, and each one prepares deep queries again.
constexpr size_t shortest_stretch = 2 * max_strip_columns;
constexpr size_t longest_stretch = 64 * max_strip_columns;

Product screening(const Product &product, const ProductKernel *kernel) {
    if (kernel == nullptr) return product;
    Product screened = product.with(*kernel);
    screened.needs_norms = true;
    return screened;
}

} // namespace

Scan::Scan(const Product &exact, nk_metric_t metric, size_t queries, size_t k, const Execution &execution)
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

void Scan::run(Worker &worker, Range batch, Selector &selector) const {
    Byte *const scratch = worker.scratch();
    Finisher finisher(exact_, finisher_, scratch + finisher_scratch_, worker, selector);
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

void Scan::alternate(Worker &worker, Range batch, Screen &screen, Client &steady_client) const {
    Driver bounds(fastest_, schedule_.plan(), worker.scratch(), worker);
    Driver steady(steady_, steady_plan_, worker.scratch() + steady_scratch_, worker);
    Range queries;
    size_t stretch = 0;
    size_t rest = 0;
    size_t resting = 0; // what is left of the rest
    for (Area area; schedule_.next(worker, batch, area);) {
        if (area.rows != queries) { // their lists are empty
            queries = area.rows;
            stretch = shortest_stretch;
            resting = rest = 2 * k_ * shortest_stretch; // until then, most queries gain a neighbour in most strips
            screen.open_rows(queries);
        }
        for (Range columns{0, area.columns.begin}; columns.end < area.columns.end;) {
            columns = area.columns.from(columns.end, resting != 0 ? resting : stretch);
            if (resting != 0) {
                for (size_t row = queries.begin; row < queries.end; row += steady_plan_.block_rows)
                    steady.run(queries.from(row, steady_plan_.block_rows), columns, steady_client);
                resting -= columns.size();
                screen.has_paid(); // a trial counts only its own pairs
                continue;
            }
            bounds.run(queries, columns, screen);
            const bool paid = screen.has_paid();
            stretch = paid ? smaller(2 * stretch, longest_stretch) : shortest_stretch;
            resting = rest = paid ? 0 : round_up(rest + rest / 2, shortest_stretch) + shortest_stretch;
        }
    }
}

} // namespace nk
