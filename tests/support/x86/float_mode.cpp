// Floating-point modes as values of MXCSR.
#include "support/float_mode.hpp"

#include <pmmintrin.h>

namespace support {

FloatMode current_float_mode() { return _mm_getcsr() & ~FloatMode{_MM_EXCEPT_MASK}; }

void set_float_mode(FloatMode mode) { _mm_setcsr(mode); }

FloatMode default_float_mode() { return _MM_MASK_MASK; }

std::vector<FloatMode> unusual_float_modes() {
    const FloatMode masked = default_float_mode();
    return {masked | _MM_ROUND_UP, masked | _MM_ROUND_DOWN, masked | _MM_ROUND_TOWARD_ZERO,
            masked | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON, 0};
}

} // namespace support
