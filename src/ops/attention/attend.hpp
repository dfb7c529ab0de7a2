// Shares a call of attention out: blocks of rows, and the spans of any block that would keep one thread alone busy.
#pragma once

#include "ops/attention/problem.hpp"
#include "runtime/work.hpp"

namespace nk::attention {

Status attend(const KernelTable &table, const AttentionProblem &problem, const Execution &execution);

} // namespace nk::attention
