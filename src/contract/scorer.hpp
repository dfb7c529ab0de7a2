// The kernels that score one query against rows where they lie, without packing them.
#pragma once

#include "base/basics.hpp"

#include <nkernels/distances.h>

namespace nk {

struct Scoring;

// Every value of a scorer is an f32, an i32 or a u32.
inline constexpr size_t score_bytes = 4;

struct ScoreFunctions {
    // Returns false, and has written nothing, unless all the `count` ids are int64 numbers of rows.
    bool (*rows)(const Scoring &, const Byte *query, const Byte *ids, size_t count, Byte *values);
    // Returns NK_SUCCESS, so that the C function can end in a jump to it.
    nk_status_t (*pair)(const Scoring &, const Byte *query, const Byte *row, Byte *value);
};

// What an nk_scorer_t holds. It is read in place there, which is why it may alias.
struct [[gnu::may_alias]] Scoring {
    ScoreFunctions functions;
    const Byte *vectors;
    ptrdiff_t stride;
    size_t rows;
    size_t depth;
    size_t query_bytes;
    size_t row_bytes;
    const Byte *lowest; // the row at the lowest address, and the bytes from there to the end of the highest
    size_t extent;
    bool outgrows_cache; // the second-level one; rows that fit there are not worth prefetching
    nk_metric_t metric;
    uint32_t worst; // the bits of the value for the id -1
};

// The functions for one pair of types, by the sums that a metric needs. A list of these ends with one without types.
struct ScorerKernel {
    nk_type_t query;
    nk_type_t row;
    ScoreFunctions products;    // a . b
    ScoreFunctions differences; // |a - b|^2, for the Euclidean metrics and Hamming
    ScoreFunctions overlaps;    // a . b, a . a and b . b, for angular and Jaccard
};

// One query against rows where they lie, summed in depth order. It gives the bits of the f32 or f64 engine on a panel
// of those rows, and the squared norms that the panel's trailer would hold.
struct OrderedDots {
    const Byte *query; // f32
    size_t depth;
    const Byte *const *rows; // `count` of them, and then 16 more that are only prefetched
    size_t count;            // a multiple of 16
    Byte *dots;
    bool continues; // whether the sums start from what `dots` holds
    double *norms;  // null if they are not wanted
};

// Such a kernel prefetches this far ahead in each of 16 rows, or further in fewer, which keeps 4 KiB in flight. On Zen
// 5 half of that is slower and more is no faster. Its caller should prefetch as much of the first rows.
inline constexpr size_t ordered_lead_bytes = 256;

// A list of these ends with one without types.
struct OrderedKernel {
    nk_type_t row;
    nk_type_t result;
    void (*multiply)(const OrderedDots &);
};

} // namespace nk
