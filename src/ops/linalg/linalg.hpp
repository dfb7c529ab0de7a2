// The calls of linear algebra. Each copies an item into a workspace, works there, and copies the results out, so any
// strides will do.
#pragma once

#include "ops/blas/algebra.hpp"
#include "ops/linalg/arena.hpp"
#include "runtime/scratch.hpp"

#include <nkernels/linalg.h>

namespace nk::linalg {

// The arguments of any of the calls. Those that it lacks are not present.
template <class Operand>
struct Operands {
    Operand a;
    Operand pivots;
    Operand b;
    Operand results[3]; // in the order of the call's arguments
};

struct Problem : Operands<Stack> {
    nk_linalg_call_t call;
    nk_type_t type;
    nk_flags_t flags = 0;
    const char *name = "a"; // of the first argument
    bool is_logarithmic = false;
    Batch batch;
    nk_status_t *statuses = nullptr;
};

Status linalg_workspace_bytes(const KernelTable &table, const Problem &problem, const Execution &execution,
                              size_t &bytes);
Status run_linalg(const KernelTable &table, const Problem &problem, const Execution &execution, Workspace workspace);

} // namespace nk::linalg
