// The models of VPOPCNTDQ, VNNI and BF16.
#include "byte_quads.hpp"
#include "instructions.hpp"

#include <cstdint>
#include <initializer_list>

namespace {

using UnsignedLanes = uint32_t __attribute__((vector_size(64)));

__m512 flushed(UnsignedLanes bits) { return (__m512)((bits & 0x7F800000) == 0 ? bits & 0x80000000 : bits); }

} // namespace

__m512i model_popcnt(__m512i words) {
    auto counts = (UnsignedLanes)words;
    for (int lane = 0; lane < 16; ++lane) counts[lane] = __builtin_popcount(counts[lane]);
    return (__m512i)counts;
}

__m512i model_dpbusd(__m512i sum, __m512i unsigned_bytes, __m512i signed_bytes) {
    return (__m512i)model::add_byte_quads<uint8_t, int8_t>((UnsignedLanes)sum, (UnsignedLanes)unsigned_bytes,
                                                           (UnsignedLanes)signed_bytes);
}

// Two fused multiply-adds, the upper pair first. Subnormal inputs and results count as zero.
__m512 model_dpbf16ps(__m512 sum, __m512i a, __m512i b) {
    for (const int shift : {0, 16}) {
        const auto factor = [&](__m512i pairs) { return flushed((UnsignedLanes)pairs << shift & 0xFFFF0000); };
        sum = flushed((UnsignedLanes)_mm512_fmadd_ps(factor(a), factor(b), flushed((UnsignedLanes)sum)));
    }
    return sum;
}
