// A mixture of experts: sorts the slots by expert, so that each expert is one batch.
#include "base/checked.hpp"
#include "contract/rows.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/matmul/matmul.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cstring>

namespace nk::matmul {
namespace {

constexpr size_t piece_columns = 1024;

// Writes a row of the output as the weighted sum of its slots' results; those begin at the part's first column.
void sum_slots(const KernelTable &table, const Layer &layer, const Matrix &ids, const Matrix &weights,
               const Destination &results, size_t row) {
    alignas(line_bytes) Byte sums[piece_columns * sizeof(float)];
    alignas(line_bytes) Byte held[piece_columns * sizeof(float)];
    for (size_t first = 0; first < results.output.columns; first += piece_columns) {
        const size_t count = smaller(piece_columns, results.output.columns - first);
        const Range columns{results.first_column + first, results.first_column + first + count};
        std::memset(sums, 0, count * sizeof(float));
        for (size_t slot = 0; slot < ids.columns; ++slot)
            if (load<int32_t>(ids.grid.at(row, slot).data) >= 0)
                table.rows->add_multiple(results.output.grid.at(row * ids.columns + slot, first).data, count,
                                         load<float>(weights.grid.at(row, slot).data), sums);
        if (layer.accumulates)
            table.rows->add_multiple(convert::row_as_f32(table, layer.y.read_only(), row, columns, held), count, 1,
                                     sums);
        convert::write_row(table, sums, layer.y, row, columns);
    }
}

void clear_unused_slots(const KernelTable &table, const Layer &layer, const Matrix &ids, Range columns) {
    static constexpr Byte zeros[piece_columns * sizeof(float)] = {};
    for (size_t row = 0; row < ids.rows; ++row)
        for (size_t slot = 0; slot < ids.columns; ++slot)
            for (size_t first = columns.begin; first < columns.end && load<int32_t>(ids.grid.at(row, slot).data) < 0;
                 first += piece_columns)
                convert::write_row(table, zeros, layer.y, row * ids.columns + slot, columns.from(first, piece_columns));
}

// Writes the key (expert << 32 | slot number) for each slot that has an expert, sorts the keys, and returns their
// count.
size_t sort_slots(const Matrix &ids, int64_t *keys) {
    size_t count = 0;
    for (size_t row = 0; row < ids.rows && ids.columns != 0; ++row)
        for (size_t slot = 0; slot < ids.columns; ++slot)
            if (const int64_t id = load<int32_t>(ids.grid.at(row, slot).data); id >= 0)
                keys[count++] = id << 32 | static_cast<int64_t>(row * ids.columns + slot);
    std::sort(keys, keys + count);
    return count;
}

} // namespace

Status grouped_matmul(const KernelTable &table, const Layer &layer, const Matrix &ids, const Matrix &weights,
                      const Execution &execution) {
    // Parts share out only columns, because an expert has few rows as it is.
    const Range columns = execution.share({0, layer.y.columns}, rounded_strip_columns);
    if (columns.empty() || layer.y.rows == 0) return NK_SUCCESS;
    const size_t slots = ids.rows * ids.columns;
    const bool sums = weights.type != NK_TYPE_NONE;
    if (!(Checked(slots + 1) * (columns.size() + line_bytes) * sizeof(double)).fits())
        return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "the results of %zu slots need too much scratch", slots);
    ScratchLayout layout;
    layout.add(slots * sizeof(int64_t));
    const size_t x_offset = layout.add(slots * sizeof(int64_t));
    const size_t jobs_offset = layout.add(smaller(slots, layer.w.rows / layer.y.columns) * sizeof(Job));
    const size_t results_offset = layout.add(sums ? slots * columns.size() * sizeof(float) : 0);
    Scratch scratch;
    NK_TRY(scratch.borrow(layout.bytes() + line_bytes));
    auto *const y_rows = reinterpret_cast<int64_t *>(scratch.data());
    auto *const x_rows = reinterpret_cast<int64_t *>(scratch.data() + x_offset);
    auto *const jobs = reinterpret_cast<Job *>(scratch.data() + jobs_offset);

    size_t job_count = 0;
    for (size_t index = 0, count = sort_slots(ids, y_rows); index < count; ++index) {
        const auto expert = static_cast<size_t>(y_rows[index] >> 32);
        y_rows[index] &= UINT32_MAX;
        x_rows[index] = layer.x.rows == slots ? y_rows[index] : y_rows[index] / static_cast<int64_t>(ids.columns);
        if (job_count == 0 || jobs[job_count - 1].batch.expert != expert) {
            NK_TRY(
                encoded::require_entries(layer.w, {expert * layer.y.columns, (expert + 1) * layer.y.columns}, "bank"));
            (jobs[job_count++] = {}).batch = {expert, 0, x_rows + index, y_rows + index};
        }
        ++jobs[job_count - 1].batch.rows;
    }
    if (!sums) {
        NK_TRY(run_jobs(table, layer, {jobs, job_count}, {everything, columns}, {layer.y, 0, layer.accumulates},
                        execution));
        if (!layer.accumulates) clear_unused_slots(table, layer, ids, columns);
        return NK_SUCCESS;
    }
    const Grid grid = plain_rows(scratch.data() + results_offset, columns.size() * sizeof(float), NK_TYPE_F32);
    const Destination results{{grid, NK_TYPE_F32, slots, columns.size()}, columns.begin};
    NK_TRY(run_jobs(table, layer, {jobs, job_count}, {everything, columns}, results, execution.stage(0, 0.95)));
    return run_ranges(execution.stage(0.95, 1), {0, ids.rows}, 1,
                      static_cast<double>((ids.columns + 1) * columns.size()) / 2, [&](Range rows) {
                          for (size_t row = rows.begin; row < rows.end; ++row)
                              sum_slots(table, layer, ids, weights, results, row);
                      });
}

} // namespace nk::matmul
