// What does not depend on the architecture; the rest is in its folder.
#include "support/float_mode.hpp"

#include <stdexcept>

namespace support {

void run_in_float_mode(FloatMode mode, const std::function<void()> &body) {
    struct Restorer {
        FloatMode saved = current_float_mode();
        ~Restorer() { set_float_mode(saved); }
    } const restorer;
    set_float_mode(mode);
    body();
    if (current_float_mode() != mode) throw std::runtime_error("a call changed the floating-point mode");
}

} // namespace support
