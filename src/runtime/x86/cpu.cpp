#include "runtime/cpu.hpp"

#include <xmmintrin.h>

namespace nk {

void spin_pause() { _mm_pause(); }

// MXCSR without its sticky flags. The x87 has a mode of its own, but the library has no long double and never uses it.
FloatMode default_float_mode() { return _MM_MASK_MASK; }

FloatMode exchange_float_mode(FloatMode mode) {
    const uint32_t state = _mm_getcsr();
    const uint32_t raised = state & _MM_EXCEPT_MASK;
    if (state - raised != mode) _mm_setcsr(static_cast<uint32_t>(mode) | raised);
    return state - raised;
}

} // namespace nk
