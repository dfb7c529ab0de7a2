// A call on tensors, which the library and a peer answer into the same outputs, so that one check serves both.
#pragma once

#include "growth.hpp"
#include "tensor.hpp"

namespace bench {

struct TensorProblem {
    using Tensors = std::vector<Tensor>;
    using Call = nk_status_t (*)(const nk_tensor_t *inputs, const nk_output_tensor_t *outputs, const nk_options_t *);
    using Check = bool (*)(const Tensors &inputs, const Tensors &outputs);

    std::string operation; // as the workers name it
    Call call;
    Check is_right;
    double operations = 0;
    size_t rotation_bytes = 0; // unless 0, the first input comes from memory: calls go through so many bytes of copies
    Tensors inputs{};
    Tensors outputs{};
};

enum class TensorPeer { numpy, openblas, pytorch }; // `numpy` stands for SciPy too

/// Checks the library's answer and the peer's, then times them. In a run without that peer, the library is alone.
void run_beside(Session &session, const std::string &name, size_t threads, const TensorProblem &problem,
                TensorPeer peer);

/// Hands over the library's call on one thread, once its answer is checked.
void with_call(const TensorProblem &problem, const Visit &visit);

} // namespace bench
