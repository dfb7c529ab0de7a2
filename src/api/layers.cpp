// Activations, gating, the spline, RMSNorm and the router.
#include "ops/layers/layers.hpp"

#include "api/attention_arguments.hpp"
#include "dispatch/table.hpp"

#include <cmath>

using namespace nk;

namespace {

constexpr const char *activation_names[activation_count] = {
    "none", "relu",        "gelu",       "gelu_tanh", "silu",         "sigmoid",    "tanh", "softplus",
    "mish", "log_sigmoid", "elu",        "softsign",  "hard_sigmoid", "hard_swish", "exp",  "log",
    "sqrt", "rsqrt",       "reciprocal", "neg",       "abs",          "sign",       "erf",  "floor",
    "ceil", "round",       "sin",        "cos",       "tan",          "atan"};

// An input, and the output of its shape that may replace it.
Status read_input_and_y(const nk_matrix_t *given, const char *name, const nk_output_t *y, Matrix &input,
                        Output &output) {
    NK_TRY(read_strided_matrix(given, name, input));
    NK_TRY(read_real_output(y, "y", output));
    NK_TRY(require_shape(output, "y", input.rows, input.columns));
    return Accesses().writes(output, "y").reads_in_place(input, name, "y").status();
}

Status check_grid_ends(float lowest, float highest, size_t knots) {
    if (!std::isfinite(lowest) || !std::isfinite(highest))
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "grid_min is %g and grid_max is %g, but both must be finite", lowest,
                       highest);
    if (knots <= 1 || lowest != highest) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "grid_min and grid_max are both %g, but must differ for %zu knots", lowest,
                   knots);
}

} // namespace

const char *nk_activation_name(nk_activation_t activation) {
    return static_cast<size_t>(activation) < activation_count ? activation_names[activation] : nullptr;
}

nk_status_t nk_activate(nk_activation_t activation, const nk_matrix_t *x, const nk_output_t *y,
                        const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Matrix input;
        Output output;
        NK_TRY(require_activation(activation, "activation"));
        NK_TRY(read_input_and_y(x, "x", y, input, output));
        return layers::activate(kernel_table(), activation, input, nullptr, output, call.execution);
    });
}

nk_status_t nk_gated(nk_activation_t activation, const nk_matrix_t *gate, const nk_matrix_t *up, const nk_output_t *y,
                     const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Matrix gates;
        Matrix factors;
        Output output;
        NK_TRY(require_activation(activation, "activation"));
        NK_TRY(read_input_and_y(gate, "gate", y, gates, output));
        NK_TRY(read_strided_matrix(up, "up", factors));
        if (factors.rows != gates.rows || factors.columns != gates.columns)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "up is %zu x %zu, but gate is %zu x %zu", factors.rows,
                           factors.columns, gates.rows, gates.columns);
        NK_TRY(Accesses().writes(output, "y").reads_in_place(factors, "up", "y").status());
        return layers::activate(kernel_table(), activation, gates, &factors, output, call.execution);
    });
}

nk_status_t nk_spline(const nk_matrix_t *x, const nk_matrix_t *coefficients, float grid_min, float grid_max,
                      const nk_output_t *y, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Matrix input;
        Output output;
        layers::Spline spline;
        NK_TRY(read_input_and_y(x, "x", y, input, output));
        NK_TRY(read_strided_matrix(coefficients, "coefficients", spline.coefficients));
        if (spline.coefficients.rows != input.columns)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "coefficients has %zu rows, but x has %zu channels",
                           spline.coefficients.rows, input.columns);
        const size_t knots = spline.coefficients.columns;
        NK_TRY(check_grid_ends(grid_min, grid_max, knots));
        NK_TRY(Accesses().writes(output, "y").reads(spline.coefficients, "coefficients").status());
        spline.origin = grid_min;
        if (knots > 1) spline.step = (grid_max - spline.origin) / static_cast<double>(knots - 1);
        return layers::apply_spline(kernel_table(), input, spline, output, call.execution);
    });
}

nk_status_t nk_rms_norm(const nk_matrix_t *x, size_t heads, const nk_matrix_t *weight, float epsilon,
                        const nk_output_t *y, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        Matrix input;
        Matrix gains;
        Output output;
        layers::RmsNorm norm;
        NK_TRY(read_input_and_y(x, "x", y, input, output));
        NK_TRY(depth_of(input.columns, heads, "x", "heads", norm.depth));
        if (!std::isfinite(epsilon) || epsilon < 0)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "epsilon is %g, but must be finite and not negative", epsilon);
        norm.epsilon = epsilon;
        if (weight != nullptr) {
            NK_TRY(read_strided_matrix(weight, "weight", gains));
            if (gains.rows != 1 || (gains.columns != norm.depth && gains.columns != input.columns))
                return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                               "weight is %zu x %zu, but must be one row as long as a section, %zu, or as a row, %zu",
                               gains.rows, gains.columns, norm.depth, input.columns);
            NK_TRY(Accesses().writes(output, "y").reads_in_place(gains, "weight", "y").status());
            norm.weight = &gains;
        }
        return layers::rms_norm(kernel_table(), input, norm, output, call.execution);
    });
}

nk_status_t nk_route(const nk_matrix_t *logits, const nk_output_t *ids, const nk_output_t *weights,
                     const nk_options_t *options) {
    return with_options(options, NK_FLAG_RENORMALIZE, [&](const Call &call) {
        Matrix scores;
        Output chosen;
        Output shares;
        NK_TRY(read_strided_matrix(logits, "logits", scores));
        NK_TRY(read_output_of(ids, "ids", NK_TYPE_I32, chosen));
        NK_TRY(read_output_of(weights, "weights", NK_TYPE_F32, shares));
        const size_t experts = scores.columns;
        const size_t k = chosen.columns;
        NK_TRY(require_shape(chosen, "ids", scores.rows, k));
        NK_TRY(require_shape(shares, "weights", scores.rows, k));
        if (k > experts)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "ids has %zu columns, but logits has only %zu experts", k, experts);
        if (experts > INT32_MAX)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "logits has %zu experts, which i32 ids cannot number", experts);
        NK_TRY(Accesses()
                   .writes(chosen, "ids")
                   .writes(shares, "weights")
                   .reads_in_place(scores, "logits", "weights")
                   .status());
        return layers::route(kernel_table(), scores, (call.flags & NK_FLAG_RENORMALIZE) != 0, chosen, shares,
                             call.execution);
    });
}
