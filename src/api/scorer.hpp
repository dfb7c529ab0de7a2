// The scorer of a general call, whose queries and results are matrices.
#pragma once

#include "base/status.hpp"
#include "contract/scorer.hpp"
#include "ops/matrix.hpp"

namespace nk {

// Whether a scorer takes these operands and gives the bits of nk_distances, as it does from exact sums of integers.
bool scorer_is_exact(const Matrix &queries, const Matrix &vectors);

// Checks that a scorer takes these queries and vectors, and that its values have the type `result`.
Status find_scoring(nk_metric_t metric, const Matrix &queries, const Matrix &vectors, nk_type_t result,
                    Scoring &scoring);

} // namespace nk
