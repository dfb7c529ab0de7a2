#include "runtime/cpu.hpp"

namespace nk {

// `yield` does not wait at all on a core without a second hardware thread, but `isb` does.
void spin_pause() { __asm__ volatile("isb"); }

// FPCR, which has no sticky flags.
FloatMode default_float_mode() { return 0; }

FloatMode exchange_float_mode(FloatMode mode) {
    FloatMode outer = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(outer));
    if (outer != mode) __asm__ volatile("msr fpcr, %0" : : "r"(mode));
    return outer;
}

} // namespace nk
