// The singular values of a diagonal matrix whose first row, with a diagonal element of 0, is replaced by weights.
//
// They are the roots s of 1 + sum of weight^2 / (pole^2 - s^2): one between each two poles, and one above the last. A
// root is kept as its distance from the nearer pole, so that every pole^2 - s^2 has all its digits.
#pragma once

#include "base/basics.hpp"

#include <cmath>

namespace nk::linalg {

struct Root {
    double pole;
    double excess; // s^2 - pole^2

    [[nodiscard]] double value() const { return std::sqrt(pole * pole + excess); }
    [[nodiscard]] double gap_to(double other) const {
        return (other - pole) * (other + pole) - excess;
    } // other^2 - s^2
};

// Two or more poles, which rise strictly from 0. No weight is zero, and all are within a few powers of epsilon of 1.
struct Secular {
    const double *poles;
    const double *weights;
    size_t count;

    [[nodiscard]] Root root(size_t index) const;

    // The weight for which the computed roots are exact. Vectors made from such weights are orthogonal however close
    // the roots lie, as Gu and Eisenstat showed.
    [[nodiscard]] double exact_weight(size_t index, const Root *roots) const;
};

} // namespace nk::linalg
