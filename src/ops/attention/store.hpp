// Converts tokens and stores them in blocks, for a pack or for pages.
#pragma once

#include "contract/table.hpp"
#include "ops/attention/cache.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

namespace nk::attention {

struct Tokens {
    Matrix keys;
    Matrix values;
    Segments segments;
};

// Makes each segment of `tokens` the end of that segment of the cache, whose bytes are at `data`. The tasks are
// segment x kv_heads + kv_head. In a pack, the rest of a last block becomes zeros.
Status store_tokens(const KernelTable &table, const Tokens &tokens, const Cache &cache, Byte *data, Range tasks,
                    const Execution &execution);

} // namespace nk::attention
