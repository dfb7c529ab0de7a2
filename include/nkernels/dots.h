/* Dot products of every row of one matrix with every row of another: C = A x B^T.
 *
 * The type of C chooses the accumulator:
 *
 *     A                 B                 C
 *     f64               f64, f32          f64
 *     f32               f64               f64
 *     f32               f32               f64, or f32 at twice the speed
 *     f32               any narrower      f32; A is not rounded
 *     bf16, f16, eXmY   the same as A     f32
 *     i8                i8, u8, i4, u4, u1   i32, exact
 *     u8                i8                i32, exact
 *     i4                i4                i32, exact
 *     u8, u4, u1        the same as A     u32, exact
 *
 * A depth at which an exact sum could overflow is refused: over 131,071 for i8 x i8, 66,051 for u8 x u8 and 65,793 for
 * one of each. nk_kernel_info gives every limit.
 *
 * On one CPU path the bits of a result depend on its two rows alone: not on the other rows, the threads, the strides,
 * the caller's floating-point mode or whether B was packed. Only a NaN's sign and payload may vary. Integer results
 * are the same on every path.
 */
#ifndef NKERNELS_DOTS_H
#define NKERNELS_DOTS_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `a` is [rows, depth], `b` is [columns, depth] and `c` is [rows, columns]. A `b` that is not a pack is packed on the
 * fly. Flags: NK_FLAG_ACCUMULATE, with which integer results wrap around; NK_FLAG_COMPENSATED; NK_FLAG_SIGNED_BITS;
 * NK_FLAG_GRID_OF_PARTS.
 */
nk_status_t nk_dots(const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c, const nk_options_t *options);

/* The rows of `vectors`, [count, depth], with each other. Writes the upper triangle of `c`, [count, count], with its
 * diagonal, and leaves the rest. Flags: NK_FLAG_MIRROR, NK_FLAG_COMPENSATED.
 */
nk_status_t nk_dots_symmetric(const nk_matrix_t *vectors, const nk_output_t *c, const nk_options_t *options);

#ifdef __cplusplus
}
#endif
#endif
