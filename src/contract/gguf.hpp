// The kernel records of GGUF's block types.
//
// A block is cut into 32-bit words, which mostly hold codes, and 16-bit heads, which hold scales (formats/gguf.hpp). A
// packed panel is the blocks of 16 rows, transposed so that each row has a lane, and otherwise unchanged:
//
//     [blocks][words][16 rows][4 bytes]   then   [blocks][heads][16 rows][2 bytes]
//
// Rows that are read in place, without a pack, are transposed to that form one block at a time, so they give the same
// bits.
#pragma once

#include "contract/panel.hpp"
#include "formats/gguf.hpp"

namespace nk {

inline constexpr size_t head_bytes = 2 * panel_lanes; // one head of each of a panel's rows
// Kernels take every block type, and the rounded left rows, in sub-blocks of this many elements.
inline constexpr size_t sub_block_elements = 32;

// Up to 16 rows of blocks, either packed or in place.
struct GgufPanel {
    const Byte *data;  // packed: the words; in place: the first row
    const Byte *heads; // packed: the heads; in place: null
    ptrdiff_t stride;  // in place: bytes from one row to the next
    size_t rows;       // in place: the rows that exist
};

struct GgufKernel {
    // Transposes one block of a panel that is in place. Missing rows become zeros.
    void (*transpose)(const GgufPanel &, size_t block, Byte *words, Byte *heads);

    // Writes `count` sub-blocks, from number `first` on, as an f32 panel.
    void (*decode)(const GgufPanel &, size_t first, size_t count, Byte *floats);
};

} // namespace nk
