// The work between QK and PV: changes to the scores (soft cap, ALiBi, masks) and the online softmax. Also the merge of
// partial results that were computed over different keys.
#pragma once

#include "contract/attention.hpp"
#include "kernels/engines/operands.hpp"
#include "kernels/math/exponential.hpp"

namespace nk::NK_ISA {

inline constexpr size_t slot_vectors = slot_elements / lanes;

// Stores one vector of queries or weights in a slot, in the engine's format. For bf16 it also puts them in the order of
// a right operand whose lanes give `steps` operands each.
template <class Engine, size_t steps>
NK_INLINE void store_left(Byte *slot, size_t vector, F32 values) {
    if constexpr (Engine::depth == 1)
        store(slot + vector * vector_bytes, values);
    else
        store_narrowed<uint16_t>(slot + vector * vector_bytes / 2,
                                 round_to_bf16(shuffle<StepOrder<Engine::depth, steps>>(values, values)));
}

template <class Engine, size_t steps>
void lay_query(const Byte *floats, size_t depth, Byte *slots) {
    for_vectors(depth, [&](auto place) {
        store_left<Engine, steps>(slots + place.index / slot_elements * slot_stride,
                                  place.index % slot_elements / lanes, place.read(floats));
    });
}

// Replaces the scores of one block by change(scores, row, key).
template <class Change>
NK_INLINE void change_block(const AttentionStep &step, size_t block, const Change &change) {
    Byte *slot = step.scores + block * slot_stride;
    for (size_t row = 0, rows = step.rows; row < rows; ++row, slot += line_bytes) {
        NK_UNROLL
        for (size_t lane = 0; lane < slot_elements; lane += lanes)
            store(slot + 4 * lane, change(load<F32>(slot + 4 * lane), row, block * block_tokens + lane));
    }
}

inline void change_scores(const AttentionStep &step, const ScoreChanges &given) {
    const ScoreChanges changes = given; // a copy that the stores cannot alias
    for (size_t block = step.first_block; block < step.end_block; ++block) {
        if (changes.soft_cap != 0)
            change_block(step, block, [&](F32 scores, size_t, size_t) {
                return hyperbolic_tangent(scores / changes.soft_cap) * changes.soft_cap;
            });
        if (changes.slopes != nullptr)
            change_block(step, block, [&](F32 scores, size_t row, size_t key) {
                const F32 keys = convert<F32>(lane_numbers<I32>() + static_cast<int32_t>(key));
                return subtract_product(splat<F32>(changes.slopes[row]), magnitude_of(keys - changes.positions[row]),
                                        scores);
            });
        if (changes.biases != nullptr)
            change_block(step, block, [&](F32 scores, size_t row, size_t key) {
                return scores + load<F32>(changes.biases + row * tile_keys + key);
            });
        if ((changes.masked_blocks >> block & 1) != 0)
            change_block(step, block, [&](F32 scores, size_t row, size_t key) {
                const U32 bits = splat<U32>(1) << (lane_numbers<U32>() + static_cast<uint32_t>(key % block_tokens));
                return (bits & changes.visible[row][block]) != 0 ? scores : splat<F32>(-infinity);
            });
    }
}

// A shuffle of two vectors. Lanes whose number has `bit` clear come from the first, and the others from the second.
// Each comes from the same lane number, or if `crosses` from the number that differs in that bit.
template <size_t bit, bool crosses>
struct Weave {
    static constexpr size_t source(size_t lane) {
        return ((lane & bit) != 0 ? lanes : 0) + (crosses ? lane ^ bit : lane);
    }
};

// One level of two horizontal maxima at once: those of `a` go to lanes with `bit` clear, and those of `b` to the rest.
template <size_t bit>
NK_INLINE F32 fold_maxima(F32 a, F32 b) {
    return maximum(shuffle<Weave<bit, false>>(a, b), shuffle<Weave<bit, true>>(a, b));
}

template <size_t... lane>
NK_INLINE F32 repeat_quad(Vector<float, 16> quad, std::index_sequence<lane...>) {
    return __builtin_shufflevector(quad, quad, lane % 4 ...);
}

// Raises the rows' running maxima to cover this tile's scores, and sets the alphas. Rows go four at a time, so that
// they share the shuffles of the horizontal maximum. A NaN score is ignored here; its weight will be NaN.
NK_INLINE void raise_maxima(const AttentionStep &step) {
    using Quad = Vector<float, 16>;
    const Byte *const first = step.scores + step.first_block * slot_stride;
    const Byte *const end = step.scores + step.end_block * slot_stride;
    for (size_t row = 0; row < step.rows; row += 4) {
        const F32 lowest = splat<F32>(lowest_maximum);
        F32 best[4] = {lowest, lowest, lowest, lowest};
        for (const Byte *slots = first; slots != end; slots += slot_stride) {
            NK_UNROLL
            for (size_t at = 0; at < 4 * line_bytes; at += vector_bytes)
                best[at / line_bytes] = maximum(load<F32>(slots + row * line_bytes + at), best[at / line_bytes]);
        }
        F32 folded = fold_maxima<2>(fold_maxima<1>(best[0], best[1]), fold_maxima<1>(best[2], best[3]));
        if constexpr (lanes > 8) folded = maximum(folded, shuffle<SwapAt<lanes / 2>>(folded, folded));
        if constexpr (lanes > 4) folded = maximum(folded, shuffle<SwapAt<4>>(folded, folded));
        const auto old = load<Quad>(step.partial.maxima + row);
        const Quad raised = Quad{0, 1, 2, 3} < static_cast<float>(step.rows - row)
                                ? maximum(__builtin_shufflevector(folded, folded, 0, 1, 2, 3), old)
                                : old;
        store(step.partial.maxima + row, raised);
        const F32 alphas = softmax_weight(repeat_quad(old - raised, std::make_index_sequence<lanes>{}));
        store(step.alphas + row, __builtin_shufflevector(alphas, alphas, 0, 1, 2, 3));
    }
}

// The online softmax: replaces each score by exp(score - the row's maximum), and updates the row's sum of weights. If
// `is_scaled`, the stored weights also carry the scales of an 8-bit cache's values.
template <class Engine, size_t steps, bool is_scaled>
void weigh(const AttentionStep &given) {
    const AttentionStep step = given; // a copy that the stores cannot alias
    assert(step.rows <= max_tile_rows && step.first_block < step.end_block && step.end_block <= tile_blocks);
    raise_maxima(step);
    for (size_t row = 0; row < step.rows; ++row) {
        Byte *const line = step.partial.rows + (row + 1) * step.partial.stride - line_bytes;
        const F32 base = splat<F32>(step.partial.maxima[row]);
        F32 sums[slot_vectors];
        NK_UNROLL
        for (size_t vector = 0; vector < slot_vectors; ++vector)
            sums[vector] = load<F32>(line + vector * vector_bytes) * step.alphas[row];
        for (size_t block = step.first_block; block < step.end_block; ++block) {
            Byte *const slot = step.scores + block * slot_stride + row * line_bytes;
            NK_UNROLL
            for (size_t vector = 0; vector < slot_vectors; ++vector) {
                const auto scores = load<F32>(slot + vector * vector_bytes);
                F32 weights = softmax_weight(scores - base);
                sums[vector] += weights;
                // A hidden key's scale may be anything, even NaN, so its weight is set to zero rather than multiplied.
                if constexpr (is_scaled)
                    weights = scores != -infinity
                                  ? weights * load<F32>(step.value_scales + block * block_tokens + vector * lanes)
                                  : F32{};
                store_left<Engine, steps>(slot, vector, weights);
            }
        }
        NK_UNROLL
        for (size_t vector = 0; vector < slot_vectors; ++vector) store(line + vector * vector_bytes, sums[vector]);
    }
}

inline void merge_partials(const Partial &total, const Partial &part, size_t rows) {
    const size_t stride = total.stride;
    for (size_t first = 0; first < rows; first += lanes) {
        const auto ours = load<F32>(total.maxima + first);
        const auto theirs = load<F32>(part.maxima + first);
        const F32 raised = maximum(ours, theirs);
        float factors[2][lanes];
        store(factors[0], softmax_weight(ours - raised));
        store(factors[1], softmax_weight(theirs - raised));
        store(total.maxima + first, raised);
        for (size_t row = first; row < smaller(rows, first + lanes); ++row) {
            Byte *const target = total.rows + row * stride;
            const Byte *const source = part.rows + row * stride;
            const F32 kept = splat<F32>(factors[0][row - first]);
            const F32 added = splat<F32>(factors[1][row - first]);
            for (size_t at = 0; at < stride; at += vector_bytes)
                store(target + at, fused_multiply_add(load<F32>(source + at), added, load<F32>(target + at) * kept));
        }
    }
}

} // namespace nk::NK_ISA
