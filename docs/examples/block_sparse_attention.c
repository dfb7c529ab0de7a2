/* Block-sparse causal attention for one head, built from tiles: each block of queries sees the first block of keys,
 * every fourth block back from itself, and the block before itself.
 *
 * The result is checked against nk_attention with the same pattern as a mask, and timed beside nk_attention on just the
 * visible blocks. Keys and values are packed beforehand for both.
 */
#include "require.h"

#include <math.h>
#include <nkernels/nkernels.h>
#include <string.h>
#include <time.h>

enum { DEPTH = 128, BLOCK = 128, BLOCKS = 8, TOKENS = BLOCKS * BLOCK, BLOCK_FLOATS = BLOCK * DEPTH, REPEATS = 5 };

static float queries[BLOCKS][BLOCK_FLOATS], keys[BLOCKS][BLOCK_FLOATS], values[BLOCKS][BLOCK_FLOATS];
static float tiled[BLOCKS][BLOCK_FLOATS], fused[BLOCKS][BLOCK_FLOATS];

static int sees(size_t query_block, size_t key_block) {
    if (key_block > query_block) return 0;
    return key_block == 0 || query_block - key_block == 1 || (query_block - key_block) % 4 == 0;
}

static nk_matrix_t input(const void *data, size_t rows, size_t columns) {
    const ptrdiff_t stride = (ptrdiff_t)(columns * sizeof(float));
    return (nk_matrix_t){.data = data, .type = NK_TYPE_F32, .rows = rows, .columns = columns, .row_stride = stride};
}

static nk_output_t output(void *data, size_t rows, size_t columns) {
    const ptrdiff_t stride = (ptrdiff_t)(columns * sizeof(float));
    return (nk_output_t){.data = data, .type = NK_TYPE_F32, .rows = rows, .columns = columns, .row_stride = stride};
}

/* The caller frees the view's data. */
static nk_matrix_t pack_tile(nk_matrix_t tile) {
    size_t bytes = 0;
    require(nk_pack_size(tile.type, tile.rows, tile.columns, &bytes));
    void *packed = allocate(bytes, 1);
    require(nk_pack(&tile, NK_TYPE_NONE, 0, packed, bytes, NULL));
    require(nk_packed_view(packed, &tile));
    return tile;
}

static void attend_by_tiles(size_t block, const nk_matrix_t *key_tiles, const nk_matrix_t *value_tiles) {
    static float scores[BLOCK][BLOCK], accumulator[BLOCK][DEPTH];
    float maxima[BLOCK], sums[BLOCK] = {0}, alphas[BLOCK];
    for (size_t row = 0; row < BLOCK; ++row) maxima[row] = -INFINITY;
    const nk_matrix_t query_tile = input(queries[block], BLOCK, DEPTH);
    const nk_matrix_t scores_in = input(scores, BLOCK, BLOCK), accumulator_in = input(accumulator, BLOCK, DEPTH);
    const nk_output_t scores_out = output(scores, BLOCK, BLOCK), accumulator_out = output(accumulator, BLOCK, DEPTH);
    const nk_output_t result = output(tiled[block], BLOCK, DEPTH);

    require(nk_tile_zero(&accumulator_out, NULL));
    for (size_t key_block = 0; key_block < BLOCKS; ++key_block) {
        if (!sees(block, key_block)) continue;
        const int64_t position = (int64_t)(block - key_block) * BLOCK; /* of the first query, from the first key */
        require(nk_tile_zero(&scores_out, NULL));
        require(nk_tile_multiply_add(&query_tile, &key_tiles[key_block], &scores_out, NULL));
        require(nk_tile_scale_band(&scores_out, 1 / sqrtf(DEPTH), position, SIZE_MAX, 0, NULL));
        require(nk_tile_softmax_step(&scores_in, maxima, sums, &scores_out, alphas, NULL)); /* scores become weights */
        require(nk_tile_multiply_rows(&accumulator_out, alphas, NULL));
        require(nk_tile_multiply_add(&scores_in, &value_tiles[key_block], &accumulator_out, NULL));
    }
    require(nk_tile_write_results(&accumulator_in, maxima, sums, &result, NULL, NULL));
}

static void *pack_cache(const void *key_rows, const void *value_rows, const uint32_t *offsets, size_t segments) {
    const size_t rows = offsets[segments];
    const nk_matrix_t key_matrix = input(key_rows, rows, DEPTH), value_matrix = input(value_rows, rows, DEPTH);
    size_t bytes = 0;
    require(nk_attention_pack_size(NK_TYPE_F32, 1, DEPTH, DEPTH, rows, segments, &bytes));
    void *packed = allocate(bytes, 1);
    require(
        nk_attention_pack(&key_matrix, &value_matrix, 1, offsets, NULL, segments, NK_TYPE_F32, packed, bytes, NULL));
    return packed;
}

