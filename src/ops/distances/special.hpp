// Rows that are all zeros, or hold an infinity or a NaN. Their norms give them away, and most of their distances need
// no arithmetic. The exception is a row of f64, whose squared norm may also underflow to zero or overflow to infinity.
#pragma once

#include "ops/dots/driver.hpp"

#include <cmath>

namespace nk::distances {

// The lanes of a strip whose squared norm is zero, infinite or NaN.
struct SpecialLanes {
    Columns zero = 0;
    Columns infinite = 0;
    Columns nan = 0;

    SpecialLanes() = default;
    SpecialLanes(const dots::Strip &strip, const double *norms) {
        for (size_t lane = strip.first_lane; lane < strip.first_lane + strip.columns.size(); ++lane)
            if (const double norm = norms[lane]; !(norm > 0 && norm < HUGE_VAL))
                (norm == 0 ? zero : std::isnan(norm) ? nan : infinite) |= Columns{1} << lane;
    }
};

} // namespace nk::distances
