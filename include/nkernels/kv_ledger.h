/* A managed KV cache. A ledger hands the pages of a pool (kv_cache.h) to growing sequences, and writes their tables.
 * Forked sequences share their pages, and one that writes to a shared page first gets a copy of it.
 *
 * The memory of the pages stays the caller's, and the ledger keeps no pointer to it. It is one block of layers x pages
 * x nk_kv_page_bytes, in which the pool of each layer follows that of the layer before. Calls here take the pool of
 * layer 0, which must have the shape and the type that the ledger was made for. A page id names the same tokens in
 * every layer.
 *
 * There are two ways to add tokens:
 *
 *     One layer at a time    nk_kv_ledger_append, then nk_kv_ledger_table for nk_attention_paged.
 *     All layers or none     nk_kv_ledger_plan; for each layer nk_kv_append and nk_attention_paged; then
 *                            nk_kv_ledger_commit.
 *
 * A call that fails changes no sequence. The ledger's lists come from malloc, and a refusal is NK_ERROR_OUT_OF_MEMORY.
 * Calls that take a const ledger may run at once; any other needs the ledger to itself. No call takes flags or parts.
 */
#ifndef NKERNELS_KV_LEDGER_H
#define NKERNELS_KV_LEDGER_H

#include <nkernels/kv_cache.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nk_kv_ledger_t nk_kv_ledger_t;

/* A ledger numbers its sequences from 0, and uses no number twice. One that it lacks is NK_ERROR_OUT_OF_RANGE. */
typedef uint64_t nk_kv_sequence_t;

/* Names one plan of a ledger. It is never 0. */
typedef uint64_t nk_kv_plan_t;

/* Makes a ledger for one or more layers of pools like `pool`, with fewer than 2^31 pages each. Ignores pool->data. */
nk_status_t nk_kv_ledger_create(const nk_kv_pool_t *pool, size_t layers, nk_kv_ledger_t **ledger,
                                const nk_options_t *options);

/* Frees the ledger and its sequences. A null ledger is ignored. */
void nk_kv_ledger_destroy(nk_kv_ledger_t *ledger);

/* The pages that no sequence holds; 0 for a null ledger. */
size_t nk_kv_ledger_free_pages(const nk_kv_ledger_t *ledger);

/* Starts a sequence: an empty one if `parent` is null, and otherwise a fork with that sequence's tokens and pages. */
nk_status_t nk_kv_ledger_add(nk_kv_ledger_t *ledger, const nk_kv_sequence_t *parent, nk_kv_sequence_t *sequence,
                             const nk_options_t *options);

/* Lets go of the pages that hold none of a sequence's positions [first, end). It allocates nothing.
 *
 * `end` truncates every layer that is longer; SIZE_MAX truncates none. `first` releases the pages behind a sliding
 * window, but none that a layer has yet to fill; 0 releases none. Positions and lengths stay as they were, and tables
 * have -1 for the released pages, so attention whose band reaches one is NK_ERROR_OUT_OF_RANGE. So is an `end` that
 * lies in a released page, unless it is 0, which empties the sequence. So is a `first` after `end`.
 */
nk_status_t nk_kv_ledger_keep(nk_kv_ledger_t *ledger, nk_kv_sequence_t sequence, size_t first, size_t end,
                              const nk_options_t *options);

/* Ends a sequence, and lets go of its pages. It allocates nothing. */
nk_status_t nk_kv_ledger_remove(nk_kv_ledger_t *ledger, nk_kv_sequence_t sequence, const nk_options_t *options);

/* Writes the arrays of an nk_kv_table_t for one layer of `count` sequences: `lengths` has `count` entries, and
 * `page_ids` is [count, pages_per_sequence], padded with -1. Rows that are too short are NK_ERROR_BUFFER_TOO_SMALL.
 * With null `page_ids` it writes only the lengths, from which the width follows.
 *
 * The table holds until one of its sequences changes. To read a sequence while another thread edits it, read a fork.
 */
nk_status_t nk_kv_ledger_table(const nk_kv_ledger_t *ledger, size_t layer, const nk_kv_sequence_t *sequences,
                               size_t count, uint32_t *lengths, int32_t *page_ids, size_t pages_per_sequence,
                               const nk_options_t *options);

/* nk_kv_append to one layer of `count` sequences, with the pages that it needs. Each layer has its own length, and the
 * first to reach a page takes it for all. The time does not depend on the tokens that the sequences have already.
 *
 * Too few free pages are NK_ERROR_BUFFER_TOO_SMALL, a sequence that comes twice is NK_ERROR_OVERLAP, and a length of
 * 2^32 is NK_ERROR_SIZE_OVERFLOW. Takes an executor and a progress callback.
 */
nk_status_t nk_kv_ledger_append(nk_kv_ledger_t *ledger, const nk_kv_pool_t *pool, size_t layer,
                                const nk_kv_sequence_t *sequences, size_t count, const nk_matrix_t *keys,
                                const nk_matrix_t *values, const uint32_t *token_offsets, const nk_options_t *options);

/* Plans a step in which sequences[b] gains token_offsets[b + 1] - token_offsets[b] tokens in every layer, and copies
 * the shared pages that it will write. It fails as nk_kv_ledger_append does, and with NK_ERROR_SHAPE_MISMATCH if the
 * layers of a sequence differ in length. `token_offsets` may not be null. `plan` gets the name by which to commit.
 *
 * `table` gets the sequences as they will be, to pass with the same offsets to nk_kv_append and nk_attention_paged.
 * Its arrays are the ledger's, and last until another plan succeeds, or until an append or the ledger's end.
 *
 * No sequence changes before the commit, so to give a step up, do not commit it. The plan lapses when a fork, keep,
 * remove or other plan succeeds, and at any append; its table must not be written through after that.
 */
nk_status_t nk_kv_ledger_plan(nk_kv_ledger_t *ledger, const nk_kv_pool_t *pool, const nk_kv_sequence_t *sequences,
                              size_t count, const uint32_t *token_offsets, nk_kv_table_t *table, nk_kv_plan_t *plan,
                              const nk_options_t *options);

/* The plan that has neither lapsed nor been committed; 0 if there is none, or for a null ledger. */
nk_kv_plan_t nk_kv_ledger_current_plan(const nk_kv_ledger_t *ledger);

/* Gives the sequences the planned tokens, which every layer must have stored. It allocates nothing. Any plan but the
 * current one is NK_ERROR_INVALID_OPTION, and leaves that in force.
 */
nk_status_t nk_kv_ledger_commit(nk_kv_ledger_t *ledger, nk_kv_plan_t plan, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
