// An engine is one multiply-accumulate instruction. Each lane of a sum is one result, and each step adds `depth`
// products to it, in the same order whatever the tile's shape.
//
//     Operand, Sum                      vectors; a left operand is one lane of an Operand, repeated
//     read<type>(row, index)            an Operand of adjacent elements of a left row
//     decode<type>(lanes, step)         an Operand from a panel's lanes
//     decode_cost<type>                 about how many instructions that takes
//     step(sum, left, right)
#pragma once

#include "kernels/codecs.hpp"

namespace nk::NK_ISA {

struct F64Engine {
    using Operand = F64;
    using Sum = F64;
    static constexpr char name[] = "f64";
    static constexpr size_t depth = 1;
    template <nk_type_t>
    static constexpr size_t decode_cost = 2;

    template <nk_type_t type>
    NK_INLINE static F64 read(const Byte *row, size_t index) {
        return decode<type>(row + bytes_of(type, index), 0);
    }
    template <nk_type_t type>
    NK_INLINE static F64 decode(const Byte *lanes, size_t) {
        if constexpr (type == NK_TYPE_F64)
            return load<F64>(lanes);
        else
            return load_f32_as_f64(lanes);
    }
    NK_INLINE static void step(F64 &sum, F64 left, F64 right) { sum = multiply_add(left, right, sum); }
};

struct F32Engine {
    using Operand = F32;
    using Sum = F32;
    static constexpr char name[] = "f32";
    static constexpr size_t depth = 1;
    template <nk_type_t type>
    static constexpr size_t decode_cost = elements[type].bits >= 16 ? 1 : 4;

    template <nk_type_t type>
    NK_INLINE static F32 read(const Byte *row, size_t index) {
        return Codec<type>::read(row, index);
    }
    template <nk_type_t type>
    NK_INLINE static F32 decode(const Byte *lanes, size_t step) {
        return Codec<type>::value(lanes, step);
    }
    NK_INLINE static void step(F32 &sum, F32 left, F32 right) { sum = multiply_add(left, right, sum); }
};

struct Bf16Engine {
    using Operand = U16;
    using Sum = F32;
    static constexpr char name[] = "bf16";
    static constexpr size_t depth = 2;
    template <nk_type_t>
    static constexpr size_t decode_cost = 8;

    template <nk_type_t type>
    NK_INLINE static U16 read(const Byte *row, size_t index) {
        return Codec<type>::read_bf16(row, index);
    }
    template <nk_type_t type>
    NK_INLINE static U16 decode(const Byte *lanes, size_t step) {
        return Codec<type>::bf16_pairs(lanes, step);
    }
    NK_INLINE static void step(F32 &sum, U16 left, U16 right) { sum = multiply_add_bf16(left, right, sum); }
};

// Integer sums wrap around, so they are right whenever the final value fits.
template <class Pieces>
struct IntegerEngine {
    using Operand = Pieces;
    using Sum = U32;
    static constexpr size_t depth = 4 / sizeof(LaneOf<Pieces>);
    template <nk_type_t>
    static constexpr size_t decode_cost = 2;

    template <nk_type_t type>
    NK_INLINE static Pieces read(const Byte *row, size_t index) {
        return Codec<type>::template read_integers<Pieces>(row, index);
    }
    template <nk_type_t type>
    NK_INLINE static Pieces decode(const Byte *lanes, size_t step) {
        return Codec<type>::template integers<Pieces>(lanes, step);
    }
};

// For full bytes without a quad instruction: the byte-pair instruction would saturate on them.
struct Int16Engine : IntegerEngine<I16> {
    static constexpr char name[] = "i16";

    NK_INLINE static void step(U32 &sum, I16 left, I16 right) { sum = multiply_add_pairs(left, right, sum); }
};

// Takes one operand as unsigned and the other as signed. Without a quad instruction it goes through int16 pairs, and
// is then only for operands that are small enough.
template <bool left_is_unsigned>
struct Int8Engine : IntegerEngine<I8> {
    static constexpr char name[] = "i8";

    NK_INLINE static void step(U32 &sum, I8 left, I8 right) {
        const U8 unsigned_bytes = as<U8>(left_is_unsigned ? left : right);
        const I8 signed_bytes = left_is_unsigned ? right : left;
        if constexpr (has_int8_quads)
            sum = in_register(multiply_add_quads(unsigned_bytes, signed_bytes, sum));
        else
            sum = multiply_add_small_quads(unsigned_bytes, signed_bytes, sum);
    }
};

// The results in one vector of an engine, and the bytes of a row that one step consumes.
template <class Engine>
inline constexpr size_t engine_lanes = lanes_of<typename Engine::Operand> / Engine::depth;
template <class Engine>
inline constexpr size_t step_bytes = vector_bytes / engine_lanes<Engine>;

// A reader brings a tile its right operands: `steps` of them from each lane of `lane_size` bytes.
template <class Engine, nk_type_t type>
struct Decoder {
    static constexpr size_t lane_size = lane_bytes(type);
    static constexpr size_t steps = lane_elements<type> / Engine::depth;

    NK_INLINE static typename Engine::Operand operand(const Byte *lanes, size_t step) {
        return Engine::template decode<type>(lanes, step);
    }
};

// Reads panels that are in the engine's own format, as stored or after staging.
template <class Engine>
struct Decoded {
    static constexpr size_t lane_size = step_bytes<Engine>;
    static constexpr size_t steps = 1;

    NK_INLINE static typename Engine::Operand operand(const Byte *lanes, size_t) {
        return load<typename Engine::Operand>(lanes);
    }
};

} // namespace nk::NK_ISA
