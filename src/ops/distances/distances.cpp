#include "ops/distances/distances.hpp"

#include "ops/distances/finisher.hpp"
#include "ops/dots/writer.hpp"

namespace nk::distances {

Status distances(const dots::Product &product, nk_metric_t metric, const dots::Region &region, const Output &output,
                 nk_flags_t flags, const Execution &execution) {
    if (region.empty()) return NK_SUCCESS;
    const dots::Schedule schedule(product, region, execution);
    const FinisherPlan plan(product, metric, schedule.plan().block_rows);
    return run_workers(execution, schedule.work(plan.scratch_bytes), [&](Worker &worker) {
        dots::Writer writer(product, output, region.upper, flags);
        Finisher finisher(product, plan, worker.scratch() + schedule.plan().scratch_bytes, worker, writer);
        schedule.drive(worker, finisher.front(), region.rows);
    });
}

} // namespace nk::distances
