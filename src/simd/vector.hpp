// Vector types of one register's width, and the operations that need no particular instruction. An instruction set's
// header defines vector_bytes and then includes this one.
#pragma once

#include "base/basics.hpp"

#include <type_traits>
#include <utility>

// Tiles are written as loops over arrays, which become registers once the loops are gone. Sanitized builds keep the
// loops, since they would instrument every copy.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define NK_UNROLL
#else
#define NK_UNROLL _Pragma("GCC unroll 64")
#endif

namespace nk::NK_ISA {

template <class Type, size_t bytes>
struct VectorType {
    typedef Type type __attribute__((vector_size(bytes))); // NOLINT(modernize-use-using): gcc needs the typedef
};
template <class Type, size_t bytes = vector_bytes>
using Vector = typename VectorType<Type, bytes>::type;

using F64 = Vector<double>;
using F32 = Vector<float>;
using I64 = Vector<int64_t>;
using U64 = Vector<uint64_t>;
using I32 = Vector<int32_t>;
using U32 = Vector<uint32_t>;
using I16 = Vector<int16_t>;
using U16 = Vector<uint16_t>;
using I8 = Vector<int8_t>;
using U8 = Vector<uint8_t>;

template <class AnyVector>
using LaneOf = std::remove_cvref_t<decltype(std::declval<AnyVector>()[0])>;
template <class AnyVector>
inline constexpr size_t lanes_of = sizeof(AnyVector) / sizeof(LaneOf<AnyVector>);

inline constexpr size_t lanes = lanes_of<F32>;

// The same bits as another type.
template <class Target, class Source>
NK_INLINE Target as(Source value) {
    return __builtin_bit_cast(Target, value);
}

// The same values as another type of as many lanes.
template <class Target, class Source>
NK_INLINE Target convert(Source value) {
    return __builtin_convertvector(value, Target);
}

// The value in every lane.
template <class Target>
NK_INLINE Target splat(LaneOf<Target> value) {
    return value - Target{}; // unlike adding zero, this keeps -0
}

template <class AnyVector>
NK_INLINE AnyVector minimum(AnyVector a, AnyVector b) {
    return a < b ? a : b;
}

template <class AnyVector>
NK_INLINE AnyVector maximum(AnyVector a, AnyVector b) {
    return a > b ? a : b;
}

template <class AnyVector>
NK_INLINE auto is_nan(AnyVector value) {
    return value != value; // NOLINT(misc-redundant-expression)
}

// Lane i of the result is lane Order::source(i) of `a` followed by `b`.
template <class Order, class AnyVector, size_t... lane>
NK_INLINE AnyVector shuffle(AnyVector a, AnyVector b, std::index_sequence<lane...>) {
    return __builtin_shufflevector(a, b, Order::source(lane)...);
}

template <class Order, class AnyVector>
NK_INLINE AnyVector shuffle(AnyVector a, AnyVector b) {
    return shuffle<Order>(a, b, std::make_index_sequence<lanes_of<AnyVector>>{});
}

template <class AnyVector, size_t... lane>
NK_INLINE AnyVector lane_numbers(std::index_sequence<lane...>) {
    return AnyVector{lane...};
}

// 0, 1, 2 and so on.
template <class AnyVector>
NK_INLINE AnyVector lane_numbers() {
    return lane_numbers<AnyVector>(std::make_index_sequence<lanes_of<AnyVector>>{});
}

// Signed bytes that may be -128, as an operand of multiply_add_lane.
struct FullBytes {
    I8 bytes;
};

// For look_up.
struct ByteTable {
    uint8_t entries[16];
};

// The low byte of entry(index) for each index.
template <class Entry>
constexpr ByteTable make_byte_table(const Entry &entry) {
    ByteTable table{};
    for (int index = 0; index < 16; ++index) table.entries[index] = static_cast<uint8_t>(entry(index));
    return table;
}

// Hides a value from the optimizer. That keeps it from unrolling a loop that is meant to stay short, and from computing
// addresses so early that they occupy registers.
template <class Pointer>
NK_INLINE Pointer opaque(Pointer pointer) {
    __asm__("" : "+r"(pointer));
    return pointer;
}

// Optional instructions, each defined where the set has what is named beside it.
U32 multiply_add_short_pairs(U8 a, I8 b, U32 sums); // has.byte_pairs: into two int16 sums for each lane
U32 multiply_byte_pairs(U8 a, I8 b);                // has.byte_pairs: the same without the sums
I64 multiply_add_words(I64 a, I64 b, I64 sum);      // has.word_products: of the low halves, as int32
U32 look_up_words(U32 table, U32 indices);          // has.lookup_bits: indexed by so many low bits
U16 look_up_halves(U16 low, U16 high, U16 indices); // has.half_tables: ignores the higher bits of an index
U8 count_bits(U8 bytes);                            // has.byte_popcount
U32 add_byte_pairs(U8 bytes, U32 sums);             // likewise: into two 16-bit sums for each lane
U32 count_bits(U32 words);                          // has.word_popcount
template <int table>
U32 ternary_logic(U32 a, U32 b, U32 c);              // has.ternary_logic: bit 4a + 2b + c of the table
U32 multiply_add_small_quads(U8 a, I8 b, U32 sum);   // has.byte_pairs: each pair of products must fit an int16
U32 multiply_add_quads(U8 a, I8 b, U32 sum);         // has.int8_quads
U32 fused_multiply_add_pairs(I16 a, I16 b, U32 sum); // has.int16_pairs
F32 multiply_add_bf16(U16 a, U16 b, F32 sum);        // has.bf16_pairs
U32 multiply_add_quads(I8 a, I8 b, U32 sum);         // has.int8_quads and has.like_signs
U32 multiply_add_quads(U8 a, U8 b, U32 sum);

// has.masks. Each works on the lanes in which `tested` has any of `bits`; the second gives from - values there.
U16 choose_by_bits(U16 tested, U16 bits, U16 if_any, U16 otherwise);
U8 subtract_by_bits(U8 tested, U8 bits, U8 from, U8 values);

U8 look_up(const ByteTable &low, const ByteTable &high, U8 indices); // has.table_pairs

// has.lane_operands: one step of the engine whose right operands have the type of `b`. `pair` holds the left operands
// of two steps, and `which` picks one. Without has.int8_quads, bytes are signed, and an I8 for `b` must not contain
// -128: pass FullBytes if it may.
template <size_t which, class Pair, class Operand, class Sum>
Sum multiply_add_lane(Pair pair, Operand b, Sum sum);

// Asks for a line in the second-level cache. The address is a number because it may lie past the end of a buffer.
NK_INLINE void prefetch(uintptr_t address) {
    __builtin_prefetch(reinterpret_cast<const void *>(address), 0, 2); // NOLINT(performance-no-int-to-ptr)
}

// The same for the first-level cache.
NK_INLINE void prefetch_near(uintptr_t address) {
    __builtin_prefetch(reinterpret_cast<const void *>(address)); // NOLINT(performance-no-int-to-ptr)
}

} // namespace nk::NK_ISA
