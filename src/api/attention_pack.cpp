// The calls that make and describe an attention pack, general and typed.
#include "api/attention_arguments.hpp"
#include "dispatch/table.hpp"
#include "ops/attention/pack.hpp"

#include <nkernels/attention_typed.h>

using namespace nk;

namespace {

Status run_pack(const attention::Tokens &tokens, const KvBlock &block, size_t kv_heads, void *packed, size_t bytes,
                Range window, const Call &call) {
    const attention::Segments &segments = tokens.segments;
    size_t held = 0;
    for (size_t segment = 0; segment < segments.count; ++segment) held += segments.rows(segment).size();
    attention::AttentionLayout layout;
    NK_TRY(require_block(block));
    NK_TRY(require_pointer(packed, "packed"));
    NK_TRY(attention::AttentionLayout::plan(block, kv_heads, held, segments.count, layout));
    NK_TRY(require_room(bytes, layout.bytes, "packed"));
    Accesses accesses;
    accesses.writes(View(packed, layout.bytes), "packed").reads(tokens.keys, "keys").reads(tokens.values, "values");
    accesses.reads(View::of_array(segments.offsets, segments.count + 1), "key_offsets");
    NK_TRY(accesses.reads(View::of_array(segments.lengths, segments.count), "key_lengths").status());
    return attention::pack_attention(kernel_table(), tokens, layout, window, static_cast<Byte *>(packed),
                                     call.execution);
}

Status typed_pack(nk_type_t type, size_t kv_heads, size_t depth, const uint32_t *offsets, const uint32_t *lengths,
                  size_t segments, const void *keys, size_t key_stride, const void *values, size_t value_stride,
                  void *packed, Range window) {
    const KvBlock block{type, depth, depth};
    attention::Tokens tokens;
    size_t columns = 0;
    NK_TRY(require_block(block));
    NK_TRY(typed_columns(kv_heads, depth, columns));
    if (segments != 0) NK_TRY(require_pointer(offsets, "key_offsets"));
    NK_TRY(read_segments(offsets, lengths, segments, offsets != nullptr ? UINT32_MAX : 0, false, "key_offsets",
                         tokens.segments));
    // Spare rows after the last key need not exist.
    size_t rows = 0;
    for (size_t segment = 0; segment < segments; ++segment)
        if (const Range held = tokens.segments.rows(segment); !held.empty()) rows = held.end;
    NK_TRY(typed_matrix(keys, type, rows, columns, key_stride, "keys", tokens.keys));
    NK_TRY(typed_matrix(values, type, rows, columns, value_stride, "values", tokens.values));
    return run_pack(tokens, block, kv_heads, packed, SIZE_MAX, window, Call());
}

} // namespace

nk_status_t nk_attention_pack_size(nk_type_t type, size_t kv_heads, size_t key_depth, size_t value_depth, size_t tokens,
                                   size_t segments, size_t *bytes) {
    const KvBlock block{type, key_depth, value_depth};
    attention::AttentionLayout layout;
    NK_TRY(require_pointer(bytes, "bytes"));
    NK_TRY(require_block(block));
    NK_TRY(attention::AttentionLayout::plan(block, kv_heads, tokens, segments, layout));
    *bytes = layout.bytes;
    return NK_SUCCESS;
}

nk_status_t nk_attention_pack(const nk_matrix_t *keys, const nk_matrix_t *values, size_t kv_heads,
                              const uint32_t *key_offsets, const uint32_t *key_lengths, size_t segments, nk_type_t type,
                              void *packed, size_t bytes, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        attention::Tokens tokens;
        NK_TRY(read_keys_and_values(keys, values, tokens));
        KvBlock block{type != NK_TYPE_NONE ? type : tokens.keys.type};
        NK_TRY(depth_of(tokens.keys.columns, kv_heads, "keys", "kv_heads", block.key_depth));
        NK_TRY(depth_of(tokens.values.columns, kv_heads, "values", "kv_heads", block.value_depth));
        NK_TRY(
            read_segments(key_offsets, key_lengths, segments, tokens.keys.rows, false, "key_offsets", tokens.segments));
        return run_pack(tokens, block, kv_heads, packed, bytes, everything, call);
    });
}

nk_status_t nk_attention_packed_info(const void *packed, nk_attention_info_t *info) {
    attention::AttentionLayout layout;
    NK_TRY(attention::AttentionLayout::read(packed, "packed", layout));
    return write_sized(info,
                       {.size = 0,
                        .type = layout.block.type,
                        .reserved = 0,
                        .kv_heads = layout.kv_heads,
                        .key_depth = layout.block.key_depth,
                        .value_depth = layout.block.value_depth,
                        .segments = layout.segments,
                        .tokens = layout.tokens,
                        .bytes = layout.bytes},
                       "info");
}

nk_status_t nk_attention_packed_lengths(const void *packed, uint32_t *lengths, size_t segments) {
    attention::AttentionLayout layout;
    attention::Cache cache;
    NK_TRY(attention::AttentionLayout::read(packed, "packed", layout));
    if (segments != layout.segments)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "segments is %zu, but packed has %zu", segments, layout.segments);
    if (segments == 0) return NK_SUCCESS;
    NK_TRY(require_pointer(lengths, "lengths"));
    NK_TRY(layout.open(packed, cache));
    std::memmove(lengths, cache.lengths, segments * sizeof(uint32_t));
    return NK_SUCCESS;
}

nk_status_t nk_attention_packed_shape(const void *packed, size_t *kv_heads, size_t *depth, size_t *segments) {
    attention::AttentionLayout layout;
    NK_TRY(attention::AttentionLayout::read(packed, "packed", layout));
    NK_TRY(require_pointer(kv_heads, "kv_heads"));
    NK_TRY(require_pointer(depth, "depth"));
    NK_TRY(require_pointer(segments, "segments"));
    *kv_heads = layout.kv_heads;
    *depth = layout.block.key_depth;
    *segments = layout.segments;
    return NK_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define NK_TYPED_ATTENTION_PACK(name, TYPE)                                                                            \
    nk_status_t nk_attention_pack_size_##name(size_t kv_heads, size_t depth, size_t tokens, size_t segments,           \
                                              size_t *bytes) {                                                         \
        return nk_attention_pack_size(NK_TYPE_##TYPE, kv_heads, depth, depth, tokens, segments, bytes);                \
    }                                                                                                                  \
    nk_status_t nk_attention_pack_##name(size_t kv_heads, size_t depth, const uint32_t *key_offsets,                   \
                                         const uint32_t *key_lengths, size_t segments, const nk_##name##_t *keys,      \
                                         size_t key_stride, const nk_##name##_t *values, size_t value_stride,          \
                                         void *packed, size_t tasks_begin, size_t tasks_end) {                         \
        return typed_pack(NK_TYPE_##TYPE, kv_heads, depth, key_offsets, key_lengths, segments, keys, key_stride,       \
                          values, value_stride, packed, {tasks_begin, tasks_end});                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

NK_TYPED_ATTENTION_PACK(f32, F32)
NK_TYPED_ATTENTION_PACK(bf16, BF16)
NK_TYPED_ATTENTION_PACK(f16, F16)
NK_TYPED_ATTENTION_PACK(e4m3, E4M3)
NK_TYPED_ATTENTION_PACK(i8, I8)
