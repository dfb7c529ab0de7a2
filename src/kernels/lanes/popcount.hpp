// Population counts for instruction sets without a popcount of 32-bit lanes.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

template <int weight>
inline constexpr ByteTable nibble_counts = make_byte_table([](int nibble) {
    return weight * __builtin_popcount(nibble);
});

// The set bits of each byte, times `weight`.
template <int weight>
NK_INLINE U8 count_byte_bits(U32 words) {
    if constexpr (has.byte_popcount)
        return count_bits(as<U8>(words)) * uint8_t{weight};
    else if constexpr (has.byte_pairs)
        return look_up(nibble_counts<weight>, as<U8>(words & 0x0F0F0F0F)) +
               look_up(nibble_counts<weight>, as<U8>(words >> 4 & 0x0F0F0F0F));
    else {
        const U32 pairs = words - (words >> 1 & 0x55555555);
        const U32 nibbles = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
        return as<U8>(((nibbles + (nibbles >> 4)) & 0x0F0F0F0F) * weight);
    }
}

// The sum of each lane's four bytes, times `weight`.
template <int weight = 1>
NK_INLINE U32 sum_bytes(U8 bytes) {
    if constexpr (has.byte_pairs)
        return multiply_add_small_quads(bytes, splat<I8>(weight), U32{});
    else
        return multiply_pairs(as<I16>((as<U16>(bytes) & 0xFF) + (as<U16>(bytes) >> 8)), splat<I16>(weight));
}

// A carry-save adder: at each bit position it adds a and b to `plane`, which keeps the low bit. Returns the carries.
NK_INLINE U32 carry_save(U32 &plane, U32 a, U32 b) {
    const U32 old = plane;
    if constexpr (has.ternary_logic) {
        plane = ternary_logic<0x96>(old, a, b);  // the parity of the three
        return ternary_logic<0xD4>(a, b, plane); // a where it equals b, and otherwise the opposite of the parity
    } else {
        plane = old ^ a ^ b;
        return (old & a) | ((old ^ a) & b);
    }
}

// The same for a[0] & b[0] and a[1] & b[1].
NK_INLINE U32 carry_save_products(U32 &plane, const U32 (&a)[2], const U32 (&b)[2]) {
    if constexpr (has.ternary_logic) {
        const U32 old = plane;
        const U32 between = ternary_logic<0x6A>(a[0], b[0], old); // (a & b) ^ c
        plane = ternary_logic<0x6A>(a[1], b[1], between);
        return ternary_logic<0x74>(old, between, plane); // whether either addition cleared the bit
    } else {
        return carry_save(plane, a[0] & b[0], a[1] & b[1]);
    }
}

} // namespace nk::NK_ISA
