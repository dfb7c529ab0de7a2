// The kernel records of GGUF's block types.
//
// A packed panel is the blocks of 16 rows, transposed and otherwise as they were:
//
//     [blocks][words][16 rows][4 bytes]   then   [blocks][heads][16 rows][2 bytes]
//
// Bytes that are read in place take that form one block at a time, so they give the same bits.
#pragma once

#include "contract/panel.hpp"
#include "formats/gguf.hpp"

namespace nk {

inline constexpr size_t head_bytes = 2 * panel_lanes;
inline constexpr size_t run_elements = 32; // the unit of every block type, and of a rounded left row
inline constexpr size_t block_strip_columns = 2 * panel_lanes;

inline constexpr size_t fetch_streams = 4; // measured 4% faster than two, at one row

struct GgufPanel {
    const Byte *data;  // the words, or the first row in place
    const Byte *heads; // or null in place
    ptrdiff_t stride;  // in place only, as is `rows`
    size_t rows;
};

// Any number of rounded rows against two panels, over the whole depth.
struct GgufTile {
    const Byte *left; // [run][rows][record], from GgufKernel::lay
    size_t rows;
    GgufPanel panels[2];
    size_t blocks;
    Byte *sums; // [rows][block_strip_columns] f32

    // Meanwhile it fetches a later strip, in streams of this length: `advance` bytes of each for each run, unless that
    // is 0.
    uintptr_t upcoming;
    size_t stream_bytes;
    size_t advance;
};

struct GgufKernel {
    // Transposes one block of a panel that is in place. Missing rows become zeros.
    void (*gather)(const GgufPanel &, size_t block, Byte *words, Byte *heads);

    // Writes `count` runs from run `first` on as an f32 panel.
    void (*decode)(const GgufPanel &, size_t first, size_t count, Byte *floats);

    // Writes a record for each run of a row of i8 codes, whose f32 scales each serve `scale_runs` runs.
    void (*lay)(const Byte *codes, const Byte *scales, size_t scale_runs, size_t runs, Byte *records, size_t stride);
    size_t record_bytes;
    void (*multiply)(const GgufTile &);
};

} // namespace nk
