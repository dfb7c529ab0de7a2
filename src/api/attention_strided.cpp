// Attention against keys and values that lie in the caller's own memory.
#include "api/attention_arguments.hpp"
#include "api/operand.hpp"
#include "ops/attention/key_parts.hpp"

#include <nkernels/attention_strided.h>

using namespace nk;

namespace {

// An axis with a stride of 0 repeats the same bytes.
View view_of(const attention::StridedRows &rows, const nk_kv_strided_t &cache) {
    const auto count = [](size_t length, ptrdiff_t stride) { return stride == 0 ? smaller(length, 1) : length; };
    return View(rows.data, bytes_of(rows.type, 1), rows.type)
        .along(count(cache.segments, rows.segment_stride), rows.segment_stride)
        .along(count(cache.tokens, rows.token_stride), rows.token_stride)
        .along(count(cache.kv_heads, rows.head_stride), rows.head_stride)
        .along(rows.columns(), rows.channel_stride);
}

Status read_rows(const nk_kv_rows_t &given, const char *name, attention::StridedRows &rows) {
    rows = {given};
    NK_TRY(require_whole_bytes(rows.type, name));
    NK_TRY(require_head_depth(rows.depth, name));
    if (rows.channel_stride == 0) rows.channel_stride = as_stride(bytes_of(rows.type, 1));
    if (rows.blocks == 0) return NK_SUCCESS;
    if (rows.type != NK_TYPE_U8 || (rows.blocks != NK_GGUF_Q8_0 && rows.blocks != NK_GGUF_Q4_0))
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE,
                       "%s has the type %s and the blocks %d, but blocks must be u8, of Q8_0 or Q4_0", name,
                       type_label(rows.type), rows.blocks);
    if (!rows.has_plain_rows())
        return NK_FAIL(NK_ERROR_STRIDE, "%s has a channel stride of %td, but the bytes of blocks must be adjacent",
                       name, rows.channel_stride);
    return require_whole_blocks(gguf_types[gguf_index(rows.blocks)], rows.depth, name);
}

Status read_slots(const nk_kv_strided_t &given, attention::StridedCache &strided) {
    if (given.rows != nullptr && given.key_offsets != nullptr)
        return NK_FAIL(NK_ERROR_INVALID_OPTION,
                       "cache->rows and cache->key_offsets are both given, but each names the slots");
    if (given.listed != 0) NK_TRY(require_pointer(given.rows, "cache->rows"));
    const size_t slot = given.rows != nullptr ? given.listed : given.tokens;
    if (given.tokens > UINT32_MAX || slot > UINT32_MAX || given.segments > UINT32_MAX)
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW,
                       "cache has %zu segments, %zu tokens and %zu listed, but each must fit 32 bits", given.segments,
                       given.tokens, given.listed);
    strided.rows = given.rows;
    if (given.key_offsets != nullptr)
        return read_segments(given.key_offsets, given.key_lengths, given.segments, given.tokens, false, "key_offsets",
                             strided.slots);
    strided.slots = {given.segments, nullptr, slot, given.key_lengths};
    return require_lengths(strided.slots);
}

// The type into which tiles are gathered. bf16 holds the 8-bit types of a pack exactly, and has the same engines as
// they do. f32 holds every other type but f64.
nk_type_t block_type(nk_type_t keys, nk_type_t values) {
    if (keys != values) return NK_TYPE_F32;
    if (keys == NK_TYPE_BF16 || keys == NK_TYPE_E4M3 || keys == NK_TYPE_I8) return NK_TYPE_BF16;
    return keys == NK_TYPE_F16 ? NK_TYPE_F16 : NK_TYPE_F32;
}

// Reads what decides the sizes, and so touches neither the keys nor the list of rows.
Status read_shape(const nk_kv_strided_t *pointer, nk_kv_strided_t &given, attention::StridedCache &strided,
                  attention::Cache &cache) {
    NK_TRY(require_pointer(pointer, "cache"));
    NK_TRY(read_sized(pointer, &given, sizeof given, "cache"));
    NK_TRY(read_rows(given.keys, "cache->keys", strided.keys));
    NK_TRY(read_rows(given.values, "cache->values", strided.values));
    NK_TRY(read_slots(given, strided));
    cache.block = {block_type(given.keys.type, given.values.type), given.keys.depth, given.values.depth};
    cache.kv_heads = given.kv_heads;
    cache.segments = given.segments;
    cache.strided = &strided;
    return NK_SUCCESS;
}

