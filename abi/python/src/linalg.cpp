// The solvers and decompositions of nkernels.linalg, which gives them NumPy's and SciPy's signatures.
#include "stack.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace nk::python {
namespace {

// One call on a batch of matrices. Items that fail raise LinAlgError only once the others have been delivered.
class Problem {
  public:
    Problem(Stacks inputs, Threads threads, nk_flags_t flags = 0) : call_(threads, flags), batch_(inputs) {
        // An item without elements cannot fail, and a batch of them may be longer than any memory.
        const auto is_empty = [](const Stack *input) { return PyArray_SIZE(as_array(input->array)) == 0; };
        if (std::none_of(inputs.begin(), inputs.end(), is_empty)) statuses_.emplace(NK_TYPE_I32, batch_.with_items({}));
    }

    [[nodiscard]] Output output(nk_type_t type, std::initializer_list<npy_intp> item_shape,
                                nb::handle out = nb::none()) const {
        return {type, batch_.with_items(item_shape), out};
    }

    nk_output_tensor_t describe(Output &output) const { return output.describe(batch_.merged_axes()); }

    // Calls function(arguments..., statuses, options).
    template <class Function, class... Arguments>
    void run(Function function, Arguments... arguments) {
        auto *statuses = statuses_ ? static_cast<nk_status_t *>(describe(*statuses_).data) : nullptr;
        call_.run([&](const nk_options_t *options) {
            const nk_status_t status = function(arguments..., statuses, options);
            has_failed_ = status == NK_ERROR_SINGULAR || status == NK_ERROR_NOT_POSITIVE_DEFINITE ||
                          status == NK_ERROR_NOT_FINITE || status == NK_ERROR_OVERFLOW;
            return has_failed_ ? nk_status_t{NK_SUCCESS} : status;
        });
        if (has_failed_) message_ = own(PyUnicode_FromString(nk_last_error()));
    }

    // Returns the one result, or a tuple of several.
    nb::object finish(std::initializer_list<Output *> outputs);

  private:
    Call call_;
    Batch batch_;
    std::optional<Output> statuses_;
    bool has_failed_ = false;
    nb::object message_;
};

nb::object Problem::finish(std::initializer_list<Output *> outputs) {
    nb::list results;
    for (Output *output : outputs) results.append(output->finish());
    nb::object result = outputs.size() == 1 ? nb::object(results[0]) : nb::tuple(results);
    if (!has_failed_) return result;
    const nb::object error = imported("nkernels.linalg", "LinAlgError")(message_, statuses_.value().finish(), result);
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error();
}

// Returns the order.
npy_intp take_squares(Stack &a) {
    a.require(a.axes() >= 2 && a.length(-1) == a.length(-2), "square matrices as its last 2 axes");
    a.item_axes = 2;
    return a.length(-1);
}

// The input of a call that has no other, with its type.
struct Matrices : Stack {
    nk_type_t type;

    explicit Matrices(nb::handle given) : Stack(given, "a"), type(promote({this}, false)) {
        require(axes() >= 2, "at least 2 axes");
        item_axes = 2;
    }

