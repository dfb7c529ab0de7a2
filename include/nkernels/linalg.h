/* Dense linear algebra in f32 and f64: solving, determinants, and the LU, Cholesky, QR and singular value
 * decompositions.
 *
 * All tensors of a call but the pivots have one type, and may have any strides. Leading axes are a batch, as tensor.h
 * describes. Inputs are never changed. An item's bits depend neither on the threads nor on the rest of the batch.
 *
 * An item fails with NK_ERROR_NOT_FINITE if its input has an infinity or a NaN, NK_ERROR_SINGULAR if a pivot is exactly
 * zero, NK_ERROR_NOT_POSITIVE_DEFINITE, or NK_ERROR_OVERFLOW if a factor or a solution is beyond the type's range. Its
 * outputs are then unspecified, and the other items are still computed. The call returns the status of the first item
 * that failed, and the message names that item and the pivot, both counted from 0. `statuses` is null, or gets one
 * status for each item in row-major order.
 *
 * The right-hand sides `b` and the solutions `x` are [..., n, count]. A `b` of rank 1 is one vector, and `x` is then
 * [..., n]. With NK_FLAG_VECTORS, which the three solvers take, `b` and `x` are both [..., n]: one vector for each
 * system. Without it, a `b` of [batch, n] is one matrix that all the systems share. `x` may be exactly `b`.
 *
 * These calls take options->workspace. They are not made in parts.
 */
#ifndef NKERNELS_LINALG_H
#define NKERNELS_LINALG_H

#include <nkernels/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Solves a x = b for `a` [..., n, n], with the bits of nk_linalg_lu followed by nk_linalg_lu_solve. */
nk_status_t nk_linalg_solve(const nk_tensor_t *a, const nk_tensor_t *b, const nk_output_tensor_t *x,
                            nk_status_t *statuses, const nk_options_t *options);

/* P a = L U with partial pivoting, for `a` and `lu` [..., n, n]. `lu` gets U, and below the diagonal L, whose own
 * diagonal is ones. `pivots` is i32 [..., n]: step i exchanged the rows i and pivots[i], which is i or more. SciPy's
 * lu_factor gives the same form.
 */
nk_status_t nk_linalg_lu(const nk_tensor_t *a, const nk_output_tensor_t *lu, const nk_output_tensor_t *pivots,
                         nk_status_t *statuses, const nk_options_t *options);

/* Solves a x = b from the results of nk_linalg_lu. A pivot outside [0, n) is NK_ERROR_OUT_OF_RANGE, and nothing is
 * written. Flags: NK_FLAG_TRANSPOSE.
 */
nk_status_t nk_linalg_lu_solve(const nk_tensor_t *lu, const nk_tensor_t *pivots, const nk_tensor_t *b,
                               const nk_output_tensor_t *x, nk_status_t *statuses, const nk_options_t *options);

/* Solves t x = b for a lower triangular `t` [..., n, n]. What lies in the other triangle is ignored. Flags:
 * NK_FLAG_UPPER, NK_FLAG_TRANSPOSE, NK_FLAG_UNIT_DIAGONAL.
 */
nk_status_t nk_linalg_solve_triangular(const nk_tensor_t *t, const nk_tensor_t *b, const nk_output_tensor_t *x,
                                       nk_status_t *statuses, const nk_options_t *options);

/* a = l l^T, for `a` and `l` [..., n, n]. Only the lower triangle of `a` counts, and the upper one of `l` becomes zero.
 */
nk_status_t nk_linalg_cholesky(const nk_tensor_t *a, const nk_output_tensor_t *l, nk_status_t *statuses,
                               const nk_options_t *options);

/* `det` [...] gets the determinant of `a` [..., n, n]. It is 0 for a singular matrix and 1 for an empty one, and an
 * infinity or 0 if it is beyond the type's range. None of those is a failure, but LU factors that overflow are.
 */
nk_status_t nk_linalg_det(const nk_tensor_t *a, const nk_output_tensor_t *det, nk_status_t *statuses,
                          const nk_options_t *options);

/* `logdet` [...] gets the natural logarithm of |det a|, and `sign` [...], unless it is null, gets 1 or -1. A singular
 * matrix gives -infinity and 0. */
nk_status_t nk_linalg_logdet(const nk_tensor_t *a, const nk_output_tensor_t *logdet, const nk_output_tensor_t *sign,
                             nk_status_t *statuses, const nk_options_t *options);

/* a = q r, for `a` [..., m, n] and k = min(m, n). `q` [..., m, k] has orthonormal columns and `r` [..., k, n] is upper
 * triangular, with a diagonal of either sign. One of them may be null.
 */
nk_status_t nk_linalg_qr(const nk_tensor_t *a, const nk_output_tensor_t *q, const nk_output_tensor_t *r,
                         nk_status_t *statuses, const nk_options_t *options);

/* a = u diag(s) vt, for `a` [..., m, n] and k = min(m, n). `u` [..., m, k] has orthonormal columns, `vt` [..., k, n]
 * orthonormal rows, and `s` [..., k] descends to 0 or more. Up to two of them may be null, which saves time and changes
 * no bit of the others.
 */
nk_status_t nk_linalg_svd(const nk_tensor_t *a, const nk_output_tensor_t *u, const nk_output_tensor_t *s,
                          const nk_output_tensor_t *vt, nk_status_t *statuses, const nk_options_t *options);

typedef int32_t nk_linalg_call_t;
enum {
    NK_LINALG_SOLVE = 1,
    NK_LINALG_LU = 2,
    NK_LINALG_LU_SOLVE = 3,
    NK_LINALG_SOLVE_TRIANGULAR = 4,
    NK_LINALG_CHOLESKY = 5,
    NK_LINALG_DET = 6, /* and nk_linalg_logdet */
    NK_LINALG_QR = 7,
    NK_LINALG_SVD = 8
};

/* The options->workspace_size with which that call allocates nothing, whichever outputs it is given. `a` is its first
 * argument, and `b` its right-hand sides, or null if it has none. Only their types and shapes are read, and of the
 * options NK_FLAG_VECTORS and the executor's number of threads. If the outputs have a larger batch than both inputs,
 * give `a` that batch here.
 */
nk_status_t nk_linalg_workspace_size(nk_linalg_call_t call, const nk_tensor_t *a, const nk_tensor_t *b,
                                     const nk_options_t *options, size_t *bytes);

#ifdef __cplusplus
}
#endif
#endif
