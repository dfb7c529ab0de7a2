#include "ops/matmul/matmul.hpp"

#include "ops/dots/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace nk {

Status run_jobs(const KernelTable &table, const Layer &layer, std::span<Job> jobs, const Destination &destination,
                const Execution &execution) {
    const Range columns = columns_of_part(layer, execution);
    if (columns.empty() || jobs.empty()) return NK_SUCCESS;
    LayerPlan plan(table, layer);
    double cycles = 0;
    for (const Job &job : jobs) cycles += plan.cycles(job.batch.rows, columns.size());
    const size_t workers = execution.workers_for(cycles);
    const double share = workers > 1 ? cycles / static_cast<double>(workers * items_per_worker) : HUGE_VAL;
    const double item_cycles =
        workers > 1 || execution.progress != nullptr ? std::min(share, longest_item_cycles) : HUGE_VAL;

    size_t items = 0;
    for (Job &job : jobs) {
        const size_t rows = job.batch.rows;
        const double portion = plan.cycles(rows, columns.size()) / cycles;
        plan.admit(job, rows_to_plan({{0, rows}, columns},
                                     larger(1, static_cast<size_t>(portion * static_cast<double>(workers)))));
        const size_t row_blocks = divide_up(rows, job.block_rows);
        const size_t narrowest = job.block_rows <= 4 * max_tile_rows ? max_strip_columns : columns_worth_preparing / 2;
        const auto wanted = static_cast<size_t>(std::round(plan.cycles(job.block_rows, columns.size()) / item_cycles));
        job.column_blocks = std::clamp<size_t>(wanted, 1, larger(1, columns.size() / narrowest));
        job.first_item = items;
        items += row_blocks * job.column_blocks;
    }
    plan.finish();
    return run_workers(execution, {items, workers, plan.scratch_bytes()}, [&](Worker &worker) {
        Multiplier multiplier(plan, destination, worker);
        const Job *job = jobs.data();
        for (size_t item = 0; worker.next(item);) {
            while (job != &jobs.back() && item >= job[1].first_item) ++job;
            const size_t index = item - job->first_item;
            multiplier.run(
                *job, Range{0, job->batch.rows}.from(index / job->column_blocks * job->block_rows, job->block_rows),
                columns.share(index % job->column_blocks, job->column_blocks, block_strip_columns));
        }
    });
}

Status matmul(const KernelTable &table, const Layer &layer, const Execution &execution) {
    Job job;
    job.batch.rows = layer.x.rows;
    return run_jobs(table, layer, {&job, layer.x.rows != 0 ? 1U : 0U}, {layer.y, 0, layer.accumulates}, execution);
}

} // namespace nk
