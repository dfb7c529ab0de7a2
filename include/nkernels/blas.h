/* BLAS in f32, f64 and i64, on operands that are not packed. Here B is [k, n], and the product is A x B.
 *
 * All tensors of a call have one type. `alpha` and `beta` point to one element of it; null means one for alpha and zero
 * for beta. A beta of zero does not read the output. An alpha of zero still reads the inputs, so NaN in them comes
 * through.
 *
 * f32 and f64 take any strides: a transposed matrix is the same memory with two extents and two strides swapped. Sums
 * have at least the precision of the type. gemm sums pieces of k, whose lengths depend on k alone, and adds them up in
 * order. So an element's bits depend only on its row of A and its column of B. gemv and dot sum in a fixed order of
 * their own, which for gemv depends on whether the rows of A are contiguous.
 *
 * In i64 the elements are plain integers, while alpha and beta are Q10: 1024 is one. Each result takes one division by
 * 1024, toward zero. A result that fits is exact, however large its intermediates. If any does not, the call returns
 * NK_ERROR_OVERFLOW and the whole output is unchanged. The rows of an i64 matrix must be contiguous, or the call
 * returns NK_ERROR_NOT_CONTIGUOUS; vectors may have any stride.
 *
 * gemm, matmul and gemv can be made in parts, each of which overflows or succeeds on its own. The others refuse parts.
 */
#ifndef NKERNELS_BLAS_H
#define NKERNELS_BLAS_H

#include <nkernels/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NK_Q10_ONE = 1024 };

/* c = alpha a b + beta c, for a [..., m, k], b [..., k, n] and c [..., m, n]. Leading axes make a strided batch. */
nk_status_t nk_blas_gemm(const void *alpha, const nk_tensor_t *a, const nk_tensor_t *b, const void *beta,
                         const nk_output_tensor_t *c, const nk_options_t *options);

/* c = a b. */
nk_status_t nk_blas_matmul(const nk_tensor_t *a, const nk_tensor_t *b, const nk_output_tensor_t *c,
                           const nk_options_t *options);

/* y = alpha a x + beta y, for a [m, n], x [n] and y [m]. */
nk_status_t nk_blas_gemv(const void *alpha, const nk_tensor_t *a, const nk_tensor_t *x, const void *beta,
                         const nk_output_tensor_t *y, const nk_options_t *options);

/* *result, one element of the vectors' type, becomes the sum of x[i] y[i]. In i64 there is no division. */
nk_status_t nk_blas_dot(const nk_tensor_t *x, const nk_tensor_t *y, void *result, const nk_options_t *options);

/* y = y + alpha x, for vectors; in i64, y + (alpha x) / 1024. `y` may be exactly `x`. */
nk_status_t nk_blas_axpy(const void *alpha, const nk_tensor_t *x, const nk_output_tensor_t *y,
                         const nk_options_t *options);

/* x = alpha x, for a vector. */
nk_status_t nk_blas_scale(const void *alpha, const nk_output_tensor_t *x, const nk_options_t *options);

/* The same on the calling thread, for row-major matrices and dense vectors. Strides are in bytes, from one row to the
 * next. */
nk_status_t nk_blas_gemm_i64(size_t m, size_t n, size_t k, int64_t alpha_q10, const int64_t *a, size_t a_stride,
                             const int64_t *b, size_t b_stride, int64_t beta_q10, int64_t *c, size_t c_stride);
nk_status_t nk_blas_matmul_i64(size_t m, size_t n, size_t k, const int64_t *a, size_t a_stride, const int64_t *b,
                               size_t b_stride, int64_t *c, size_t c_stride);
nk_status_t nk_blas_gemv_i64(size_t m, size_t n, int64_t alpha_q10, const int64_t *a, size_t a_stride, const int64_t *x,
                             int64_t beta_q10, int64_t *y);
nk_status_t nk_blas_dot_i64(size_t n, const int64_t *x, const int64_t *y, int64_t *result);
nk_status_t nk_blas_axpy_i64(size_t n, int64_t alpha_q10, const int64_t *x, int64_t *y);
nk_status_t nk_blas_scale_i64(size_t n, int64_t alpha_q10, int64_t *x);

nk_status_t nk_blas_gemm_f32(size_t m, size_t n, size_t k, float alpha, const float *a, size_t a_stride, const float *b,
                             size_t b_stride, float beta, float *c, size_t c_stride);
nk_status_t nk_blas_matmul_f32(size_t m, size_t n, size_t k, const float *a, size_t a_stride, const float *b,
                               size_t b_stride, float *c, size_t c_stride);
nk_status_t nk_blas_gemv_f32(size_t m, size_t n, float alpha, const float *a, size_t a_stride, const float *x,
                             float beta, float *y);
nk_status_t nk_blas_dot_f32(size_t n, const float *x, const float *y, float *result);
nk_status_t nk_blas_axpy_f32(size_t n, float alpha, const float *x, float *y);
nk_status_t nk_blas_scale_f32(size_t n, float alpha, float *x);

nk_status_t nk_blas_gemm_f64(size_t m, size_t n, size_t k, double alpha, const double *a, size_t a_stride,
                             const double *b, size_t b_stride, double beta, double *c, size_t c_stride);
nk_status_t nk_blas_matmul_f64(size_t m, size_t n, size_t k, const double *a, size_t a_stride, const double *b,
                               size_t b_stride, double *c, size_t c_stride);
nk_status_t nk_blas_gemv_f64(size_t m, size_t n, double alpha, const double *a, size_t a_stride, const double *x,
                             double beta, double *y);
nk_status_t nk_blas_dot_f64(size_t n, const double *x, const double *y, double *result);
nk_status_t nk_blas_axpy_f64(size_t n, double alpha, const double *x, double *y);
nk_status_t nk_blas_scale_f64(size_t n, double alpha, double *x);

#ifdef __cplusplus
}
#endif
#endif
