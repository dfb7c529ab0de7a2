// ggml's flash attention, on its cache as it lies. Its tensors are, from the outermost axis on:
//
//     queries [streams, heads, tokens, depth]       mask   [streams or 1, 1, tokens, keys]
//     keys    [streams or 1, kv_heads, keys, depth] result [streams, tokens, heads, depth]
//
// Causality, sequences and sliding windows are all in the mask. A stream is one of our segments.
#include "nodes.hpp"

#include <cstring>
#include <nkernels/attention_strided.h>
#include <vector>

namespace nk::plugin {
namespace {

enum Source { queries, keys, values, mask, sinks, key_rows, source_count };
enum Parameter { scale, alibi_bias, soft_cap };

bool has_blocks(const ggml_tensor &rows) { return rows.type == GGML_TYPE_Q8_0 || rows.type == GGML_TYPE_Q4_0; }

nk_kv_rows_t cache_rows(const ggml_tensor &rows, size_t stream) {
    return {.data = address(rows, 0, stream % length(rows, 3)),
            .type = has_blocks(rows) ? NK_TYPE_U8 : float_type(rows.type),
            .blocks = has_blocks(rows) ? static_cast<nk_gguf_t>(rows.type) : 0,
            .depth = length(rows, 0),
            .segment_stride = rows.ne[3] == 1 ? 0 : stride(rows, 3),
            .token_stride = stride(rows, 1),
            .head_stride = stride(rows, 2),
            .channel_stride = has_blocks(rows) ? 0 : stride(rows, 0)};
}

// The queries of all streams as one matrix, [tokens, heads x depth]. llama.cpp has them so; others are copied.
nk_matrix_t query_matrix(const ggml_tensor &q, std::vector<char> &copy) {
    const size_t tokens = length(q, 1);
    const size_t heads = length(q, 2);
    const size_t head_bytes = length(q, 0) * q.nb[0];
    nk_matrix_t matrix{q.data,
                       float_type(q.type),
                       NK_STORAGE_STRIDED,
                       tokens * length(q, 3),
                       heads * length(q, 0),
                       stride(q, tokens == 1 ? 3 : 1),
                       stride(q, 0),
                       0};
    if ((heads == 1 || q.nb[2] == head_bytes) && (tokens == 1 || q.ne[3] == 1 || q.nb[3] == tokens * q.nb[1]))
        return matrix;
    copy.resize(matrix.rows * heads * head_bytes);
    for (size_t row = 0; row < matrix.rows; ++row)
        for (size_t head = 0; head < heads; ++head)
            std::memcpy(&copy[(row * heads + head) * head_bytes],
                        address(q, head, row / tokens) + row % tokens * q.nb[1], head_bytes);
    matrix.data = copy.data();
    matrix.row_stride = static_cast<ptrdiff_t>(heads * head_bytes);
    return matrix;
}

// Whether one stride leads through the mask's rows of all streams, so that one call can take them all.
bool has_even_streams(const ggml_tensor &node) {
    const ggml_tensor &q = *node.src[queries];
    const ggml_tensor *const hiding = node.src[mask];
    return hiding == nullptr || (hiding->ne[3] == q.ne[3] && hiding->nb[3] == length(q, 1) * hiding->nb[1]);
}

} // namespace

// ggml's ALiBi scales the mask by each head's slope, which is not ours.
bool suits_attention(const ggml_tensor &node) {
    for (int source = source_count; source < GGML_MAX_SRC; ++source)
        if (node.src[source] != nullptr) return false;
    const auto is_cache = [](const ggml_tensor &rows) {
        return has_blocks(rows) || float_type(rows.type) != NK_TYPE_NONE;
    };
    const ggml_tensor *const hiding = node.src[mask];
    return node.type == GGML_TYPE_F32 && node.src[queries]->type == GGML_TYPE_F32 &&
           node.src[queries]->nb[0] == sizeof(float) && is_cache(*node.src[keys]) && is_cache(*node.src[values]) &&
           node.src[keys]->ne[2] == node.src[values]->ne[2] && ggml_get_op_params_f32(&node, alibi_bias) == 0 &&
           (hiding == nullptr || (hiding->ne[2] == 1 && float_type(hiding->type) != NK_TYPE_NONE));
}

nk_status_t compute_attention(const ggml_tensor &node, nk_options_t options) {
    const ggml_tensor &q = *node.src[queries];
    const size_t streams = length(q, 3);
    const size_t tokens = length(q, 1);
    std::vector<char> copy;
    const nk_matrix_t all_queries = query_matrix(q, copy);

    nk_attention_t settings{};
    settings.size = sizeof settings;
    settings.heads = length(q, 2);
    settings.segments = has_even_streams(node) ? streams : 1;
    // To the library +0 means the default, and -0 is a true zero.
    settings.scale = ggml_get_op_params_f32(&node, scale) == 0 ? -0.0F : ggml_get_op_params_f32(&node, scale);
    settings.soft_cap = ggml_get_op_params_f32(&node, soft_cap);
    settings.sinks = node.src[sinks] != nullptr ? static_cast<const float *>(node.src[sinks]->data) : nullptr;
    options.flags = NK_FLAG_ROUND_TO_BF16; // as ggml rounds the queries to the type of the keys

    const size_t rows = settings.segments * tokens;
    for (size_t stream = 0; stream < streams; stream += settings.segments) {
        nk_kv_strided_t cache{};
        cache.size = sizeof cache;
        cache.keys = cache_rows(*node.src[keys], stream);
        cache.values = cache_rows(*node.src[values], stream);
        cache.segments = settings.segments;
        cache.tokens = length(*node.src[keys], 1);
        cache.kv_heads = length(*node.src[keys], 2);
        if (const ggml_tensor *list = node.src[key_rows]) {
            cache.rows = reinterpret_cast<const int32_t *>(address(*list, 0, 0) + stream * list->nb[1]);
            cache.listed = length(*list, 0);
        }
        nk_matrix_t hiding{};
        if (const ggml_tensor *given = node.src[mask]) {
            hiding = {address(*given, 0, stream % length(*given, 3)),
                      float_type(given->type),
                      NK_STORAGE_STRIDED,
                      rows,
                      length(*given, 0),
                      stride(*given, 1),
                      stride(*given, 0),
                      0};
            settings.mask = &hiding;
        }
        nk_matrix_t some = all_queries;
        some.data = static_cast<const char *>(some.data) + static_cast<ptrdiff_t>(stream * tokens) * some.row_stride;
        some.rows = rows;
        const nk_output_t result{address(node, 0, stream),         NK_TYPE_F32,     0, rows,
                                 settings.heads * length(node, 0), stride(node, 2), 0};
        if (const nk_status_t status = nk_attention_strided(&some, &cache, &settings, &result, nullptr, &options))
            return status;
    }
    return NK_SUCCESS;
}

} // namespace nk::plugin
