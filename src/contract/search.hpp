// The kernels that find the few values of a finished tile that matter to a search.
#pragma once

#include "contract/tile_values.hpp"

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

struct SearchKernels {
    RankKernels rank_f32;
    RankKernels rank_f64;
    RankKernels rank_i32;
    RankKernels rank_u32;

    // Sets passed[row] to the columns that may meet that row's demand.
    Columns (*screen)(const TileValues &dots, const Demand *demands, float curve, const Byte *lengths, Columns *passed);
};

} // namespace nk
