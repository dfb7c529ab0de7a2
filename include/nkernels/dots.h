/* Dot products of every row of one matrix with every row of another: C = A x B^T.
 *
 * The type of C chooses the accumulator:
 *
 *     A       B            C
 *     f64     f64          f64
 *     f32     f32          f64, or f32 at twice the speed
 *     bf16    bf16         f32
 *     f16     f16          f32
 *     f32     bf16, f16    f32; A is not rounded
 *     i8      i8           i32, exact, to depth 131,071
 *     u8      u8           u32, exact, to depth 66,051
 *     u8, i8  i8, u8       i32, exact, to depth 65,793
 *
 * On one CPU path the bits of a result depend on its two rows alone: not on the other rows, the threads, the strides,
 * the caller's floating-point mode or whether B was packed. Integer results are the same on every path.
 */
#ifndef NKERNELS_DOTS_H
#define NKERNELS_DOTS_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `a` is [rows, depth], `b` is [columns, depth] and `c` is [rows, columns]. A `b` that is not a pack is packed on the
 * fly. Flags: NK_FLAG_ACCUMULATE, with which integer results wrap around.
 */
nk_status_t nk_dots(const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c, const nk_options_t *options);

/* The rows of `vectors`, [count, depth], with each other. Writes the upper triangle of `c`, [count, count], with its
 * diagonal, and leaves the rest. Flags: NK_FLAG_MIRROR.
 */
nk_status_t nk_dots_symmetric(const nk_matrix_t *vectors, const nk_output_t *c, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
