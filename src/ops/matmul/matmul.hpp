// The fused products of a layer. A batch is the rows that meet one expert, and a plain matmul is a single batch. Each
// batch is partitioned into items for threads, which a Multiplier computes.
#pragma once

#include "ops/matmul/multiplier.hpp"

namespace nk::matmul {

// Computes those rows and columns of each job's batch that lie in `share`. No batch may lie wholly outside it.
Status run_jobs(const KernelTable &table, const Layer &layer, std::span<Job> jobs, const Area &share,
                const Destination &destination, const Execution &execution);

Status matmul(const KernelTable &table, const Layer &layer, const Execution &execution);

// The ids have been checked. `weights` has NK_TYPE_NONE if the slots are not summed.
Status grouped_matmul(const KernelTable &table, const Layer &layer, const Matrix &ids, const Matrix &weights,
                      const Execution &execution);

} // namespace nk::matmul
