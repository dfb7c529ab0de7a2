// blas/  products of operands that are not packed
//
// f32 and f64 run against OpenBLAS, called directly and ("-numpy") through NumPy. "-typed" is nk_blas_matmul_f32 or
// _f64 in place of the call on descriptors, "-transposed-a" and "-b" have that operand in columns, and "-batch" is a
// strided batch.
//
// i64 runs against PyTorch, and is named for its entries. Its limit is the peak of full 64-bit products. A limit is
// never below the case's own rate, so an engine for narrower entries that beats that peak shows as 100%.
#include "families.hpp"
#include "product.hpp"
#include "tensor_problem.hpp"

#include <random>

namespace bench {
namespace {

using Tensors = TensorProblem::Tensors;

nk_status_t matmul(const nk_tensor_t *inputs, const nk_output_tensor_t *outputs, const nk_options_t *options) {
    return nk_blas_matmul(&inputs[0], &inputs[1], outputs, options);
}

nk_status_t gemv(const nk_tensor_t *inputs, const nk_output_tensor_t *outputs, const nk_options_t *options) {
    return nk_blas_gemv(nullptr, &inputs[0], &inputs[1], nullptr, outputs, options);
}

template <typename Real, auto function>
nk_status_t typed_matmul(const nk_tensor_t *inputs, const nk_output_tensor_t *outputs, const nk_options_t *) {
    const size_t n = outputs->shape[0];
    const size_t stride = n * sizeof(Real);
    return function(n, n, n, static_cast<const Real *>(inputs[0].data), stride,
                    static_cast<const Real *>(inputs[1].data), stride, static_cast<Real *>(outputs->data), stride);
}

bool is_float_product(const Tensors &inputs, const Tensors &outputs) {
    return equal_products({{inputs[0]}, {inputs[1]}}, {{outputs[0]}});
}

/// Compares A (B v) with C v for a random v, modulo 2^64, which is enough because every true result fits.
bool is_integer_product(const Tensors &inputs, const Tensors &outputs) {
    using Vector = std::vector<uint64_t>;
    const size_t n = outputs[0].rows();
    const auto times = [n](const Tensor &matrix, const Vector &vector) {
        Vector result(n);
        for (size_t index = 0; index < n * n; ++index)
            result[index / n] += matrix.elements<uint64_t>()[index] * vector[index % n];
        return result;
    };
    Vector probe(n);
    std::mt19937_64 generator(n);
    for (uint64_t &element : probe) element = generator() | 1; // odd, so that no wrong bit is multiplied away
    return times(inputs[0], times(inputs[1], probe)) == times(outputs[0], probe);
}

TensorProblem product_of(Tensor left, Tensor right, Tensor result, TensorProblem::Call call) {
    const size_t products = left.items() * left.rows() * left.columns() * right.columns();
    const bool integers = left.view().type == NK_TYPE_I64;
    TensorProblem problem{"matmul", call, integers ? is_integer_product : is_float_product,
                          2 * static_cast<double>(products)};
    problem.inputs.push_back(std::move(left));
    problem.inputs.push_back(std::move(right));
    problem.outputs.push_back(std::move(result));
    return problem;
}

TensorProblem squares(nk_type_t type, std::initializer_list<size_t> shape, TensorProblem::Call call = matmul) {
    return product_of(Tensor::random(type, shape, 1), Tensor::random(type, shape, 2), {type, shape}, call);
}

std::string cube(size_t n) { return std::to_string(n) + "x" + std::to_string(n) + "x" + std::to_string(n); }

void against_openblas(Session &session, const std::string &subject, const std::string &shape,
                      const std::function<TensorProblem()> &make) {
    std::optional<TensorProblem> problem;
    for (const size_t threads : Session::thread_counts()) {
        for (const TensorPeer peer : {TensorPeer::openblas, TensorPeer::numpy}) {
            const bool numpy = peer == TensorPeer::numpy;
            const std::string name = case_name("blas", numpy ? subject + "-numpy" : subject, shape, threads);
            if (!session.wants(name) || (numpy && session.worker() == nullptr)) continue;
            if (!problem) problem = make();
            run_beside(session, name, threads, *problem, peer);
        }
    }
}

void bench_floats(Session &session, nk_type_t type, TensorProblem::Call typed) {
    const bool quick = session.settings().quick;
    const std::string subject = nk_type_name(type);
    for (size_t n = 8; n <= (quick ? 8 : 2048); n *= 2) {
        against_openblas(session, subject, cube(n), [=] { return squares(type, {n, n}); });
        // Beyond this size, reading descriptors is no measurable share of a call.
        const std::string name = case_name("blas", subject + "-typed", cube(n), 1);
        if (n <= 32 && session.wants(name))
            run_beside(session, name, 1, squares(type, {n, n}, typed), TensorPeer::openblas);
    }

    const auto shaped = [&](const std::string &variant, const Shape &full_shape) {
        const Shape shape = full_shape.sized_for(session.settings());
        const std::string name = case_name("blas", subject + variant, shape.name(), 1);
        if (!session.wants(name)) return;
        run_beside(session, name, 1,
                   product_of(Tensor::random(type, {shape.rows, shape.depth}, 1, variant == "-transposed-a"),
                              Tensor::random(type, {shape.depth, shape.columns}, 2, variant == "-transposed-b"),
                              {type, {shape.rows, shape.columns}}, matmul),
                   TensorPeer::openblas);
    };
    for (const char *variant : {"-transposed-a", "-transposed-b"})
        for (const size_t n : {64U, 512U, 1536U}) shaped(variant, {n, n, n});
    const size_t large = type == NK_TYPE_F32 ? 4096 : 2048;
    for (const char *variant : {"", "-transposed-b"})
        for (const size_t rows : {2U, 4U, 8U, 16U, 32U}) shaped(variant, {rows, large, large});
    const size_t items = quick ? 4 : 256;
    against_openblas(session, subject + "-batch", std::to_string(items) + "x" + cube(32), [=] {
        return squares(type, {items, 32, 32});
    });

    const size_t length = quick ? 128 : 4096;
    against_openblas(session, subject + "-gemv", std::to_string(length) + "x" + std::to_string(length), [&] {
        TensorProblem problem = product_of(Tensor::random(type, {length, length}, 1), Tensor::random(type, {length}, 2),
                                           {type, {length}}, gemv);
        problem.rotation_bytes = session.settings().memory_bytes;
        return problem;
    });
}

struct Entries {
    const char *name;
    uint64_t least; // in magnitude
    uint64_t most;
    bool cancel = false; // the products are beyond 64 bits, and only their sums fit
};

Tensor random_integers(size_t n, const Entries &entries, unsigned seed) {
    Tensor tensor(NK_TYPE_I64, {n, n});
    std::mt19937_64 generator(seed);
    for (size_t index = 0; index < n * n; ++index) {
        const auto magnitude = static_cast<int64_t>(entries.least + generator() % (entries.most - entries.least + 1));
        tensor.elements<int64_t>()[index] = generator() % 2 == 0 ? magnitude : -magnitude;
    }
    return tensor;
}

TensorProblem integer_product(size_t n, const Entries &entries) {
    Tensor left = random_integers(n, entries, 1);
    Tensor right = random_integers(n, entries, 2);
    if (entries.cancel) {
        // [P P] x [Q; E - Q] is P x E, and E is small.
        auto *a = left.elements<int64_t>();
        auto *b = right.elements<int64_t>();
        const size_t half = n / 2;
        for (size_t line = 0; line < n; ++line) {
            for (size_t step = 0; step < half; ++step) {
                a[line * n + half + step] = a[line * n + step];
                int64_t &lower = b[(half + step) * n + line];
                lower = lower % 1000 - b[step * n + line];
            }
        }
    }
    return product_of(std::move(left), std::move(right), {NK_TYPE_I64, {n, n}}, matmul);
}

void bench_integers(Session &session) {
    const size_t n = session.settings().quick ? 32 : 512;
    for (const Entries &entries :
         {Entries{"i64-within-100", 0, 100}, Entries{"i64-within-1000", 0, 1000},
          Entries{"i64-26-bits", (1U << 26) - (1U << 20), 1U << 26}, Entries{"i64-wide", 0, uint64_t{1} << 40, true}}) {
        for (const size_t threads : Session::thread_counts()) {
            const std::string name = case_name("blas", entries.name, cube(n), threads);
            if (session.wants(name))
                run_beside(session, name, threads, integer_product(n, entries), TensorPeer::pytorch);
        }
    }
}

} // namespace

void bench_blas(Session &session) {
    bench_floats(session, NK_TYPE_F32, typed_matmul<float, nk_blas_matmul_f32>);
    bench_floats(session, NK_TYPE_F64, typed_matmul<double, nk_blas_matmul_f64>);
    bench_integers(session);
    const size_t usual = session.settings().quick ? 16 : 1024;
    run_growth(session, "gemm-side", cube(usual), [=](size_t factor, const Visit &visit) {
        const size_t n = grown_side(usual, factor, 3);
        with_call(squares(NK_TYPE_F32, {n, n}), visit);
    });
}

} // namespace bench
