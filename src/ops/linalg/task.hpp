// One item of a call of linear algebra.
#pragma once

#include "ops/linalg/linalg.hpp"

namespace nk::linalg {

// Why an item failed, for its message.
struct Outcome {
    Status status = NK_SUCCESS;
    const char *subject = nullptr; // null for the first argument
    size_t pivot = 0;
};

struct Task : Operands<Dense> {
    const Problem &problem;
    Arena &arena;

    // Null in the pass that only counts the arena's bytes. Only the shapes of `a` and `b` are set then.
    const blas::Algebra *algebra;

    [[nodiscard]] bool wants(size_t result) const { return algebra == nullptr || problem.results[result].is_present; }
    [[nodiscard]] bool has(nk_flags_t flag) const { return (problem.flags & flag) != 0; }
};

// Returns the largest magnitude that it copied, or NaN if any is not finite or the call is cancelled.
double copy_and_measure(const blas::Algebra &algebra, const Dense &source, const Dense &target);

Outcome solve(const Task &task);
Outcome factor_lu(const Task &task);
Outcome solve_factored(const Task &task);
Outcome solve_triangular(const Task &task);
Outcome cholesky(const Task &task);
Outcome determinant(const Task &task);
Outcome qr(const Task &task);
Outcome svd(const Task &task);

} // namespace nk::linalg
