// CPU features as one set of bits, shared by detection, by the paths and by the kernels that need them.
#pragma once

#include <cstdint>

namespace nk {

using Features = uint32_t;

namespace feature {
inline constexpr Features sse4 = 1U << 0; // SSE3 to SSE4.2 and POPCNT, which compilers imply with AVX
inline constexpr Features avx = 1U << 1;
inline constexpr Features avx2 = 1U << 2;
inline constexpr Features fma = 1U << 3;
inline constexpr Features f16c = 1U << 4;
inline constexpr Features avx512f = 1U << 5;
inline constexpr Features avx512dq = 1U << 6;
inline constexpr Features avx512bw = 1U << 7;
inline constexpr Features avx512vl = 1U << 8;
inline constexpr Features avx512vnni = 1U << 9;
inline constexpr Features avx512bf16 = 1U << 10;
inline constexpr Features avx512vpopcntdq = 1U << 11;

inline constexpr Features avxvnni = 1U << 12;
inline constexpr Features amx = 1U << 13; // tiles, with their int8 and bf16 products

inline constexpr Features neon = 1U << 16;
inline constexpr Features neondot = 1U << 17; // with the rest of Armv8.2, which compilers imply
inline constexpr Features neonbf16 = 1U << 18;

inline constexpr Features avx2_family = sse4 | avx | avx2 | fma | f16c;
inline constexpr Features avx512_family = avx2_family | avx512f | avx512dq | avx512bw | avx512vl;
} // namespace feature

constexpr bool includes(Features present, Features needed) { return (present & needed) == needed; }

} // namespace nk
