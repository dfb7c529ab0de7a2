// Activations, gating, the spline, the norms, the softmax and the routers.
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

Status require_same_shape(const Matrix &matrix, const char *name, const Matrix &model, const char *model_name) {
    if (matrix.rows == model.rows && matrix.columns == model.columns) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is %zu x %zu, but %s is %zu x %zu", name, matrix.rows, matrix.columns,
                   model_name, model.rows, model.columns);
}

Status read_gating(const nk_matrix_t *gate, const nk_matrix_t *up, const nk_output_t *y, layers::Gating &gating) {
    NK_TRY(read_input_and_y(gate, "gate", y, gating.gate, gating.y));
    NK_TRY(read_strided_matrix(up, "up", gating.up));
    NK_TRY(require_same_shape(gating.up, "up", gating.gate, "gate"));
    return Accesses().writes(gating.y, "y").reads_in_place(gating.up, "up", "y").status();
}

Status check_swiglu(Swiglu swiglu) {
    if (!std::isfinite(swiglu.alpha) || swiglu.alpha <= 0)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "alpha is %g, but must be finite and positive", swiglu.alpha);
    if (std::isnan(swiglu.limit) || swiglu.limit <= 0)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "limit is %g, but must be positive", swiglu.limit);
    if (std::isfinite(swiglu.offset)) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "offset is %g, but must be finite", swiglu.offset);
}

Status check_norm(const nk_norm_t &norm) {
    if (norm.kind < NK_NORM_LAYER || norm.kind > NK_NORM_SOFTMAX)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "norm->kind is %d, which is no kind of norm", norm.kind);
    if (!std::isfinite(norm.epsilon) || norm.epsilon < 0)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "epsilon is %g, but must be finite and not negative", norm.epsilon);
    if (norm.kind == NK_NORM_SOFTMAX && (norm.epsilon != 0 || norm.weight != nullptr || norm.bias != nullptr))
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "norm->kind is the softmax, which takes no epsilon, weight or bias");
    if (norm.sum == nullptr || norm.residual != nullptr) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_NULL_POINTER, "residual is null, but sum needs one");
}

// The residual may be exactly either output.
Status read_residual(const nk_matrix_t *given, const layers::Sections &sections, Matrix &residual) {
    NK_TRY(read_strided_matrix(given, "residual", residual));
    NK_TRY(require_same_shape(residual, "residual", sections.x, "x"));
    NK_TRY(Accesses().writes(sections.y, "y").reads_in_place(residual, "residual", "y").status());
    if (sections.sum == nullptr) return NK_SUCCESS;
    return Accesses().writes(*sections.sum, "sum").reads_in_place(residual, "residual", "sum").status();
}

// A norm's weight or bias.
Status read_parameters(const nk_matrix_t *given, const char *name, const layers::Sections &sections, Matrix &row) {
    NK_TRY(read_strided_matrix(given, name, row));
    if (row.rows != 1 || (row.columns != sections.depth && row.columns != sections.x.columns))
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "%s is %zu x %zu, but must be one row as long as a section, %zu, or as a row, %zu", name,
                       row.rows, row.columns, sections.depth, sections.x.columns);
    NK_TRY(Accesses().writes(sections.y, "y").reads_in_place(row, name, "y").status());
    if (sections.sum == nullptr) return NK_SUCCESS;
    return Accesses().writes(*sections.sum, "sum").reads(row, name).status();
}

// Here a `heads` of 0 is taken at its word, as nk_rms_norm takes it.
Status normalize(const nk_matrix_t *x, const nk_norm_t &given, const nk_output_t *y, const Call &call) {
    layers::Sections sections;
    Matrix residual;
    Output sum;
    NK_TRY(read_input_and_y(x, "x", y, sections.x, sections.y));
    NK_TRY(depth_of(sections.x.columns, given.heads, "x", "heads", sections.depth));
    NK_TRY(check_norm(given));
    if (given.sum != nullptr) {
        NK_TRY(read_real_output(given.sum, "sum", sum));
        NK_TRY(require_shape(sum, "sum", sections.x.rows, sections.x.columns));
        NK_TRY(Accesses().writes(sections.y, "y").writes(sum, "sum").status());
        NK_TRY(Accesses().writes(sum, "sum").reads_in_place(sections.x, "x", "sum").status());
        sections.sum = &sum;
    }
    if (given.residual != nullptr) {
        NK_TRY(read_residual(given.residual, sections, residual));
        sections.residual = &residual;
    }
    if (given.kind == NK_NORM_SOFTMAX) return layers::softmax(kernel_table(), sections, call.execution);

    Matrix weight;
    Matrix bias;
    if (given.weight != nullptr) NK_TRY(read_parameters(given.weight, "weight", sections, weight));
    if (given.bias != nullptr) NK_TRY(read_parameters(given.bias, "bias", sections, bias));
    const layers::Norm norm{given.kind == NK_NORM_LAYER, given.epsilon, given.weight != nullptr ? &weight : nullptr,
                            given.bias != nullptr ? &bias : nullptr};
    return layers::normalize(kernel_table(), sections, norm, call.execution);
}

// The arguments that both routers have.
struct Routing {
    Matrix logits;
    Output ids;
    Output weights;
};

