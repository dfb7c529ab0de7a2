// The buffer type in which llama.cpp stores the weights that the plug-in takes. Each becomes a pack as it is loaded.
//
// llama.cpp asks about a weight once, but a model's graph may later use it in other ways, such as through a view. The
// weight is then restored: its pack turns back into the file's bytes, which ggml and the library both read in place.
#pragma once

#include "host.hpp"

#include <nkernels/encoded.h>
#include <shared_mutex>

namespace nk::plugin {

extern ggml_backend_buffer_type weight_buffer_type;

inline bool is_in_our_buffer(const ggml_tensor &tensor) {
    return tensor.buffer != nullptr && tensor.buffer->buft == &weight_buffer_type;
}

// Whether a tensor holds a pack, rather than the bytes of its file.
bool is_packed(const ggml_tensor &tensor);

// Whether the library multiplies by weights of this type.
bool is_weight_type(ggml_type type);

// A tensor's rows as an operand: its pack if it has one, and otherwise its bytes where they lie.
class Weights {
  public:
    explicit Weights(const ggml_tensor &tensor) : Weights(tensor, tensor.data, true) {}
    Weights(const ggml_tensor &tensor, const void *data, bool may_be_packed);
    Weights(const Weights &) = delete;

    nk_matrix_t matrix{};
    nk_format_t format{};

  private:
    nk_matrix_t codes_{};
    nk_encoded_t parts_{};
};

// Several contexts may run one model at once. Hold this while reading a pack, so that none of them restores it.
std::shared_lock<std::shared_mutex> hold_packs(size_t thread);

// Restores the weights among a node's sources, from number `first` on.
void restore_sources(const ggml_tensor &node, int first);

struct PackCount {
    size_t matrices;
    size_t bytes;
};
PackCount packs_made();

} // namespace nk::plugin
