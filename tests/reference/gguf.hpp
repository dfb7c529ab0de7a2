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
    nk_type_t plain = NK_TYPE_NONE;  // for the four types without blocks

    [[nodiscard]] std::size_t left_block() const { return elements == 1 ? 0 : elements == 256 ? 256 : 32; }
};

// The types with blocks, then F32, F16, BF16 and F8_E4M3.
const std::vector<GgufType> &gguf_types();
const GgufType &gguf_type(nk_gguf_t id);

// A list of vectors of `length` elements. Each digit names the level of one element.
struct Grid {
    int length;
    std::vector<int> levels;
    const char *digits;

    [[nodiscard]] int at(int entry, int element) const {
        return levels.at(digits[entry * length + element % length] - '0');
    }
};
extern const Grid iq1_s_grid, iq2_xxs_grid, iq2_xs_grid, iq2_s_grid, iq3_xxs_grid, iq3_s_grid;

// IQ1_M has no `halves`: its f16 scale is spread over the top nibbles of four bytes.
template <class Byte>
void set_high_byte_of_iq1_m_scale(Byte *block, std::size_t byte) {
    block[53] = static_cast<Byte>(block[53] % 16 + 16 * (byte % 16));
    block[55] = static_cast<Byte>(block[55] % 16 + 16 * (byte / 16));
}

// An element is scale x code - minimum.
struct GgufElement {
    float scale;
    float code;
    float minimum = 0;
};

GgufElement gguf_element(const GgufType &type, const std::uint8_t *block, int index);

} // namespace reference
