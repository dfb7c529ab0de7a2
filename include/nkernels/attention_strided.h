/* Attention against keys and values that lie in the caller's own memory, as an engine or a framework keeps them.
 *
 * Nothing is packed beforehand. A few queries read the rows in place, and many share a tile of 128 keys that is
 * rearranged just before it is used. A tile that the band or the mask hides wholly is not read. attention.h defines the
 * queries, the settings and the result. For keys and values that are both f32, bf16 or f16, the bits are those of
 * nk_attention against a pack of them. Both e4m3 or both i8 give those of a bf16 pack, and all others of an f32 pack.
 */
#ifndef NKERNELS_ATTENTION_STRIDED_H
#define NKERNELS_ATTENTION_STRIDED_H

#include <nkernels/attention.h>
#include <nkernels/encoded.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The keys or the values: for each segment, token and KV head, a row of `depth` elements. Strides are in bytes. They
 * may be negative, or 0 to repeat the same rows; otherwise they must keep the elements apart. f32, bf16 and f16 with
 * adjacent channels are the fastest.
 */
typedef struct nk_kv_rows_t {
    const void *data;
    nk_type_t type;   /* any of 8 bits or more; NK_TYPE_U8 for blocks */
    nk_gguf_t blocks; /* 0, or NK_GGUF_Q8_0 or NK_GGUF_Q4_0 if each row is such blocks, one after the other */
    size_t depth;
    ptrdiff_t segment_stride;
    ptrdiff_t token_stride;
    ptrdiff_t head_stride;
    ptrdiff_t channel_stride; /* 0 means that a row's elements are adjacent, as blocks must be */
} nk_kv_rows_t;

typedef struct nk_kv_strided_t {
    size_t size; /* sizeof(nk_kv_strided_t) */
    nk_kv_rows_t keys;
    nk_kv_rows_t values;
    size_t segments;
    size_t tokens; /* along the token stride; below 2^32 */
    size_t kv_heads;

    /* A segment's slot is all the tokens, unless one of these two is given. With key_offsets, that of segment s is the
     * tokens [key_offsets[s], key_offsets[s + 1]). With `rows`, [segments][listed], it is the tokens that row s of
     * that list names, in that order. A negative entry takes a key's position, but no query sees it. A list of no
     * tokens still needs a `rows` that is not null.
     */
    const uint32_t *key_offsets;
    const int32_t *rows;
    size_t listed;

    const uint32_t *key_lengths; /* null, or for each segment how many of its slot's first tokens are keys */

    /* Null, or memory through which the parts of one call share out the keys of long sequences, if these have few
     * queries. Without it they share out only rows, and one query has few of those. Give all parts the same
     * nk_attention_shared_size bytes, and let no other call use them meanwhile. No part waits for another, and such a
     * part does not use its executor. Zero the memory before the first call. A call whose parts all succeed leaves it
     * ready for any later call, but after any other call it must be zeroed again.
     */
    void *shared;
    size_t shared_bytes;
} nk_kv_strided_t;

/* The bytes of cache->shared that suffice for these slots, whatever their key_lengths, and for up to `queries` tokens
 * in each segment. `attention` and `options` are those of the call. The keys, the values and the list are not read.
 */
nk_status_t nk_attention_shared_size(const nk_kv_strided_t *cache, const nk_attention_t *attention, size_t queries,
                                     const nk_options_t *options, size_t *bytes);

/* As nk_attention. Offsets that decrease or pass the last token, a length past its slot, and an entry of `rows` past
 * the last token are NK_ERROR_OUT_OF_RANGE.
 */
nk_status_t nk_attention_strided(const nk_matrix_t *queries, const nk_kv_strided_t *cache,
                                 const nk_attention_t *attention, const nk_output_t *output,
                                 const nk_output_t *log_sum_exp, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
