#include "runtime/cpu.hpp"

#include <array>
#include <cpuid.h>
#include <cstring>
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

void spin_pause() { _mm_pause(); }

FloatMode default_float_mode() { return _MM_MASK_MASK; }

FloatMode exchange_float_mode(FloatMode mode) {
    const uint32_t state = _mm_getcsr();
    const uint32_t raised = state & _MM_EXCEPT_MASK;
    if (state - raised != mode) _mm_setcsr(static_cast<uint32_t>(mode) | raised);
    return state - raised;
}

} // namespace nk
