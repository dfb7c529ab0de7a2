// What a model needs between its products. layers.h has the definitions.
//
// Inputs are views or matrices of any element type. An output is f32, bf16 or f16, and may be exactly an input.
#pragma once

#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/options.hpp>
#include <nkernels/layers.h>

namespace nkernels {

enum class Activation : nk_activation_t {
    // generate `{lower} = {constant},` for NK_ACTIVATION_(.*)
    none = NK_ACTIVATION_NONE,
    relu = NK_ACTIVATION_RELU,
    gelu = NK_ACTIVATION_GELU,
    gelu_tanh = NK_ACTIVATION_GELU_TANH,
    silu = NK_ACTIVATION_SILU,
    sigmoid = NK_ACTIVATION_SIGMOID,
    tanh = NK_ACTIVATION_TANH,
    softplus = NK_ACTIVATION_SOFTPLUS,
    mish = NK_ACTIVATION_MISH,
    log_sigmoid = NK_ACTIVATION_LOG_SIGMOID,
    elu = NK_ACTIVATION_ELU,
    softsign = NK_ACTIVATION_SOFTSIGN,
    hard_sigmoid = NK_ACTIVATION_HARD_SIGMOID,
    hard_swish = NK_ACTIVATION_HARD_SWISH,
    exp = NK_ACTIVATION_EXP,
    log = NK_ACTIVATION_LOG,
    sqrt = NK_ACTIVATION_SQRT,
    rsqrt = NK_ACTIVATION_RSQRT,
    reciprocal = NK_ACTIVATION_RECIPROCAL,
    neg = NK_ACTIVATION_NEG,
    abs = NK_ACTIVATION_ABS,
    sign = NK_ACTIVATION_SIGN,
    erf = NK_ACTIVATION_ERF,
    floor = NK_ACTIVATION_FLOOR,
    ceil = NK_ACTIVATION_CEIL,
    round = NK_ACTIVATION_ROUND,
    sin = NK_ACTIVATION_SIN,
    cos = NK_ACTIVATION_COS,
    tan = NK_ACTIVATION_TAN,
    atan = NK_ACTIVATION_ATAN,
    // end of generated lines
};

// Such as "gelu_tanh", or null for a number that is no activation.
inline const char *activation_name(Activation activation) noexcept {
    return nk_activation_name(static_cast<nk_activation_t>(activation));
}

template <class X, class Y>
void activate_into(Activation activation, const X &x, Y &&y, const Options &options = {}) {
    const nk_matrix_t input = detail::input_of<is_element>(x);
    const nk_output_t output = detail::output_of<is_activation>(y);
    options.call(nk_activate, static_cast<nk_activation_t>(activation), &input, &output);
}

template <class T = f32, class X, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> activate(Activation activation, const X &x, const Options &options = {},
                                 const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> y(x.rows(), x.columns(), allocator);
    activate_into(activation, x, y, options);
    return y;
}

// y = activation(gate) x up, element by element.
template <class Gate, class Up, class Y>
void gated_into(Activation activation, const Gate &gate, const Up &up, Y &&y, const Options &options = {}) {
    const nk_matrix_t gates = detail::input_of<is_element>(gate), factors = detail::input_of<is_element>(up);
    const nk_output_t output = detail::output_of<is_activation>(y);
    options.call(nk_gated, static_cast<nk_activation_t>(activation), &gates, &factors, &output);
}

template <class T = f32, class Gate, class Up, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> gated(Activation activation, const Gate &gate, const Up &up, const Options &options = {},
                              const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> y(gate.rows(), gate.columns(), allocator);
    gated_into(activation, gate, up, y, options);
    return y;
}

// The first and the last knot, between which the others are spread evenly.
struct SplineGrid {
    f32 first, last;
};

// The spline (KAN) activation of `x`, [rows, channels], with `coefficients` of [channels, knots].
template <class X, class Coefficients, class Y>
void spline_into(const X &x, const Coefficients &coefficients, SplineGrid grid, Y &&y, const Options &options = {}) {
    const nk_matrix_t input = detail::input_of<is_element>(x), knots = detail::input_of<is_element>(coefficients);
    const nk_output_t output = detail::output_of<is_activation>(y);
    options.call(nk_spline, &input, &knots, grid.first, grid.last, &output);
}

template <class T = f32, class X, class Coefficients, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> spline(const X &x, const Coefficients &coefficients, SplineGrid grid,
                               const Options &options = {}, const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> y(x.rows(), x.columns(), allocator);
    spline_into(x, coefficients, grid, y, options);
    return y;
}

struct RmsNorm {
    f32 epsilon;
    std::size_t heads = 1; // the equal sections of a row, each of which is normalized on its own
};

// `weight` is nullptr, or one row as long as a section or as a row of `x`.
template <class X, class Weight, class Y>
void rms_norm_into(const X &x, const Weight &weight, RmsNorm settings, Y &&y, const Options &options = {}) {
    const nk_matrix_t input = detail::input_of<is_element>(x);
    const auto factors = detail::optional_input<is_element>(weight);
    const nk_output_t output = detail::output_of<is_activation>(y);
    options.call(nk_rms_norm, &input, settings.heads, detail::address(factors), settings.epsilon, &output);
}

template <class T = f32, class X, class Weight, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> rms_norm(const X &x, const Weight &weight, RmsNorm settings, const Options &options = {},
                                 const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> y(x.rows(), x.columns(), allocator);
    rms_norm_into(x, weight, settings, y, options);
    return y;
}

// Both [rows, k], the likeliest expert first.
template <class Allocator = DefaultAllocator>
struct Routed {
    MatrixFor<i32, Allocator> ids;
    MatrixFor<f32, Allocator> weights;
};

// The k largest of the softmax of each row of `logits`, [rows, experts]. Takes Flag::renormalize.
template <class Logits, class Ids, class Weights>
void route_into(const Logits &logits, Ids &&ids, Weights &&weights, const Options &options = {}) {
    const nk_matrix_t input = detail::input_of<is_element>(logits);
    const nk_output_t experts = detail::output_of<is_i32>(ids), shares = detail::output_of<is_f32>(weights);
    options.call(nk_route, &input, &experts, &shares);
}

template <class Logits, class Allocator = DefaultAllocator>
Routed<Allocator> route(const Logits &logits, std::size_t k, const Options &options = {},
                        const Allocator &allocator = {}) {
    Routed<Allocator> routed{{logits.rows(), k, allocator}, {logits.rows(), k, allocator}};
    route_into(logits, routed.ids, routed.weights, options);
    return routed;
}

} // namespace nkernels
