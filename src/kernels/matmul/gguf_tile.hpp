// The micro-kernel for left rows that are rounded to int8, against GGUF blocks. Unlike in the other tiles, it is the
// weights that stay in registers. One sub-block of 32 elements is decoded once and multiplied by every left row, while
// the rows' f32 sums wait in the first-level cache:
//
//                                      one sub-block of `width` vectors of columns, in registers
//                                      [8 steps of 4 codes] [scales] [minimums]
//     row 0  [32 codes | scale | ..]   sums[0] += integer dot product x both scales
//     row 1  [32 codes | scale | ..]   sums[1] += ...
//
// So the same code serves any number of rows, and nothing is staged. A sub-block has one or two parts, each with a
// scale of its own (codecs/gguf.hpp). The loops over blocks and rows are in gguf_products.cpp.
#pragma once

#include "kernels/codecs/gguf.hpp"
#include "kernels/engines/engines.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {

// Integer sums start from the bits of this float. While a sum's magnitude is below 2^22, its bits then read as the
// float sum_origin + sum, which saves the conversion instruction.
inline constexpr float sum_origin = integer_rounder;

// On Arm a signed byte multiplies only a signed byte, so codes that exceed 127 have this much subtracted.
template <int largest>
inline constexpr int code_shift = has.like_signs &&largest > INT8_MAX ? 128 : 0;

// One sub-block of a left row. For a type without minimums, a part's correction is the value that its integer sum
// starts from: the bits of sum_origin, less what the codes' offset will add. For a type with minimums it is the f32 sum
// of the part's values, which the minimum multiplies.
template <size_t parts>
struct LeftRecord {
    int8_t codes[sub_block_elements];
    float scale;
    uint32_t corrections[parts];
};

// See GgufKernel::lay.
template <class Codes>
void lay_records(const Byte *codes, const Byte *scales, size_t sub_blocks_per_scale, size_t sub_blocks, Byte *records,
                 size_t stride) {
    constexpr size_t part_elements = sub_block_elements / Codes::parts;
    for (size_t sub_block = 0, used = 0; sub_block < sub_blocks;
         ++sub_block, codes += sub_block_elements, records += stride) {
        LeftRecord<Codes::parts> record;
        __builtin_memcpy(record.codes, codes, sub_block_elements);
        record.scale = load<float>(scales);
        NK_UNROLL
        for (size_t part = 0; part < Codes::parts; ++part) {
            I32 sums{};
            NK_UNROLL
            for (size_t index = 0; index < part_elements; index += lanes)
                sums += load_widened<I32, int8_t>(codes + part * part_elements + index);
            const int32_t sum = across_lanes(sums, [](I32 a, I32 b) { return a + b; })[0];
            record.corrections[part] =
                Codes::has_minimum ? as<uint32_t>(static_cast<float>(sum) * record.scale)
                                   : as<uint32_t>(sum_origin) -
                                         static_cast<uint32_t>((Codes::offset - code_shift<Codes::largest>)*sum);
        }
        store(records, record);
        if (++used != sub_blocks_per_scale) continue;
        used = 0;
        scales += sizeof(float);
    }
}

// Multiplies codes from 0 to `largest` by signed bytes. Where the instruction set cannot take the codes whole, they are
// split into two planes, which are multiplied separately.
template <int largest>
struct CodeProducts {
    // The byte-pair instruction would saturate on codes above 127, so their planes are the low and the high nibbles.
    // Without any byte instruction, the planes are the even and the odd bytes, widened to int16.
    static constexpr size_t planes = has.int8_quads || has.like_signs || (has.byte_pairs && largest < 128) ? 1 : 2;
    // The steps that can be summed in int16, given that each adds up to 2 x 128 x a plane's largest code.
    static constexpr size_t short_steps = planes == 2 || largest < 16 ? 8 : largest < 32 ? 4 : 2;

    NK_INLINE static U32 plane(U32 codes, size_t which) {
        if constexpr (planes == 1)
            return codes ^ 0x01010101U * code_shift<largest>;
        else
            return has.byte_pairs ? codes >> static_cast<int>(4 * which) & 0x0F0F0F0F
                                  : codes >> static_cast<int>(8 * which) & 0x00FF00FF;
    }

    // Adds `count` steps from `first` on.
    template <size_t count, size_t width>
    NK_INLINE static void add(U32 (&sums)[width], const U32 (&codes)[width][8][planes], const Byte *left,
                              size_t first) {
        if constexpr (has.lane_operands) {
            NK_UNROLL
            for (size_t step = first; step < first + count; step += 2) {
                using Operand = std::conditional_t<code_shift<largest> != 0, FullBytes, I8>;
                Operand columns[2][width];
                NK_UNROLL
                for (size_t index = 0; index < 2 * width; ++index)
                    columns[index / width][index % width] = as<Operand>(codes[index % width][step + index / width][0]);
                add_lanes<1, 4>(&sums, left + 4 * step, columns);
            }
        } else
            add_repeated<count>(sums, codes, left, first);
    }

