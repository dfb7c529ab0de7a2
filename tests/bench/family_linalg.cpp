// linalg/  factoring and solving, against the faster of SciPy and NumPy
//
// Operations are LAPACK's standard counts, whatever an algorithm really does. No call is given a workspace, so each
// pays for its allocations as the peer does.
#include "families.hpp"
#include "tensor_problem.hpp"

#include <cmath>
#include <numeric>

namespace bench {
namespace {

using Tensors = TensorProblem::Tensors;
using Inputs = const nk_tensor_t *;
using Outputs = const nk_output_tensor_t *;
using Options = const nk_options_t *;

double cubed(size_t n) { return std::pow(static_cast<double>(n), 3); }

/// Symmetric, or else lower triangular, with a diagonal that outweighs the rest of its row. That makes the first
/// positive definite, and the second well conditioned, which a random triangle is far from.
Tensor dominant(nk_type_t type, size_t n, bool symmetric) {
    Tensor matrix = Tensor::random(type, {n, n}, 1);
    for (size_t row = 0; row < n; ++row) {
        matrix.set(row, row, matrix.at(row, row) + static_cast<double>(n));
        for (size_t column = 0; column < row; ++column) matrix.set(column, row, symmetric ? matrix.at(row, column) : 0);
    }
    return matrix;
}

bool is_solution(const Tensors &inputs, const Tensors &outputs) {
    return equal_products({{inputs[0]}, {outputs[0]}}, {{inputs[1]}});
}

bool is_orthogonal(const Tensor &matrix) { return equal_products({{matrix, Factor::transposed}, {matrix}}, {}); }

bool is_lu(const Tensors &inputs, const Tensors &outputs) {
    const size_t n = inputs[0].rows();
    std::vector<size_t> order(n);
    std::iota(order.begin(), order.end(), 0);
    Tensor permutation(inputs[0].view().type, {n, n});
    for (size_t row = 0; row < n; ++row) {
        const auto pivot = static_cast<size_t>(outputs[1].elements<int32_t>()[row]);
        if (pivot < row || pivot >= n) return false;
        std::swap(order[row], order[pivot]);
        permutation.set(row, order[row], 1);
    }
    return equal_products({{outputs[0], Factor::unit_lower}, {outputs[0], Factor::upper}},
                          {{permutation}, {inputs[0]}});
}

TensorProblem lu(nk_type_t type, size_t n) {
    const auto call = [](Inputs a, Outputs results, Options options) {
        return nk_linalg_lu(a, &results[0], &results[1], nullptr, options);
    };
    TensorProblem problem{"lu", call, is_lu, 2 * cubed(n) / 3};
    problem.inputs.push_back(Tensor::random(type, {n, n}, 1));
    problem.outputs.push_back({type, {n, n}});
    problem.outputs.push_back({NK_TYPE_I32, {n}});
    return problem;
}

TensorProblem cholesky(nk_type_t type, size_t n) {
    const auto call = [](Inputs a, Outputs l, Options options) { return nk_linalg_cholesky(a, l, nullptr, options); };
    const auto is_right = [](const Tensors &a, const Tensors &l) {
        return equal_products({{l[0]}, {l[0], Factor::transposed}}, {{a[0]}});
    };
    TensorProblem problem{"cholesky", call, is_right, cubed(n) / 3};
    problem.inputs.push_back(dominant(type, n, true));
    problem.outputs.push_back({type, {n, n}});
    return problem;
}

TensorProblem triangular(nk_type_t type, size_t n) {
    const auto call = [](Inputs system, Outputs x, Options options) {
        return nk_linalg_solve_triangular(&system[0], &system[1], x, nullptr, options);
    };
    TensorProblem problem{"triangular", call, is_solution, cubed(n)};
    problem.inputs.push_back(dominant(type, n, false));
    problem.inputs.push_back(Tensor::random(type, {n, n}, 2));
    problem.outputs.push_back({type, {n, n}});
    return problem;
}

TensorProblem qr(nk_type_t type, size_t n) {
    const auto call = [](Inputs a, Outputs results, Options options) {
        return nk_linalg_qr(a, &results[0], &results[1], nullptr, options);
    };
    const auto is_right = [](const Tensors &a, const Tensors &results) {
        return equal_products({{results[0]}, {results[1], Factor::upper}}, {{a[0]}}) && is_orthogonal(results[0]);
    };
    TensorProblem problem{"qr", call, is_right, 8 * cubed(n) / 3}; // half to factor, and half to form Q
    problem.inputs.push_back(Tensor::random(type, {n, n}, 1));
    problem.outputs.push_back({type, {n, n}});
    problem.outputs.push_back({type, {n, n}});
    return problem;
}

TensorProblem svd(nk_type_t type, size_t n) {
    const auto call = [](Inputs a, Outputs results, Options options) {
        return nk_linalg_svd(a, &results[0], &results[1], &results[2], nullptr, options);
    };
    const auto is_right = [](const Tensors &a, const Tensors &results) {
        return equal_products({{results[0]}, {results[1], Factor::diagonal}, {results[2]}}, {{a[0]}}) &&
               is_orthogonal(results[0]) && is_orthogonal(results[2]);
    };
    TensorProblem problem{"svd", call, is_right, 20 * cubed(n) / 3}; // 8/3 to bidiagonalize, and 2 for each of U and V
    problem.inputs.push_back(Tensor::random(type, {n, n}, 1));
    problem.outputs.push_back({type, {n, n}});
    problem.outputs.push_back({type, {n}});
    problem.outputs.push_back({type, {n, n}});
    return problem;
}

/// Systems of 8 x 8, with one right-hand side each.
TensorProblem small_solves(nk_type_t type, size_t items) {
    constexpr size_t n = 8;
    const auto call = [](Inputs systems, Outputs x, Options options) {
        return nk_linalg_solve(&systems[0], &systems[1], x, nullptr, options);
    };
    TensorProblem problem{"solve", call, is_solution, static_cast<double>(items) * (2 * cubed(n) / 3 + 2.0 * n * n)};
    problem.inputs.push_back(Tensor::random(type, {items, n, n}, 1));
    problem.inputs.push_back(Tensor::random(type, {items, n, 1}, 2));
    problem.outputs.push_back({type, {items, n, 1}});
    return problem;
}

void bench_type(Session &session, nk_type_t type) {
    const auto run = [&](const std::string &operation, const std::string &shape,
                         TensorProblem (*make)(nk_type_t, size_t), size_t size) {
        for (const size_t threads : Session::thread_counts()) {
            const std::string name = case_name("linalg", nk_type_name(type) + ("-" + operation), shape, threads);
            if (session.wants(name)) run_beside(session, name, threads, make(type, size), TensorPeer::numpy);
        }
    };
    const bool quick = session.settings().quick;
    for (const size_t n : quick ? std::vector<size_t>{24} : std::vector<size_t>{256, 1024}) {
        const std::string shape = std::to_string(n) + "x" + std::to_string(n);
        run("lu", shape, lu, n);
        run("cholesky", shape, cholesky, n);
        run("triangular", shape, triangular, n);
        run("qr", shape, qr, n);
        run("svd", shape, svd, n);
    }
    const size_t items = quick ? 50 : 10000;
    run("solve", std::to_string(items) + "x8x8", small_solves, items);
}

} // namespace

void bench_linalg(Session &session) {
    for (const nk_type_t type : {NK_TYPE_F64, NK_TYPE_F32}) bench_type(session, type);
    const size_t n = session.settings().quick ? 24 : 1024;
    run_growth(session, "lu-side", std::to_string(n) + "x" + std::to_string(n),
               [=](size_t factor, const Visit &visit) { with_call(lu(NK_TYPE_F64, grown_side(n, factor, 3)), visit); });
}

} // namespace bench
