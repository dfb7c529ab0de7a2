#include "ops/attention/pack.hpp"

#include "runtime/scratch.hpp"

#include <cstring>
#include <nkernels/attention.h>

namespace nk::attention {
namespace {

bool lay_out(AttentionLayout &layout) {
    if (layout.tokens > UINT32_MAX || layout.segments > UINT32_MAX) return false;
    const size_t table_bytes = round_up(2 * layout.segments * sizeof(uint32_t), line_bytes);
    layout.blocks_offset = sizeof(PackHeader) + table_bytes;
    // Each segment that has a token can leave all but one slot of a block empty.
    layout.head_blocks = (layout.tokens + (block_tokens - 1) * smaller(layout.segments, layout.tokens)) / block_tokens;
    return (Checked(layout.kv_heads) * larger(layout.segments, NK_MAX_HEAD_DEPTH)).fits() &&
           layout.enclose(Checked(layout.head_blocks) * room_for(layout.block) * layout.kv_heads + table_bytes);
}

Cache cache_of(const AttentionLayout &layout, const Byte *packed, const Byte *table) {
    const auto *lengths = reinterpret_cast<const uint32_t *>(table);
    const auto *first_blocks = reinterpret_cast<const uint32_t *>(table + layout.segments * sizeof(uint32_t));
    return {.block = layout.block,
            .block_bytes = layout.block.bytes(),
            .kv_heads = layout.kv_heads,
            .data = packed + layout.blocks_offset,
            .segments = layout.segments,
            .lengths = lengths,
            .first_blocks = first_blocks};
}

} // namespace

Status AttentionLayout::plan(const KvBlock &block, size_t kv_heads, size_t tokens, size_t segments,
                             AttentionLayout &layout) {
    layout = {{}, block, kv_heads, tokens, segments};
    if (lay_out(layout)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SIZE_OVERFLOW,
                   "a pack with %zu kv_heads, %zu tokens and %zu segments overflows size_t, or the 32 bits of a count",
                   kv_heads, tokens, segments);
}

Status AttentionLayout::read(const void *packed, const char *name, AttentionLayout &layout) {
    PackHeader header;
    NK_TRY(pack::read_header_of(NK_PACK_ATTENTION, packed, name, header));
    layout = {{}, {header.type, header.depth, header.details[0]}, header.details[1], header.rows, header.details[2]};
    const bool is_sound = is_cache_type(header.type) &&
                          larger(layout.block.key_depth, layout.block.value_depth) <= NK_MAX_HEAD_DEPTH &&
                          lay_out(layout);
    return pack::require_same_header(header, is_sound ? layout.header() : PackHeader{}, name);
}

Status AttentionLayout::open(const void *packed, Cache &cache) const {
    const auto *bytes = static_cast<const Byte *>(packed);
    cache = cache_of(*this, bytes, bytes + sizeof(PackHeader));
    size_t held = 0;
    size_t blocks = 0;
    bool is_sound = true;
    for (size_t segment = 0; segment < segments; ++segment) {
        is_sound &= entry_of(cache.first_blocks, segment) == blocks;
        held += cache.length(segment);
        blocks += divide_up(cache.length(segment), block_tokens);
    }
    if (is_sound && held == tokens) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_PACK_CORRUPT, "packed is corrupt: its table of segments disagrees with its header");
}

PackHeader AttentionLayout::header() const {
    return {.magic = pack_magic,
            .version = pack_version,
            .layout = kv_block_layout,
            .kind = NK_PACK_ATTENTION,
            .type = block.type,
            .rows = tokens,
            .depth = block.key_depth,
            .capacity = tokens,
            .bytes = bytes,
            .details = {block.value_depth, kv_heads, segments},
            .seal = 0};
}

Status pack_attention(const KernelTable &table, const Tokens &tokens, const AttentionLayout &layout, Range window,
                      Byte *packed, const Execution &execution) {
    const Range all{0, layout.segments * layout.kv_heads};
    const Range tasks = execution.share(window.within(all), 1);
    if (all.empty() ? execution.part != 0 : tasks.empty()) return NK_SUCCESS;

    // The call that writes the pack's table of segments may not have done so yet, so each call builds its own copy.
    const size_t table_bytes = layout.blocks_offset - sizeof(PackHeader);
    Scratch scratch;
    NK_TRY(scratch.borrow(table_bytes + line_bytes));
    std::memset(scratch.data(), 0, table_bytes);
    uint32_t blocks = 0;
    for (size_t segment = 0; segment < layout.segments; ++segment) {
        const auto length = static_cast<uint32_t>(tokens.segments.rows(segment).size());
        store(scratch.data() + segment * sizeof length, length);
        store(scratch.data() + (layout.segments + segment) * sizeof blocks, blocks);
        blocks += divide_up(length, block_tokens);
    }
    const Cache cache = cache_of(layout, packed, scratch.data());
    NK_TRY(store_tokens(table, tokens, cache, packed + layout.blocks_offset, tasks, execution));
    if (tasks.end == all.end) {
        const size_t used = layout.blocks_offset + blocks * layout.kv_heads * cache.block_bytes;
        std::memset(packed + used, 0, layout.bytes - used);
    }
    if (tasks.begin == 0) {
        std::memcpy(packed + sizeof(PackHeader), scratch.data(), table_bytes);
        store(packed, layout.header());
    }
    return NK_SUCCESS;
}

} // namespace nk::attention
