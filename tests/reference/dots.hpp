// Dot products summed in long double, and the error that a correct kernel may have against them.
#pragma once

#include "reference/matrix.hpp"

namespace reference {

// Where `c` is first further from start + a x b^T than rounding can explain, or "" if nowhere. Inputs are finite, and
// their products do not underflow.
//
// A sum of n products, in any order and fused or not, is within n u sum |a||b| of the truth, where u is the unit
// roundoff (Jeannerod and Rump, 2013). Nothing rounds at all if the terms are whole numbers whose magnitudes add up to
// no more than 1 / u. Integer results are exact, modulo their width.
std::string product_error(const Matrix &a, const Matrix &b, const Matrix &c, const Matrix *start = nullptr);

} // namespace reference
