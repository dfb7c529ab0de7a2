// The fused products of a layer. A batch is the rows that meet one expert, and a plain matmul is a single batch. Each
// batch is partitioned into items for threads, which a Multiplier computes.
#pragma once

#include "ops/matmul/multiplier.hpp"

namespace nk::matmul {

// The columns that one part of a call computes.
inline Range columns_of_part(const Layer &layer, const Execution &execution) {
    return execution.share({0, layer.y.columns}, block_strip_columns);
}

// Each job comes with a batch that is not empty.
Status run_jobs(const KernelTable &table, const Layer &layer, std::span<Job> jobs, const Destination &destination,
                const Execution &execution);

Status matmul(const KernelTable &table, const Layer &layer, const Execution &execution);

// The ids have been checked. `weights` may have no type.
Status grouped_matmul(const KernelTable &table, const Layer &layer, const Matrix &ids, const Matrix &weights,
                      const Execution &execution);

} // namespace nk::matmul
