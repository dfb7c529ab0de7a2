// sort/  one vector of f32: argsort against NumPy's stable one, and sort against NumPy's stable and default ones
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
uint64_t fingerprint(const Tensor &vector) {
    uint64_t sum = 0;
    for (size_t place = 0; place < vector.rows(); ++place) sum += std::hash<float>{}(vector.elements<float>()[place]);
    return sum;
}

bool is_sorted_copy(const Tensors &inputs, const Tensors &outputs) {
    const auto *sorted = outputs[0].elements<float>();
    return std::is_sorted(sorted, sorted + outputs[0].rows()) && fingerprint(outputs[0]) == fingerprint(inputs[0]);
}

template <auto function>
nk_status_t along_vector(const nk_tensor_t *source, const nk_output_tensor_t *result, const nk_options_t *options) {
    return function(source, 0, result, options);
}

TensorProblem argsort(size_t count) {
    TensorProblem problem{"argsort-stable", along_vector<nk_argsort>, is_stable_order};
    problem.inputs.push_back(Tensor::random(NK_TYPE_F32, {count}, 1));
    problem.outputs.push_back({NK_TYPE_I64, {count}});
    return problem;
}

TensorProblem sort(const std::string &operation, size_t count) {
    TensorProblem problem{operation, along_vector<nk_sort>, is_sorted_copy};
    problem.inputs.push_back(Tensor::random(NK_TYPE_F32, {count}, 1));
    problem.outputs.push_back({NK_TYPE_F32, {count}});
    return problem;
}

} // namespace

void bench_sort(Session &session) {
    const size_t count = session.settings().quick ? 2000 : 1000000;
    for (const std::string operation : {"argsort-stable", "sort-stable", "sort-default"}) {
        for (const size_t threads : Session::thread_counts()) {
            const std::string name = case_name("sort", "f32-" + operation, std::to_string(count), threads);
            if (!session.wants(name)) continue;
            run_beside(session, name, threads, operation == "argsort-stable" ? argsort(count) : sort(operation, count),
                       TensorPeer::numpy);
        }
    }
    // The library's sort is linear in the length.
    run_growth(session, "argsort-elements", std::to_string(count),
               [=](size_t factor, const Visit &visit) { with_call(argsort(factor * count), visit); });
}

} // namespace bench