Status require_readable(const attention::StridedRows &rows, const nk_kv_strided_t &given, const char *name) {
    if (rows.depth != 0 && given.segments != 0 && given.tokens != 0 && given.kv_heads != 0)
        NK_TRY(require_pointer(rows.data, name));
    return view_of(rows, given).check(name, {"segment stride", "token stride", "head stride", "channel stride"});
}

Status require_listed_tokens(const attention::Cache &cache, size_t tokens) {
    if (cache.strided->rows == nullptr || cache.strided->slots.each == 0) return NK_SUCCESS;
    for (size_t segment = 0; segment < cache.segments; ++segment)
        for (size_t key = 0, length = cache.length(segment); key < length; ++key)
            if (const int64_t token = cache.strided->token(segment, key); token >= static_cast<int64_t>(tokens))
                return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "cache->rows[%zu][%zu] is %d, but there are %zu tokens", segment,
                               key, static_cast<int>(token), tokens);
    return NK_SUCCESS;
}

Status find_shared_bytes(const attention::Cache &cache, size_t heads, size_t queries, size_t &bytes) {
    const Checked rows = Checked(cache.kv_heads == 0 ? 0 : heads / cache.kv_heads) * queries;
    const Checked needed = attention::shared_bytes(cache, rows.fits() ? rows.value() : SIZE_MAX);
    if (!needed.fits()) return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the shared memory for cache overflows size_t");
    bytes = needed.value();
    return NK_SUCCESS;
}

Status read_shared(const nk_kv_strided_t &given, attention::AttentionProblem &problem) {
    problem.shared = static_cast<Byte *>(given.shared);
    if (given.shared == nullptr) return NK_SUCCESS;
    size_t queries = 0;
    size_t needed = 0;
    for (size_t segment = 0; segment < problem.segments.distinct(); ++segment)
        queries = larger(queries, problem.segments.rows(segment).size());
    NK_TRY(find_shared_bytes(problem.cache, problem.heads, queries, needed));
    if (given.shared_bytes >= needed) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "cache->shared_bytes is %zu, but the call needs %zu", given.shared_bytes,
                   needed);
}

} // namespace

nk_status_t nk_attention_shared_size(const nk_kv_strided_t *cache, const nk_attention_t *attention, size_t queries,
                                     const nk_options_t *options, size_t *bytes) {
    return with_options(options, NK_FLAG_ROUND_TO_BF16, [&](const Call &) {
        nk_kv_strided_t given{};
        nk_attention_t settings{};
        attention::StridedCache strided;
        attention::Cache shape;
        NK_TRY(read_shape(cache, given, strided, shape));
        NK_TRY(read_settings(attention, settings, "attention"));
        NK_TRY(require_heads(settings.heads, given.kv_heads));
        NK_TRY(require_pointer(bytes, "bytes"));
        strided.slots.lengths = nullptr;
        return find_shared_bytes(shape, settings.heads, queries, *bytes);
    });
}

nk_status_t nk_attention_strided(const nk_matrix_t *queries, const nk_kv_strided_t *cache,
                                 const nk_attention_t *attention, const nk_output_t *output,
                                 const nk_output_t *log_sum_exp, const nk_options_t *options) {
    return with_options(options, NK_FLAG_ROUND_TO_BF16, [&](const Call &call) {
        nk_kv_strided_t given{};
        attention::StridedCache strided;
        attention::AttentionProblem problem;
        NK_TRY(read_shape(cache, given, strided, problem.cache));
        NK_TRY(require_readable(strided.keys, given, "cache->keys"));
        NK_TRY(require_readable(strided.values, given, "cache->values"));
        NK_TRY(require_listed_tokens(problem.cache, given.tokens));
        NK_TRY(read_attention(queries, attention, output, log_sum_exp, call, problem));
        NK_TRY(read_shared(given, problem));
        Accesses accesses;
        accesses.writes(problem.output, "output").writes(problem.log_sum_exp, "log_sum_exp");
        accesses.writes(View(given.shared, given.shared_bytes), "cache->shared");
        accesses.reads(view_of(strided.keys, given), "cache->keys")
            .reads(view_of(strided.values, given), "cache->values");
        accesses.reads(View::of_array(given.key_offsets, given.segments + 1), "key_offsets");
        accesses.reads(View::of_array(given.key_lengths, given.segments), "key_lengths");
        accesses.reads(View::of_array(given.rows, given.segments * given.listed), "cache->rows");
        return run_attention(problem, accesses, call);
    });
}
