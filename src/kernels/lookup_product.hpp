// Products with bits, four at a time, on instruction sets that look words up in a register.
//
// Each four elements of a left row become a line: their dot products with all 16 patterns of four bits. A step looks a
// panel's nibbles up in that line and adds, so it decodes nothing and does the work of four multiply-adds.
#pragma once

#include "kernels/product.hpp"

namespace nk::NK_ISA {

template <class Sums>
struct LookupEngine : EngineShape<U32, Sums, 4> {
    static constexpr char name[] = "lookup";
    static constexpr size_t step_bytes = line_bytes;
    static constexpr size_t tallest = 6; // by four panels, so that the lines stream no faster than the cache gives them

    NK_INLINE static void step(Sums &sum, U32 line, U32 nibbles) {
        sum = in_register(sum + as<Sums>(look_up_words(line, nibbles)));
    }
};

struct NibbleReader {
    static constexpr size_t lane_size = 4;
    static constexpr size_t steps = 8;

    NK_INLINE static U32 operand(const Byte *lanes, size_t step) { return shift_down(load<U32>(lanes), 4 * step); }
};

// The lines of left rows of `type`, for bits that mean `clear` or 1. See ProductKernel::prepare.
template <nk_type_t type, int clear>
struct LookupLines {
    static constexpr size_t unit = lane_elements<NK_TYPE_U1>;
    static constexpr size_t unit_bytes = NibbleReader::steps * line_bytes;
    static constexpr size_t source_bytes = bytes_of(type, unit);

    NK_INLINE static void prepare_unit(const Byte *source, Byte *lines, size_t height) {
        float values[unit];
        NK_UNROLL
        for (size_t index = 0; index < unit; index += lanes) store(values + index, Codec<type>::read(source, index));
#pragma GCC unroll 1
        for (size_t index = 0; index < unit; index += 4, lines += height * line_bytes) {
            F32 sums{};
            NK_UNROLL
            for (int bit = 0; bit < 4; ++bit) {
                const F32 weights = (lane_numbers<I32>() >> bit & 1) != 0 ? splat<F32>(1) : splat<F32>(clear);
                sums = fused_multiply_add(splat<F32>(values[index + bit]), weights, sums);
            }
            if constexpr (type == NK_TYPE_F32)
                store(lines, sums);
            else
                store(lines, convert<I32>(sums));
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
    kernel.direct = make_tiles<Engine, NibbleReader, Engine::tallest>();
    return kernel;
}

} // namespace nk::NK_ISA
