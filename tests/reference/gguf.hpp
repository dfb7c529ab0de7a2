// GGUF blocks, decoded one element at a time.
#pragma once

#include <nkernels/encoded.h>

#include <cstdint>
#include <vector>

namespace reference {

struct GgufType {
    nk_gguf_t id;
    const char *name;
    std::size_t elements;
    std::size_t bytes;
    int span;                        // the largest difference between two codes
    std::vector<std::size_t> halves; // where a block's f16 scales are
    nk_type_t plain = NK_TYPE_NONE;  // for the three types without blocks

    [[nodiscard]] std::size_t left_block() const { return elements == 1 ? 0 : elements == 256 ? 256 : 32; }
};

// The types with blocks, then F32, F16 and BF16.
const std::vector<GgufType> &gguf_types();
const GgufType &gguf_type(nk_gguf_t id);

// An element is scale x code - minimum.
struct GgufElement {
    float scale;
    float code;
    float minimum = 0;
};

GgufElement gguf_element(const GgufType &type, const std::uint8_t *block, int index);

} // namespace reference
