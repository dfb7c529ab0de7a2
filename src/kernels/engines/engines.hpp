// An engine wraps one multiply-accumulate instruction for the micro-kernels. Each lane of a sum is one result, and each
// step adds `depth` products to it, in the same order whatever the tile's shape. An engine supplies:
//
//     Operand, Sum                its vector types; a left operand is one lane of an Operand, broadcast
//     read<Codec>(row, index)     an Operand of adjacent elements of a left row
//     decode<Codec>(lanes, step)  an Operand from a panel's lanes
//     decode_cost(bits)           about how many instructions `decode` takes for elements of so many bits
//     step(sum, left, right)      the multiply-accumulate itself
//
// A "quad instruction" adds four products of bytes to each 32-bit lane: vpdpbusd on x86, sdot and udot on Arm. The
// "byte-pair instruction" is x86's pmaddubsw, which adds two into 16 bits and saturates.
#pragma once

#include "kernels/codecs/elements.hpp"

namespace nk::NK_ISA {

template <class OperandVector, class SumVector, size_t products, size_t bytes = 4>
struct EngineShape {
    using Operand = OperandVector;
    using Sum = SumVector;
    static constexpr size_t depth = products;
    static constexpr size_t step_bytes = bytes;             // the bytes of a left row that one step consumes
    static constexpr size_t results = vector_bytes / bytes; // the columns in one Sum
    // The largest MR. With two vectors of sums for each row, it fills three quarters of the registers: 12 x 2 of 32, or
    // 6 x 2 of 16. Tall tiles spread the cost of decoding a right operand over the most rows.
    static constexpr size_t tallest = vector_registers * 3 / 8;
    // Whether a step is a single instruction that needs no spare register, so that loads are what limits the tile.
    static constexpr bool is_one_instruction = false;
    // Whether a step is just multiply_add_lane, on instruction sets that have that.
    static constexpr bool takes_lanes = true;
    // An engine whose sums are narrow must `widen` them before they overflow. The depth between two widenings is a
    // stint, here counted in lines of a left row. It is 0 for engines that never widen.
    static constexpr size_t stint_lines = 0;
};

struct F64Engine : EngineShape<F64, F64, 1, 8> {
    static constexpr char name[] = "f64";
    static constexpr bool is_one_instruction = true;
    static constexpr size_t decode_cost(size_t) { return 2; }

    template <class AnyCodec>
    NK_INLINE static F64 read(const Byte *row, size_t index) {
        return decode<AnyCodec>(row + (std::is_same_v<AnyCodec, Codec<NK_TYPE_F64>> ? 8 : 4) * index, 0);
    }
    template <class AnyCodec>
    NK_INLINE static F64 decode(const Byte *lanes, size_t) {
        if constexpr (std::is_same_v<AnyCodec, Codec<NK_TYPE_F64>>)
            return load<F64>(lanes);
        else
            return load_f32_as_f64(lanes);
    }
    NK_INLINE static void step(F64 &sum, F64 left, F64 right) { sum = multiply_add(left, right, sum); }
};

// Dot2 of Ogita, Rump and Oishi: the exact errors of each product and each addition are summed beside the sum.
struct CompensatedEngine : F64Engine {
    struct Sum {
        F64 rounded;
        F64 error;
    };
    static constexpr char name[] = "dot2";
    static constexpr bool is_one_instruction = false;
    static constexpr bool takes_lanes = false;
    static constexpr size_t tallest = vector_registers / 8;

    NK_INLINE static void step(Sum &sum, F64 left, F64 right) {
        const F64 product = left * right;
        const F64 total = sum.rounded + product;
        const F64 taken = total - sum.rounded;
        const F64 lost = (sum.rounded - (total - taken)) + (product - taken);
        sum = {in_register(total), in_register(sum.error + (lost + product_error(left, right, product)))};
    }
};

struct F32Engine : EngineShape<F32, F32, 1> {
    static constexpr char name[] = "f32";
    static constexpr bool is_one_instruction = true;
    static constexpr size_t decode_cost(size_t bits) { return bits >= 16 ? 1 : 5; }

