// Floating-point modes as values of FPCR.
#include "support/float_mode.hpp"

namespace support {

FloatMode current_float_mode() {
    std::uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return static_cast<FloatMode>(control);
}

void set_float_mode(FloatMode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(std::uint64_t{mode}) : "memory"); }

FloatMode default_float_mode() { return 0; }

std::vector<FloatMode> unusual_float_modes() {
    constexpr FloatMode round_up = 1U << 22;
    constexpr FloatMode round_down = 2U << 22;
    constexpr FloatMode round_toward_zero = 3U << 22;
    constexpr FloatMode flush_to_zero = 1U << 24;
    constexpr FloatMode default_nan = 1U << 25;
    constexpr FloatMode f16_without_infinity = 1U << 26;
    constexpr FloatMode traps = 0x9F00;

    // Trapping is optional, and a core without it keeps those bits at zero.
    const FloatMode outer = current_float_mode();
    set_float_mode(traps);
    const FloatMode present_traps = current_float_mode();
    set_float_mode(outer);
    return {round_up, round_down, round_toward_zero, flush_to_zero, default_nan | f16_without_infinity | present_traps};
}

} // namespace support
