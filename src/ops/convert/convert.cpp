#include "ops/convert/convert.hpp"

#include "ops/convert/blocks.hpp"

namespace nk::convert {

Status convert(const KernelTable &table, const Matrix &source, const Output &target, const Execution &execution) {
    if (target.columns == 0) return NK_SUCCESS;
    const Range share = execution.share({0, target.rows}, panel_lanes);
    return run_ranges(execution, share, panel_lanes, static_cast<double>(target.columns),
                      [&](Range rows, Worker &worker) {
                          // Long rows go in pieces, between which the call can be cancelled.
                          constexpr size_t piece_columns = 1 << 16;
                          for (size_t first = 0; first < source.columns; first += piece_columns) {
                              const Range columns = Range{0, source.columns}.from(first, piece_columns);
                              if (!worker.carry_on(static_cast<double>(rows.size() * columns.size()))) return;
                              read_block(table, source, rows, columns, target.type,
                                         block_at(target.grid, target.type, rows.begin, first));
                          }
                      });
}

} // namespace nk::convert
