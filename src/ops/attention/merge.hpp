// Joins results of attention over different keys, by their log-sum-exps.
#pragma once

#include "contract/table.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

#include <span>

namespace nk::attention {

struct Shard {
    Matrix output;
    Matrix log_sum_exp;
};

// `log_sum_exp` may have no type. A head is read from all shards before it is written.
Status merge_shards(const KernelTable &table, std::span<const Shard> shards, const Output &output,
                    const Output &log_sum_exp, const Execution &execution);

} // namespace nk::attention