    template <class AnyCodec>
    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return AnyCodec::read(row, index);
    }
    template <class AnyCodec>
    NK_INLINE static F32 decode(const Byte *lanes, size_t step) {
        return AnyCodec::value(lanes, step);
    }
    NK_INLINE static void step(F32 &sum, F32 left, F32 right) { sum = multiply_add(left, right, sum); }
};

// Sums squared differences, for the pairs whose distance would cancel if taken from their dot product.
template <class Engine>
struct DifferenceEngine : Engine {
    using Reals = typename Engine::Sum;
    static constexpr bool is_one_instruction = false;
    static constexpr bool takes_lanes = false;

    NK_INLINE static void step(Reals &sum, Reals left, Reals right) {
        const Reals difference = left - right;
        sum = multiply_add(difference, difference, sum);
    }
};

struct Bf16Engine : EngineShape<U16, F32, 2> {
    static constexpr char name[] = "bf16";
    static constexpr bool is_one_instruction = true;
    static constexpr size_t decode_cost(size_t) { return 8; }

    template <class AnyCodec>
    NK_INLINE static U16 read(const Byte *row, size_t index) {
        return AnyCodec::read_bf16(row, index);
    }
    template <class AnyCodec>
    NK_INLINE static U16 decode(const Byte *lanes, size_t step) {
        return AnyCodec::bf16_pairs(lanes, step);
    }
    NK_INLINE static void step(F32 &sum, U16 left, U16 right) { sum = multiply_add_bf16(left, right, sum); }
};

// The base of the integer engines, whose operands are 32-bit lanes cut into `Pieces` of 8 or 16 bits. Sums wrap around,
// so they are right whenever the final value fits.
template <class Pieces>
struct IntegerEngine : EngineShape<Pieces, U32, 4 / sizeof(LaneOf<Pieces>)> {
    static constexpr size_t decode_cost(size_t bits) { return bits == 8 && std::is_same_v<Pieces, I16> ? 2 : 4; }

    template <class AnyCodec>
    NK_INLINE static Pieces read(const Byte *row, size_t index) {
        return AnyCodec::template read_integers<Pieces>(row, index);
    }
    template <class AnyCodec>
    NK_INLINE static Pieces decode(const Byte *lanes, size_t step) {
        return AnyCodec::template integers<Pieces>(lanes, step);
    }
};

// Widens bytes to int16, for CPUs without a quad instruction: the byte-pair instruction would saturate on bytes that
// use their full range.
struct Int16Engine : IntegerEngine<I16> {
    static constexpr char name[] = "i16";

    NK_INLINE static void step(U32 &sum, I16 left, I16 right) {
        if constexpr (has.int16_pairs)
            sum = in_register(fused_multiply_add_pairs(left, right, sum));
        else
            sum = multiply_add_pairs(left, right, sum);
    }
};

// Takes one operand as unsigned and the other as signed. Without a quad instruction it uses the byte-pair instruction,
// and is then only for operands so small that two products fit an int16.
template <bool left_is_unsigned>
struct Int8Engine : IntegerEngine<I8> {
    static constexpr char name[] = "i8";
    static constexpr bool is_one_instruction = has.int8_quads;

    NK_INLINE static void step(U32 &sum, I8 left, I8 right) {
        const U8 unsigned_bytes = as<U8>(left_is_unsigned ? left : right);
        const I8 signed_bytes = left_is_unsigned ? right : left;
        if constexpr (has.int8_quads)
            sum = in_register(multiply_add_quads(unsigned_bytes, signed_bytes, sum));
        else
            sum = multiply_add_small_quads(unsigned_bytes, signed_bytes, sum);
    }
};

