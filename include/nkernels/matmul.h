/* The matrix products of a model's layers: y = activation(x w^T + LoRA + bias), for plain or encoded weights.
 *
 * `x` is [rows, depth] and `w` [columns, depth]; each is strided, packed or encoded, of any type. `y` is f32, bf16 or
 * f16. Sums are f32 (f64 against f64 weights), and weights are never expanded in memory. A pack gives the bits of its
 * source. On one path, a row's bits do not depend on the other rows or on the threads; the one exception is an x_format
 * with a computed scale for the whole tensor.
 *
 * Parts share out the columns. Flags: NK_FLAG_ACCUMULATE, which adds the finished value to what `y` holds, and
 * NK_FLAG_ROUND_TO_BF16.
 */
#ifndef NKERNELS_MATMUL_H
#define NKERNELS_MATMUL_H

#include <nkernels/encoded.h>
#include <nkernels/layers.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nk_precision_t;
enum {
    NK_PRECISION_EXACT = 0, /* the bits of nk_dots on f32 rows; encoded weights count as dequantized to f32 */

    /* Against GGUF blocks, first rounds `x` as nk_quantize does to affine i8 without zeros, in the type's left_block.
     * An `x` that is encoded so already, in blocks of any multiple of 32, is used as it is: quantize it once for
     * several calls or threads. An infinity makes its row NaN. An MXFP4 scale byte below 2 counts as 0, and a scale
     * above 2^100 may give NaN. Other weights are multiplied exactly all the same.
     */
    NK_PRECISION_INT8 = 1,

    /* Rounds `x` in that way wherever integer instructions can then take the weights without any change to them:
     *
     *   weights                                              blocks of `x`
     *   GGUF blocks                                          as at NK_PRECISION_INT8, with the same bits
     *   affine, a scale for each row                         256
     *   affine, blocks of any multiple of 32                 the largest of 32, 64, 128 and 256 that divides theirs
     *   e2m1 under MX or NVFP4 scaling, in the usual blocks  32
     *
     * That includes weights which w_format rounds so. An MX scale byte below 2 counts as 0, and a weight above 2^100
     * may give an infinity or NaN. Other weights are multiplied exactly. Unlike NK_PRECISION_INT8, this precision is
     * not fixed: a later version may round `x` against more kinds of weights, or in other blocks.
     */
    NK_PRECISION_FAST = 2
};

typedef struct nk_matmul_t {
    size_t size; /* sizeof(nk_matmul_t) */
    nk_precision_t precision;
    nk_activation_t activation;

    /* Null, or strided [1, columns] of 8 bits or more; in a grouped call, also [experts, columns]. */
    const nk_matrix_t *bias;

    /* Null, or a scaled or affine format to which that operand is rounded on the fly, as by nk_quantize: with a
     * computed global scale unless one is given, and with zeros for u4 and u8 only. A tensor is all of `x`, or one
     * expert, or with NK_FLAG_BANK_SCALE a whole bank; finding its scale takes one pass on the calling thread.
     */
    const nk_format_t *x_format;
    const nk_format_t *w_format;

    /* LoRA: a row with adapter i adds lora_scales[i] (x lora_a[i]^T) lora_b[i]^T, from its unrounded x. Like weights,
     * lora_a[i] is [rank, depth] and lora_b[i] is [columns, rank], strided or packed (not as f64); ranks may differ.
     * Null scales are 1. `lora_ids` has an entry for each row, or -1 for no adapter; null gives every row adapter 0.
     * Not in a grouped call.
     */
    size_t adapters;
    const nk_matrix_t *lora_a;
    const nk_matrix_t *lora_b;
    const float *lora_scales;
    const int32_t *lora_ids;
} nk_matmul_t;

/* Writes `y`, [rows, columns]. Here and below, null `matmul` is one whose fields are zero. This call also takes
 * NK_FLAG_GRID_OF_PARTS, with which a part prepares or rounds only some rows of `x`.
 */
nk_status_t nk_matmul(const nk_matrix_t *x, const nk_matrix_t *w, const nk_matmul_t *matmul, const nk_output_t *y,
                      const nk_options_t *options);

/* A mixture of experts. `bank` is [experts x columns, depth]: the experts' weights one after the other, so their number
 * follows from the columns of `y`. `ids` is i32 [rows, slots]. A slot gets what nk_matmul gives with its expert, or
 * zeros for the id -1; any other id outside the bank is NK_ERROR_OUT_OF_RANGE. Unused experts are not read.
 *
 * `x` has `rows` rows, or one for each row x slots + slot. With null `weights`, `y` has one for each slot. With f32
 * `weights`, [rows, slots], `y` has `rows` rows: the sums of weight x result, in slot order, over the slots that are
 * not -1. Scratch then holds the results of all the slots in f32.
 *
 * This call also takes NK_FLAG_BANK_SCALE, which needs a w_format. The bank is then rounded as nk_quantize rounds it
 * with one slab, so a computed tensor scale or global scale reads every expert, used or not.
 */
nk_status_t nk_grouped_matmul(const nk_matrix_t *x, const nk_matrix_t *bank, const nk_matrix_t *ids,
                              const nk_matrix_t *weights, const nk_matmul_t *matmul, const nk_output_t *y,
                              const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
