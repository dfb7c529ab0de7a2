// Activations, normalization, gating and routing. nkernels._layers brings arrays to two axes.
#include "names.hpp"
#include "operand.hpp"

namespace nk::python {
namespace {

// The library works in place on an input that is exactly the output. Any other overlap needs a copy.
void keep_apart_unless_same(const Result &result, Operand &input) {
    const nk_output_t &y = *result.output();
    const nk_matrix_t &x = input.matrix;
    if (x.data != y.data || x.type != y.type || x.column_stride != y.column_stride ||
        (y.rows > 1 && x.row_stride != y.row_stride))
        result.keep_apart(input);
}

// A call whose result has the shape of its first input.
struct Mapping {
    Result y;
    Operand x;

    Mapping(nb::handle out, nb::handle dtype, nb::handle given, const char *name) : y(out, dtype), x(given, name) {
        y.prepare(NK_TYPE_F32, rows_of(x), {x.matrix.columns});
        keep_apart_unless_same(y, x);
    }

    template <class Body>
    nb::object run(Threads threads, const Body &body) {
        Call(threads).run(body);
        return y.finish();
    }
};

nb::object apply_activation(nb::handle out, nb::handle x, nb::handle name, nb::handle dtype, Threads threads) {
    const nk_activation_t activation = read_activation(name);
    Mapping mapping(out, dtype, x, "x");
    return mapping.run(threads, [&](const nk_options_t *options) {
        return nk_activate(activation, &mapping.x.matrix, mapping.y.output(), options);
    });
}

nb::object apply_gate(nb::handle out, nb::handle gate, nb::handle up_given, nb::handle name, nb::handle dtype,
                      Threads threads) {
    const nk_activation_t activation = read_activation(name);
    Mapping mapping(out, dtype, gate, "gate");
    Operand up(up_given, "up");
    keep_apart_unless_same(mapping.y, up);
    return mapping.run(threads, [&](const nk_options_t *options) {
        return nk_gated(activation, &mapping.x.matrix, &up.matrix, mapping.y.output(), options);
    });
}

nb::object apply_swiglu(nb::handle out, nb::handle gate, nb::handle up_given, nb::handle alpha_given,
                        nb::handle limit_given, nb::handle offset_given, nb::handle dtype, Threads threads) {
    const auto alpha = static_cast<float>(read_real(alpha_given, "alpha"));
    const auto limit = static_cast<float>(read_real(limit_given, "limit"));
    const auto offset = static_cast<float>(read_real(offset_given, "offset"));
    Mapping mapping(out, dtype, gate, "gate");
    Operand up(up_given, "up");
    keep_apart_unless_same(mapping.y, up);
    return mapping.run(threads, [&](const nk_options_t *options) {
        return nk_clamped_swiglu(&mapping.x.matrix, &up.matrix, alpha, limit, offset, mapping.y.output(), options);
    });
}

nb::object apply_spline(nb::handle out, nb::handle x, nb::handle coefficients_given, nb::handle grid_min,
                        nb::handle grid_max, nb::handle dtype, Threads threads) {
    const auto low = static_cast<float>(read_real(grid_min, "grid_min"));
    const auto high = static_cast<float>(read_real(grid_max, "grid_max"));
    Mapping mapping(out, dtype, x, "x");
    Operand coefficients(coefficients_given, "coefficients");
    mapping.y.keep_apart(coefficients);
    return mapping.run(threads, [&](const nk_options_t *options) {
        return nk_spline(&mapping.x.matrix, &coefficients.matrix, low, high, mapping.y.output(), options);
    });
}

nb::object normalize(nb::handle out, nb::handle kind, nb::handle x, nb::handle weight_given, nb::handle bias_given,
                     nb::handle epsilon, nb::handle heads, nb::handle residual_given, nb::handle sum_out,
                     nb::handle dtype, Threads threads) {
    nk_norm_t norm{};
    norm.size = sizeof norm;
    norm.kind = static_cast<nk_norm_kind_t>(read_count(kind, "kind"));
    norm.epsilon = static_cast<float>(read_real(epsilon, "epsilon"));
    norm.heads = read_count(heads, "heads");
    Mapping mapping(out, dtype, x, "x");
    if (norm.heads == 0 && mapping.x.matrix.columns != 0)
        fail(PyExc_ValueError, "x has %zu columns, which heads, 0, do not divide", mapping.x.matrix.columns);
    std::optional<Operand> weight;
    std::optional<Operand> bias;
    std::optional<Operand> residual;
    norm.weight = read_optional(weight, weight_given, "weight");
    norm.bias = read_optional(bias, bias_given, "bias");
    norm.residual = read_optional(residual, residual_given, "residual");
    const auto keep_operands_apart = [&](const Result &result) {
        if (weight) result.keep_apart(*weight);
        if (bias) result.keep_apart(*bias);
        if (residual) keep_apart_unless_same(result, *residual);
    };
    keep_operands_apart(mapping.y);
    std::optional<Result> sum;
    if (!sum_out.is_none()) {
        sum.emplace(sum_out, nb::none(), "sum_out");
        sum->prepare(NK_TYPE_F32, rows_of(mapping.x), {mapping.x.matrix.columns});
        keep_apart_unless_same(*sum, mapping.x);
        keep_operands_apart(*sum);
        norm.sum = sum->output();
    }
    return mapping.run(threads, [&](const nk_options_t *options) {
        return nk_normalize(&mapping.x.matrix, &norm, mapping.y.output(), options);
    });
}

// Calls route(logits, ids, weights, options), and returns (weights, ids).
template <class Route>
nb::tuple run_router(nb::handle logits_given, nb::handle k_given, nb::handle renormalize, Threads threads,
                     const Route &route) {
    const Operand logits(logits_given, "logits");
    const size_t k = read_count(k_given, "k");
    if (k > logits.matrix.columns)
        fail(PyExc_ValueError, "k is %zu, but logits has %zu experts", k, logits.matrix.columns);
    Result weights{nb::none(), nb::none()};
    Result ids{nb::none(), nb::none()};
    weights.prepare(NK_TYPE_F32, rows_of(logits), {k});
    ids.prepare(NK_TYPE_I32, rows_of(logits), {k});
    Call(threads, read_flag(renormalize, "renormalize") ? NK_FLAG_RENORMALIZE : 0)
        .run([&](const nk_options_t *options) {
            return route(&logits.matrix, ids.output(), weights.output(), options);
        });
    return nb::make_tuple(weights.finish(), ids.finish());
}

nb::tuple choose_experts(nb::handle logits, nb::handle k, nb::handle renormalize, Threads threads) {
    return run_router(logits, k, renormalize, threads, nk_route);
}

nb::tuple choose_by_sigmoid(nb::handle logits, nb::handle k, nb::handle bias_given, nb::handle groups,
                            nb::handle chosen_groups, nb::handle scale, nb::handle renormalize, Threads threads) {
    std::optional<Operand> bias;
    const nk_router_t router{sizeof router,
                             read_optional(bias, bias_given, "bias"),
                             read_count(groups, "groups"),
                             read_count(chosen_groups, "chosen_groups"),
                             static_cast<float>(read_real(scale, "scale")),
                             0};
    // In C a zero stands for the default, which here would be a surprise.
    if (router.groups == 0 || router.chosen_groups == 0 || router.scale == 0)
        fail(PyExc_ValueError, "%s must not be 0",
             router.groups == 0          ? "groups"
             : router.chosen_groups == 0 ? "chosen_groups"
                                         : "scale");
    return run_router(logits, k, renormalize, threads, [&](auto *scores, auto *ids, auto *weights, auto *options) {
        return nk_route_sigmoid(scores, &router, ids, weights, options);
    });
}

} // namespace

void bind_layers(nb::module_ &module) {
    bind_internal(module, "apply_activation", apply_activation);
    bind_internal(module, "apply_gate", apply_gate);
    bind_internal(module, "apply_spline", apply_spline);
    bind_internal(module, "apply_swiglu", apply_swiglu);
    bind_internal(module, "normalize", normalize);
    bind_internal(module, "choose_by_sigmoid", choose_by_sigmoid);
    bind_internal(module, "choose_experts", choose_experts);
}

} // namespace nk::python
