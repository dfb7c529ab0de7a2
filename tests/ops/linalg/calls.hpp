// The linear algebra calls as data, with outputs of the shapes that their inputs imply.
#pragma once

#include "ops/blas/contract.hpp"
#include "reference/linalg.hpp"

namespace support::linalg {

using reference::Kind;

inline constexpr std::array<nk_type_t, 2> types = {NK_TYPE_F32, NK_TYPE_F64};

// `x` has the batch of whichever of the matrix and `b` has more axes.
TensorCall solve(const Tensor &a, const Tensor &b);
TensorCall lu_solve(const std::vector<Tensor> &factors, const Tensor &b, nk_flags_t flags = 0);
TensorCall solve_triangular(const Tensor &t, const Tensor &b, nk_flags_t flags = 0);

// The same call of a solver whose `b` is [..., n, 1], with that last axis dropped and NK_FLAG_VECTORS.
TensorCall with_vectors(TensorCall call);

TensorCall lu(const Tensor &a);
TensorCall cholesky(const Tensor &a);
TensorCall det(const Tensor &a);
TensorCall logdet(const Tensor &a);
TensorCall qr(const Tensor &a);
TensorCall svd(const Tensor &a);

} // namespace support::linalg
