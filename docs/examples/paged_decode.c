/* Serving from a paged bf16 cache: prefill a prompt, fork it into two sequences that share its pages, and decode both.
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
enum { PAGE_SIZE = 16, PAGES = 16, PAGES_PER_SEQUENCE = 4, SEQUENCES = 2, PROMPT = 37, LENGTH = 57 };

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

/* Gives each of the table's sequences its last `count` tokens, which its length counts already. The sequences are
 * numbered from `first`.
 */
static void step(const nk_kv_pool_t *pool, const nk_kv_table_t *table, size_t first, size_t count, void *results) {
    token_t tokens[LENGTH];
    int64_t positions[LENGTH];
    const size_t rows = table->sequences * count;
    for (size_t row = 0; row < rows; ++row) {
        const size_t position = table->lengths[row / count] - count + row % count;
        tokens[row] = project(first + row / count, position);
        positions[row] = (int64_t)position;
    }
    rotate(tokens, positions, rows);

    const nk_matrix_t queries = as_input(floats(tokens->queries, rows, QUERY_WIDTH, sizeof *tokens));
    const nk_matrix_t keys = as_input(floats(tokens->keys, rows, KV_WIDTH, sizeof *tokens));
    const nk_matrix_t values = as_input(floats(tokens->values, rows, KV_WIDTH, sizeof *tokens));
    const nk_output_t output = floats(results, rows, QUERY_WIDTH, sizeof tokens->queries);
    const nk_attention_t attention = {
        .size = sizeof attention, .heads = HEADS, .segments = table->sequences, .band = NK_BAND_CAUSAL};
    require(nk_kv_append(pool, table, &keys, &values, NULL, NULL));
    require(nk_attention_paged(&queries, pool, table, &attention, &output, NULL, NULL));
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

    /* The prompt fills pages 0 and 1, which are shared, and a part of page 2, which the second sequence copies. */
    int32_t page_ids[SEQUENCES][PAGES_PER_SEQUENCE] = {{0, 1, 2, 4}, {0, 1, 3, 5}};
    uint32_t lengths[SEQUENCES] = {PROMPT, PROMPT};
    nk_kv_table_t table = {sizeof table, 1, lengths, page_ids[0], PAGES_PER_SEQUENCE};
    static float prefilled[LENGTH][QUERY_WIDTH], decoded[LENGTH][SEQUENCES][QUERY_WIDTH];
    step(&pool, &table, 0, PROMPT, prefilled);
    require(nk_kv_copy_page(&pool, 2, 3));

    table.sequences = SEQUENCES;
    for (size_t position = PROMPT; position < LENGTH; ++position) {
        for (size_t sequence = 0; sequence < SEQUENCES; ++sequence) ++lengths[sequence];
        step(&pool, &table, 0, 1, decoded[position]);
    }

    const nk_kv_table_t fresh = {sizeof fresh, 1, lengths, (const int32_t[]){15, 9, 12, 7}, PAGES_PER_SEQUENCE};
    int same = 1;
    for (size_t sequence = 0; sequence < SEQUENCES; ++sequence) {
        step(&pool, &fresh, sequence, LENGTH, prefilled);
        for (size_t position = PROMPT; position < LENGTH; ++position)
            for (size_t i = 0; i < QUERY_WIDTH; ++i) same &= prefilled[position][i] == decoded[position][sequence][i];
    }
    printf("%d sequences of %d tokens in 6 pages of %zu bytes: decode and prefill %s\n", SEQUENCES, LENGTH, page_bytes,
           same ? "agree" : "differ");
    free(pool.data);
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
