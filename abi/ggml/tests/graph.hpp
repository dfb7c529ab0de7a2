// Small ggml graphs of random tensors, computed with the plug-in or by ggml's reference.
#pragma once

#include <array>
#include <functional>
#include <ggml-backend.h>
#include <ggml-cpp.h>
#include <random>
#include <vector>

using Floats = std::vector<float>;
using Shape = std::array<int64_t, 4>;

class Graph {
  public:
    // With `packs`, weights go where llama.cpp would put them. The same seed gives the same tensors.
    Graph(unsigned seed, bool packs);

    [[nodiscard]] ggml_context *context() const { return context_.get(); }

    // Values from -1 to 1.
    ggml_tensor *random(ggml_type type, const Shape &shape);
    // `use` makes the node about which llama.cpp would ask.
    ggml_tensor *weight(ggml_type type, const Shape &shape, const std::function<ggml_tensor *(ggml_tensor *)> &use);
    ggml_tensor *filled(ggml_type type, const Shape &shape,
                        const std::function<float(int64_t column, int64_t row)> &value);

    Floats compute(ggml_tensor *result, int threads, bool by_reference = false) const;

    std::mt19937 generator;

  private:
    std::vector<char> random_bytes(const ggml_tensor &tensor);

    bool packs_;
    ggml_context_ptr context_;
    std::vector<ggml_backend_buffer_ptr> buffers_;
};

bool is_in_the_plugin(const ggml_tensor *weight);

// Whether the plug-in computes this node, whose sources must have been computed.
bool is_taken(ggml_tensor *node);

// The squared error over the squared magnitude, as ggml's own tests measure it.
double relative_error(const Floats &actual, const Floats &expected);
