// Scores lists of candidates with a scorer, which sums along each row. search.hpp has the way that keeps the bits of
// the matrix calls. The ids are int64, and are in range or -1.
#pragma once

#include "contract/scorer.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

namespace nk::search {

// One query against the ids in a row of a grid.
void score_list(const Scoring &scoring, const Byte *query, ConstGrid ids, size_t count, Grid values);

// Each query against its own row of `candidates`.
Status score_lists(const Scoring &scoring, const Matrix &queries, const Matrix &candidates, const Output &values,
                   const Execution &execution);

} // namespace nk::search
