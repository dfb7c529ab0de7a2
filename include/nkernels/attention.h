/* Attention of a ragged batch against keys and values that were packed once. kv_cache.h has the paged form, and
 * attention_strided.h reads keys and values where the caller keeps them.
 *
 * Queries are [tokens, heads x key_depth], keys [tokens, kv_heads x key_depth], values [tokens, kv_heads x
 * value_depth]: strided matrices of any type of 8 bits or more. Head h uses KV head h / (heads / kv_heads). A cache
 * holds f32, bf16, f16, e4m3 or i8. Depths are at most NK_MAX_HEAD_DEPTH; more is NK_ERROR_OUT_OF_RANGE.
 *
 * A segment's queries align to the end of its keys: of q queries against k keys, query r has the position p = r + k -
 * q, which may be negative. Its score for key j is
 *
 *     s = scale (query . key);   s = soft_cap tanh(s / soft_cap);   s -= slope |p - j|;   s += mask
 *
 * Scores and sums are f32. A key that a row does not see has no effect on it, even if it is NaN. A row that sees no key
 * gives zeros, and without a sink a log-sum-exp of -infinity. On one path, a row's bits depend only on its query, the
 * keys and values that it sees and their positions: not on the batch, chunks, windows, threads, packs or pages.
 */
#ifndef NKERNELS_ATTENTION_H
#define NKERNELS_ATTENTION_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NK_MAX_HEAD_DEPTH = 1024 };

/* The bytes that suffice for up to `tokens` keys, however they are split into `segments`. Both are below 2^32. */
nk_status_t nk_attention_pack_size(nk_type_t type, size_t kv_heads, size_t key_depth, size_t value_depth, size_t tokens,
                                   size_t segments, size_t *bytes);

/* Packs keys and values as `type` (NK_TYPE_NONE keeps that of the keys) into a buffer of `bytes` bytes.
 *
 * Segment s is the first key_lengths[s] of the rows [key_offsets[s], key_offsets[s + 1]); null lengths fill every slot.
 * Spare rows are not read and take no room: the pack is the nk_attention_pack_size of the keys that it holds, and all
 * those bytes are written. Offsets that decrease or pass the last row, and lengths past their slot, are
 * NK_ERROR_OUT_OF_RANGE. Null offsets cut the rows into equal slots.
 *
 * Values of the cache's type keep their bits, and others are converted as by nk_convert. But for e4m3 and i8, each
 * token's head is first divided by a scale that is stored with it: its largest magnitude over 448 or 127, or 1 if that
 * is 0, or NaN if any element is not finite.
 *
 * nk_packed_info, nk_packed_seal and nk_packed_verify take such a pack too.
 */
nk_status_t nk_attention_pack(const nk_matrix_t *keys, const nk_matrix_t *values, size_t kv_heads,
                              const uint32_t *key_offsets, const uint32_t *key_lengths, size_t segments, nk_type_t type,
                              void *packed, size_t bytes, const nk_options_t *options);

typedef struct nk_attention_info_t {
    size_t size; /* sizeof(nk_attention_info_t), set by the caller */
    nk_type_t type;
    int32_t reserved;
    size_t kv_heads;
    size_t key_depth;
    size_t value_depth;
    size_t segments;
    size_t tokens; /* the keys that all segments hold */
    size_t bytes;
} nk_attention_info_t;

/* Reads the header of an attention pack. Another kind of pack is NK_ERROR_TYPE_MISMATCH, here and in every call. */
nk_status_t nk_attention_packed_info(const void *packed, nk_attention_info_t *info);

/* The number of keys in each segment. `segments` must be the pack's. */
nk_status_t nk_attention_packed_lengths(const void *packed, uint32_t *lengths, size_t segments);

typedef int32_t nk_band_t;
enum {
    NK_BAND_ALL = 0,    /* bidirectional */
    NK_BAND_CAUSAL = 1, /* j <= p */
    NK_BAND_WINDOW = 2  /* p - keys_before <= j <= p + keys_after, where SIZE_MAX is unbounded */
};

typedef struct nk_attention_t {
    size_t size;  /* sizeof(nk_attention_t) */
    size_t heads; /* a multiple of kv_heads, or NK_ERROR_SHAPE_MISMATCH */

    /* Segment s has the queries [query_offsets[s], query_offsets[s + 1]), and the last offset is their number. Rows
     * before the first offset are left alone. Null gives every segment equally many. `segments` must be the cache's.
     */
    const uint32_t *query_offsets;
    size_t segments;

    nk_band_t band;
    int32_t reserved;   /* 0 */
    size_t keys_before; /* NK_BAND_WINDOW only; otherwise 0 */
    size_t keys_after;

    float scale;    /* finite. 0 means 1 / sqrt(key_depth); for a true zero, pass -0.0f */
    float soft_cap; /* finite and positive, or 0 for none */

    const float *sinks;  /* null, or for each head one more score, which has no value and counts in the log-sum-exp */
    const float *slopes; /* null, or the ALiBi slope of each head */

    /* Null, or a strided matrix that applies on top of the band. Column j is key j of the row's own segment, so it has
     * at least as many columns as any segment with queries has keys. It has one row, or one for each query token, or
     * one for each token x heads + head. In u8, i8 or u1, 0 hides a key. In f64, f32, bf16 or f16 it is added to the
     * score, and -infinity hides a key.
     */
    const nk_matrix_t *mask;
} nk_attention_t;

/* `output` is [tokens, heads x value_depth], in f32 or rounded once more to bf16 or f16. `log_sum_exp` is null or
 * [tokens, heads] in f32, the natural logarithm.
 *
 * An executor also shares out the keys of a long sequence; parts share out only rows. Flags: NK_FLAG_ROUND_TO_BF16.
 */
nk_status_t nk_attention(const nk_matrix_t *queries, const void *packed, const nk_attention_t *attention,
                         const nk_output_t *output, const nk_output_t *log_sum_exp, const nk_options_t *options);

/* Joins the results of `shards` calls that saw different keys. shard_outputs[s] is [tokens, heads x depth], in f32,
 * bf16 or f16, and shard_log_sum_exps[s] is [tokens, heads] in f32; the depth is at most NK_MAX_HEAD_DEPTH, and at
 * least one shard is needed. A shard whose log-sum-exp is -infinity is ignored for that row. `log_sum_exp` may be null,
 * and each result may be exactly the matrix of a shard. Give sinks to one shard only.
 */
nk_status_t nk_attention_merge(const nk_matrix_t *shard_outputs, const nk_matrix_t *shard_log_sum_exps, size_t shards,
                               const nk_output_t *output, const nk_output_t *log_sum_exp, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
