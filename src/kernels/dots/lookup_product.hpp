// Products with a right operand of bits, on instruction sets that can look 32-bit words up in a register. They use the
// micro-kernel of tile.hpp, with a lookup for its step.
//
// Preparing a left row turns every 4 elements (2 on AVX2) into a table of their dot products with every pattern of
// bits. A step uses that many bits of each lane of a panel as an index:
//
//     left elements a, b   -->   table   [ 0 | a | b | a + b ]
//     bits of a lane             index     00  01  10   11         sum += table[index]
//
// So nothing is decoded, and one lookup and one addition do the work of 2 or 4 multiply-adds.
#pragma once

#include "kernels/dots/product.hpp"

namespace nk::NK_ISA {

// The bits of an index. It is at least 1 so that this file also compiles for instruction sets without a lookup.
inline constexpr size_t lookup_bits = larger(1, has.lookup_bits);
inline constexpr size_t lookup_bytes = sizeof(float) << lookup_bits; // of one table

template <class Sums>
struct LookupEngine : EngineShape<U32, Sums, lookup_bits> {
    static constexpr char name[] = "lookup";
    static constexpr size_t step_bytes = lookup_bytes;
    // With 32 registers, 6 rows leave room for the sums of four panels. Each table that is loaded then serves four
    // lookups, which keeps the loads within the bandwidth of the cache.
    static constexpr size_t tallest = 6;

    NK_INLINE static void step(Sums &sum, U32 table, U32 patterns) {
        sum = in_register(sum + as<Sums>(look_up_words(table, patterns)));
    }
};

// The Reader that gives each step its index, in the low bits of every lane.
struct PatternReader {
    static constexpr size_t lane_size = 4;
    static constexpr size_t steps = 32 / lookup_bits;

    NK_INLINE static U32 operand(const Byte *lanes, size_t step) {
        return shift_down(load<U32>(lanes), lookup_bits * step);
    }
};

// Prepares left rows of `type` as tables (see ProductKernel::prepare). A set bit means 1, and a clear bit means
// `clear`.
template <nk_type_t type, int clear>
struct LookupLines {
    static constexpr size_t unit = lane_elements<NK_TYPE_U1>;
    static constexpr size_t unit_bytes = PatternReader::steps * lookup_bytes;
    static constexpr size_t line_elements = line_bytes / lookup_bytes * lookup_bits;
    static constexpr size_t source_bytes = bytes_of(type, unit);

    // A vector holds one table or two.
    NK_INLINE static F32 make_tables(const float *values) {
        const float *const last = values + (vector_bytes / lookup_bytes - 1) * lookup_bits;
        F32 sums{};
        NK_UNROLL
        for (int bit = 0; bit < int{lookup_bits}; ++bit) {
            const F32 factors =
                lane_numbers<I32>() < 1 << lookup_bits ? splat<F32>(values[bit]) : splat<F32>(last[bit]);
            const F32 weights = (lane_numbers<I32>() >> bit & 1) != 0 ? splat<F32>(1) : splat<F32>(clear);
            sums = fused_multiply_add(factors, weights, sums);
        }
        return sums;
    }

    NK_INLINE static void prepare_unit(const Byte *source, Byte *lines, size_t height) {
        float values[unit];
        NK_UNROLL
        for (size_t index = 0; index < unit; index += lanes) store(values + index, Codec<type>::read(source, index));
#pragma GCC unroll 1
        for (size_t index = 0; index < unit; index += line_elements, lines += height * line_bytes) {
            NK_UNROLL
            for (size_t at = 0; at < line_bytes; at += vector_bytes) {
                const F32 sums = make_tables(values + index + at / lookup_bytes * lookup_bits);
                if constexpr (type == NK_TYPE_F32)
                    store(lines + at, sums);
                else
                    store(lines + at, convert<I32>(sums));
            }
        }
    }

    static void prepare(const Byte *source, ptrdiff_t stride, size_t rows, size_t height, size_t depth, Byte *lines) {
        for (size_t first = 0; first < depth; first += unit, lines += height * unit_bytes) {
            for (size_t row = 0; row < height; ++row) {
                // Spare rows get zeros, since stale bytes could be subnormals, which are slow.
                const size_t count = row < rows ? smaller(unit, depth - first) : 0;
                const Byte *values = source + offset(smaller(row, rows - 1), stride) + bytes_of(type, first);
                if (count == unit)
                    prepare_unit(values, lines + row * line_bytes, height);
                else
                    prepare_unit(Padded<source_bytes>(values, count * elements[type].bits).data,
                                 lines + row * line_bytes, height);
            }
        }
    }
};

template <nk_type_t left, nk_flags_t flags>
constexpr ProductKernel make_lookup_product() {
    constexpr bool is_float = left == NK_TYPE_F32;
    using Engine = LookupEngine<std::conditional_t<is_float, F32, U32>>;
    using Lines = LookupLines<left, flags == NK_FLAG_SIGNED_BITS ? -1 : 0>;
    ProductKernel kernel =
        describe_product<Engine, left, NK_TYPE_U1, Lines>(is_float ? NK_TYPE_F32 : NK_TYPE_I32, flags);
    kernel.direct = make_tiles<Engine, PatternReader, Engine::tallest>();
    return kernel;
}

} // namespace nk::NK_ISA
