// Floating-point modes that a host may have set before it calls the library.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace support {

// The value of the control register, without the sticky exception flags.
using FloatMode = std::uint32_t;

FloatMode current_float_mode();
void set_float_mode(FloatMode mode);
FloatMode default_float_mode();

// Each directed rounding, flush-to-zero with subnormal inputs as zero, and the rest that the CPU has, such as
// all exceptions trapping.
std::vector<FloatMode> unusual_float_modes();

// Runs `body` in `mode`, and restores the present mode. Throws if `body` changed the mode.
void run_in_float_mode(FloatMode mode, const std::function<void()> &body);

} // namespace support
