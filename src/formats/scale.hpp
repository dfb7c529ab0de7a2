// What all quantizers share about a scale: multiplying a code by it must not overflow.
#pragma once

#include <cfloat>
#include <cmath>

namespace nk {

// `scale`, or the largest scale below it whose product with `largest_code` is finite. Near the top of f32, a scale that
// was rounded up would otherwise turn a finite value into an infinity.
inline float without_overflow(float scale, float largest_code) {
    if (!std::isinf(scale * largest_code) || std::isinf(scale)) return scale;
    scale = FLT_MAX / largest_code;
    return std::isinf(scale * largest_code) ? std::nextafter(scale, 0.0F) : scale;
}

} // namespace nk
