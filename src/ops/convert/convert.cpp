#include "ops/convert/convert.hpp"

#include "ops/convert/blocks.hpp"

namespace nk {

Status convert(const KernelTable &table, const Matrix &source, const Output &target, const Execution &execution) {
    if (target.columns == 0) return NK_SUCCESS;
    const Range share = execution.share({0, target.rows}, panel_lanes);
    return run_ranges(execution, share, panel_lanes, static_cast<double>(target.columns), [&](Range rows) {
        read_block(table, source, rows, {0, source.columns}, target.type, target.grid.at(rows.begin, 0));
    });
}

} // namespace nk