// For an instruction whose operands are both signed, as I8, or both unsigned, as U8.
template <class Bytes>
struct LikeBytesEngine : EngineShape<Bytes, U32, 4> {
    static constexpr char name[] = "i8";
    static constexpr size_t decode_cost(size_t bits) { return IntegerEngine<I8>::decode_cost(bits); }

    template <class AnyCodec>
    NK_INLINE static Bytes read(const Byte *row, size_t index) {
        return as<Bytes>(IntegerEngine<I8>::read<AnyCodec>(row, index));
    }
    template <class AnyCodec>
    NK_INLINE static Bytes decode(const Byte *lanes, size_t step) {
        return as<Bytes>(IntegerEngine<I8>::decode<AnyCodec>(lanes, step));
    }
    NK_INLINE static void step(U32 &sum, Bytes left, Bytes right) { sum = multiply_add_quads(left, right, sum); }
};

// For products so small that a whole stint of them can be summed in int16. That saves the widening instruction of each
// step, one of three.
struct ShortEngine : IntegerEngine<I8> {
    static constexpr char name[] = "i8short";
    static constexpr size_t stint_lines = 3;
    static constexpr size_t largest_product = INT16_MAX / (2 * stint_lines * line_bytes / step_bytes);

    NK_INLINE static void step(U32 &sums, I8 left, I8 right) {
        sums = multiply_add_short_pairs(as<U8>(left), right, sums);
    }
    NK_INLINE static U32 widen(U32 sums) { return multiply_pairs(as<I16>(sums), splat<I16>(1)); }
};

// For i64 operands that fit 32 bits. They pass through the driver labelled as f64, which is safe because the driver
// only copies them.
struct WordEngine : EngineShape<I64, I64, 1, 8> {
    static constexpr char name[] = "i64";
    static constexpr bool takes_lanes = false;

    template <class>
    NK_INLINE static I64 read(const Byte *row, size_t index) {
        return load<I64>(row + 8 * index);
    }
    NK_INLINE static void step(I64 &sum, I64 left, I64 right) { sum = multiply_add_words(left, right, sum); }
};

// Counts the bits that two words have in common, 32 at each step. `step` needs a vector popcount instruction; CPUs
// without one use dots/bit_tile.hpp instead.
struct BitEngine : EngineShape<U32, U32, 32> {
    static constexpr char name[] = "bits";
    static constexpr bool takes_lanes = false;
    static constexpr size_t decode_cost(size_t) { return 1; }

    template <class>
    NK_INLINE static U32 read(const Byte *row, size_t index) {
        return load<U32>(row + index / 8);
    }
    NK_INLINE static void step(U32 &sum, U32 left, U32 right) { sum = in_register(sum + count_bits(left & right)); }
};

// For CPUs whose popcount works on bytes. The counts are summed in 16-bit halves, each of which gains at most 16 at a
// step.
struct ByteCountEngine : BitEngine {
    static constexpr size_t stint_lines = INT16_MAX / (16 * line_bytes / step_bytes);

    NK_INLINE static void step(U32 &sums, U32 left, U32 right) {
        sums = add_byte_pairs(count_bits(as<U8>(left & right)), sums);
    }
    NK_INLINE static U32 widen(U32 sums) { return ShortEngine::widen(sums); }
};

// One step of one row of a tile. The left operand is broadcast once, into a register. AVX-512 could broadcast it inside
// each multiply-add, but every such instruction is a load too, and Intel's cores do only two loads a cycle.
template <class Engine, size_t width, class Sum, class Operand>
NK_INLINE void add_row(Sum (&sums)[width], const Byte *left, const Operand (&columns)[width]) {
    Operand operand;
    if constexpr (Engine::step_bytes == line_bytes)
        operand = in_register(load<Operand>(left));
    else
        operand = as<Operand>(load_repeated<Engine::step_bytes>(left));
    NK_UNROLL
    for (size_t vector = 0; vector < width; ++vector) Engine::step(sums[vector], operand, columns[vector]);
}

