// Dense linear algebra on tensors of f32 or f64. linalg.h has the definitions.
//
// A matrix is the last two axes, and those before them are a batch. A call throws the error of the first item that
// failed, such as NK_ERROR_SINGULAR. That item's outputs are unspecified, and the others have been computed.
#pragma once

#include <nkernels/cpp/options.hpp>
#include <nkernels/cpp/tensor.hpp>
#include <nkernels/linalg.h>

namespace nkernels {
namespace linalg {

// Nothing, or a borrowed container with exactly one nk_status_t for each item, in row-major order. A call that fails
// on its arguments writes none.
class Statuses {
  public:
    Statuses() = default;

    template <class Container, detail::IfSameOrLessConst<detail::Stored<Container>, nk_status_t> = 0>
    Statuses(Container &container) : data_(std::data(container)), size_(std::size(container)) {}

    // For the C ABI, which writes them on trust. One item of `output`, unless that is null, has `item_rank` axes.
    nk_status_t *for_items(const nk_output_tensor_t *output, std::uint32_t item_rank) const {
        if (size_ && output != nullptr) {
            const std::size_t batch_rank = output->rank - std::min(output->rank, item_rank);
            detail::require_length("statuses", *size_, detail::product(output->shape, batch_rank));
        }
        return data_;
    }

