// The kernels of the layer operations, on plain rows of f32 of any length and alignment.
#pragma once

#include "base/basics.hpp"

#include <nkernels/layers.h>

namespace nk {

inline constexpr size_t activation_count = NK_ACTIVATION_ATAN + 1;

// An element's result does not depend on its place or on its neighbours. `target` may be `row`.
using ActivateFunction = void (*)(const Byte *row, size_t count, Byte *target);

inline constexpr size_t spline_channels = 32;

// Some evenly spaced knots of a spline, for up to spline_channels channels.
struct Knots {
    const Byte *coefficients; // [count][spline_channels]
    size_t count;
    double origin;       // the position of the first knot
    double inverse_step; // 1 / the distance between knots
};

// The constants of nk_clamped_swiglu.
struct Swiglu {
    float alpha;
    float limit;
    float offset;
};

// The sums of some distances and of their squares.
struct Moments {
    double sum;
    double squares;
};

// What makes a section standard. Its mean is origin + shift, which is more precise than one f64.
struct Standardization {
    double origin;
    double shift;
    double factor; // may be outside the range of f32
};

// `weights` and `biases` may be null, and `target` may be `row`.
using NormalizeFunction = void (*)(const Byte *row, size_t count, const Standardization &, const Byte *weights,
                                   const Byte *biases, Byte *target);

struct Candidate {
    size_t index;
    float logit;
};

struct LayerKernels {
    ActivateFunction activate[activation_count];

    // In these three, `target` may be either operand.
    void (*add)(const Byte *first, const Byte *second, size_t count, Byte *target);
    void (*multiply)(const Byte *first, const Byte *second, size_t count, Byte *target);
    void (*clamped_swiglu)(const Byte *gates, const Byte *ups, size_t count, Swiglu, Byte *target);

    // Adds two rows of bf16 into one of f32.
    void (*add_bf16)(const Byte *first, const Byte *second, size_t count, Byte *target);

    // Separates the first and the second elements of `count` pairs.
    void (*split_pairs)(const Byte *pairs, size_t count, Byte *firsts, Byte *seconds);

    // Adds the knots' terms to `sums`, in order.
    void (*add_knots)(const Byte *row, size_t count, const Knots &knots, Byte *sums);

    // Sums in f64, where no square of an f32 overflows or underflows.
    double (*sum_squares)(const Byte *row, size_t count);
    // Likewise, of the distances from `origin`.
    Moments (*sum_moments)(const Byte *row, size_t count, float origin);
    // The first of each pair gives row x factor x weights + biases, and the second subtracts the mean before that.
    NormalizeFunction normalize[2];
    NormalizeFunction normalize_to_bf16[2]; // the weights, the biases and the target are bf16

    // Writes exp(row - base) to `powers`, which may be `row`, and returns their sum. No element is above `base`.
    double (*sum_powers)(const Byte *row, size_t count, float base, Byte *powers);
    // Divides in place. A quotient that would be subnormal becomes 0, and a total of 0 leaves zeros.
    void (*divide_powers)(Byte *powers, size_t count, double total);

    // Turns logits into keys for take_best, padded to whole lines. Returns whether any is NaN.
    bool (*make_keys)(const Byte *row, size_t count, Byte *keys);
    // Removes and returns the largest remaining logit, or the first of several equal ones. NaN ranks below every
    // number.
    Candidate (*take_best)(Byte *keys, size_t count);
};

} // namespace nk
