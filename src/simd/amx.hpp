// Intel's AMX: eight tile registers of up to 16 rows of 64 bytes. The instructions are inline assembly, because the
// compilers' macros need literal register numbers, and those of gcc 12 do not declare that they touch memory.
#pragma once

#include "simd/simd.hpp"

namespace nk::NK_ISA {

inline constexpr Features matrix_features = needed_features | feature::amx;
inline constexpr size_t matrix_rows = 16;

// The operand of ldtilecfg. A register with zero rows must also have zero row_bytes.
struct alignas(line_bytes) MatrixShapes {
    uint8_t palette = 1;
    uint8_t start_row = 0;
    uint8_t reserved[14] = {};
    uint16_t row_bytes[16] = {};
    uint8_t rows[16] = {};
};

// Also zeroes every tile.
NK_INLINE void configure_matrices(const MatrixShapes &shapes) { __asm__ volatile("ldtilecfg %0" : : "m"(shapes)); }
NK_INLINE void release_matrices() { __asm__ volatile("tilerelease"); }

template <int tile>
NK_INLINE void zero_matrix() {
    __asm__ volatile("tilezero %%tmm%c0" : : "n"(tile));
}
template <int tile>
NK_INLINE void load_matrix(const Byte *rows, ptrdiff_t stride) {
    __asm__ volatile("tileloadd (%1,%2,1), %%tmm%c0" : : "n"(tile), "r"(rows), "r"(stride) : "memory");
}
template <int tile>
NK_INLINE void store_matrix(Byte *rows, ptrdiff_t stride) {
    __asm__ volatile("tilestored %%tmm%c0, (%1,%2,1)" : : "n"(tile), "r"(rows), "r"(stride) : "memory");
}

// `Left` and `Right` are int8_t or uint8_t, or both uint16_t for bf16.
template <class Left, class Right, int sums, int left, int right>
NK_INLINE void multiply_add_matrices() {
    // NOLINTBEGIN(bugprone-branch-clone): it does not compare the instructions
    if constexpr (sizeof(Left) == 2)
        __asm__ volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "n"(sums), "n"(left), "n"(right));
    else if constexpr (std::is_signed_v<Left> && std::is_signed_v<Right>)
        __asm__ volatile("tdpbssd %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "n"(sums), "n"(left), "n"(right));
    else if constexpr (std::is_signed_v<Left>)
        __asm__ volatile("tdpbsud %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "n"(sums), "n"(left), "n"(right));
    else if constexpr (std::is_signed_v<Right>)
        __asm__ volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "n"(sums), "n"(left), "n"(right));
    else
        __asm__ volatile("tdpbuud %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "n"(sums), "n"(left), "n"(right));
    // NOLINTEND(bugprone-branch-clone)
}

} // namespace nk::NK_ISA
