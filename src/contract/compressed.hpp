// Compressed vectors (RaBitQ, after Gao and Long): what is stored, and the kernels that make it and estimate from it.
//
// All vectors here have been rotated, which keeps their dot products and makes their elements look Gaussian. A row x is
// the center c plus a residual r. The residual is rounded to a code u on a grid that is symmetric about zero, and then
//
//     r . v  is about  factor x (u . v),  where  factor = |r|^2 / (u . r)
//
// for any vector v. The error is in proportion to |r| and to the part of v that is perpendicular to r. So the query q
// has the center taken out too: v = q - c is nearly parallel to the residuals of its nearest rows, and
//
//     |x - q|^2  =  |r|^2  +  |q - c|^2  -  2 r . v
//
// A query for dot products may be far longer or shorter than the rows, so there v = q - share x c, with the share that
// makes v shortest, and
//
//     x . q  =  r . v  +  share (r . c)  +  c . q,   with  r . c = (|x|^2 - |c|^2 - |r|^2) / 2
//
// The vector v is rounded to bytes, so u . v is an ordinary integer product.
#pragma once

#include "contract/panel.hpp"
#include "contract/tile_values.hpp"

#include <nkernels/distances.h>

namespace nk {

// The product of bytes with 8-bit codes cannot overflow at this depth.
inline constexpr size_t deepest_compressed = 1 << 16;

NK_INLINE constexpr bool is_code_type(nk_type_t type) {
    return type == NK_TYPE_U1 || type == NK_TYPE_U4 || type == NK_TYPE_U8;
}

// Rows are padded with zeros before they are rotated, so that 1-bit codes fill their last lane.
inline constexpr size_t rotated_unit = 32;
NK_INLINE constexpr size_t rotated_depth(size_t depth) { return round_up(larger(depth, 1), rotated_unit); }

inline constexpr size_t rotation_rounds = 4;

// What all the rows of a pack share. It is stored as the rotated center in f32, and then the signs of the rotation: a
// bit for each element in each round.
struct Basis {
    const Byte *center = nullptr;
    size_t depth = 0; // after rotation

    NK_INLINE static constexpr size_t sign_bytes(size_t depth) { return rotation_rounds * depth / 8; }
    NK_INLINE static constexpr size_t bytes(size_t depth) {
        return round_up(depth * sizeof(float) + sign_bytes(depth), line_bytes);
    }
    [[nodiscard]] NK_INLINE const Byte *signs() const { return center + depth * sizeof(float); }
};

// Follows the trailer of each panel of codes.
struct PanelTerms {
    float factors[panel_lanes];
    float residual_squares[panel_lanes]; // |r|^2
    float squares[panel_lanes];          // |x|^2
};

// What an estimate needs of a query besides its bytes. With S the integer product of those bytes and a row's codes,
//
//     base  +  slope (r . c)  +  scale (S - offset) factor
//
// is x . q, or for the angular metric x . q / |q|. Without its slope, it is |x - q|^2 - |r|^2 for a Euclidean one.
struct QueryTerms {
    float base;
    float slope;
    float scale;
    float offset;
    float center_square;   // |c|^2
    float angle_from_zero; // the angular distance to a row of zeros
};

struct CompressedKernels {
    // Rotates a padded row in place.
    void (*rotate)(const Basis &basis, float *row);

    // Turns a rotated row, which it overwrites, into a plain row of codes and one lane of a panel's terms.
    void (*encode)(const Basis &basis, nk_type_t type, float *row, Byte *codes, PanelTerms &terms, size_t lane);

    // Turns a rotated query into a row of i8 and its terms, for codes of `type`.
    QueryTerms (*round_query)(const Basis &basis, nk_type_t type, nk_metric_t metric, const float *query, Byte *bytes);

    // For each metric, turns a tile of integer products into f32 estimates. `terms` are those of its first panel.
    void (*estimate[NK_METRIC_SQUARED_EUCLIDEAN + 1])(const TileValues &sums, const QueryTerms *queries,
                                                      const Byte *terms, size_t panel_stride);
};

} // namespace nk
