// Distances from the elements themselves in long double, whose range holds the square of any double.
#pragma once

#include "reference/matrix.hpp"

#include <nkernels/distances.h>

namespace reference {

// Where `c` is first further from the distances between the rows of `a` and `b` than is promised, or "" if nowhere.
// Inputs are finite or NaN, and no deeper than 4096 unless their sums are exact.
//
// Euclidean distances, squared or not, have a relative error of 1e-3 in f32 and 1e-9 in f64, before rounding to the
// result's range. With u the result's unit roundoff, a cosine is off by at most depth u through the dot product, as
// much again through the norms, and a few u through the last steps. A Jaccard distance is rounded at most twice.
std::string distance_error(nk_metric_t metric, const Matrix &a, const Matrix &b, const Matrix &c);

} // namespace reference
