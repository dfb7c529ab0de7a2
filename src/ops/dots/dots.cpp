#include "ops/dots/dots.hpp"

#include "ops/dots/writer.hpp"

namespace nk {

Status dots(const Product &product, const Region &region, const Output &output, nk_flags_t flags,
            const Execution &execution) {
    if (region.empty()) return NK_SUCCESS;
    const Schedule schedule(product, region, execution);
    return run_workers(execution, schedule.work(), [&](Worker &worker) {
        Writer writer(product.table, output, region.upper, flags);
        schedule.drive(worker, writer);
    });
}

} // namespace nk