// Two steps of `rows` rows, whose left operands are a line apart, with Arm's multiply-add by lane. An in-order core
// needs the independent sums of two rows to hide a step's latency.
template <size_t rows, size_t step_bytes, size_t width, class Sum, class Operand>
NK_INLINE void add_lanes(Sum (*sums)[width], const Byte *left, const Operand (&columns)[2][width]) {
    Vector<uint8_t, 2 * step_bytes> pairs[rows];
    NK_UNROLL
    for (size_t row = 0; row < rows; ++row) pairs[row] = load<Vector<uint8_t, 2 * step_bytes>>(left + row * line_bytes);
    NK_UNROLL
    for (size_t index = 0; index < 2 * rows * width; ++index) {
        const size_t row = index / width % rows;
        Sum &sum = sums[row][index % width];
        sum = index < rows * width ? multiply_add_lane<0>(pairs[row], columns[0][index % width], sum)
                                   : multiply_add_lane<1>(pairs[row], columns[1][index % width], sum);
    }
}

// `steps` steps of a tile. left(step) is the address of the first row's operand, right(step, vector) is a right
// operand, and after(step) is called once each step is done, for prefetching. Where a multiply-add takes its operand
// from a lane, one load of a left row serves two steps; serving four would leave too few registers.
template <class Engine, size_t steps, size_t height, size_t width, class Sum, class Left, class Right, class After>
NK_INLINE void add_steps(Sum (&sums)[height][width], const Left &left, const Right &right, const After &after) {
    constexpr size_t together =
        has.lane_operands && Engine::takes_lanes && steps % 2 == 0 && (height + 2) * width < vector_registers ? 2 : 1;
    NK_UNROLL
    for (size_t step = 0; step < steps; step += together) {
        typename Engine::Operand columns[together][width];
        NK_UNROLL
        for (size_t index = 0; index < together * width; ++index)
            columns[index / width][index % width] = right(step + index / width, index % width);
        NK_UNROLL
        for (size_t row = 0; row < height; ++row) {
            if constexpr (together == 1)
                add_row<Engine>(sums[row], left(step) + row * line_bytes, columns[0]);
            else if (constexpr size_t rows = 2 - height % 2; row % rows == 0)
                add_lanes<rows, Engine::step_bytes>(sums + row, left(step) + row * line_bytes, columns);
        }
        NK_UNROLL
        for (size_t done = step; done < step + together; ++done) after(done);
    }
}

// A Reader gives a tile its right operands: `steps` of them from each lane of `lane_size` bytes. This one decodes
// stored panels of `type`.
template <class Engine, nk_type_t type, class AnyCodec>
struct Decoder {
    static constexpr size_t lane_size = lane_bytes(type);
    static constexpr size_t steps = lane_elements<type> / Engine::depth;

    NK_INLINE static typename Engine::Operand operand(const Byte *lanes, size_t step) {
        return Engine::template decode<AnyCodec>(lanes, step);
    }
};

// The Reader of panels that are in the engine's own format, either as stored or after staging.
template <class Engine>
struct Decoded {
    static constexpr size_t lane_size = Engine::step_bytes;
    static constexpr size_t steps = 1;

    NK_INLINE static typename Engine::Operand operand(const Byte *lanes, size_t) {
        return load<typename Engine::Operand>(lanes);
    }
};

// On AVX-512, a tile that has nothing to decode is 6 rows by 4 vectors rather than 12 by 2. Its 24 multiply-adds then
// take 10 loads and not 14, which is worth a tenth of the speed on Ice Lake. Arm needs no broadcasts, and AVX2 has too
// few registers.
template <class Engine, class Reader>
inline constexpr bool has_wide_tiles =
    vector_bytes == line_bytes &&Engine::is_one_instruction &&std::is_same_v<Reader, Decoded<Engine>>;
inline constexpr size_t wide_tile_rows = 6;
inline constexpr size_t wide_tile_vectors = 4;

} // namespace nk::NK_ISA