Status read_routing(const nk_matrix_t *logits, const nk_output_t *ids, const nk_output_t *weights, Routing &routing) {
    NK_TRY(read_strided_matrix(logits, "logits", routing.logits));
    NK_TRY(read_output_of(ids, "ids", NK_TYPE_I32, routing.ids));
    NK_TRY(read_output_of(weights, "weights", NK_TYPE_F32, routing.weights));
    const size_t experts = routing.logits.columns;
    const size_t k = routing.ids.columns;
    NK_TRY(require_shape(routing.ids, "ids", routing.logits.rows, k));
    NK_TRY(require_shape(routing.weights, "weights", routing.logits.rows, k));
    if (k > experts)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "ids has %zu columns, but logits has only %zu experts", k, experts);
    if (experts > INT32_MAX)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "logits has %zu experts, which i32 ids cannot number", experts);
    return Accesses()
        .writes(routing.ids, "ids")
        .writes(routing.weights, "weights")
        .reads_in_place(routing.logits, "logits", "weights")
        .status();
}

Status read_groups(const nk_router_t &given, const Routing &routing, layers::SigmoidRouter &router) {
    router.groups = larger(1, given.groups);
    router.chosen_groups = given.chosen_groups == 0 ? router.groups : given.chosen_groups;
    size_t group_size = 0;
    NK_TRY(depth_of(routing.logits.columns, router.groups, "logits", "groups", group_size));
    if (router.chosen_groups > router.groups)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "chosen_groups is %zu, but groups is only %zu", router.chosen_groups,
                       router.groups);
    if (routing.ids.columns <= router.chosen_groups * group_size) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "chosen_groups is %zu, which leaves %zu experts, but %zu are to be chosen",
                   router.chosen_groups, router.chosen_groups * group_size, routing.ids.columns);
}

Status read_router_bias(const nk_matrix_t *given, const Routing &routing, Matrix &bias) {
    NK_TRY(read_strided_matrix(given, "bias", bias));
    if (bias.rows != 1 || bias.columns != routing.logits.columns)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "bias is %zu x %zu, but must be one row of %zu experts", bias.rows,
                       bias.columns, routing.logits.columns);
    return Accesses().writes(routing.ids, "ids").writes(routing.weights, "weights").reads(bias, "bias").status();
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
        return layers::activate(kernel_table(), activation, input, output, call.execution);
    });
}

nk_status_t nk_gated(nk_activation_t activation, const nk_matrix_t *gate, const nk_matrix_t *up, const nk_output_t *y,
                     const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        layers::Gating gating;
        NK_TRY(require_activation(activation, "activation"));
        NK_TRY(read_gating(gate, up, y, gating));
        return layers::apply_gate(kernel_table(), activation, gating, call.execution);
    });
}

nk_status_t nk_clamped_swiglu(const nk_matrix_t *gate, const nk_matrix_t *up, float alpha, float limit, float offset,
                              const nk_output_t *y, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        layers::Gating gating;
        const Swiglu swiglu{alpha, limit, offset};
        NK_TRY(check_swiglu(swiglu));
        NK_TRY(read_gating(gate, up, y, gating));
        return layers::apply_swiglu(kernel_table(), swiglu, gating, call.execution);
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
        return normalize(x, {sizeof(nk_norm_t), NK_NORM_RMS, epsilon, heads, weight, nullptr, nullptr, nullptr}, y,
                         call);
    });
}

nk_status_t nk_normalize(const nk_matrix_t *x, const nk_norm_t *norm, const nk_output_t *y,
                         const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        nk_norm_t settings{};
        if (norm != nullptr) NK_TRY(read_sized(norm, &settings, sizeof settings, "norm"));
        settings.heads = larger(1, settings.heads);
        return normalize(x, settings, y, call);
    });
}

nk_status_t nk_route(const nk_matrix_t *logits, const nk_output_t *ids, const nk_output_t *weights,
                     const nk_options_t *options) {
    return with_options(options, NK_FLAG_RENORMALIZE, [&](const Call &call) {
        Routing routing;
        NK_TRY(read_routing(logits, ids, weights, routing));
        return layers::route(kernel_table(), routing.logits, (call.flags & NK_FLAG_RENORMALIZE) != 0, routing.ids,
                             routing.weights, call.execution);
    });
}

nk_status_t nk_route_sigmoid(const nk_matrix_t *logits, const nk_router_t *router, const nk_output_t *ids,
                             const nk_output_t *weights, const nk_options_t *options) {
    return with_options(options, NK_FLAG_RENORMALIZE, [&](const Call &call) {
        nk_router_t given{};
        Routing routing;
        Matrix bias;
        layers::SigmoidRouter settings;
        if (router != nullptr) NK_TRY(read_settings(router, given, "router"));
        NK_TRY(read_routing(logits, ids, weights, routing));
        NK_TRY(read_groups(given, routing, settings));
        if (!std::isfinite(given.scale))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "scale is %g, but must be finite", given.scale);
        if (given.scale != 0) settings.scale = given.scale;
        if (given.bias != nullptr) {
            NK_TRY(read_router_bias(given.bias, routing, bias));
            settings.bias = &bias;
        }
        settings.renormalizes = (call.flags & NK_FLAG_RENORMALIZE) != 0;
        return layers::route_sigmoid(kernel_table(), routing.logits, settings, routing.ids, routing.weights,
                                     call.execution);
    });
}
