// Lets the parts of a call share out the keys, when there are too few queries to share out rows.
//
// All the spans of all heads are numbered in order, as pieces, and each part takes an equal run of them. A head whose
// pieces belong to several parts has their results put in the caller's shared memory. A counter there tells the part
// that finishes last, which merges them in order and writes the head's rows. So no part ever waits for another.
//
//     shared memory:   [a counter for each part]   [the results of piece 0] [piece 1] ...
#pragma once

#include "base/checked.hpp"
#include "ops/attention/attender.hpp"

namespace nk::attention {

// The bytes of shared memory, where no segment has more than `rows` rows for each KV head.
Checked shared_bytes(const Cache &cache, size_t rows);

// `rows` is the most that any segment has for each KV head. It is at most shared_rows, and the plan has room for it.
Status attend_part_of_keys(const AttentionPlan &plan, size_t rows, const Execution &execution);

} // namespace nk::attention