  private:
    nk_status_t *data_ = nullptr;
    std::optional<std::size_t> size_;
};

} // namespace linalg

namespace detail {

// The descriptor of an output for which nullptr means none.
template <class T, class Output>
std::optional<nk_output_tensor_t> optional_output_tensor(Output &output) {
    if constexpr (std::is_null_pointer_v<Output>)
        return std::nullopt;
    else
        return output_tensor_of<T>(output);
}

// `pivots` are the arguments, if any, between the matrix and the right-hand sides.
template <class Function, class A, class B, class X, class... Pivots>
void call_solver(Function function, const A &a, const B &b, X &x, const Options &options, linalg::Statuses statuses,
                 Pivots... pivots) {
    using T = ElementOf<A>;
    const nk_tensor_t matrix = tensor_of<is_real, T>(a), sides = tensor_of<is_real, T>(b);
    const nk_output_tensor_t solutions = output_tensor_of<T>(x);
    const std::uint32_t item_rank = options.has(Flag::vectors) ? 1 : std::min(sides.rank, 2U);
    options.call(function, &matrix, pivots..., &sides, &solutions, statuses.for_items(&solutions, item_rank));
}

} // namespace detail

namespace linalg {

// Solves a x = b, for a [..., n, n]. b and x are [..., n, count], or b is one vector and x is [..., n]. x may be b.
// With Flag::vectors, b and x are both [..., n]: one vector for each system.
template <class A, class B, class X>
void solve(const A &a, const B &b, X &&x, const Options &options = {}, Statuses statuses = {}) {
    detail::call_solver(nk_linalg_solve, a, b, x, options, statuses);
}

// P a = L U, for a and factors [..., n, n] and i32 pivots [..., n], in the form of SciPy's lu_factor.
template <class A, class Factors, class Pivots>
void lu(const A &a, Factors &&factors, Pivots &&pivots, const Options &options = {}, Statuses statuses = {}) {
    const nk_tensor_t input = detail::tensor_of<is_real, ElementOf<A>>(a);
    const nk_output_tensor_t output = detail::output_tensor_of<ElementOf<A>>(factors),
                             exchanges = detail::output_tensor_of<i32>(pivots);
    options.call(nk_linalg_lu, &input, &output, &exchanges, statuses.for_items(&output, 2));
}

// As solve, from the results of lu. Takes Flag::transpose.
template <class Factors, class Pivots, class B, class X>
void lu_solve(const Factors &factors, const Pivots &pivots, const B &b, X &&x, const Options &options = {},
              Statuses statuses = {}) {
    const nk_tensor_t exchanges = detail::tensor_of<is_i32, i32>(pivots);
    detail::call_solver(nk_linalg_lu_solve, factors, b, x, options, statuses, &exchanges);
}

// As solve, for the lower triangle of t. Takes Flag::upper, Flag::transpose and Flag::unit_diagonal.
template <class Triangle, class B, class X>
void solve_triangular(const Triangle &t, const B &b, X &&x, const Options &options = {}, Statuses statuses = {}) {
    detail::call_solver(nk_linalg_solve_triangular, t, b, x, options, statuses);
}

// a = l l^T. Only the lower triangle of a counts, and the upper one of l becomes zero.
template <class A, class L>
void cholesky(const A &a, L &&l, const Options &options = {}, Statuses statuses = {}) {
    const nk_tensor_t input = detail::tensor_of<is_real, ElementOf<A>>(a);
    const nk_output_tensor_t output = detail::output_tensor_of<ElementOf<A>>(l);
    options.call(nk_linalg_cholesky, &input, &output, statuses.for_items(&output, 2));
}

// `values` has the shape of the batch, so for one matrix it is TensorView(&value, {}).
template <class A, class Values>
void det(const A &a, Values &&values, const Options &options = {}, Statuses statuses = {}) {
    const nk_tensor_t input = detail::tensor_of<is_real, ElementOf<A>>(a);
    const nk_output_tensor_t output = detail::output_tensor_of<ElementOf<A>>(values);
    options.call(nk_linalg_det, &input, &output, statuses.for_items(&output, 0));
}

// The natural logarithm of |det a|, and its sign unless that is nullptr. A singular matrix gives -infinity and 0.
template <class A, class Values, class Sign>
void logdet(const A &a, Values &&values, Sign &&sign, const Options &options = {}, Statuses statuses = {}) {
    const nk_tensor_t input = detail::tensor_of<is_real, ElementOf<A>>(a);
    const nk_output_tensor_t output = detail::output_tensor_of<ElementOf<A>>(values);
    const auto signs = detail::optional_output_tensor<ElementOf<A>>(sign);
    options.call(nk_linalg_logdet, &input, &output, detail::address(signs), statuses.for_items(&output, 0));
}

// a = q r, for a [..., m, n], q [..., m, k], r [..., k, n] and k = min(m, n). One output may be nullptr.
template <class A, class Q, class R>
void qr(const A &a, Q &&q, R &&r, const Options &options = {}, Statuses statuses = {}) {
    const nk_tensor_t input = detail::tensor_of<is_real, ElementOf<A>>(a);
    const auto left = detail::optional_output_tensor<ElementOf<A>>(q);
    const auto right = detail::optional_output_tensor<ElementOf<A>>(r);
    options.call(nk_linalg_qr, &input, detail::address(left), detail::address(right),
                 statuses.for_items(detail::address(left ? left : right), 2));
}

// a = u diag(s) vt, for a [..., m, n], u [..., m, k], s [..., k], vt [..., k, n] and k = min(m, n). Up to two outputs
// may be nullptr, which saves time.
template <class A, class U, class S, class Vt>
void svd(const A &a, U &&u, S &&s, Vt &&vt, const Options &options = {}, Statuses statuses = {}) {
    const nk_tensor_t input = detail::tensor_of<is_real, ElementOf<A>>(a);
    const auto left = detail::optional_output_tensor<ElementOf<A>>(u);
    const auto values = detail::optional_output_tensor<ElementOf<A>>(s);
    const auto right = detail::optional_output_tensor<ElementOf<A>>(vt);
    nk_status_t *const list =
        values ? statuses.for_items(&*values, 1) : statuses.for_items(detail::address(left ? left : right), 2);
    options.call(nk_linalg_svd, &input, detail::address(left), detail::address(values), detail::address(right), list);
}

// `det` stands for logdet too.
enum class Call : nk_linalg_call_t {
    // generate `{lower} = {constant},` for NK_LINALG_(.*)
    solve = NK_LINALG_SOLVE,
    lu = NK_LINALG_LU,
    lu_solve = NK_LINALG_LU_SOLVE,
    solve_triangular = NK_LINALG_SOLVE_TRIANGULAR,
    cholesky = NK_LINALG_CHOLESKY,
    det = NK_LINALG_DET,
    qr = NK_LINALG_QR,
    svd = NK_LINALG_SVD,
    // end of generated lines
};

// The bytes of Options::workspace with which a call allocates nothing. `a` is its first argument, and `b` its
// right-hand sides, or nullptr if it has none.
template <class A, class B = std::nullptr_t>
std::size_t workspace_size(Call call, const A &a, const B &b = nullptr, const Options &options = {}) {
    const nk_tensor_t input = detail::tensor_of<is_real, ElementOf<A>>(a);
    std::optional<nk_tensor_t> sides;
    if constexpr (!std::is_null_pointer_v<B>) sides = detail::tensor_of<is_real, ElementOf<A>>(b);
    std::size_t bytes = 0;
    const auto ask = [&bytes](auto... arguments) { return nk_linalg_workspace_size(arguments..., &bytes); };
    options.call(ask, static_cast<nk_linalg_call_t>(call), &input, detail::address(sides));
    return bytes;
}

} // namespace linalg
} // namespace nkernels
