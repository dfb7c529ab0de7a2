// Kernels on one plain row of f32, of any length and alignment: what lies between the products of a layer.
#pragma once

#include "contract/tile_values.hpp"
#include "formats/element.hpp"

namespace nk {

// Plain rows that a finished tile goes to.
struct RowTargets {
    Byte *data;
    ptrdiff_t stride;
    const int64_t *rows; // for each of the tile's, or null for consecutive ones
    bool accumulates;
};

struct RowKernels {
    float (*largest)(const Byte *row, size_t count);           // NaN if any is
    float (*largest_magnitude)(const Byte *row, size_t count); // likewise
    float (*sum)(const Byte *row, size_t count);

    // Each writes `target`, which may be `row`.
    void (*multiply)(const Byte *row, size_t count, float factor, Byte *target);
    void (*divide)(const Byte *row, size_t count, float divisor, Byte *target);
    // Several times as fast. A last bit is rarely wrong, and may differ between paths.
    void (*divide_quickly)(const Byte *row, size_t count, float divisor, Byte *target);
    void (*add_multiple)(const Byte *row, size_t count, float factor, Byte *target);
    float (*exponentiate)(const Byte *row, size_t count, float base, Byte *target); // exp(x - base); returns their sum

    // Scales a row, and makes it -infinity where the mask is `hidden`. Adds the mask unless that is 0.
    void (*mask)(Byte *row, size_t count, float scale, const Byte *mask, float hidden);
    // Clears the bits of the mask's `hidden` elements, in `count` words of 16.
    void (*hide)(const Byte *mask, size_t count, float hidden, uint16_t *visible);

    // For tiles of f32: adds one row to them all; and converts them to f32, bf16 or f16.
    void (*add_to_tile)(const TileValues &, const Byte *addends);
    void (*store_tile[type_count])(const TileValues &, const RowTargets &);
};

} // namespace nk
