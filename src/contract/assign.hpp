// The kernels of assignment, which find the nearest centroid of each query (see ops/search/assign.hpp).
//
// A centroid's score is bias + q . direction, of which more is better under every metric:
//
//     dot         0          +  q . c
//     angular     0          +  q . c / |c|
//     Euclidean   -|c|^2 / 2  +  q . c
//
// Scores are summed in f32, or twice as fast in int16. For that, the directions have their mean taken out, and so do
// Euclidean queries, which changes all of a query's scores alike. Then both are rounded, and what that loses is
// measured.
#pragma once

#include "contract/kernels.hpp"

#include <nkernels/distances.h>

namespace nk {

inline constexpr size_t centroid_tile_rows = 6;

// The Euclidean lengths, in steps, to which rows are scaled before they are rounded to int16. Rounding adds at most 32
// to a length, and the product of the two then still fits an int32.
inline constexpr float short_query_length = 32000;
inline constexpr float short_centroid_length = 66000;

// The directions as multiples of one step.
struct ShortDirections {
    const int16_t *rows = nullptr; // null if scores are summed in f32
    const float *origin = nullptr; // what to subtract from each query
    float step = 0;
    float longest = 0;     // the largest length of a rounded direction
    float worst_error = 0; // the largest length of what rounding has changed
};

// The arrays have whole tiles of rows. A centroid that is spare, or a copy of an earlier one, has a bias of minus
// infinity.
struct Centroids {
    size_t count = 0;
    size_t depth = 0;
    size_t stride = 0;       // the elements from one row to the next: a multiple of 16, with zeros after the depth
    double cancellation = 0; // as in Finish
    const float *rows = nullptr;
    const double *norms = nullptr; // of the rows, squared
    const float *directions = nullptr;
    ShortDirections shorts = {};
    const float *biases = nullptr;
    const int32_t *numbers = nullptr; // 0, 1, 2 and so on, which are cheaper to broadcast from memory than to count
    float largest_square = 0;         // of the directions
};

// The nearest centroid of each query of a strip, and its value as f32 or as f64.
struct Winners {
    alignas(line_bytes) int32_t rows[max_strip_columns];
    alignas(line_bytes) Byte values[max_strip_columns * sizeof(double)];
};

struct AssignKernels {
    bool are_shorts_faster;

    // By metric, and then for f32 and for f64 values. Each takes 1 to 64 plain rows of f32, and scratch for 64 rows of
    // the centroids' stride in f32 and in int16. It returns the queries whose winner or value it could not prove.
    Columns (*assign[NK_METRIC_SQUARED_EUCLIDEAN + 1][2])(const Centroids &, const Byte *queries, ptrdiff_t stride,
                                                          size_t count, Byte *scratch, Winners &);
};

} // namespace nk
