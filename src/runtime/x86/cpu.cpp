#include "runtime/cpu.hpp"

#include "runtime/x86/cpuid.hpp"

#include <array>
#include <cpuid.h>
#include <cstring>
#include <fpu_control.h>
#include <unistd.h>
#include <xmmintrin.h>

namespace nk {

const char *cpu_name() {
    static const auto words = [] {
        constexpr uint32_t first_leaf = 0x80000002;
        std::array<uint32_t, 13> brand{}; // three leaves of four words, and a terminator
        for (size_t word = 0; word < 12; word += 4)
            __get_cpuid(first_leaf + word / 4, &brand[word], &brand[word + 1], &brand[word + 2], &brand[word + 3]);
        return brand;
    }();
    const auto *name = reinterpret_cast<const char *>(words.data());
    return name + std::strspn(name, " ");
}

Core detect_core() { return x86::core_of(x86::read_registers()); }

long reported_level2_bytes() { return sysconf(_SC_LEVEL2_CACHE_SIZE); }

void spin_pause() { _mm_pause(); }

// MXCSR without its sticky flags, and above it the control word of the x87, which does long double.
FloatMode default_float_mode() { return FloatMode{_FPU_DEFAULT} << 32 | _MM_MASK_MASK; }

FloatMode exchange_float_mode(FloatMode mode) {
    const uint32_t state = _mm_getcsr();
    const uint32_t raised = state & _MM_EXCEPT_MASK;
    if (state - raised != static_cast<uint32_t>(mode)) _mm_setcsr(static_cast<uint32_t>(mode) | raised);

    fpu_control_t control = 0;
    _FPU_GETCW(control);
    if (const auto wanted = static_cast<fpu_control_t>(mode >> 32); wanted != control) {
        __asm__ volatile("fnclex"); // on the x87, unmasking a flag that is set would trap
        _FPU_SETCW(wanted);
    }
    return FloatMode{control} << 32 | (state - raised);
}

} // namespace nk
