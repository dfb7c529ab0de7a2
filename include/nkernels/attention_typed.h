/* Typed calls: nk_attention_pack, nk_attention and nk_rope for one element type, on the calling thread.
 *
 * Keys and values have one depth, and queries the cache's type; i8 values are plain integers, and a scale of 0 is 0.
 * Strides are in bytes, from one token to the next. A window of tasks [begin, end) has its end clipped. Windows may run
 * in any order, or at once.
 *
 * nk_attention_pack_size_T   The bytes that suffice for up to `tokens` keys, however they are split.
 * nk_attention_pack_T        Packs a window of the tasks segment x kv_heads + kv_head. The pack is complete when the
 *                            windows have covered them all. The window with task 0 writes the header (any window, if
 *                            there are no tasks), and the one with the last task the padding. key_lengths may be null.
 * nk_attention_packed_T      Computes a window of the tasks token x heads + head, and writes nothing else. A query at
 *                            position p sees the keys from p - keys_before to p + keys_after, where SIZE_MAX is
 *                            unbounded: causal is (SIZE_MAX, 0). `log_sum_exp` is null or [query_tokens, heads].
 * nk_attention_rope_T        Rotates the whole depth in split halves; `cos` and `sin` are [rows, depth / 2]. A Llama
 *                            from a GGUF file needs interleaved pairs instead, which nk_rope has.
 */
#ifndef NKERNELS_ATTENTION_TYPED_H
#define NKERNELS_ATTENTION_TYPED_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The shape of an attention pack; `depth` is that of its keys. */
nk_status_t nk_attention_packed_shape(const void *packed, size_t *kv_heads, size_t *depth, size_t *segments);

nk_status_t nk_attention_pack_size_f32(size_t kv_heads, size_t depth, size_t tokens, size_t segments, size_t *bytes);
nk_status_t nk_attention_pack_f32(size_t kv_heads, size_t depth, const uint32_t *key_offsets,
                                  const uint32_t *key_lengths, size_t segments, const nk_f32_t *keys, size_t key_stride,
                                  const nk_f32_t *values, size_t value_stride, void *packed, size_t tasks_begin,
                                  size_t tasks_end);
nk_status_t nk_attention_packed_f32(size_t heads, size_t kv_heads, size_t depth, const uint32_t *query_offsets,
                                    size_t query_tokens, float scale, size_t keys_before, size_t keys_after,
                                    const nk_f32_t *queries, size_t query_stride, const void *packed, float *output,
                                    size_t output_stride, float *log_sum_exp, size_t tasks_begin, size_t tasks_end);
nk_status_t nk_attention_rope_f32(nk_f32_t *x, size_t rows, size_t heads, size_t depth, size_t stride, const float *cos,
                                  const float *sin);

nk_status_t nk_attention_pack_size_bf16(size_t kv_heads, size_t depth, size_t tokens, size_t segments, size_t *bytes);
nk_status_t nk_attention_pack_bf16(size_t kv_heads, size_t depth, const uint32_t *key_offsets,
                                   const uint32_t *key_lengths, size_t segments, const nk_bf16_t *keys,
                                   size_t key_stride, const nk_bf16_t *values, size_t value_stride, void *packed,
                                   size_t tasks_begin, size_t tasks_end);
nk_status_t nk_attention_packed_bf16(size_t heads, size_t kv_heads, size_t depth, const uint32_t *query_offsets,
                                     size_t query_tokens, float scale, size_t keys_before, size_t keys_after,
                                     const nk_bf16_t *queries, size_t query_stride, const void *packed, float *output,
                                     size_t output_stride, float *log_sum_exp, size_t tasks_begin, size_t tasks_end);
nk_status_t nk_attention_rope_bf16(nk_bf16_t *x, size_t rows, size_t heads, size_t depth, size_t stride,
                                   const float *cos, const float *sin);

nk_status_t nk_attention_pack_size_f16(size_t kv_heads, size_t depth, size_t tokens, size_t segments, size_t *bytes);
nk_status_t nk_attention_pack_f16(size_t kv_heads, size_t depth, const uint32_t *key_offsets,
                                  const uint32_t *key_lengths, size_t segments, const nk_f16_t *keys, size_t key_stride,
                                  const nk_f16_t *values, size_t value_stride, void *packed, size_t tasks_begin,
                                  size_t tasks_end);
nk_status_t nk_attention_packed_f16(size_t heads, size_t kv_heads, size_t depth, const uint32_t *query_offsets,
                                    size_t query_tokens, float scale, size_t keys_before, size_t keys_after,
                                    const nk_f16_t *queries, size_t query_stride, const void *packed, float *output,
                                    size_t output_stride, float *log_sum_exp, size_t tasks_begin, size_t tasks_end);
nk_status_t nk_attention_rope_f16(nk_f16_t *x, size_t rows, size_t heads, size_t depth, size_t stride, const float *cos,
                                  const float *sin);

nk_status_t nk_attention_pack_size_e4m3(size_t kv_heads, size_t depth, size_t tokens, size_t segments, size_t *bytes);
nk_status_t nk_attention_pack_e4m3(size_t kv_heads, size_t depth, const uint32_t *key_offsets,
                                   const uint32_t *key_lengths, size_t segments, const nk_e4m3_t *keys,
                                   size_t key_stride, const nk_e4m3_t *values, size_t value_stride, void *packed,
                                   size_t tasks_begin, size_t tasks_end);
nk_status_t nk_attention_packed_e4m3(size_t heads, size_t kv_heads, size_t depth, const uint32_t *query_offsets,
                                     size_t query_tokens, float scale, size_t keys_before, size_t keys_after,
                                     const nk_e4m3_t *queries, size_t query_stride, const void *packed, float *output,
                                     size_t output_stride, float *log_sum_exp, size_t tasks_begin, size_t tasks_end);
nk_status_t nk_attention_rope_e4m3(nk_e4m3_t *x, size_t rows, size_t heads, size_t depth, size_t stride,
                                   const float *cos, const float *sin);

nk_status_t nk_attention_pack_size_i8(size_t kv_heads, size_t depth, size_t tokens, size_t segments, size_t *bytes);
nk_status_t nk_attention_pack_i8(size_t kv_heads, size_t depth, const uint32_t *key_offsets,
                                 const uint32_t *key_lengths, size_t segments, const nk_i8_t *keys, size_t key_stride,
                                 const nk_i8_t *values, size_t value_stride, void *packed, size_t tasks_begin,
                                 size_t tasks_end);
nk_status_t nk_attention_packed_i8(size_t heads, size_t kv_heads, size_t depth, const uint32_t *query_offsets,
                                   size_t query_tokens, float scale, size_t keys_before, size_t keys_after,
                                   const nk_i8_t *queries, size_t query_stride, const void *packed, float *output,
                                   size_t output_stride, float *log_sum_exp, size_t tasks_begin, size_t tasks_end);

#ifdef __cplusplus
}
#endif
#endif
