// One call of attention, after its arguments have been checked.
#pragma once

#include "contract/attention.hpp"
#include "contract/table.hpp"
#include "ops/attention/cache.hpp"
#include "ops/attention/mask.hpp"
#include "ops/matrix.hpp"

namespace nk::attention {

struct AttentionProblem {
    Cache cache;
    Matrix queries;
    Segments segments;
    size_t heads = 0;
    Band band;
    float scale = 1;
    float soft_cap = 0;
    const float *sinks = nullptr;
    const float *slopes = nullptr;
    Matrix mask; // NK_TYPE_NONE where there is none
    Output output;
    Output log_sum_exp;       // likewise
    Range tasks = everything; // token x heads + head
    bool may_round = false;
    Byte *shared = nullptr; // see key_parts.hpp
    size_t bundle = 1;      // the adjacent KV heads that pass each tile together; see attender.hpp

    [[nodiscard]] size_t group() const { return heads / cache.kv_heads; }
    [[nodiscard]] size_t bundles() const { return cache.kv_heads / bundle; }
    [[nodiscard]] bool has_mask() const { return mask.type != NK_TYPE_NONE; }

    // The keys that a row of a segment sees. Rows are counted as in RowBlock.
    [[nodiscard]] Range keys_seen_by(size_t segment, size_t row) const {
        const size_t keys = cache.length(segment);
        return band.keys(static_cast<int64_t>(keys + row / group() - segments.rows(segment).size()), keys);
    }
};

// Rows that read the same keys. Row r of a segment is its token r / group, and head r % group of those on `kv_head`.
// Where KV heads are bundled, the block names the first, and stands for the same rows of each.
struct RowBlock {
    size_t segment = 0;
    size_t kv_head = 0;
    Range rows;
    Range keys; // that any of them sees
};

struct Row {
    size_t token;
    size_t head;
    int64_t position;
    Range keys;
};

} // namespace nk::attention
