// Each call is its names, its operands, and the way to its workspace size.
#include "ops/linalg/calls.hpp"

namespace support::linalg {
namespace {

using With = const TensorArguments &;
using Options = const nk_options_t *;

Axes batch_of(const Tensor &a) { return {a.shape.begin(), a.shape.end() - 2}; }

std::size_t rows_of(const Tensor &a) { return a.shape[a.shape.size() - 2]; }

// `right_sides` is the place of `b` among the inputs. A call without one names a place that is empty.
template <nk_linalg_call_t which, std::size_t right_sides = 1>
TensorCall finish(TensorCall call, nk_flags_t flags = 0, unsigned optional_outputs = 0) {
    call.workspace_size = [](With with, Options options, std::size_t *bytes) {
        return nk_linalg_workspace_size(which, with.in[0], with.in[right_sides], options, bytes);
    };
    call.items = count_of(batch_of(call.inputs[0]));
    if (call.inputs.back().shape.size() > call.inputs[0].shape.size())
        call.items = count_of(batch_of(call.inputs.back()));
    call.flags = flags;
    call.optional_outputs = optional_outputs;
    return call;
}

Tensor solutions(const Tensor &a, const Tensor &b) {
    return {a.type, b.shape.size() < 3 ? batch_of(a) + b.shape : b.shape};
}

} // namespace

TensorCall solve(const Tensor &a, const Tensor &b) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_solve(with.in[0], with.in[1], with.out[0], with.statuses, options);
    };
    return finish<NK_LINALG_SOLVE>({{"solve", "a", "b", "x"}, {a, b}, {solutions(a, b)}, invoke});
}

TensorCall lu_solve(const std::vector<Tensor> &factors, const Tensor &b, nk_flags_t flags) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_lu_solve(with.in[0], with.in[1], with.in[2], with.out[0], with.statuses, options);
    };
    return finish<NK_LINALG_LU_SOLVE, 2>(
        {{"lu_solve", "lu", "pivots", "b", "x"}, {factors[0], factors[1], b}, {solutions(factors[0], b)}, invoke},
        flags);
}

TensorCall solve_triangular(const Tensor &t, const Tensor &b, nk_flags_t flags) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_solve_triangular(with.in[0], with.in[1], with.out[0], with.statuses, options);
    };
    return finish<NK_LINALG_SOLVE_TRIANGULAR>({{"solve_triangular", "t", "b", "x"}, {t, b}, {solutions(t, b)}, invoke},
                                              flags);
}

TensorCall with_vectors(TensorCall call) {
    call.inputs.back().shape.pop_back();
    call.outputs[0].shape.pop_back();
    call.flags |= NK_FLAG_VECTORS;
    return call;
}

TensorCall lu(const Tensor &a) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_lu(with.in[0], with.out[0], with.out[1], with.statuses, options);
    };
    const Tensor pivots(NK_TYPE_I32, batch_of(a) + Axes{rows_of(a)});
    return finish<NK_LINALG_LU>({{"lu", "a", "lu", "pivots"}, {a}, {{a.type, a.shape}, pivots}, invoke});
}

TensorCall cholesky(const Tensor &a) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_cholesky(with.in[0], with.out[0], with.statuses, options);
    };
    return finish<NK_LINALG_CHOLESKY>({{"cholesky", "a", "l"}, {a}, {{a.type, a.shape}}, invoke});
}

TensorCall det(const Tensor &a) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_det(with.in[0], with.out[0], with.statuses, options);
    };
    return finish<NK_LINALG_DET>({{"det", "a", "det"}, {a}, {{a.type, batch_of(a)}}, invoke});
}

TensorCall logdet(const Tensor &a) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_logdet(with.in[0], with.out[0], with.out[1], with.statuses, options);
    };
    const Tensor each(a.type, batch_of(a));
    return finish<NK_LINALG_DET>({{"logdet", "a", "logdet", "sign"}, {a}, {each, each}, invoke}, 0, 0b10);
}

TensorCall qr(const Tensor &a) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_qr(with.in[0], with.out[0], with.out[1], with.statuses, options);
    };
    const std::size_t k = std::min(rows_of(a), a.shape.back());
    const Tensor q(a.type, batch_of(a) + Axes{rows_of(a), k});
    const Tensor r(a.type, batch_of(a) + Axes{k, a.shape.back()});
    return finish<NK_LINALG_QR>({{"qr", "a", "q", "r"}, {a}, {q, r}, invoke}, 0, 0b11);
}

TensorCall svd(const Tensor &a) {
    const auto invoke = [](With with, Options options) {
        return nk_linalg_svd(with.in[0], with.out[0], with.out[1], with.out[2], with.statuses, options);
    };
    const std::vector<Tensor> sides = qr(a).outputs;
    const Tensor s(a.type, batch_of(a) + Axes{sides[0].shape.back()});
    return finish<NK_LINALG_SVD>({{"svd", "a", "u", "s", "vt"}, {a}, {sides[0], s, sides[1]}, invoke}, 0, 0b111);
}

} // namespace support::linalg
