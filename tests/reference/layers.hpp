// The layer operations by their definitions, in f64 or wider. Inputs are first rounded to f32, as the library's are.
#pragma once

#include "reference/matrix.hpp"

#include <nkernels/layers.h>

namespace reference {

// Far more accurate than f32 everywhere, the tails too, with the limits at the infinities.
double activation(nk_activation_t kind, double x);

// The error in units of the last place that an f32 has at `exact`. It is infinite if only one of the two is NaN, or if
// their signs differ. An infinity counts as the number after the largest.
double ulps(float actual, double exact);

// A result, and the size to which its rounding errors are proportional.
struct Approximate {
    long double value = 0;
    long double scale = 0;
};

// These give their results row by row.
std::vector<Approximate> spline(const Matrix &x, const Matrix &coefficients, float grid_min, float grid_max);
std::vector<Approximate> rms_norm(const Matrix &x, std::size_t heads, const Matrix *weight, float epsilon);
std::vector<Approximate> softmax(const Matrix &x, std::size_t heads);
std::vector<Approximate> clamped_swiglu(const Matrix &gate, const Matrix &up, float alpha, float limit, float offset);
std::vector<Approximate> layer_norm(const Matrix &x, std::size_t heads, const Matrix *weight, float epsilon);
std::vector<Approximate> with_bias(std::vector<Approximate> results, const Matrix &bias);

// The elements' sums, rounded to f32.
Matrix sum_in_f32(const Matrix &first, const Matrix &second);

struct Routes {
    Matrix ids;
    std::vector<Approximate> weights;
};

Routes route(const Matrix &logits, std::size_t k, bool renormalizes);

// `scores` are the sigmoids. They are given in f32, because their rounding decides between nearly equal experts.
// No field of `router` may be 0, and its bias is not read.
Routes route_by_scores(const Matrix &scores, const Matrix *bias, const nk_router_t &router, std::size_t k,
                       bool renormalizes);

// The first element of `actual` that is further off than `units` x 2^-24 x its scale, plus `floor`, plus the rounding
// to its type; or "".
std::string inaccuracy(const Matrix &actual, const std::vector<Approximate> &expected, double units, double floor = 0);

} // namespace reference
