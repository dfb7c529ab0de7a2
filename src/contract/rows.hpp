// Kernels on one plain row of f32, of any length and alignment. They do the elementwise work between a layer's
// products.
#pragma once

#include "contract/tile_values.hpp"
#include "formats/element.hpp"

namespace nk {

// The plain rows that a finished tile is stored in.
struct RowTargets {
    Byte *data;
    ptrdiff_t stride;
    const int64_t *rows; // the target row for each of the tile's rows, or null for consecutive ones
    bool accumulates;    // whether the tile is added to what the rows hold
};

struct RowKernels {
    float (*largest)(const Byte *row, size_t count);           // NaN if any is
    float (*largest_magnitude)(const Byte *row, size_t count); // likewise
    float (*sum)(const Byte *row, size_t count);

    // Each writes `target`, which may be `row`.
    void (*multiply)(const Byte *row, size_t count, float factor, Byte *target);
    void (*divide)(const Byte *row, size_t count, float divisor, Byte *target);
    // Several times as fast as `divide`. Its last bit is wrong in rare cases, which may differ between instruction
    // sets.
    void (*divide_quickly)(const Byte *row, size_t count, float divisor, Byte *target);
    void (*add_multiple)(const Byte *row, size_t count, float factor, Byte *target); // target += factor x row
    float (*exponentiate)(const Byte *row, size_t count, float base, Byte *target);  // exp(x - base); returns their sum

    // Scales a row in place, and makes it -infinity where the f32 mask equals `hidden`. If `hidden` is not 0, the mask
    // is additive, and its other entries are added to the row.
    void (*mask)(Byte *row, size_t count, float scale, const Byte *mask, float hidden);
    // Writes `count` 16-bit words, with a bit set for each entry of the mask that does not equal `hidden`. Returns
    // whether any such entry is other than 0.
    bool (*find_shown)(const Byte *mask, size_t count, float hidden, uint16_t *shown);

    // Adds one row of f32 to every row of a tile of f32.
    void (*add_to_tile)(const TileValues &, const Byte *addends);
    // Stores a tile of f32. It is indexed by the targets' type, which is f32, bf16 or f16.
    void (*store_tile[type_count])(const TileValues &, const RowTargets &);

    const struct SortKernels *sort; // on a row of sorting keys, which are integers
};

} // namespace nk
