// What general and typed products share once their operands are read.
#pragma once

#include "api/call.hpp"
#include "ops/matrix.hpp"

#include <nkernels/distances.h>

namespace nk {

Status run_product(nk_metric_t metric, const Matrix &a, const Matrix &b, const char *b_name, const Output &c,
                   const Call &call);
Status run_symmetric(nk_metric_t metric, const Matrix &vectors, const Output &c, Range window, const Call &call);

} // namespace nk
