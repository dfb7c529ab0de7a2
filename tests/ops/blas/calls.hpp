// The six BLAS calls as data. A scalar that is not given is passed as null.
#pragma once

#include "ops/blas/contract.hpp"
#include "reference/blas.hpp"

namespace support {

using Scalar = std::optional<long double>;

inline TensorCall blas_call(TensorCall call, Scalar alpha, Scalar beta, bool in_parts) {
    call.alpha = alpha;
    call.beta = beta;
    call.in_parts = in_parts;
    call.contiguous_rows = call.outputs[0].type == NK_TYPE_I64;
    return call;
}

inline TensorCall gemm(Scalar alpha, const Tensor &a, const Tensor &b, Scalar beta, const Tensor &c) {
    const auto invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_blas_gemm(with.alpha, with.in[0], with.in[1], with.beta, with.out[0], options);
    };
    return blas_call({{"gemm", "a", "b", "c"}, {a, b}, {c}, invoke}, alpha, beta, true);
}

inline TensorCall matmul(const Tensor &a, const Tensor &b, const Tensor &c) {
    const auto invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_blas_matmul(with.in[0], with.in[1], with.out[0], options);
    };
    return blas_call({{"matmul", "a", "b", "c"}, {a, b}, {c}, invoke}, {}, {}, true);
}

inline TensorCall gemv(Scalar alpha, const Matrix &a, const Matrix &x, Scalar beta, const Matrix &y) {
    const auto invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_blas_gemv(with.alpha, with.in[0], with.in[1], with.beta, with.out[0], options);
    };
    return blas_call({{"gemv", "a", "x", "y"}, {a, as_vector(x)}, {as_vector(y)}, invoke}, alpha, beta, true);
}

inline TensorCall dot(const Matrix &x, const Matrix &y) {
    const auto invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_blas_dot(with.in[0], with.in[1], with.out[0]->data, options);
    };
    const Tensor result(x.type, {});
    return blas_call({{"dot", "x", "y", "result"}, {as_vector(x), as_vector(y)}, {result}, invoke}, {}, {}, false);
}

inline TensorCall axpy(Scalar alpha, const Matrix &x, const Matrix &y) {
    const auto invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_blas_axpy(with.alpha, with.in[0], with.out[0], options);
    };
    return blas_call({{"axpy", "x", "y"}, {as_vector(x)}, {as_vector(y)}, invoke}, alpha, {}, false);
}

inline TensorCall scale(Scalar alpha, const Matrix &x) {
    const auto invoke = [](const TensorArguments &with, const nk_options_t *options) {
        return nk_blas_scale(with.alpha, with.out[0], options);
    };
    return blas_call({{"scale", "x"}, {}, {as_vector(x)}, invoke}, alpha, {}, false);
}

// Rows, columns and depth.
using Extents = std::array<std::size_t, 3>;

} // namespace support
