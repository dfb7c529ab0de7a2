// The unit of every KV cache, packed or paged: 16 tokens of one head, as panels for both of attention's products.
//
//     [key groups][16 tokens][lane bytes]                  then zeros up to a whole line
//     [value panels][token groups][16 channels][lane bytes]
//     [16] f32, [16] f32                                   8-bit types only: the scales of the keys and of the values
//
// Keys have tokens in the lanes and values have channels there, so neither QK nor PV needs a horizontal sum.
#pragma once

#include "contract/panel.hpp"

namespace nk {

inline constexpr size_t block_tokens = panel_lanes;

NK_INLINE constexpr bool is_cache_type(nk_type_t type) {
    return type == NK_TYPE_F32 || type == NK_TYPE_BF16 || type == NK_TYPE_F16 || type == NK_TYPE_E4M3 ||
           type == NK_TYPE_I8;
}

struct KvBlock {
    nk_type_t type = NK_TYPE_F32;
    size_t key_depth = 0;
    size_t value_depth = 0;

    [[nodiscard]] bool has_scales() const { return elements[type].bits == 8; }
    [[nodiscard]] size_t key_groups() const { return group_count(type, key_depth); }
    [[nodiscard]] size_t value_panels() const { return divide_up(value_depth, panel_lanes); }
    [[nodiscard]] size_t value_groups() const { return value_panels() * group_count(type, block_tokens); }

    [[nodiscard]] size_t values_offset() const { return trailer_offset(type, key_depth); }
    [[nodiscard]] size_t values_bytes() const { return value_groups() * group_bytes(type); }
    [[nodiscard]] size_t scales_offset() const { return values_offset() + values_bytes(); }
    [[nodiscard]] size_t bytes() const {
        return scales_offset() + (has_scales() ? 2 * block_tokens * sizeof(float) : 0);
    }
};

} // namespace nk
