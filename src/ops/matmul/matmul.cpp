#include "ops/matmul/matmul.hpp"

#include <algorithm>
#include <cmath>

namespace nk::matmul {

Status run_jobs(const KernelTable &table, const Layer &layer, std::span<Job> jobs, const Area &share,
                const Destination &destination, const Execution &execution) {
    if (share.empty() || jobs.empty()) return NK_SUCCESS;
    const auto rows_of = [&](const Job &job) { return share.rows.within({0, job.batch.rows}); };
    LayerPlan plan(table, layer);
    double cycles = 0;
    for (const Job &job : jobs) cycles += plan.cycles(rows_of(job).size(), share.columns.size());
    const size_t workers = execution.workers_for(cycles);
    // A few experts of unequal size need more items than their shares of the workers would ask for.
    double item_cycles = workers > 1 || execution.progress != nullptr ? longest_item_cycles : HUGE_VAL;
    if (workers > 1 && jobs.size() > 1)
        item_cycles = std::min(item_cycles, cycles / static_cast<double>(workers * items_per_worker));

    size_t items = 0;
    for (Job &job : jobs) {
        const Workload workload = plan.workload({rows_of(job), share.columns});
        const auto sharers = static_cast<size_t>(std::lround(workload.cycles / cycles * static_cast<double>(workers)));
        job.partition = {workload, larger(1, sharers), item_cycles};
        plan.admit(job);
        job.first_item = items;
        items += job.partition.items();
    }
    plan.finish();
    return run_workers(execution, {items, workers, plan.scratch_bytes()}, [&](Worker &worker) {
        Multiplier multiplier(plan, destination, worker);
        const Job *job = jobs.data();
        for (size_t item = 0; worker.next(item);) {
            while (job != &jobs.back() && item >= job[1].first_item) ++job;
            const Area area = job->partition.area_of(item - job->first_item);
            multiplier.multiply(*job, area.rows, area.columns);
        }
    });
}

Status matmul(const KernelTable &table, const Layer &layer, const Execution &execution) {
    Job job;
    job.batch.rows = layer.x.rows;
    const Area whole{{0, layer.x.rows}, {0, layer.y.columns}};
    const Area share = execution.parts_form_grid
                           ? cell_of_part(whole, execution)
                           : Area{whole.rows, execution.share(whole.columns, rounded_strip_columns)};
    return run_jobs(table, layer, {&job, 1}, share, {layer.y, 0, layer.accumulates}, execution);
}

} // namespace nk::matmul
