// The typed calls of BLAS, which describe their arrays as tensors and go on as the general ones.
#include "api/arguments.hpp"
#include "api/gemm.hpp"

#include <nkernels/blas.h>
#include <type_traits>

using namespace nk;

namespace {

template <class Value>
constexpr nk_type_t type_of = std::is_integral_v<Value> ? NK_TYPE_I64
                              : sizeof(Value) == 4      ? NK_TYPE_F32
                                                        : NK_TYPE_F64;

// The descriptors of the typed calls.
template <class Value, class Descriptor = std::conditional_t<std::is_const_v<Value>, nk_tensor_t, nk_output_tensor_t>>
Descriptor typed_vector(Value *data, size_t length) {
    return {data, type_of<Value>, 1, {length}, {}};
}

template <class Value, class Descriptor = std::conditional_t<std::is_const_v<Value>, nk_tensor_t, nk_output_tensor_t>>
Status typed_rows(Value *data, size_t rows, size_t columns, size_t stride, const char *name, Descriptor &tensor) {
    Matrix checked;
    NK_TRY(typed_matrix(data, type_of<Value>, rows, columns, stride, name, checked));
    tensor = {data, checked.type, 2, {rows, columns}, {checked.grid.row_stride}};
    return NK_SUCCESS;
}

template <class Value>
Status typed_gemm(size_t m, size_t n, size_t k, const Value *alpha, const Value *a, size_t a_stride, const Value *b,
                  size_t b_stride, const Value *beta, Value *c, size_t c_stride) {
    if (multiply_if_small(type_of<Value>, alpha, {a, m, k, a_stride}, {b, k, n, b_stride}, beta, {c, m, n, c_stride}))
        return NK_SUCCESS;
    nk_tensor_t left;
    nk_tensor_t right;
    nk_output_tensor_t result;
    NK_TRY(typed_rows(a, m, k, a_stride, "a", left));
    NK_TRY(typed_rows(b, k, n, b_stride, "b", right));
    NK_TRY(typed_rows(c, m, n, c_stride, "c", result));
    return check_and_multiply(alpha, &left, &right, beta, &result, nullptr);
}

template <class Value>
Status typed_gemv(size_t m, size_t n, Value alpha, const Value *a, size_t a_stride, const Value *x, Value beta,
                  Value *y) {
    nk_tensor_t matrix;
    NK_TRY(typed_rows(a, m, n, a_stride, "a", matrix));
    const nk_tensor_t input = typed_vector(x, n);
    const nk_output_tensor_t output = typed_vector(y, m);
    return nk_blas_gemv(&alpha, &matrix, &input, &beta, &output, nullptr);
}

template <class Value>
Status typed_dot(size_t n, const Value *x, const Value *y, Value *result) {
    const nk_tensor_t left = typed_vector(x, n);
    const nk_tensor_t right = typed_vector(y, n);
    return nk_blas_dot(&left, &right, result, nullptr);
}

template <class Value>
Status typed_axpy(size_t n, Value alpha, const Value *x, Value *y) {
    const nk_tensor_t input = typed_vector(x, n);
    const nk_output_tensor_t output = typed_vector(y, n);
    return nk_blas_axpy(&alpha, &input, &output, nullptr);
}

template <class Value>
Status typed_scale(size_t n, Value alpha, Value *x) {
    const nk_output_tensor_t output = typed_vector(x, n);
    return nk_blas_scale(&alpha, &output, nullptr);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define NK_TYPED_BLAS(name, T)                                                                                         \
    nk_status_t nk_blas_gemm_##name(size_t m, size_t n, size_t k, T alpha, const T *a, size_t a_stride, const T *b,    \
                                    size_t b_stride, T beta, T *c, size_t c_stride) {                                  \
        return typed_gemm(m, n, k, &alpha, a, a_stride, b, b_stride, &beta, c, c_stride);                              \
    }                                                                                                                  \
    nk_status_t nk_blas_matmul_##name(size_t m, size_t n, size_t k, const T *a, size_t a_stride, const T *b,           \
                                      size_t b_stride, T *c, size_t c_stride) {                                        \
        return typed_gemm<T>(m, n, k, nullptr, a, a_stride, b, b_stride, nullptr, c, c_stride);                        \
    }                                                                                                                  \
    nk_status_t nk_blas_gemv_##name(size_t m, size_t n, T alpha, const T *a, size_t a_stride, const T *x, T beta,      \
                                    T *y) {                                                                            \
        return typed_gemv(m, n, alpha, a, a_stride, x, beta, y);                                                       \
    }                                                                                                                  \
    nk_status_t nk_blas_dot_##name(size_t n, const T *x, const T *y, T *result) { return typed_dot(n, x, y, result); } \
    nk_status_t nk_blas_axpy_##name(size_t n, T alpha, const T *x, T *y) { return typed_axpy(n, alpha, x, y); }        \
    nk_status_t nk_blas_scale_##name(size_t n, T alpha, T *x) { return typed_scale(n, alpha, x); }

NK_TYPED_BLAS(i64, int64_t)
NK_TYPED_BLAS(f32, float)
NK_TYPED_BLAS(f64, double)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
