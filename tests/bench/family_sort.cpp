// sort/  one vector of f32: argsort against NumPy's stable one, and sort against NumPy's stable and default ones; and
// many short rows, against its default sort
//
// The library's sort is stable in every case. NumPy sorts on one thread, however many it has.
#include "families.hpp"
#include "tensor_problem.hpp"

#include <algorithm>

namespace bench {
namespace {

using Tensors = TensorProblem::Tensors;

/// Pairs of a value and its index that strictly ascend repeat no index, so the indices are a permutation too.
bool is_stable_order(const Tensors &inputs, const Tensors &outputs) {
    const size_t count = inputs[0].rows();
    const auto *values = inputs[0].elements<float>();
    const auto *indices = outputs[0].elements<uint64_t>();
    const auto key = [&](size_t place) { return std::pair(values[indices[place]], indices[place]); };
    for (size_t place = 0; place < count; ++place)
        if (indices[place] >= count || (place > 0 && key(place - 1) >= key(place))) return false;
    return true;
}

/// The sum of a hash of each element, which a change of their order leaves alone and next to no other change does.
uint64_t fingerprint(const Tensor &tensor) {
    uint64_t sum = 0;
    for (size_t place = 0; place < tensor.items() * tensor.rows() * tensor.columns(); ++place)
        sum += std::hash<float>{}(tensor.elements<float>()[place]);
    return sum;
}

bool is_sorted_copy(const Tensors &inputs, const Tensors &outputs) {
    const Tensor &sorted = outputs[0];
    const size_t length = sorted.view().shape[sorted.view().rank - 1];
    for (size_t first = 0; first < sorted.items() * sorted.rows() * sorted.columns(); first += length)
        if (!std::is_sorted(sorted.elements<float>() + first, sorted.elements<float>() + first + length)) return false;
    return fingerprint(sorted) == fingerprint(inputs[0]);
}

template <auto function>
nk_status_t along_last_axis(const nk_tensor_t *source, const nk_output_tensor_t *result, const nk_options_t *options) {
    return function(source, -1, result, options);
}

TensorProblem argsort(size_t count) {
    TensorProblem problem{"argsort-stable", along_last_axis<nk_argsort>, is_stable_order};
    problem.inputs.push_back(Tensor::random(NK_TYPE_F32, {count}, 1));
    problem.outputs.push_back({NK_TYPE_I64, {count}});
    return problem;
}

TensorProblem sort(const std::string &operation, std::initializer_list<size_t> shape) {
    TensorProblem problem{operation, along_last_axis<nk_sort>, is_sorted_copy};
    problem.inputs.push_back(Tensor::random(NK_TYPE_F32, shape, 1));
    problem.outputs.emplace_back(NK_TYPE_F32, shape);
    return problem;
}

} // namespace

void bench_sort(Session &session) {
    const size_t count = session.settings().quick ? 2000 : 1000000;
    for (const std::string operation : {"argsort-stable", "sort-stable", "sort-default"}) {
        for (const size_t threads : Session::thread_counts()) {
            const std::string name = case_name("sort", "f32-" + operation, std::to_string(count), threads);
            if (!session.wants(name)) continue;
            run_beside(session, name, threads,
                       operation == "argsort-stable" ? argsort(count) : sort(operation, {count}), TensorPeer::numpy);
        }
    }
    const size_t rows = session.settings().quick ? 60 : 30000;
    // The worker would hand NumPy a matrix in columns, so the rows are a batch of one matrix.
    if (const std::string name = case_name("sort", "f32-sort-default", std::to_string(rows) + "x32", 1);
        session.wants(name))
        run_beside(session, name, 1, sort("sort-default", {1, rows, 32}), TensorPeer::numpy);
    // The library's sort is linear in the length.
    run_growth(session, "argsort-elements", std::to_string(count),
               [=](size_t factor, const Visit &visit) { with_call(argsort(factor * count), visit); });
}

} // namespace bench
