// Floating-point modes as values of MXCSR.
#include "support/float_mode.hpp"

#include <pmmintrin.h>

#include <stdexcept>

namespace support {

FloatMode current_float_mode() { return _mm_getcsr() & ~FloatMode{_MM_EXCEPT_MASK}; }

FloatMode default_float_mode() { return _MM_MASK_MASK; }

std::vector<FloatMode> unusual_float_modes() {
    const FloatMode masked = default_float_mode();
    return {masked | _MM_ROUND_UP, masked | _MM_ROUND_DOWN, masked | _MM_ROUND_TOWARD_ZERO,
            masked | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON, 0};
}

void run_in_float_mode(FloatMode mode, const std::function<void()> &body) {
    struct Restorer {
        FloatMode saved = current_float_mode();
        ~Restorer() { _mm_setcsr(saved); }
    } const restorer;
    _mm_setcsr(mode);
    body();
    if (current_float_mode() != mode) throw std::runtime_error("a call changed the floating-point mode");
}

} // namespace support
