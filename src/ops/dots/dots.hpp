// Dot products into a matrix.
#pragma once

#include "ops/dots/schedule.hpp"

namespace nk {

Status dots(const Product &product, const Region &region, const Output &output, nk_flags_t flags,
            const Execution &execution);

} // namespace nk