    [[nodiscard]] npy_intp thin_length() const { return std::min(length(-2), length(-1)); }
};

enum class Method { general, triangular, factored };

// `pivots` is null unless the method is `factored`.
nb::object solve(Method method, Stack a, Stack *pivots, nb::handle b_given, nb::handle vectors, nk_flags_t flags,
                 nb::handle out, Threads threads) {
    Stack b(b_given, "b");
    const nk_type_t type = promote({&a, &b}, false);
    const npy_intp order = take_squares(a);
    b.take_matrices_or_vector();
    if (read_flag(vectors, "vectors")) {
        b.item_axes = 1;
        flags |= NK_FLAG_VECTORS;
    }
    require_agreement(b.length(-b.item_axes) == order, a, b,
                      "b must be [n] or [..., n, count], or with vectors=True [..., n]");
    if (pivots != nullptr) {
        require_agreement(pivots->axes() != 0 && pivots->length(-1) == order, a, *pivots, "each row has one pivot");
        pivots->item_axes = 1;
    }
    Problem problem = pivots != nullptr ? Problem({&a, pivots, &b}, threads, flags) : Problem({&a, &b}, threads, flags);
    Output x = b.item_axes == 1 ? problem.output(type, {order}, out) : problem.output(type, {order, b.length(-1)}, out);
    const nk_tensor_t matrices = a.describe();
    const nk_tensor_t sides = b.describe();
    x.keep_apart(a);
    x.keep_apart_or_same(b);
    const nk_output_tensor_t solutions = problem.describe(x);
    if (method == Method::factored) {
        const nk_tensor_t exchanges = pivots->describe();
        problem.run(nk_linalg_lu_solve, &matrices, &exchanges, &sides, &solutions);
    } else {
        const auto function = method == Method::general ? nk_linalg_solve : nk_linalg_solve_triangular;
        problem.run(function, &matrices, &sides, &solutions);
    }
    return problem.finish({&x});
}

nb::object solve_general(nb::handle a, nb::handle b, nb::handle vectors, nb::handle out, Threads threads) {
    return solve(Method::general, {a, "a"}, nullptr, b, vectors, 0, out, threads);
}

nb::object solve_factored(nb::handle lu, nb::handle pivots_given, nb::handle b, nb::handle vectors, bool transposes,
                          nb::handle out, Threads threads) {
    Stack pivots(pivots_given, "piv");
    return solve(Method::factored, {lu, "lu"}, &pivots, b, vectors, transposes ? NK_FLAG_TRANSPOSE : 0, out, threads);
}

nb::object solve_triangle(nb::handle a, nb::handle b, nb::handle vectors, bool transposes, nb::handle lower,
                          nb::handle unit_diagonal, nb::handle out, Threads threads) {
    const nk_flags_t flags = (transposes ? NK_FLAG_TRANSPOSE : 0) | (read_flag(lower, "lower") ? 0 : NK_FLAG_UPPER) |
                             (read_flag(unit_diagonal, "unit_diagonal") ? NK_FLAG_UNIT_DIAGONAL : 0);
    return solve(Method::triangular, {a, "a"}, nullptr, b, vectors, flags, out, threads);
}

// Runs function(a, first, second), and returns both results in that order.
template <class Function>
nb::object run_pair(Problem &problem, Function function, Matrices &a, Output first, Output second) {
    const nk_tensor_t matrices = a.describe();
    const nk_output_tensor_t tensors[] = {problem.describe(first), problem.describe(second)};
    problem.run(function, &matrices, &tensors[0], &tensors[1]);
    return problem.finish({&first, &second});
}

// Runs a function(a, result, statuses, options).
using Single = decltype(&nk_linalg_det);

nb::object run_single(Problem &problem, Single function, Matrices &a, Output result) {
    const nk_tensor_t matrices = a.describe();
    result.keep_apart(a);
    const nk_output_tensor_t tensor = problem.describe(result);
    problem.run(function, &matrices, &tensor);
    return problem.finish({&result});
}

nb::object factor_lu(nb::handle given, Threads threads) {
    Matrices a(given);
    const npy_intp order = take_squares(a);
    Problem problem({&a}, threads);
    return run_pair(problem, nk_linalg_lu, a, problem.output(a.type, {order, order}),
                    problem.output(NK_TYPE_I32, {order}));
}

template <class Tensor>
Tensor transposed(Tensor tensor) {
    std::swap(tensor.strides[tensor.rank - 2], tensor.strides[tensor.rank - 1]); // the matrices are square
    return tensor;
}

nb::object factor_cholesky(nb::handle given, nb::handle upper, nb::handle out, Threads threads) {
    const Single upper_factor = [](const nk_tensor_t *a, const nk_output_tensor_t *u, auto... rest) {
        const nk_tensor_t mirrored = transposed(*a);
        const nk_output_tensor_t l = transposed(*u);
        return nk_linalg_cholesky(&mirrored, &l, rest...);
    };
    const Single function = read_flag(upper, "upper") ? upper_factor : nk_linalg_cholesky;
    Matrices a(given);
    const npy_intp order = take_squares(a);
    Problem problem({&a}, threads);
    return run_single(problem, function, a, problem.output(a.type, {order, order}, out));
}

nb::object determinant(nb::handle given, nb::handle out, Threads threads) {
    Matrices a(given);
    take_squares(a);
    Problem problem({&a}, threads);
    return run_single(problem, nk_linalg_det, a, problem.output(a.type, {}, out));
}

nb::object log_determinant(nb::handle given, Threads threads) {
    const decltype(&nk_linalg_logdet) sign_first = [](auto a, auto sign, auto logarithm, auto... rest) {
        return nk_linalg_logdet(a, logarithm, sign, rest...);
    };
    Matrices a(given);
    take_squares(a);
    Problem problem({&a}, threads);
    return run_pair(problem, sign_first, a, problem.output(a.type, {}), problem.output(a.type, {}));
}

nb::object factor_qr(nb::handle given, bool gives_q, bool is_complete, Threads threads) {
    const Single r_alone = [](auto a, auto r, auto... rest) { return nk_linalg_qr(a, nullptr, r, rest...); };
    Matrices a(given);
    a.require(!is_complete || a.length(-2) <= a.length(-1), "no more rows than columns for mode='complete'");
    Problem problem({&a}, threads);
    const Output r = problem.output(a.type, {a.thin_length(), a.length(-1)});
    if (!gives_q) return run_single(problem, r_alone, a, r);
    return run_pair(problem, nk_linalg_qr, a, problem.output(a.type, {a.length(-2), a.thin_length()}), r);
}

nb::object singular_values(nb::handle given, nb::handle out, Threads threads) {
    const Single s_alone = [](auto a, auto s, auto... rest) { return nk_linalg_svd(a, nullptr, s, nullptr, rest...); };
    Matrices a(given);
    Problem problem({&a}, threads);
    return run_single(problem, s_alone, a, problem.output(a.type, {a.thin_length()}, out));
}

nb::object factor_svd(nb::handle given, nb::handle full_matrices, Threads threads) {
    Matrices a(given);
    a.require(!read_flag(full_matrices, "full_matrices") || a.length(-2) == a.length(-1),
              "square matrices for full_matrices=True");
    Problem problem({&a}, threads);
    Output u = problem.output(a.type, {a.length(-2), a.thin_length()});
    Output s = problem.output(a.type, {a.thin_length()});
    Output vt = problem.output(a.type, {a.thin_length(), a.length(-1)});
    const nk_tensor_t matrices = a.describe();
    const nk_output_tensor_t tensors[] = {problem.describe(u), problem.describe(s), problem.describe(vt)};
    problem.run(nk_linalg_svd, &matrices, &tensors[0], &tensors[1], &tensors[2]);
    return problem.finish({&u, &s, &vt});
}

} // namespace

void bind_linalg(nb::module_ &module) {
    bind_internal(module, "solve_general", solve_general);
    bind_internal(module, "solve_factored", solve_factored);
    bind_internal(module, "solve_triangle", solve_triangle);
    bind_internal(module, "factor_lu", factor_lu);
    bind_internal(module, "factor_cholesky", factor_cholesky);
    bind_internal(module, "factor_qr", factor_qr);
    bind_internal(module, "factor_svd", factor_svd);
    bind_internal(module, "singular_values", singular_values);
    bind_internal(module, "determinant", determinant);
    bind_internal(module, "log_determinant", log_determinant);
}

} // namespace nk::python
