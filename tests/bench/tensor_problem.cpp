// Makes the contenders of a tensor problem, and checks each one's first answer.
//
// The OpenBLAS of NumPy's wheel is also called from this process, because through Python a small product is mostly
// overhead. That build's integers have 64 bits, and its names are scipy_*64_.
#include "tensor_problem.hpp"

#include <cstring>
#include <dlfcn.h>
#include <stdexcept>

namespace bench {
namespace {

enum CblasConstant : int { row_major = 101, no_transpose = 111, transpose = 112 };

template <typename Function>
Function *find(void *library, const std::string &name) {
    void *symbol = dlsym(library, ("scipy_" + name + "64_").c_str());
    if (symbol == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function *>(symbol);
}

template <typename Real>
std::function<void()> product(void *library, const std::string &prefix, const TensorProblem &problem,
                              Rotation &copies) {
    const Tensor &left = problem.inputs[0];
    const Tensor &right = problem.inputs[1];
    const size_t m = left.rows();
    const size_t k = left.columns();
    const size_t n = right.columns();
    const Real *b = right.elements<Real>();
    Real *c = problem.outputs[0].elements<Real>();

    if (right.view().rank == 1) {
        const auto gemv = find<void(int, int, size_t, size_t, Real, const void *, size_t, const Real *, size_t, Real,
                                    Real *, size_t)>(library, prefix + "gemv");
        return [=, &copies] { gemv(row_major, no_transpose, m, k, 1, copies.next(), k, b, 1, 0, c, 1); };
    }
    const auto gemm = find<void(int, int, int, size_t, size_t, size_t, Real, const Real *, size_t, const Real *, size_t,
                                Real, Real *, size_t)>(library, prefix + "gemm");
    const int a_form = left.column_major() ? transpose : no_transpose;
    const size_t a_stride = left.column_major() ? m : k;
    const int b_form = right.column_major() ? transpose : no_transpose;
    const size_t b_stride = right.column_major() ? k : n;
    return [=, &copies, items = left.items()] {
        const auto *a = reinterpret_cast<const Real *>(copies.next());
        for (size_t item = 0; item < items; ++item)
            gemm(row_major, a_form, b_form, m, n, k, 1, a + item * m * k, a_stride, b + item * k * n, b_stride, 0,
                 c + item * m * n, n);
    };
}

/// The product of a problem's two inputs: by gemv if the second is a vector, else by one gemm for each item. The first
/// is read from `copies`. The library at `path` stays loaded.
Rival openblas_product(const std::string &path, const TensorProblem &problem, Rotation &copies, size_t threads) {
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error(dlerror());
    find<void(int)>(library, "openblas_set_num_threads")(static_cast<int>(threads));

    Contender contender{problem.inputs[0].view().type == NK_TYPE_F64
                            ? product<double>(library, "cblas_d", problem, copies)
                            : product<float>(library, "cblas_s", problem, copies),
                        peer_cool_down(threads)};
    contender.run_first();
    return {std::string("OpenBLAS ") + find<const char *()>(library, "openblas_get_corename")(), contender};
}

void verify(const std::string &name, const TensorProblem &problem, const std::string &author) {
    if (!problem.is_right(problem.inputs, problem.outputs))
        throw std::runtime_error(name + ": the result of " + author + " is wrong");
    // Else a contender that wrote nothing would pass on the answer of the one before.
    for (const Tensor &output : problem.outputs) std::memset(output.bytes().data(), 0, output.bytes().size());
}

/// The library's verified call, which reads its first input from `copies`.
Contender our_call(const std::string &name, const TensorProblem &problem, Rotation &copies,
                   const nk_options_t &options) {
    std::vector<nk_tensor_t> inputs;
    std::vector<nk_output_tensor_t> outputs;
    for (const Tensor &input : problem.inputs) inputs.push_back(input.view());
    for (const Tensor &output : problem.outputs) outputs.push_back(output.output());
    Contender ours{[=, &copies, call = problem.call]() mutable {
        inputs[0].data = copies.next();
        check(call(inputs.data(), outputs.data(), &options));
    }};
    ours.run_first();
    verify(name, problem, "the library");
    return ours;
}

} // namespace

void with_call(const TensorProblem &problem, const Visit &visit) {
    Rotation copies(copy_of(problem.inputs[0].bytes()), problem.rotation_bytes);
    nk_options_t options{};
    options.size = sizeof options;
    visit(our_call(problem.operation, problem, copies, options));
}

void run_beside(Session &session, const std::string &name, size_t threads, const TensorProblem &problem,
                TensorPeer peer) {
    const Tensor &first_input = problem.inputs[0];
    Rotation copies(copy_of(first_input.bytes()), problem.rotation_bytes);
    const bool streams = problem.rotation_bytes != 0;
    Case timed{.name = name,
               .threads = threads,
               .operations = problem.operations,
               .engine = problem.operations != 0 ? nk_type_name(first_input.view().type) : "",
               .bytes = streams ? static_cast<double>(first_input.bytes().size()) : 0,
               .streams = streams,
               .ours = our_call(name, problem, copies, session.options(threads))};

    if (peer == TensorPeer::openblas) {
        if (Worker *worker = session.worker())
            timed.rival = openblas_product(worker->ask("openblas"), problem, copies, threads);
    } else if (Worker *worker = peer == TensorPeer::numpy ? session.worker(threads) : session.pytorch(threads)) {
        Rival &rival = timed.rival.emplace();
        rival.contender =
            worker->tensors(problem.operation, problem.rotation_bytes, problem.inputs, problem.outputs, rival.name);
    }
    if (timed.rival) {
        verify(name, problem, timed.rival->name);
        // The other operations' counts are conventions, so a peer's rate on them says nothing about the peak.
        if (problem.operation == "matmul") timed.rival->engine = timed.engine;
        // A thin product is bound by memory, however well it is tuned.
        timed.rival->tuned = first_input.rows() > 32;
    }
    session.run(timed);
}

} // namespace bench
