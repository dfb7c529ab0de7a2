// The vector vocabulary of the instruction set that this object is compiled for, in namespace nk::NK_ISA.
//
// Arithmetic, shifts, comparisons and selection are the compiler's own vector operators. An instruction set's header
// adds only what those cannot express:
//
//     vector_bytes, vector_registers, needed_features
//     multiply_add, subtract_product for F32 and F64; fused where the instruction set can
//     fused_multiply_add             the same outside a tile, where the compiler is free to choose; see has.fusion
//     multiply_pairs                 the sum of two int16 products in each 32-bit lane; and multiply_add_pairs
//     load_repeated<bytes>           broadcasts one aligned value to every lane
//     load_widened<Wide, Type>       one narrow element into each lane
//     store_narrowed<Type>           the low bits of each lane
//     shift_down                     by a count that may be known only at run time
//     load_f16, store_f16, load_f32_as_f64
//     FirstBytes                     reads and writes the start of a vector, in whole words; the rest reads as zero
//     load_blocks<bytes>             16 bytes from each of several rows
//     product_error                  the exact rounding error of an f64 product
//     square_root                    only of zero, and of numbers at least a factor of 2^30 inside the normal range
//     look_up                        bytes from a table of 16
//     bits_unless_at_least           a bit for each lane where a is below b, or either is NaN
//     any_sign                       whether any byte is negative
//     in_register                    keeps the optimizer from reordering a chain of sums, which would spill
//
// It also says which optional instructions it has: see instructions.hpp.
#pragma once

#if defined(__AVX512F__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#include "simd/avx512.hpp"
#elif defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
#include "simd/avx2.hpp"
#elif defined(__aarch64__) && !defined(NK_PORTABLE)
#include "simd/neon.hpp"
#else
#include "simd/portable.hpp"
#endif

#define NK_QUOTE(word) #word
#define NK_NAME_OF(word) NK_QUOTE(word)

namespace nk::NK_ISA {
inline constexpr char isa_name[] = NK_NAME_OF(NK_ISA);
}
