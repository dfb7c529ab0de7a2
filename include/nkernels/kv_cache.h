/* A paged KV cache. The caller owns a pool of pages and a table that says which pages make each sequence; the library
 * keeps no state. Position s of sequence b is slot s % page_size of page page_ids[b * pages_per_sequence + s /
 * page_size].
 *
 * Sequences share a prefix by naming the same pages. Truncating one is lowering its length. Before appending to a page
 * that is shared and partly filled, copy it. Pages need no initializing: slots past a length have no effect.
 *
 * A step raises the lengths by its new tokens, and then passes the same table and offsets to nk_kv_append and to
 * nk_attention_paged. A call checks the entries for the positions that it writes, or that its band reaches, and one
 * outside [0, pages) is NK_ERROR_OUT_OF_RANGE. The others may hold anything, so pages behind a window can be reused.
 *
 * kv_ledger.h does this bookkeeping for callers that do not want to.
 */
#ifndef NKERNELS_KV_CACHE_H
#define NKERNELS_KV_CACHE_H

#include <nkernels/attention.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A page's bytes are opaque, but the same on every CPU and free of pointers. Any address works; 64 is fastest. */
typedef struct nk_kv_pool_t {
    size_t size; /* sizeof(nk_kv_pool_t) */
    void *data;  /* pages x nk_kv_page_bytes; nk_attention_paged only reads it */
    size_t pages;
    size_t page_size; /* in tokens: a positive multiple of 16 */
    nk_type_t type;   /* f32, bf16, f16, e4m3 or i8 */
    int32_t reserved; /* 0 */
    size_t kv_heads;
    size_t key_depth;
    size_t value_depth;
} nk_kv_pool_t;

typedef struct nk_kv_table_t {
    size_t size; /* sizeof(nk_kv_table_t) */
    size_t sequences;
    const uint32_t *lengths; /* in tokens, for each sequence: at most pages_per_sequence x page_size */
    const int32_t *page_ids; /* [sequences, pages_per_sequence] */
    size_t pages_per_sequence;
} nk_kv_table_t;

/* The bytes of one page. Ignores pool->data and pool->pages. */
nk_status_t nk_kv_page_bytes(const nk_kv_pool_t *pool, size_t *bytes);

/* Stores the rows [token_offsets[b], token_offsets[b + 1]) of `keys` and `values` as the last tokens of sequence b,
 * converted as by nk_attention_pack. The table's lengths already count them. The last offset is the number of rows;
 * null offsets give every sequence equally many. Writing one page through two entries is NK_ERROR_OVERLAP; a sharer of
 * the page that does not append goes unnoticed.
 */
nk_status_t nk_kv_append(const nk_kv_pool_t *pool, const nk_kv_table_t *table, const nk_matrix_t *keys,
                         const nk_matrix_t *values, const uint32_t *token_offsets, const nk_options_t *options);

/* Makes page `target` a copy of page `source`. */
nk_status_t nk_kv_copy_page(const nk_kv_pool_t *pool, size_t source, size_t target);

/* nk_attention, with the table's sequences as its segments, and the same bits. Prefill and decode may share a batch. */
nk_status_t nk_attention_paged(const nk_matrix_t *queries, const nk_kv_pool_t *pool, const nk_kv_table_t *table,
                               const nk_attention_t *attention, const nk_output_t *output,
                               const nk_output_t *log_sum_exp, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
