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

struct Candidate {
    size_t index;
    float logit;
};

struct LayerKernels {
    ActivateFunction activate[activation_count];

    // `target` may be either operand.
    void (*multiply)(const Byte *first, const Byte *second, size_t count, Byte *target);

    // Adds the knots' terms to `sums`, in order.
    void (*add_knots)(const Byte *row, size_t count, const Knots &knots, Byte *sums);

    // Sums in f64, where no square of an f32 overflows or underflows.
    double (*sum_squares)(const Byte *row, size_t count);
    // target = row x factor x weights. The factor may be outside the range of f32. `weights` may be null, and `target`
    // may be `row`.
    void (*normalize)(const Byte *row, size_t count, double factor, const Byte *weights, Byte *target);

    // Turns logits into keys for take_best, padded to whole lines. Returns whether any is NaN.
    bool (*make_keys)(const Byte *row, size_t count, Byte *keys);
    // Removes and returns the largest remaining logit, or the first of several equal ones. NaN ranks below every
    // number.
    Candidate (*take_best)(Byte *keys, size_t count);
};

} // namespace nk
