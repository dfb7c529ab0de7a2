// The kernels that turn a finished tile of dot products into distances while it is in the first-level cache.
#pragma once

#include "contract/tile_values.hpp"

namespace nk {

// Turns squared norms into terms: the form, of 4 or 8 bytes, in which a finish uses them. `count` is a multiple of 16.
// A row whose dot products could overflow or underflow gets NaN, which makes its pairs doubtful.
using TermsFunction = void (*)(const double *norms, size_t count, Byte *terms);

// The arguments for finishing one tile. A pair is doubtful if its distance cannot be trusted when it is taken from the
// dot product; the caller then computes it again in a safer way.
struct Finish {
    TileValues dots; // which become the distances
    const Byte *row_terms;
    const Byte *column_terms;
    double cancellation; // a squared distance below this share of the sum of the squared norms is doubtful
    Columns *doubtful;   // receives the doubtful columns of each row
};

struct FinishKernel {
    TermsFunction terms;
    Columns (*finish)(const Finish &); // returns the columns that are doubtful in any row
};

// For f32 or f64 dot products and results.
struct RealFinishes {
    FinishKernel angular;
    FinishKernel euclidean;
    FinishKernel squared_euclidean;
    void (*take_roots)(const TileValues &); // replaces each value by its square root
};

struct DistanceKernels {
    RealFinishes f32;
    RealFinishes f64;

    // For integer dot products, where squared distances fit 32 bits. They are exact, so no pair is doubtful.
    FinishKernel exact_euclidean;
    FinishKernel exact_squared_euclidean;
    FinishKernel hamming;
    FinishKernel jaccard;
    void (*i32_to_f32)(const TileValues &);
    void (*u32_to_f32)(const TileValues &);

    TermsFunction lengths; // gives the rows' Euclidean lengths, for SearchKernels::screen
};

// The squared norms and distances at which sums of products of the type neither overflow nor lose bits to underflow.
template <class Real>
inline constexpr double least_safe_square = sizeof(Real) == 4 ? 0x1p-80 : 0x1p-900;
template <class Real>
inline constexpr double greatest_safe_square = sizeof(Real) == 4 ? 0x1p90 : 0x1p990;

} // namespace nk
