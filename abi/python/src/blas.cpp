// nkernels.blas. Its functions are bound directly, since a Python wrapper would cost as much as a small product.
#include "stack.hpp"

namespace nk::python {
namespace {

// alpha or beta, as one element of the operands' type.
union Factor {
    float f32;
    double f64;
    int64_t q10;
};

int64_t read_q10(nb::handle plain, const char *name, nb::handle q10, const char *q10_name) {
    if (!q10.is_none()) return read_integer(q10, q10_name);
    if (plain.is_none()) return NK_Q10_ONE;
    if (PyIndex_Check(plain.ptr()) == 0)
        fail(PyExc_TypeError, "%s must be an integer for integer operands, not %R: pass floats, or %s in 1024ths", name,
             plain.ptr(), q10_name);
    int64_t scaled = 0;
    if (__builtin_mul_overflow(read_integer(plain, name), NK_Q10_ONE, &scaled))
        fail(PyExc_ValueError, "%s must be from -2**53 to 2**53 - 1, not %R", name, plain.ptr());
    return scaled;
}

// It is one if neither spelling is given.
Factor read_factor(nk_type_t type, nb::handle plain, const char *name, nb::handle q10, const char *q10_name) {
    if (!plain.is_none() && !q10.is_none()) fail(PyExc_TypeError, "pass %s or %s, not both", name, q10_name);
    if (type == NK_TYPE_I64) return {.q10 = read_q10(plain, name, q10, q10_name)};
    if (!q10.is_none())
        fail(PyExc_TypeError, "%s is for integer operands, but these are %s: pass %s", q10_name, nk_type_name(type),
             name);
    const double value = plain.is_none() ? 1 : read_real(plain, name);
    return type == NK_TYPE_F32 ? Factor{.f32 = static_cast<float>(value)} : Factor{.f64 = value};
}

Factor read_alpha(nk_type_t type, nb::handle plain, nb::handle q10) {
    return read_factor(type, plain, "alpha", q10, "alpha_q10");
}

// Adds an axis of length 1 before the last `later_axes`.
template <class Tensor>
void insert_axis(Tensor &tensor, uint32_t later_axes) {
    uint32_t axis = tensor.rank++;
    for (; later_axes != 0; --later_axes, --axis) {
        tensor.shape[axis] = tensor.shape[axis - 1];
        tensor.strides[axis] = tensor.strides[axis - 1];
    }
    tensor.shape[axis] = 1;
}

// alpha a b + beta addend, with vectors as in numpy.matmul. Any of the pointers may be null.
nb::object multiply(nk_type_t type, Stack &a, Stack &b, const Stack *addend, const Factor *alpha, const Factor *beta,
                    nb::handle out, Threads threads) {
    a.take_matrices_or_vector();
    b.take_matrices_or_vector();
    require_agreement(a.length(-1) == b.length(-b.item_axes), a, b, "the inner lengths must agree");
    const bool is_gemv = a.axes() == 2 && b.axes() == 1;
    const Batch batch({&a, &b});
    Shape shape = batch.with_items({});
    if (a.item_axes == 2) shape.append(a.length(-2));
    if (b.item_axes == 2) shape.append(b.length(-1));
    Output result(type, shape, out);
    if (addend != nullptr) result.start_from(*addend);
    const bool needs_adjacent_rows = type == NK_TYPE_I64;
    nk_tensor_t left = a.describe(needs_adjacent_rows);
    nk_tensor_t right = b.describe(needs_adjacent_rows);
    result.keep_apart(a);
    result.keep_apart(b);
    nk_output_tensor_t product = result.describe(batch.merged_axes(), needs_adjacent_rows);
    if (!is_gemv && b.item_axes == 1) {
        insert_axis(right, 0);
        insert_axis(product, 0);
    }
    if (a.item_axes == 1) {
        insert_axis(left, 1);
        insert_axis(product, 1);
    }
    const auto function = is_gemv ? nk_blas_gemv : nk_blas_gemm;
    Call(threads).run(
        [&](const nk_options_t *options) { return function(alpha, &left, &right, beta, &product, options); });
    return result.finish();
}

void take_vector(Stack &x) {
    x.require(x.axes() == 1, "1 axis");
    x.item_axes = 1;
}

void take_vectors(Stack &x, Stack &y) {
    take_vector(x);
    take_vector(y);
    require_agreement(x.length(-1) == y.length(-1), x, y, "the lengths must agree");
}

nb::object inner_product(nk_type_t type, Stack &x, Stack &y, nb::handle out, Threads threads) {
    take_vectors(x, y);
    const nk_tensor_t left = x.describe();
    const nk_tensor_t right = y.describe();
    Output result(type, {}, out);
    result.keep_apart(x);
    result.keep_apart(y);
    void *sum = result.describe().data;
    Call(threads).run([&](const nk_options_t *options) { return nk_blas_dot(&left, &right, sum, options); });
    return result.finish();
}

nb::object dot(nb::handle x_given, nb::handle y_given, nb::handle out, Threads threads) {
    Stack x(x_given, "x");
    Stack y(y_given, "y");
    return inner_product(promote({&x, &y}, true), x, y, out, threads);
}

nb::object matmul(nb::handle a_given, nb::handle b_given, nb::handle out, Threads threads) {
    Stack a(a_given, "a");
    Stack b(b_given, "b");
    const nk_type_t type = promote({&a, &b}, true);
    if (a.axes() == 1 && b.axes() == 1) return inner_product(type, a, b, out, threads);
    return multiply(type, a, b, nullptr, nullptr, nullptr, out, threads);
}

// gemv or gemm.
template <bool takes_vector>
nb::object general_product(nb::handle a_given, nb::handle b_given, nb::handle addend_given, nb::handle alpha_plain,
                           nb::handle beta_plain, nb::handle alpha_q10, nb::handle beta_q10, nb::handle out,
                           Threads threads) {
    Stack a(a_given, "a");
    Stack b(b_given, takes_vector ? "x" : "b");
    Stack addend(addend_given, takes_vector ? "y" : "c");
    const bool adds = !addend_given.is_none();
    if (!adds && !(beta_plain.is_none() && beta_q10.is_none()))
        fail(PyExc_ValueError, "beta needs %s, the array that it multiplies", addend.name);
    const nk_type_t type = adds ? promote({&a, &b, &addend}, true) : promote({&a, &b}, true);
    a.require(a.axes() >= 2, "at least 2 axes");
    b.require(takes_vector ? b.axes() == 1 : b.axes() >= 2, takes_vector ? "1 axis" : "at least 2 axes");
    const Factor alpha = read_alpha(type, alpha_plain, alpha_q10);
    const Factor beta = read_factor(type, beta_plain, "beta", beta_q10, "beta_q10");
    return multiply(type, a, b, adds ? &addend : nullptr, &alpha, adds ? &beta : nullptr, out, threads);
}

nb::object axpy(nb::handle x_given, nb::handle y_given, nb::handle alpha_plain, nb::handle alpha_q10, nb::handle out,
                Threads threads) {
    Stack x(x_given, "x");
    Stack y(y_given, "y");
    const nk_type_t type = promote({&x, &y}, true);
    const Factor alpha = read_alpha(type, alpha_plain, alpha_q10);
    take_vectors(x, y);
    Output result(type, x.shape(), out);
    result.start_from(y);
    const nk_tensor_t source = x.describe();
    result.keep_apart_or_same(x);
    const nk_output_tensor_t sum = result.describe();
    Call(threads).run([&](const nk_options_t *options) { return nk_blas_axpy(&alpha, &source, &sum, options); });
    return result.finish();
}

nb::object scale(nb::handle x_given, nb::handle alpha_plain, nb::handle alpha_q10, nb::handle out, Threads threads) {
    Stack x(x_given, "x");
    const nk_type_t type = promote({&x}, true);
    const Factor alpha = read_alpha(type, alpha_plain, alpha_q10);
    take_vector(x);
    Output result(type, x.shape(), out);
    result.start_from(x);
    const nk_output_tensor_t scaled = result.describe();
    Call(threads).run([&](const nk_options_t *options) { return nk_blas_scale(&alpha, &scaled, options); });
    return result.finish();
}

} // namespace

void bind_blas(nb::module_ &module) {
    const auto none = nb::none();
    nb::module_ blas = module.def_submodule("blas");
    blas.def("matmul", matmul, "a"_a.none(), "b"_a.none(), nb::kw_only(), "out"_a = none, "threads"_a = none,
             R"(a @ b, for a [..., m, k] and b [..., k, n]. Leading axes broadcast, and a 1-D input drops its axis.

Integers give exact int64, or OverflowError where NumPy would wrap.)");
    const auto bind_general = [&](const char *name, auto function, const char *second, const char *addend,
                                  const char *text) {
        blas.def(name, function, "a"_a.none(), nb::arg(second).none(), nb::arg(addend) = none, nb::kw_only(),
                 "alpha"_a = none, "beta"_a = none, "alpha_q10"_a = none, "beta_q10"_a = none, "out"_a = none,
                 "threads"_a = none, text);
    };
    bind_general("gemm", general_product<false>, "b", "c",
                 R"(alpha a @ b + beta c, for a [..., m, k], b [..., k, n] and a c that broadcasts to the result.

alpha, beta: 1 by default, and integers for integer operands. With beta=0 the values of c do not count.
alpha_q10, beta_q10: for integer operands, the same in 1024ths. Each result is rounded once, toward zero.
out: pass c to update it in place.)");
    bind_general("gemv", general_product<true>, "x", "y",
                 "alpha a @ x + beta y, for a [..., m, n], x [n] and y [..., m]. The keywords are those of gemm.");
    blas.def("dot", dot, "x"_a.none(), "y"_a.none(), nb::kw_only(), "out"_a = none, "threads"_a = none,
             "The sum of x[i] y[i], for two vectors.");
    blas.def("axpy", axpy, "x"_a.none(), "y"_a.none(), "alpha"_a = none, nb::kw_only(), "alpha_q10"_a = none,
             "out"_a = none, "threads"_a = none,
             R"(y + alpha x, for two vectors. Pass out=y to update y in place.

For integers alpha_q10 gives y + (alpha_q10 x) / 1024, with the quotient rounded toward zero.)");
    blas.def("scale", scale, "x"_a.none(), "alpha"_a = none, nb::kw_only(), "alpha_q10"_a = none, "out"_a = none,
             "threads"_a = none,
             R"(alpha x, for a vector. Pass out=x to scale it in place.

For integers alpha_q10 gives (alpha_q10 x) / 1024, rounded toward zero.)");
}

} // namespace nk::python