  private:
    template <size_t count, size_t width>
    NK_INLINE static void add_repeated(U32 (&sums)[width], const U32 (&codes)[width][8][planes], const Byte *left,
                                       size_t first) {
        [[maybe_unused]] U32 shorts[width][planes];
        NK_UNROLL
        for (size_t step = first; step < first + count; ++step) {
            const auto bytes = as<I8>(load_repeated<4>(left + 4 * step));
            NK_UNROLL
            for (size_t index = 0; index < width * planes; ++index) {
                const size_t which = index % planes;
                const auto operand = as<U8>(codes[index / planes][step][which]);
                U32 &sum = sums[index / planes];
                if constexpr (has.int8_quads)
                    sum = multiply_add_quads(operand, bytes, sum);
                else if constexpr (has.byte_pairs) {
                    U32 &pairs = shorts[index / planes][which];
                    pairs = (step - first) % short_steps == 0 ? multiply_byte_pairs(operand, bytes)
                                                              : multiply_add_short_pairs(operand, bytes, pairs);
                    if ((step + 1 - first) % smaller(short_steps, count) == 0)
                        sum += multiply_pairs(as<I16>(pairs), splat<I16>(which == 0 ? 1 : 16));
                } else
                    sum += multiply_pairs(as<I16>(operand), field<I16, 8, true>(as<I16>(bytes), which));
            }
        }
    }
};

// One sub-block of `width` vectors of columns, decoded into registers.
template <class Codes>
class DecodedSubBlock {
  public:
    using Products = CodeProducts<Codes::largest>;
    using Record = LeftRecord<Codes::parts>;
    static constexpr size_t width = vector_registers >= 32 && Products::planes == 1 ? 2 : 1;

    NK_INLINE void decode(size_t vector, GgufBlock block, size_t sub_block) {
        NK_UNROLL
        for (size_t step = 0; step < 8; ++step) {
            const U32 codes = Codes::codes(block, sub_block, step);
            NK_UNROLL
            for (size_t which = 0; which < Products::planes; ++which) {
                if constexpr (Products::planes == 2 && has.byte_pairs && requires { Codes::code_nibbles; })
                    codes_[vector][step][which] = Codes::code_nibbles(block, sub_block, step, which);
                else
                    codes_[vector][step][which] = Products::plane(codes, which);
            }
        }
        NK_UNROLL
        for (size_t part = 0; part < Codes::parts; ++part) {
            F32 scale = Codes::scale(block, sub_block * Codes::parts + part);
            // A block of zeros has a subnormal scale in MXFP4, which would slow every row down.
            if constexpr (std::is_same_v<Codes, GgufCodec<NK_GGUF_MXFP4>>) scale = scale < __FLT_MIN__ ? F32{} : scale;
            scales_[vector][part] = scale;
            origins_[vector][part] = scales_[vector][part] * -sum_origin; // exact, as a scale has at most 19 bits
            if constexpr (Codes::has_minimum)
                minimums_[vector][part] = Codes::minimum(block, sub_block * Codes::parts + part);
        }
    }

    // Multiplies by one left record, and adds the scaled result to that row's f32 sums at `stored`.
    NK_INLINE void add_to(const Byte *record, Byte *stored) const {
        const auto left_scale = as<F32>(load_repeated<4>(record + offsetof(Record, scale)));
        F32 totals[width];
        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector) totals[vector] = load<F32>(stored + vector * vector_bytes);
        NK_UNROLL
        for (size_t part = 0; part < Codes::parts; ++part) {
            const U32 correction = load_repeated<4>(record + offsetof(Record, corrections) + 4 * part);
            U32 sums[width];
            NK_UNROLL
            for (U32 &sum : sums) sum = Codes::has_minimum ? as<U32>(splat<F32>(sum_origin)) : correction;
            Products::template add<8 / Codes::parts>(sums, codes_, record, part * 8 / Codes::parts);
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector) {
                const auto sum = as<F32>(sums[vector]);
                const F32 scaled = has.fusion ? fused_multiply_add(sum, scales_[vector][part], origins_[vector][part])
                                              : (sum - sum_origin) * scales_[vector][part];
                totals[vector] = fused_multiply_add(scaled, left_scale, totals[vector]);
                if constexpr (Codes::has_minimum)
                    totals[vector] = fused_multiply_add(minimums_[vector][part], as<F32>(correction), totals[vector]);
            }
        }
        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector) store(stored + vector * vector_bytes, totals[vector]);
    }

  private:
    U32 codes_[width][8][Products::planes];
    F32 scales_[width][Codes::parts];
    F32 origins_[width][Codes::parts];
    F32 minimums_[width][Codes::parts];
};

} // namespace nk::NK_ISA
