// Stable sorting of the rows of a batch.
#pragma once

#include "contract/table.hpp"
#include "ops/tensor.hpp"
#include "runtime/scratch.hpp"
#include "runtime/work.hpp"

namespace nk::sort {

struct Sort {
    nk_type_t type;
    bool descends;
    bool gives_indices;
    Batch batch;
    Stack source; // each item is one row
    Stack target;
};

Status sort_workspace_bytes(const Sort &sort, const Execution &execution, size_t &bytes);
Status run_sort(const KernelTable &table, const Sort &sort, const Execution &execution, Workspace workspace);

} // namespace nk::sort
