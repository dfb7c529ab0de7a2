// The kernels that find the few values of a finished tile that matter to a search, and those of assignment.
#pragma once

#include "contract/kernels.hpp"

#include <nkernels/distances.h>

namespace nk {

// Sets passed[row] to the columns whose value beats that row's threshold. NaN beats nothing, and every number beats
// NaN. Returns the columns that passed in any row.
using SelectFunction = Columns (*)(const TileValues &values, const Byte *thresholds, Columns *passed);

// The kernels for one type of value.
struct RankKernels {
    SelectFunction select_smaller;
    SelectFunction select_larger;
    // Raises best[row] to the largest value in the columns [begin, end), or to NaN if there is one.
    void (*raise_maxima)(const TileValues &values, size_t begin, size_t end, double *best);
};

// The test that a candidate must pass to be worth scoring exactly for one query. With s its approximate dot product and
// l its Euclidean length, the test is s + slope l - curve l^2 > least. All queries share `curve`.
struct Demand {
    float slope;
    float least;
};

inline constexpr size_t centroid_tile_rows = 6;

// The rows among which assignment finds the nearest. kernels/search/assignment.hpp says what their scores are. The
// arrays have whole tiles of rows, and the spare rows have a bias of minus infinity.
struct Centroids {
    size_t count = 0;
    size_t depth = 0;
    size_t stride = 0;       // the floats from one row to the next: a multiple of 16, with zeros after the depth
    double cancellation = 0; // as in Finish
    const float *rows = nullptr;
    const float *directions = nullptr;
    const float *biases = nullptr;
    const int32_t *numbers = nullptr; // 0, 1, 2 and so on, which are cheaper to broadcast from memory than to count
    const double *norms = nullptr;    // of the rows, squared
    float largest_square = 0;         // of the directions
};

// The nearest centroid of each query of a strip, and its value as f32 or as f64.
struct Winners {
    alignas(line_bytes) int32_t rows[max_strip_columns];
    alignas(line_bytes) Byte values[max_strip_columns * sizeof(double)];
};

// Takes 1 to 64 plain rows of f32, and scratch for 64 rows of the centroids' stride. Returns the queries whose winner
// or value it could not prove.
using AssignFunction = Columns (*)(const Centroids &, const Byte *queries, ptrdiff_t stride, size_t count,
                                   Byte *scratch, Winners &);

struct SearchKernels {
    RankKernels rank_f32;
    RankKernels rank_f64;
    RankKernels rank_i32;
    RankKernels rank_u32;

    // Sets passed[row] to the columns that may meet that row's demand.
    Columns (*screen)(const TileValues &dots, const Demand *demands, float curve, const Byte *lengths, Columns *passed);

    AssignFunction assign[NK_METRIC_SQUARED_EUCLIDEAN + 1][2]; // by metric, and then for f32 and for f64 values
};

} // namespace nk
