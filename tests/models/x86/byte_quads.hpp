// The step that VNNI and the matrix unit share, on a vector of any width whose lanes are uint32_t.
#pragma once

#include <cstdint>

namespace model {

// Four products of bytes to a lane, without saturation; the sum wraps around. The bytes are int8_t or uint8_t.
template <class LeftByte, class RightByte, class Lanes>
inline Lanes add_byte_quads(Lanes sum, Lanes left, Lanes right) {
    const auto extended = [](Lanes lanes, int shift, bool is_signed) {
        using SignedLanes = decltype(lanes == 0);
        const Lanes on_top = lanes << (24 - shift);
        return is_signed ? (Lanes)((SignedLanes)on_top >> 24) : on_top >> 24;
    };
#pragma GCC unroll 4
    for (int shift = 0; shift < 32; shift += 8)
        sum += extended(left, shift, LeftByte(-1) < 0) * extended(right, shift, RightByte(-1) < 0);
    return sum;
}

} // namespace model
