#include "ops/compressed/queries.hpp"

namespace nk::compressed {

Status RoundedQueries::round(const Matrix &queries, Range rows, Work work, const Execution &execution) const {
    constexpr size_t item_rows = 16;
    assert(work.scratch != nullptr && work.scratch_bytes >= scratch_bytes());
    work.items = divide_up(rows.size(), item_rows);
    work.workers =
        smaller(work.workers, execution.workers_for(rotation_cycles(basis_) * static_cast<double>(rows.size())));
    return run_workers(execution, work, [&](Worker &worker) {
        auto *const rotated = reinterpret_cast<float *>(worker.scratch());
        for (size_t item = 0; worker.next(item);) {
            const Range some = rows.from(rows.begin + item * item_rows, item_rows);
            for (size_t row = some.begin; row < some.end; ++row) {
                read_rotated(table_, basis_, queries, row, rotated);
                round(row, rotated);
            }
        }
    });
}

void RoundedQueries::estimate(const dots::Strip &strip, Range rows, Grid sums) const {
    table_.compressed->estimate[metric_](strip.values(rows, sums), terms() + rows.begin,
                                         strip.trailers + trailer_bytes(codes_), strip.trailer_stride);
}

} // namespace nk::compressed