/* One segment for each block of queries, with copies of the blocks that it sees. Its own comes last, so the causal band
 * cuts only that one.
 */
static void *pack_visible_blocks(void) {
    static float seen_keys[BLOCKS * BLOCKS][BLOCK_FLOATS], seen_values[BLOCKS * BLOCKS][BLOCK_FLOATS];
    uint32_t offsets[BLOCKS + 1] = {0}, count = 0;
    for (size_t block = 0; block < BLOCKS; ++block) {
        for (size_t key_block = 0; key_block < BLOCKS; ++key_block) {
            if (!sees(block, key_block)) continue;
            memcpy(seen_keys[count], keys[key_block], sizeof *keys);
            memcpy(seen_values[count++], values[key_block], sizeof *values);
        }
        offsets[block + 1] = count * BLOCK;
    }
    return pack_cache(seen_keys, seen_values, offsets, BLOCKS);
}

static void attend_fused(const void *packed, size_t segments, const nk_matrix_t *mask) {
    const nk_attention_t attention = {
        .size = sizeof attention, .heads = 1, .segments = segments, .band = NK_BAND_CAUSAL, .mask = mask};
    const nk_matrix_t all_queries = input(queries, TOKENS, DEPTH);
    const nk_output_t result = output(fused, TOKENS, DEPTH);
    require(nk_attention(&all_queries, packed, &attention, &result, NULL, NULL));
}

static void attend_masked(void) {
    static uint8_t visible[TOKENS][TOKENS];
    for (size_t query = 0; query < TOKENS; ++query)
        for (size_t key = 0; key < TOKENS; ++key) visible[query][key] = (uint8_t)sees(query / BLOCK, key / BLOCK);
    const nk_matrix_t mask = {
        .data = visible, .type = NK_TYPE_U8, .rows = TOKENS, .columns = TOKENS, .row_stride = TOKENS};
    void *packed = pack_cache(keys, values, (const uint32_t[]){0, TOKENS}, 1);
    attend_fused(packed, 1, &mask);
    free(packed);
}

/* Each result is a mean of at most 512 values within [-1, 1], and each of its f32 additions rounds by at most 2^-24. */
static int results_agree(void) {
    for (size_t block = 0; block < BLOCKS; ++block)
        for (size_t i = 0; i < BLOCK_FLOATS; ++i)
            if (!(fabsf(tiled[block][i] - fused[block][i]) <= 1e-4F)) return 0;
    return 1;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static float noise(void) { return (float)(rand() % 2001 - 1000) / 1000; }

int main(void) {
    nk_matrix_t key_tiles[BLOCKS], value_tiles[BLOCKS];
    for (size_t block = 0; block < BLOCKS; ++block) {
        for (size_t i = 0; i < BLOCK_FLOATS; ++i) {
            queries[block][i] = 3 * noise();
            keys[block][i] = noise();
            values[block][i] = noise();
        }
        nk_matrix_t transposed = input(values[block], DEPTH, BLOCK);
        transposed.row_stride = sizeof(float);
        transposed.column_stride = DEPTH * sizeof(float);
        key_tiles[block] = pack_tile(input(keys[block], BLOCK, DEPTH));
        value_tiles[block] = pack_tile(transposed);
    }
    void *visible_blocks = pack_visible_blocks();

    double tiled_time = INFINITY, fused_time = INFINITY;
    for (int repeat = 0; repeat < REPEATS; ++repeat) {
        const double start = milliseconds();
        for (size_t block = 0; block < BLOCKS; ++block) attend_by_tiles(block, key_tiles, value_tiles);
        const double middle = milliseconds();
        attend_fused(visible_blocks, BLOCKS, NULL);
        fused_time = fmin(fused_time, milliseconds() - middle);
        tiled_time = fmin(tiled_time, middle - start);
    }
    int right = results_agree();
    attend_masked();
    right = right && results_agree();
    printf("tiles %.2f ms, fused %.2f ms: %.2fx; the results %s\n", tiled_time, fused_time, tiled_time / fused_time,
           right ? "agree" : "differ");

    free(visible_blocks);
    for (size_t block = 0; block < BLOCKS; ++block) {
        free((void *)key_tiles[block].data);
        free((void *)value_tiles[block].data);
    }
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
