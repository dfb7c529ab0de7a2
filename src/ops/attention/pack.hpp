// An attention pack: the header, each segment's length, each segment's first block, the blocks, and the checksums.
#pragma once

#include "ops/attention/store.hpp"
#include "ops/pack/frame.hpp"

namespace nk::attention {

struct AttentionLayout : pack::Frame {
    KvBlock block;
    size_t kv_heads = 0;
    size_t tokens = 0;
    size_t segments = 0;

    size_t blocks_offset = 0;
    size_t head_blocks = 0; // the blocks that the pack has room for, for each KV head

    // Lays out a new pack. The caller has checked `block`.
    static Status plan(const KvBlock &block, size_t kv_heads, size_t tokens, size_t segments, AttentionLayout &layout);

    // Reads and checks the header of a pack that the argument `name` points to.
    static Status read(const void *packed, const char *name, AttentionLayout &layout);

    // Makes a Cache that reads the pack, after checking its table of segments against the header.
    Status open(const void *packed, Cache &cache) const;

    [[nodiscard]] PackHeader header() const;
};

// Packs a window of the tasks segment x kv_heads + kv_head.
Status pack_attention(const KernelTable &table, const Tokens &tokens, const AttentionLayout &layout, Range window,
                      Byte *packed, const Execution &execution);

} // namespace nk::attention
