// Choosing the tuning record is a pure function of the CPU, so that it can be tested on made-up ones.
#pragma once

#include "contract/tuning.hpp"

namespace nk {

// `level2_bytes` is what the system reports of one core's second-level cache: 0 or less if it does not say.
Tuning choose_tuning(long level2_bytes);

} // namespace nk
