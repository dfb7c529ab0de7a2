// Cuts a call of attention into items for threads. An item is a block of rows. If one block alone would keep a thread
// busy for too long, as in decoding over a long cache, its spans of keys are items instead and are merged afterwards.
#pragma once

#include "ops/attention/problem.hpp"
#include "runtime/work.hpp"

namespace nk::attention {

Status attend(const KernelTable &table, AttentionProblem problem, const Execution &execution);

} // namespace nk::attention
