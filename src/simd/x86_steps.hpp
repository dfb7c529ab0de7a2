// The steps of the engines on AVX2 and AVX-512, which differ only in the registers that the compiler picks.
//
// They are inline assembly, because gcc picks instruction forms that overwrite a factor rather than the sum, and then
// has to move and spill the sums.
#pragma once

#include "simd/vector.hpp"

namespace nk::NK_ISA {

template <class AnyVector>
NK_INLINE AnyVector in_register(AnyVector value) {
    __asm__("" : "+v"(value));
    return value;
}

NK_INLINE F32 multiply_add(F32 a, F32 b, F32 sum) {
    __asm__("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}
NK_INLINE F64 multiply_add(F64 a, F64 b, F64 sum) {
    __asm__("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}

NK_INLINE U32 multiply_add_pairs(I16 a, I16 b, U32 sum) {
    U32 products;
    __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sum), "=&v"(products) : "v"(a), "v"(b));
    return sum;
}

NK_INLINE I64 multiply_add_words(I64 a, I64 b, I64 sum) {
    I64 products;
    __asm__("vpmuldq %3, %2, %1\n\tvpaddq %1, %0, %0" : "+v"(sum), "=&v"(products) : "v"(a), "v"(b));
    return sum;
}

NK_INLINE U32 multiply_add_short_pairs(U8 a, I8 b, U32 sums) {
    U32 products;
    __asm__("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0" : "+v"(sums), "=&v"(products) : "v"(a), "v"(b));
    return sums;
}

NK_INLINE U32 multiply_byte_pairs(U8 a, I8 b) {
    U32 products;
    __asm__("vpmaddubsw %2, %1, %0" : "=v"(products) : "v"(a), "v"(b));
    return products;
}

// A shift by a count in every lane is one micro-op, whereas a shift by one variable count is two.
NK_INLINE U32 shift_down(U32 words, size_t bits) {
    return __builtin_constant_p(bits) ? words >> static_cast<int>(bits)
                                      : words >> in_register(splat<U32>(static_cast<uint32_t>(bits)));
}

template <size_t bytes>
NK_INLINE U32 load_repeated(const Byte *address) {
    static_assert(bytes == 4 || bytes == 8 || (bytes == 16 && vector_bytes == 32));
    U32 repeated;
    if constexpr (bytes == 4)
        __asm__("vbroadcastss %1, %0" : "=v"(repeated) : "m"(*reinterpret_cast<const float *>(address)));
    else if constexpr (bytes == 8)
        __asm__("vbroadcastsd %1, %0" : "=v"(repeated) : "m"(*reinterpret_cast<const double *>(address)));
    else
        __asm__("vbroadcastf128 %1, %0" : "=x"(repeated) : "m"(*reinterpret_cast<const Byte(*)[bytes]>(address)));
    return repeated;
}

} // namespace nk::NK_ISA
