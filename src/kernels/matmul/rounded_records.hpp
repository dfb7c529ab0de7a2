// The two operands of the rounded products, as the micro-kernel sees them. The weights of every encoding become
// unsigned bytes with f32 factors, in one of a few Forms. A left row becomes a record for each sub-block.
#pragma once

#include "contract/rounded.hpp"
#include "kernels/codecs/gguf.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

// How an integer sum becomes part of an f32 total.
enum class Scaling : uint8_t {
    // The sum starts from the bits of sum_origin. While its magnitude is below 2^22, its bits then read as the float
    // sum_origin + sum, and one multiply-add both converts and scales it. That needs scales of few bits, as GGUF's are.
    from_origin,
    with_minimum, // the same, and then a minimum times the sum of the left values is added
    converted,    // the sum is converted, any zero point is taken out, and any f32 may scale it; runs may be long
};

inline constexpr float sum_origin = integer_rounder;

// The weights' codes go from 0 to `largest_code`, and each sub-block has `part_count` scales.
template <int largest_code, size_t part_count, Scaling how>
struct Form {
    static constexpr size_t parts = part_count;
    static constexpr Scaling scaling = how;
    static constexpr bool has_long_runs = how == Scaling::converted && parts == 1;

    // On Arm a signed byte multiplies only a signed byte, so codes that exceed 127 have this much subtracted.
    static constexpr int shift = has.like_signs && largest_code > INT8_MAX ? 128 : 0;
    // Where the instruction set cannot take the codes whole, they are split into two planes, which are multiplied
    // separately. The byte-pair instruction would saturate on codes above 127, so its planes are the low and the high
    // nibbles. Without any byte instruction, they are the even and the odd bytes, widened to int16.
    static constexpr size_t planes = has.int8_quads || has.like_signs || (has.byte_pairs && largest_code < 128) ? 1 : 2;
    // The steps that the byte-pair instruction can sum in int16, given that each adds up to 2 x 128 x a plane's largest
    // code.
    static constexpr size_t short_steps = smaller(8 / parts, planes == 2 ? 8 : 128 / (largest_code + 1));

    // The staged tile. With 16 registers and no VNNI, a sum may need a register for int16 and another for int32.
    static constexpr size_t width = 2 / planes;
    static constexpr bool has_both_sums = planes == 1 && short_steps != 1 && (short_steps < 8 / parts || has_long_runs);
    static constexpr size_t tile_rows = vector_registers >= 32 || has.int8_quads ? 6 : has_both_sums ? 3 : 4;
    static constexpr bool keeps_totals = vector_registers >= 32 && (has.int8_quads || has.lane_operands);

    NK_INLINE static U32 plane(U32 codes, size_t which) {
        if constexpr (planes == 1)
            return codes ^ 0x01010101U * shift;
        else
            return has.byte_pairs ? codes >> static_cast<int>(4 * which) & 0x0F0F0F0F
                                  : codes >> static_cast<int>(8 * which) & 0x00FF00FF;
    }

    // One sub-block of a left row, with its codes in the order of the weights' steps. Only a run's first record uses
    // the other fields, which describe the whole run.
    struct Record {
        int8_t codes[sub_block_elements];
        float scale;
        // The first `parts` are what each part's integer sum starts from, which takes out the codes' offset. With a
        // minimum they are instead the f32 sums of the parts' values. For a zero point, the last is the f32 sum of
        // codes.
        uint32_t terms[parts + (has_long_runs ? 1 : 0)];
    };
};

// Rounds a type's largest code up to the next limit at which the instructions change, so that types share a Form.
constexpr int code_class(int largest) {
    if (!has.like_signs && (has.int8_quads || !has.byte_pairs)) return UINT8_MAX;
    int bound = has.like_signs ? INT8_MAX : 15;
    while (bound < largest) bound = 2 * bound + 1;
    return bound;
}

// What one part's sums are scaled by, for one vector of columns.
struct Factors {
    F32 scale;
    F32 other; // the zero point if the sums are converted; otherwise -sum_origin x scale, which is exact
    F32 minimum;
};

// A shuffle that puts half of a sub-block's left codes into the order of the steps.
template <size_t interleave, size_t half>
struct IntoSteps {
    static constexpr size_t source(size_t byte) { return element_of(interleave, 4 * half + byte / 4, byte % 4); }
};

// See RoundedKernel::lay. The weights' codes are `offset` above their values, or for signed affine codes
// `signed_offset`.
template <class AnyForm, size_t interleave, int offset, int signed_offset = offset>
void lay_records(const LeftPiece &left, const Runs &runs, Byte *records, size_t stride) {
    using Record = typename AnyForm::Record;
    using Half = Vector<int8_t, sub_block_elements / 2>;
    constexpr size_t part_elements = sub_block_elements / AnyForm::parts;
    const int taken_out = (runs.is_signed ? signed_offset : offset) - AnyForm::shift;
    const Byte *codes = left.codes + left.first * sub_block_elements;
    const Byte *scale = left.scales + left.first / left.sub_blocks_per_scale * sizeof(float);
    size_t used = left.first % left.sub_blocks_per_scale;
    for (size_t remaining = left.sub_blocks; remaining != 0;) {
        const size_t count = AnyForm::has_long_runs ? smaller(runs.length, remaining) : 1;
        Byte *const first = records;
        I32 sums[AnyForm::parts] = {};
        for (size_t index = 0; index < count; ++index, codes += sub_block_elements, records += stride) {
            const auto low = load<Half>(codes);
            const auto high = load<Half>(codes + sizeof low);
            store(records, shuffle<IntoSteps<interleave, 0>>(low, high));
            store(records + sizeof low, shuffle<IntoSteps<interleave, 1>>(low, high));
            NK_UNROLL
            for (size_t at = 0; at < sub_block_elements; at += lanes)
                sums[at / part_elements] += load_widened<I32, int8_t>(codes + at);
        }
        store(first + offsetof(Record, scale), load<float>(scale));
        NK_UNROLL
        for (size_t part = 0; part < AnyForm::parts; ++part) {
            const int32_t sum = sum_of_lanes(sums[part]);
            Byte *const term = first + offsetof(Record, terms) + part * sizeof(uint32_t);
            const uint32_t origin = AnyForm::scaling == Scaling::converted ? 0 : as<uint32_t>(sum_origin);
            if constexpr (AnyForm::scaling == Scaling::with_minimum)
                store(term, static_cast<float>(sum) * load<float>(scale));
            else
                store(term, origin - static_cast<uint32_t>(taken_out * sum));
            if constexpr (AnyForm::has_long_runs) store(term + sizeof(uint32_t), static_cast<float>(sum));
        }
        remaining -= count;
        if ((used += count) < left.sub_blocks_per_scale) continue;
        used = 0;
        scale += sizeof(float);
    }
}

} // namespace nk::NK_ISA
