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
inline constexpr size_t block_strip_columns = 2 * panel_lanes;

// The next strip is prefetched at this many places at once. With one left row, four measured 4% faster than two.
inline constexpr size_t fetch_streams = 4;

// Up to 16 rows of blocks, either packed or in place.
struct GgufPanel {
    const Byte *data;  // packed: the words; in place: the first row
    const Byte *heads; // packed: the heads; in place: null
    ptrdiff_t stride;  // in place: bytes from one row to the next
    size_t rows;       // in place: the rows that exist
};

// One call of the micro-kernel: any number of left rows, rounded to int8, against two panels, over the whole depth.
struct GgufTile {
    const Byte *left; // [sub-block][rows][record], from GgufKernel::lay
    size_t rows;
    GgufPanel panels[2];
    size_t blocks; // in each row
    Byte *sums;    // [rows][block_strip_columns] f32

    // While it multiplies, the tile prefetches a later strip that starts at `upcoming`, as fetch_streams streams of
    // `stream_bytes` each. Every sub-block moves each stream on by `advance` bytes; 0 turns prefetching off.
    uintptr_t upcoming;
    size_t stream_bytes;
    size_t advance;
};

struct GgufKernel {
    // Transposes one block of a panel that is in place. Missing rows become zeros.
    void (*transpose)(const GgufPanel &, size_t block, Byte *words, Byte *heads);

    // Writes `count` sub-blocks, from number `first` on, as an f32 panel.
    void (*decode)(const GgufPanel &, size_t first, size_t count, Byte *floats);

    // Turns a left row of i8 codes and f32 scales into one record for each sub-block. Records are `stride` bytes apart.
    void (*lay)(const Byte *codes, const Byte *scales, size_t sub_blocks_per_scale, size_t sub_blocks, Byte *records,
                size_t stride);
    size_t record_bytes;
    void (*multiply)(const GgufTile &);
};

} // namespace nk
