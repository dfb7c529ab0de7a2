#include "ops/convert/convert.hpp"

#include "ops/convert/blocks.hpp"

namespace nk {
namespace {

template <class Body>
Status for_rows(const Output &target, const Execution &execution, const Body &body) {
    if (target.columns == 0) return NK_SUCCESS;
    const Range rows = execution.share({0, target.rows}, panel_lanes);
    return run_ranges(execution, rows, panel_lanes, static_cast<double>(target.columns), body);
}

} // namespace

Status convert(const KernelTable &table, const Matrix &source, const Output &target, const Execution &execution) {
    return for_rows(target, execution, [&](Range rows) {
        read_block(table, source, rows, {0, source.columns}, target.type, target.grid.at(rows.begin, 0));
    });
}

Status gather_rows(const KernelTable &table, const Matrix &source, const Byte *ids, const Output &target,
                   const Execution &execution) {
    return for_rows(target, execution, [&](Range rows) {
        for (size_t row = rows.begin; row < rows.end; ++row) {
            const auto id = load<size_t>(ids + row * sizeof(int64_t));
            read_block(table, source, {id, id + 1}, {0, source.columns}, target.type, target.grid.at(row, 0));
        }
    });
}

} // namespace nk
