// Dot products or distances into a matrix.
#pragma once

#include "ops/dots/schedule.hpp"

#include <nkernels/distances.h>

namespace nk::distances {

Status distances(const dots::Product &product, nk_metric_t metric, const dots::Region &region, const Output &output,
                 nk_flags_t flags, const Execution &execution);

} // namespace nk::distances
