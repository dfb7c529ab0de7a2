// Each query's candidates are a gathered matrix, which the driver packs on the fly like any other.
#include "ops/distances/finisher.hpp"
#include "ops/dots/writer.hpp"
#include "ops/search/search.hpp"

namespace nk::search {

Status score_candidates(const dots::Product &product, nk_metric_t metric, const Matrix &candidates,
                        const Output &values, const Execution &execution) {
    const Range queries = execution.share({0, values.rows}, 1);
    const Range slots{0, values.columns};
    if (queries.empty() || slots.empty()) return NK_SUCCESS;
    constexpr size_t item_slots = 1024;
    const Ranking ranking(metric, values.type);

    const auto product_with = [&](const Matrix &gathered) {
        return dots::Product{product.table, product.kernel, product.left, gathered, product.needs_norms};
    };
    const Matrix prototype = product.right.gather({}, slots.end);
    const dots::Plan plan(product_with(prototype), 1, item_slots);
    const distances::FinisherPlan finishing(product_with(prototype), metric, 1);
    const Partition partition(
        {.rows = {.range = queries, .most = 1, .setup = max_strip_columns},
         .columns = {.range = slots, .unit = max_strip_columns, .most = item_slots},
         .cycles = product.cycles(max_tile_rows, slots.end) * static_cast<double>(queries.size())},
        execution);
    return run_workers(execution, partition.work(plan.scratch_bytes + finishing.scratch_bytes), [&](Worker &worker) {
        Matrix gathered = prototype;
        const dots::Product scoring = product_with(gathered);
        dots::Driver driver(scoring, plan, worker.scratch(), worker);
        dots::Writer writer(scoring, values, false, 0);
        distances::Finisher finisher(scoring, finishing, worker.scratch() + plan.scratch_bytes, worker, writer);
        for (size_t item = 0; worker.next(item);) {
            const Area area = partition.area_of(item);
            const size_t query = area.rows.begin;
            const Range some = area.columns;
            gathered.ids = candidates.grid.at(query, 0);
            if (product.right.rows != 0) driver.multiply({query, query + 1}, some, finisher.front());
            for (size_t slot = some.begin; slot < some.end; ++slot)
                if (load<int64_t>(gathered.ids.at(0, slot).data) < 0)
                    ranking.write(ranking.spare(), values.grid.at(query, slot).data);
        }
    });
}

} // namespace nk::search
