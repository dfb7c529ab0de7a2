// Each query's candidates are a gathered matrix, which the driver packs on the fly like any other.
#include "ops/distances/finisher.hpp"
#include "ops/dots/writer.hpp"
#include "ops/search/search.hpp"

namespace nk {

Status score_candidates(const Product &product, nk_metric_t metric, const Matrix &candidates, const Output &values,
                        const Execution &execution) {
    const Range queries = execution.share({0, values.rows}, 1);
    const Range slots{0, values.columns};
    if (queries.empty() || slots.empty()) return NK_SUCCESS;
    constexpr size_t item_slots = 1024;
    const size_t items_each = divide_up(slots.end, item_slots);
    const Ranking ranking(metric, values.type);
    const Neighbor spare = ranking.spare();

    const auto product_with = [&](const Matrix &gathered) {
        return Product{product.table, product.kernel, product.left, gathered, product.needs_norms};
    };
    const Matrix prototype = product.right.gather({}, slots.end);
    const Plan plan(product_with(prototype), 1, item_slots);
    const FinisherPlan finishing(product_with(prototype), metric, 1);
    const size_t workers =
        execution.workers_for(product.cycles(max_tile_rows, slots.end) * static_cast<double>(queries.size()));

    const Work work{queries.size() * items_each, workers, plan.scratch_bytes + finishing.scratch_bytes};
    return run_workers(execution, work, [&](Worker &worker) {
        Matrix gathered = prototype;
        const Product scoring = product_with(gathered);
        Driver driver(scoring, plan, worker.scratch(), worker);
        Writer writer(scoring, values, false, 0);
        Finisher finisher(scoring, finishing, worker.scratch() + plan.scratch_bytes, worker, writer);
        for (size_t item = 0; worker.next(item);) {
            const size_t query = queries.begin + item / items_each;
            const Range some = slots.from(item % items_each * item_slots, item_slots);
            gathered.ids = candidates.grid.at(query, 0);
            if (product.right.rows != 0) driver.run({query, query + 1}, some, finisher.front());
            for (size_t slot = some.begin; slot < some.end; ++slot)
                if (load<int64_t>(gathered.ids.at(0, slot).data) < 0)
                    ranking.write(spare, values.grid.at(query, slot).data);
        }
    });
}

} // namespace nk
