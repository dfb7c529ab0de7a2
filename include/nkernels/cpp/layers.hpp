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

// The defaults are those of gpt-oss.
struct ClampedSwiglu {
    f32 alpha = 1.702F;
    f32 limit = 7;
    f32 offset = 1;
};

// y = g sigmoid(alpha g) (u + offset), where g is `gate` cut off above the limit, and u is `up` kept within +-limit.
template <class Gate, class Up, class Y>
void clamped_swiglu_into(const Gate &gate, const Up &up, ClampedSwiglu settings, Y &&y, const Options &options = {}) {
    const nk_matrix_t gates = detail::input_of<is_element>(gate), factors = detail::input_of<is_element>(up);
    const nk_output_t output = detail::output_of<is_activation>(y);
    options.call(nk_clamped_swiglu, &gates, &factors, settings.alpha, settings.limit, settings.offset, &output);
}

template <class T = f32, class Gate, class Up, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> clamped_swiglu(const Gate &gate, const Up &up, ClampedSwiglu settings = {},
                                       const Options &options = {}, const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> y(gate.rows(), gate.columns(), allocator);
    clamped_swiglu_into(gate, up, settings, y, options);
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

// The settings of `normalize`. They borrow their operands: Norm::layer(1e-5F).weight(gains).bias(shifts).
class Norm {
  public:
    static Norm layer(f32 epsilon) noexcept { return {NK_NORM_LAYER, epsilon}; }
    static Norm rms(f32 epsilon) noexcept { return {NK_NORM_RMS, epsilon}; }
    static Norm softmax() noexcept { return {NK_NORM_SOFTMAX, 0}; }

    // The equal sections of a row, each of which is normalized on its own.
    Norm &heads(std::size_t count) noexcept {
        heads_ = count;
        return *this;
    }

    // Each of these two is one row, as long as a section or as a row of x.
    template <class Row>
    Norm &weight(Row &&row) {
        weight_ = detail::borrowed<is_element>(std::forward<Row>(row));
        return *this;
    }

    template <class Row>
    Norm &bias(Row &&row) {
        bias_ = detail::borrowed<is_element>(std::forward<Row>(row));
        return *this;
    }

    // It is added to x first. The sum is also written to `sum` unless that is nullptr; it may be x or the residual.
    template <class Residual, class Sum = std::nullptr_t>
    Norm &residual(Residual &&addend, Sum &&sum = nullptr) {
        detail::require_lasting<Sum>();
        residual_ = detail::borrowed<is_element>(std::forward<Residual>(addend));
        sum_ = detail::optional_output<is_activation>(sum);
        return *this;
    }

    // For the C ABI. It points into this object.
    nk_norm_t descriptor() const noexcept {
        return {sizeof(nk_norm_t),
                kind_,
                epsilon_,
                heads_,
                detail::address(weight_),
                detail::address(bias_),
                detail::address(residual_),
                detail::address(sum_)};
    }

  private:
    Norm(nk_norm_kind_t kind, f32 epsilon) noexcept : kind_(kind), epsilon_(epsilon) {}

    nk_norm_kind_t kind_;
    f32 epsilon_;
    std::size_t heads_ = 1;
    std::optional<nk_matrix_t> weight_, bias_, residual_;
    std::optional<nk_output_t> sum_;
};

// Layer norm, RMSNorm or the softmax of each row.
template <class X, class Y>
void normalize_into(const X &x, const Norm &norm, Y &&y, const Options &options = {}) {
    const nk_matrix_t input = detail::input_of<is_element>(x);
    const nk_norm_t settings = norm.descriptor();
    const nk_output_t output = detail::output_of<is_activation>(y);
    options.call(nk_normalize, &input, &settings, &output);
}

template <class T = f32, class X, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> normalize(const X &x, const Norm &norm, const Options &options = {},
                                  const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> y(x.rows(), x.columns(), allocator);
    normalize_into(x, norm, y, options);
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

struct SigmoidRouter {
    std::size_t groups = 1;        // of consecutive experts; each is worth the sum of its two largest merits
    std::size_t chosen_groups = 0; // the best groups, from which experts are chosen; 0 is all of them
    f32 scale = 1;                 // multiplies the weights last
};

// The k experts of the largest merit, sigmoid(logit) + bias, weighted by their sigmoids alone. `bias` is nullptr or
// [1, experts]. Takes Flag::renormalize.
template <class Logits, class Bias, class Ids, class Weights>
void route_sigmoid_into(const Logits &logits, const Bias &bias, SigmoidRouter settings, Ids &&ids, Weights &&weights,
                        const Options &options = {}) {
    const nk_matrix_t input = detail::input_of<is_element>(logits);
    const auto biases = detail::optional_input<is_element>(bias);
    const nk_router_t router{sizeof router,          detail::address(biases), settings.groups,
                             settings.chosen_groups, settings.scale,          0};
    const nk_output_t experts = detail::output_of<is_i32>(ids), shares = detail::output_of<is_f32>(weights);
    options.call(nk_route_sigmoid, &input, &router, &experts, &shares);
}

template <class Logits, class Bias, class Allocator = DefaultAllocator>
Routed<Allocator> route_sigmoid(const Logits &logits, const Bias &bias, std::size_t k, SigmoidRouter settings = {},
                                const Options &options = {}, const Allocator &allocator = {}) {
    Routed<Allocator> routed{{logits.rows(), k, allocator}, {logits.rows(), k, allocator}};
    route_sigmoid_into(logits, bias, settings, routed.ids, routed.weights, options);
    return routed;
}

} // namespace nkernels
