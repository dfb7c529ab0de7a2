/* Serving from a managed bf16 cache: prefill a prompt, fork it into two sequences that share its pages, and decode both
 * with a sliding window, releasing the pages behind it.
 *
 * At the end each sequence is computed again as one prefill in fresh pages, which must give the same bits.
 */
#include "require.h"

#include <math.h>
#include <nkernels/nkernels.h>

enum {
    HEADS = 4,
    KV_HEADS = 2,
    DEPTH = 32,
    PAIRS = DEPTH / 2,
    QUERY_WIDTH = HEADS * DEPTH,
    KV_WIDTH = KV_HEADS * DEPTH
};
enum { PAGE_SIZE = 16, PAGES = 8, SEQUENCES = 2, PROMPT = 37, LENGTH = 57, WINDOW = 20 };

/* A token's row of the fused projection. Queries and keys are adjacent, so one call turns both. */
typedef struct {
    float queries[QUERY_WIDTH], keys[KV_WIDTH], values[KV_WIDTH];
} token_t;

/* Stands in for a model. The sequences agree within the prompt. */
static token_t project(size_t sequence, size_t position) {
    const float seed = (float)(position + (position < PROMPT ? 0 : 100 * sequence));
    token_t token;
    for (int i = 0; i < QUERY_WIDTH; ++i) token.queries[i] = sinf(seed + (float)i);
    for (int i = 0; i < KV_WIDTH; ++i) {
        token.keys[i] = cosf(seed * (float)i);
        token.values[i] = sinf(seed * (float)i);
    }
    return token;
}

static nk_output_t floats(void *data, size_t rows, size_t columns, size_t stride) {
    return (nk_output_t){data, NK_TYPE_F32, 0, rows, columns, (ptrdiff_t)stride, 0};
}

static nk_matrix_t as_input(nk_output_t matrix) {
    return (nk_matrix_t){
        matrix.data, matrix.type, NK_STORAGE_STRIDED, matrix.rows, matrix.columns, matrix.row_stride, 0, 0};
}

static void rotate(token_t *tokens, const int64_t *positions, size_t rows) {
    float cosines[LENGTH][PAIRS], sines[LENGTH][PAIRS];
    const nk_output_t cosine_grid = floats(cosines, rows, PAIRS, sizeof *cosines);
    const nk_output_t sine_grid = floats(sines, rows, PAIRS, sizeof *sines);
    require(nk_rope_angles(positions, 10000, NULL, 1, &cosine_grid, &sine_grid, NULL));
    const nk_matrix_t cosine_input = as_input(cosine_grid), sine_input = as_input(sine_grid);
    const nk_output_t section = floats(tokens, rows, QUERY_WIDTH + KV_WIDTH, sizeof *tokens);
    const nk_rope_t rope = {.size = sizeof rope, .heads = HEADS + KV_HEADS};
    require(nk_rope(&section, &cosine_input, &sine_input, &rope, NULL));
}

/* Gives each sequence of the batch `count` more tokens. The model numbers those sequences from `first`. */
static void step(nk_kv_ledger_t *ledger, const nk_kv_pool_t *pool, const nk_kv_sequence_t *batch, size_t sequences,
                 size_t first, size_t count, void *results) {
    uint32_t offsets[SEQUENCES + 1] = {0};
    for (size_t index = 1; index <= sequences; ++index) offsets[index] = (uint32_t)(index * count);
    nk_kv_table_t table = {.size = sizeof table};
    nk_kv_plan_t plan = 0;
    require(nk_kv_ledger_plan(ledger, pool, batch, sequences, offsets, &table, &plan, NULL));

    token_t tokens[LENGTH];
    int64_t positions[LENGTH];
    const size_t rows = sequences * count;
    for (size_t row = 0; row < rows; ++row) {
        const size_t position = table.lengths[row / count] - count + row % count;
        tokens[row] = project(first + row / count, position);
        positions[row] = (int64_t)position;
    }
    rotate(tokens, positions, rows);

    const nk_matrix_t queries = as_input(floats(tokens->queries, rows, QUERY_WIDTH, sizeof *tokens));
    const nk_matrix_t keys = as_input(floats(tokens->keys, rows, KV_WIDTH, sizeof *tokens));
    const nk_matrix_t values = as_input(floats(tokens->values, rows, KV_WIDTH, sizeof *tokens));
    const nk_output_t output = floats(results, rows, QUERY_WIDTH, sizeof tokens->queries);
    const nk_attention_t attention = {.size = sizeof attention,
                                      .heads = HEADS,
                                      .segments = sequences,
                                      .band = NK_BAND_WINDOW,
                                      .keys_before = WINDOW - 1};
    /* A model makes these two calls for each layer, with that layer's pool and the same table. */
    require(nk_kv_append(pool, &table, &keys, &values, offsets, NULL));
    require(nk_attention_paged(&queries, pool, &table, &attention, &output, NULL, NULL));
    require(nk_kv_ledger_commit(ledger, plan, NULL));
}

int main(void) {
    nk_kv_pool_t pool = {.size = sizeof pool,
                         .pages = PAGES,
                         .page_size = PAGE_SIZE,
                         .type = NK_TYPE_BF16,
                         .kv_heads = KV_HEADS,
                         .key_depth = DEPTH,
                         .value_depth = DEPTH};
    size_t page_bytes = 0;
    require(nk_kv_page_bytes(&pool, &page_bytes));
    pool.data = allocate(PAGES, page_bytes);
    nk_kv_ledger_t *ledger = NULL;
    require(nk_kv_ledger_create(&pool, 1, &ledger, NULL));

    /* The prompt fills two pages, which stay shared, and a part of a third, which the first decoding step copies. */
    static float prefilled[LENGTH][QUERY_WIDTH], decoded[LENGTH][SEQUENCES][QUERY_WIDTH];
    nk_kv_sequence_t batch[SEQUENCES];
    require(nk_kv_ledger_add(ledger, NULL, &batch[0], NULL));
    step(ledger, &pool, batch, 1, 0, PROMPT, prefilled);
    require(nk_kv_ledger_add(ledger, &batch[0], &batch[1], NULL));

    for (size_t position = PROMPT; position < LENGTH; ++position) {
        for (size_t sequence = 0; sequence < SEQUENCES; ++sequence)
            require(nk_kv_ledger_keep(ledger, batch[sequence], position - (WINDOW - 1), SIZE_MAX, NULL));
        step(ledger, &pool, batch, SEQUENCES, 0, 1, decoded[position]);
    }
    const size_t used = PAGES - nk_kv_ledger_free_pages(ledger);

    int same = 1;
    for (size_t sequence = 0; sequence < SEQUENCES; ++sequence) {
        nk_kv_sequence_t fresh = 0;
        require(nk_kv_ledger_add(ledger, NULL, &fresh, NULL));
        step(ledger, &pool, &fresh, 1, sequence, LENGTH, prefilled);
        require(nk_kv_ledger_remove(ledger, fresh, NULL));
        for (size_t position = PROMPT; position < LENGTH; ++position)
            for (size_t i = 0; i < QUERY_WIDTH; ++i) same &= prefilled[position][i] == decoded[position][sequence][i];
    }
    printf("%d sequences of %d tokens in %zu pages of %zu bytes: decode and prefill %s\n", SEQUENCES, LENGTH, used,
           page_bytes, same ? "agree" : "differ");
    nk_kv_ledger_destroy(ledger);
    free(pool.data);
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
