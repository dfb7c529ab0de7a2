// BLAS in f32, f64 and i64, on tensors of one type. blas.h has the definitions.
//
// In i64, alpha and beta are Q10. A result that does not fit throws NK_ERROR_OVERFLOW, with the output unchanged.
#pragma once

#include <nkernels/blas.h>
#include <nkernels/cpp/options.hpp>
#include <nkernels/cpp/tensor.hpp>

namespace nkernels {
namespace detail {

template <class T, class Factor>
T blas_factor(Factor factor) {
    static_assert(std::is_floating_point_v<T> || std::is_integral_v<Factor>,
                  "in i64, alpha and beta are Q10 integers, such as blas::q10_one / 2");
    return static_cast<T>(factor);
}

// c = alpha a b + beta c, by nk_blas_gemm or nk_blas_gemv.
template <class Function, class Alpha, class A, class B, class Beta, class C>
void call_scaled_product(Function function, Alpha alpha, const A &a, const B &b, Beta beta, C &c,
                         const Options &options) {
    using T = ElementOf<A>;
    const T of_product = blas_factor<T>(alpha), of_output = blas_factor<T>(beta);
    const nk_tensor_t left = tensor_of<is_blas, T>(a), right = tensor_of<is_blas, T>(b);
    const nk_output_tensor_t output = output_tensor_of<T>(c);
    options.call(function, &of_product, &left, &right, &of_output, &output);
}

} // namespace detail

namespace blas {

inline constexpr i64 q10_one = NK_Q10_ONE;

// c = alpha a b + beta c, for a [..., m, k], b [..., k, n] and c [..., m, n]. Leading axes are a batch.
template <class Alpha, class A, class B, class Beta, class C>
void gemm(Alpha alpha, const A &a, const B &b, Beta beta, C &&c, const Options &options = {}) {
    detail::call_scaled_product(nk_blas_gemm, alpha, a, b, beta, c, options);
}

// c = a b.
template <class A, class B, class C>
void matmul(const A &a, const B &b, C &&c, const Options &options = {}) {
    using T = ElementOf<A>;
    const nk_tensor_t left = detail::tensor_of<is_blas, T>(a), right = detail::tensor_of<is_blas, T>(b);
    const nk_output_tensor_t output = detail::output_tensor_of<T>(c);
    options.call(nk_blas_matmul, &left, &right, &output);
}

// y = alpha a x + beta y, for a [m, n], x [n] and y [m].
template <class Alpha, class A, class X, class Beta, class Y>
void gemv(Alpha alpha, const A &a, const X &x, Beta beta, Y &&y, const Options &options = {}) {
    detail::call_scaled_product(nk_blas_gemv, alpha, a, x, beta, y, options);
}

// In i64 there is no division.
template <class X, class Y>
ElementOf<X> dot(const X &x, const Y &y, const Options &options = {}) {
    using T = ElementOf<X>;
    const nk_tensor_t left = detail::tensor_of<is_blas, T>(x), right = detail::tensor_of<is_blas, T>(y);
    T result{};
    options.call(nk_blas_dot, &left, &right, &result);
    return result;
}

// y = y + alpha x, for vectors.
template <class Alpha, class X, class Y>
void axpy(Alpha alpha, const X &x, Y &&y, const Options &options = {}) {
    using T = ElementOf<X>;
    const T factor = detail::blas_factor<T>(alpha);
    const nk_tensor_t input = detail::tensor_of<is_blas, T>(x);
    const nk_output_tensor_t output = detail::output_tensor_of<T>(y);
    options.call(nk_blas_axpy, &factor, &input, &output);
}

// x = alpha x, for a vector.
template <class Alpha, class X>
void scale(Alpha alpha, X &&x, const Options &options = {}) {
    using T = ElementOf<X>;
    static_assert(is_blas(type_id<T>), "BLAS takes f32, f64 or i64");
    const T factor = detail::blas_factor<T>(alpha);
    const nk_output_tensor_t output = detail::output_tensor_of<T>(x);
    options.call(nk_blas_scale, &factor, &output);
}

} // namespace blas
} // namespace nkernels
