// What general and typed products share once their operands are read.
#pragma once

#include "api/call.hpp"
#include "ops/matrix.hpp"

namespace nk {

Status run_product(const Matrix &a, const Matrix &b, const char *b_name, const Output &c, const Call &call);
Status run_symmetric(const Matrix &vectors, const Output &c, Range window, const Call &call);

} // namespace nk
