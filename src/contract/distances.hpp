// Kernels that work on a finished tile while it is hot: dot products into distances, and values against thresholds.
//
// All cover whole panels, in at most 64 columns, so that one word for each row can say which columns need attention.
#pragma once

#include "base/basics.hpp"

namespace nk {

inline constexpr size_t max_tile_rows = 12;

using Columns = uint64_t; // a bit for each column of a strip's panels; arrays of them have max_tile_rows entries

struct TileValues {
    Byte *data;
    ptrdiff_t stride;
    size_t rows;
    size_t columns; // a multiple of 16
};

// Turns squared norms into the form in which a finish uses them, 4 or 8 bytes each. `count` is a multiple of 16. A row
// whose dot products could overflow or underflow gets NaN, which makes its pairs doubtful.
using TermsFunction = void (*)(const double *norms, size_t count, Byte *terms);

struct Finish {
    TileValues dots; // which become the distances
    const Byte *row_terms;
    const Byte *column_terms;
    double cancellation; // a squared distance below this share of the two squared norms is doubtful
    Columns *doubtful;   // for each row: the pairs to compute again
};

struct FinishKernel {
    TermsFunction terms;
    Columns (*finish)(const Finish &); // returns all the rows' doubtful columns together
};

// For f32 or f64 dot products and results.
struct RealFinishes {
    FinishKernel angular;
    FinishKernel euclidean;
    FinishKernel squared_euclidean;
    void (*take_roots)(const TileValues &);
};

// Sets passed[row] to the columns whose value beats that row's threshold, or where either is NaN.
using SelectFunction = Columns (*)(const TileValues &values, const Byte *thresholds, Columns *passed);

// For one type of value.
struct RankKernels {
    SelectFunction select_smaller;
    SelectFunction select_larger;
    // Raises best[row] to the largest value in the columns [begin, end), or to NaN if there is one.
    void (*raise_maxima)(const TileValues &values, size_t begin, size_t end, double *best);
};

// What one query asks of an approximate dot product s with a row of length l: s + slope l - curve l^2 > least.
struct Demand {
    float slope;
    float least;
};

struct FinishKernels {
    RealFinishes f32;
    RealFinishes f64;

    // For integer dot products, where squared distances fit 32 bits. They are exact, so no pair is doubtful.
    FinishKernel exact_euclidean;
    FinishKernel exact_squared_euclidean;
    FinishKernel hamming;
    FinishKernel jaccard;
    void (*i32_to_f32)(const TileValues &);
    void (*u32_to_f32)(const TileValues &);

    RankKernels rank_f32;
    RankKernels rank_f64;
    RankKernels rank_i32;
    RankKernels rank_u32;

    // Sets passed[row] to the columns that may meet that row's demand.
    TermsFunction lengths;
    Columns (*screen)(const TileValues &dots, const Demand *demands, float curve, const Byte *lengths, Columns *passed);
};

// The squared norms and distances at which sums of products of the type neither overflow nor lose bits to underflow.
template <class Real>
inline constexpr double least_safe_square = sizeof(Real) == 4 ? 0x1p-80 : 0x1p-900;
template <class Real>
inline constexpr double greatest_safe_square = sizeof(Real) == 4 ? 0x1p90 : 0x1p990;

} // namespace nk
