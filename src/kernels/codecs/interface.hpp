// A codec is all that the kernels know about an element type. It supplies decoding, never a loop.
//
//     read(row, index)            `lanes` adjacent elements of a row, from element `index` on, as f32
//     write(row, index, values)   the reverse, rounded to nearest even
//     value(lanes, step)          element `step` of each of a panel's lanes, as f32
//
// A type that an integer engine takes also has the following, where `Pieces` is I16 or I8:
//
//     read_integers<Pieces>(row, index)   adjacent elements
//     integers<Pieces>(lanes, step)       in each 16 or 8 bits of a panel's lanes, element `step` of those there
//
// A type that the bf16 engine takes has read_bf16(row, index) and bf16_pairs(lanes, step), in the same way.
#pragma once

#include "contract/panel.hpp"
#include "simd/simd.hpp"

namespace nk::NK_ISA {

template <nk_type_t type>
struct Codec;

// The elements in one lane of a panel.
template <nk_type_t type>
inline constexpr size_t lane_elements = 8 * lane_bytes(type) / elements[type].bits;

// A row's last few elements, padded with zeros so that whole vectors can be read from them.
template <size_t bytes>
struct Padded {
    Byte data[bytes] = {};

    NK_INLINE Padded(const Byte *source, size_t bits) {
        __builtin_memcpy(data, source, bits / 8);
        if (bits % 8 != 0) data[bits / 8] = source[bits / 8] & ((1U << bits % 8) - 1);
    }
};

} // namespace nk::NK_ISA
