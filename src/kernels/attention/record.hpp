// Joins an engine and a cache type into an attention record.
#pragma once

#include "contract/kernels.hpp"
#include "kernels/attention/gather.hpp"
#include "kernels/attention/softmax.hpp"
#include "kernels/attention/tile.hpp"

namespace nk::NK_ISA {

// A mask of the bits that are all set in an infinity or a NaN, repeated for each element of a 32-bit word.
constexpr uint32_t special_bits(nk_type_t type) {
    switch (type) {
    case NK_TYPE_F32: return f32_infinity;
    case NK_TYPE_BF16: return 0x7F807F80;
    case NK_TYPE_F16: return 0x7C007C00;
    case NK_TYPE_E4M3: return 0x7F7F7F7F;
    default: return 0;
    }
}

// Adding one at the lowest bit of the mask carries into an element's sign bit only if all its masked bits are set.
template <uint32_t special>
bool is_finite(const Byte *lines, size_t bytes) {
    constexpr uint32_t ones = special & ~(special << 1);
    constexpr uint32_t signs = special + ones;
    U32 carries{};
    for (size_t at = 0; at < bytes && special != 0; at += vector_bytes)
        carries |= (load<U32>(lines + at) & special) + ones;
    return !any_sign(as<I8>(carries & signs));
}

template <class Engine, nk_type_t type>
constexpr AttentionKernel make_attention(const InPlaceTiles *in_place = nullptr) {
    using Reader = Decoder<Engine, type, Codec<type>>;
    constexpr size_t order = Engine::depth == 1 ? 1 : Reader::steps;
    constexpr size_t bits = elements[type].bits;
    constexpr AttentionTiles native = make_attention_tiles<Engine, Decoded<Engine>, Engine::tallest>();
    AttentionKernel kernel{
        .type = type,
        .rounds = Engine::depth > 1,
        .lay_query = lay_query<Engine, order>,
        .change = change_scores,
        .weigh = weigh<Engine, order, bits == 8>,
        .direct = native,
        .staged = native,
        .stage = nullptr,
        .staged_from = SIZE_MAX,
        .stage_steps = 1,
        .in_place = in_place,
        .lay_keys = nullptr,
        .lay_values = nullptr,
        .expand_q8_0 = expand_blocks<8>,
        .expand_q4_0 = expand_blocks<4>,
        .is_finite = is_finite<special_bits(type)>,
        .merge = merge_partials,
    };
    if constexpr (bits != 8) { // a strided cache of bytes is gathered as f32
        kernel.lay_keys = lay_keys<type>;
        kernel.lay_values = lay_values<type>;
    }
    if constexpr (bits * Engine::depth != 32) {
        constexpr size_t tallest = Engine::tallest * 2 / 3;
        kernel.direct = make_attention_tiles<Engine, Reader, tallest>();
        kernel.stage = stage<Engine, Reader>;
        kernel.staged_from = (bits == 8 ? 2 : 6) * tallest + 1;
        kernel.stage_steps = Reader::steps;
    }
    return kernel;
}

template <size_t count>
constexpr KernelSet set_of(const AttentionKernel (&kernels)[count]) {
    return {.needs = needed_features, .attention = kernels, .attention_count = count};
}

} // namespace nk::NK_ISA
