// Whole-matrix copies with conversion, spread over threads by rows.
#pragma once

#include "contract/table.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

namespace nk::convert {

Status convert(const KernelTable &table, const Matrix &source, const Output &target, const Execution &execution);

} // namespace nk::convert
