// The instructions that control a core, rather than compute. Each architecture's folder implements them.
#pragma once

#include "base/basics.hpp"

namespace nk {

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
