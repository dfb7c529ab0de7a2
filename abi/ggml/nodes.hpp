// The nodes of a graph that the plug-in computes. Each `suits` looks only at shapes, types and buffers, so that all of
// ggml's threads reach the same verdict. Each `compute` returns the library's status. If that refuses, ggml steps in.
#pragma once

#include "host.hpp"

#include <nkernels/matrix.h>

namespace nk::plugin {

// For GGML_OP_MUL_MAT and GGML_OP_MUL_MAT_ID.
bool suits_product(const ggml_tensor &node);
nk_status_t compute_product(const ggml_tensor &node, nk_options_t options);
// Whether a product is so short that each thread should take a fixed part, rather than meet the others to share it.
bool is_brief_product(const ggml_tensor &node, int threads);
// Whether weights of a type are faster as a pack than with ggml, even for one row.
bool is_worth_packing(ggml_type type);

// For GGML_OP_FLASH_ATTN_EXT.
bool suits_attention(const ggml_tensor &node);
nk_status_t compute_attention(const ggml_tensor &node, nk_options_t options);

// NK_TYPE_NONE for any but the three float types.
inline nk_type_t float_type(ggml_type type) {
    return type == GGML_TYPE_F32    ? NK_TYPE_F32
           : type == GGML_TYPE_F16  ? NK_TYPE_F16
           : type == GGML_TYPE_BF16 ? NK_TYPE_BF16
                                    : NK_TYPE_NONE;
}

// ggml lists a tensor's axes from the innermost on, and its strides are in bytes.
inline size_t length(const ggml_tensor &tensor, int axis) { return static_cast<size_t>(tensor.ne[axis]); }
inline ptrdiff_t stride(const ggml_tensor &tensor, int axis) { return static_cast<ptrdiff_t>(tensor.nb[axis]); }

inline char *address(const ggml_tensor &tensor, size_t third, size_t fourth) {
    return static_cast<char *>(tensor.data) + third * tensor.nb[2] + fourth * tensor.nb[3];
}

// Whether a tensor's bytes are as ggml defines them, rather than rearranged for some other kernel.
inline bool is_on_host(const ggml_tensor &tensor) {
    if (tensor.buffer == nullptr) return true;
    ggml_backend_buffer_type *const type = tensor.buffer->buft;
    return type->iface.is_host != nullptr && type->iface.is_host(type);
}

} // namespace nk::plugin
