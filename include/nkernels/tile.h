/* Tiles: the steps of attention as separate calls, for writing a variant that nk_attention lacks.
 *
 * A tile is a strided matrix of any size, f32 unless a call says otherwise. An nk_output_t that is not described as
 * written is changed in place. A float pointer has one entry for each row. All calls run on the calling thread: of the
 * options they use only the error buffer, and refuse parts.
 *
 * Online softmax keeps a maximum and a sum for each row, from -infinity and 0, and an accumulator, from zeros:
 *
 *     for each tile of keys:
 *         nk_tile_zero(scores); nk_tile_multiply_add(queries, keys, scores)
 *         nk_tile_masked_softmax_step(scores, scale, ..., maxima, sums, weights, alphas)
 *         nk_tile_multiply_rows(accumulator, alphas); nk_tile_multiply_add(weights, transposed values, accumulator)
 *     nk_tile_write_results(accumulator, maxima, sums, output, log_sum_exp)
 */
#ifndef NKERNELS_TILE_H
#define NKERNELS_TILE_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* c += a x b^T, where `a` is [m, k] and `b` [n, k], strided or packed. For a x b, describe `b` transposed. A weight of
 * 0 against a value that is not finite gives NaN.
 *
 * Into f32, each of `a` and `b` is f32, bf16 or f16. The three may also have any types that nk_dots takes, with its
 * limits on the depth: such as f64 into f64, i8 x i8, i8 x u8 or u8 x i8 into i32, and u8 x u8 into u32. Integer sums
 * are exact, and wrap around when they are added to `c`.
 */
nk_status_t nk_tile_multiply_add(const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c,
                                 const nk_options_t *options);

/* Writes `target`, converting between any two element types as nk_convert does. */
nk_status_t nk_tile_copy(const nk_matrix_t *source, const nk_output_t *target, const nk_options_t *options);

/* Writes zeros of any type. */
nk_status_t nk_tile_zero(const nk_output_t *tile, const nk_options_t *options);

/* Writes `value` to every element, of any type. It is rounded as nk_convert rounds an f64, also to i32, u32 and i64. */
nk_status_t nk_tile_fill(const nk_output_t *tile, double value, const nk_options_t *options);

/* Multiplies by `scale`, and sets what lies outside a band to -infinity. Row r is at column p = position + r, and keeps
 * the columns from p - keys_before to p + keys_after; SIZE_MAX is unbounded.
 */
nk_status_t nk_tile_scale_band(const nk_output_t *scores, float scale, int64_t position, size_t keys_before,
                               size_t keys_after, const nk_options_t *options);

/* Multiplies by `scale`, and applies a mask of the same shape or of one row. In u8, i8 or u1, a 0 gives -infinity. In
 * f64, f32, bf16 or f16 the mask is added, and -infinity gives -infinity even for a NaN score.
 */
nk_status_t nk_tile_scale_mask(const nk_output_t *scores, float scale, const nk_matrix_t *mask,
                               const nk_options_t *options);

/* maxima[r] becomes the largest of base[r] and row r, or NaN if any of them is. `base` may be `maxima` itself, or null
 * for -infinity.
 */
nk_status_t nk_tile_row_max(const nk_matrix_t *tile, const float *base, float *maxima, const nk_options_t *options);

/* Writes the sum of each row. The order of its additions depends on the path alone. */
nk_status_t nk_tile_row_sum(const nk_matrix_t *tile, float *sums, const nk_options_t *options);

/* x becomes exp(x - bases[r]), and -infinity becomes 0 even where the base is -infinity. The relative error is below
 * 2^-22 (1 + |x - base|), and results below 2^-125 may become 0.
 */
nk_status_t nk_tile_exp_difference(const nk_output_t *tile, const float *bases, const nk_options_t *options);

/* Multiplies row r by factors[r]. */
nk_status_t nk_tile_multiply_rows(const nk_output_t *tile, const float *factors, const nk_options_t *options);

/* Divides row r by divisors[r]. A divisor of 0 makes its row zeros. */
nk_status_t nk_tile_divide_rows(const nk_output_t *tile, const float *divisors, const nk_options_t *options);

/* One step of online softmax on scaled, masked scores s. With m' = max(m, max s), it writes the weights exp(s - m') in
 * f32, bf16 or f16 and alphas = exp(m - m'), and updates maxima to m' and sums to alpha sum + the weights before their
 * rounding. A row that is masked so far gets weights of 0 and an alpha of 1. `weights` may be exactly `scores`.
 */
nk_status_t nk_tile_softmax_step(const nk_matrix_t *scores, float *maxima, float *sums, const nk_output_t *weights,
                                 float *alphas, const nk_options_t *options);

/* The same step on raw scores, which stay as they are unless `weights` is exactly `scores`. It has the bits of
 * nk_tile_scale_mask, then nk_tile_scale_band with a scale of 1, then nk_tile_softmax_step. `mask` may be null for
 * none, and SIZE_MAX on both sides is no band.
 */
nk_status_t nk_tile_masked_softmax_step(const nk_matrix_t *scores, float scale, int64_t position, size_t keys_before,
                                        size_t keys_after, const nk_matrix_t *mask, float *maxima, float *sums,
                                        const nk_output_t *weights, float *alphas, const nk_options_t *options);

/* Writes each row of the accumulator over its sum, or zeros where that is 0, to `output` in f32, bf16 or f16. Unless it
 * is null, `log_sum_exp`, [rows, 1], gets maximum + log(sum); `maxima` is needed only for that.
 */
nk_status_t nk_tile_write_results(const nk_matrix_t *accumulator, const float *maxima, const float *sums,
                                  const nk_output_t *output, const nk_output_t *log_sum_exp,
                                  const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
