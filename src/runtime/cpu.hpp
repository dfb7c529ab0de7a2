// What the library needs to know about the processor. Each architecture's folder implements it.
#pragma once

#include "base/basics.hpp"
#include "base/core.hpp"
#include "base/features.hpp"

namespace nk {

// The features that both the CPU and the operating system support.
Features detect_features();

// Asks the system for those of the features that need its permission, and returns whether it gave that.
bool request_features(Features features);

const char *cpu_name();
Core detect_core();

// One core's second-level cache, from which block sizes follow.
long reported_level2_bytes(); // 0 or less if the system does not say

// Tells the core that this thread is spinning.
void spin_pause();

// The floating-point control state: rounding, flushing of subnormals and traps.
using FloatMode = uint64_t;
FloatMode default_float_mode();
FloatMode exchange_float_mode(FloatMode mode);

// Holds a floating-point mode for a scope. Kernels run in the default one, so results do not depend on the mode of the
// caller or of the thread that happens to do the work.
class FloatModeScope {
  public:
    explicit FloatModeScope(FloatMode mode = default_float_mode()) : mode_(mode), outer_(exchange_float_mode(mode)) {}
    ~FloatModeScope() {
        if (outer_ != mode_) exchange_float_mode(outer_);
    }
    FloatModeScope(const FloatModeScope &) = delete;
    FloatModeScope &operator=(const FloatModeScope &) = delete;

    [[nodiscard]] FloatMode outer() const { return outer_; }

  private:
    FloatMode mode_;
    FloatMode outer_;
};

} // namespace nk
