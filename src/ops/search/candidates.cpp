// Scores candidates with the bits of the matrix calls. Each query's candidates are a gathered matrix, which the driver
// can pack on the fly like any other. But a panel that serves one query does not repay its packing, so plain rows of
// floats are multiplied where they lie instead. The same clients finish the distances either way.
#include "ops/distances/finisher.hpp"
#include "ops/dots/in_place.hpp"
#include "ops/dots/writer.hpp"
#include "ops/search/search.hpp"

#include <optional>

namespace nk::search {
namespace {

constexpr size_t item_slots = 1024;

} // namespace

Status score_candidates(const dots::Product &product, nk_metric_t metric, const Matrix &candidates,
                        const Output &values, const Execution &execution) {
    const Range queries = execution.share({0, values.rows}, 1);
    const Range slots{0, values.columns};
    if (queries.empty() || slots.empty()) return NK_SUCCESS;
    const OrderedKernel *const ordered = dots::find_ordered_kernel(product);
    // The first rows arrive while the call is planned.
    if (ordered != nullptr)
        dots::fetch_first_rows(product.right.gather(candidates.grid.at(queries.begin, 0), slots.end), slots);
    const Ranking ranking(metric, values.type);

    const auto product_with = [&](const Matrix &gathered) {
        return dots::Product{product.table, product.kernel, product.left, gathered, product.needs_norms};
    };
    const Matrix prototype = product.right.gather({}, slots.end);
    std::optional<dots::Plan> plan;
    if (ordered == nullptr) plan.emplace(product_with(prototype), 1, item_slots);
    const size_t own_bytes = plan ? plan->scratch_bytes : round_up(product.depth() * sizeof(float), line_bytes);
    const distances::FinisherPlan finishing(product_with(prototype), metric, 1);
    const Partition partition(
        {.rows = {.range = queries, .most = 1, .setup = max_strip_columns},
         .columns = {.range = slots, .unit = max_strip_columns, .most = item_slots},
         .cycles = product.cycles(max_tile_rows, slots.end) * static_cast<double>(queries.size())},
        execution);
    return run_workers(execution, partition.work(own_bytes + finishing.scratch_bytes), [&](Worker &worker) {
        Matrix gathered = prototype;
        const dots::Product scoring = product_with(gathered);
        dots::Writer writer(scoring, values, false, 0);
        distances::Finisher finisher(scoring, finishing, worker.scratch() + own_bytes, worker, writer);
        for (size_t item = 0; worker.next(item);) {
            const Area area = partition.area_of(item);
            const size_t query = area.rows.begin;
            const Range some = area.columns;
            gathered.ids = candidates.grid.at(query, 0);
            if (ordered != nullptr)
                dots::multiply_in_place(*ordered, scoring, query, some, max_strip_columns, worker.scratch(),
                                        finisher.front(), worker);
            else if (product.right.rows != 0)
                dots::Driver(scoring, *plan, worker.scratch(), worker)
                    .multiply({query, query + 1}, some, finisher.front());
            for (size_t slot = some.begin; slot < some.end; ++slot)
                if (load<int64_t>(gathered.ids.at(0, slot).data) < 0)
                    ranking.write(ranking.spare(), values.grid.at(query, slot).data);
        }
    });
}

} // namespace nk::search
