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

nb::object normalize(nb::handle out, nb::handle x, nb::handle weight_given, nb::handle epsilon_given,
                     nb::handle heads_given, nb::handle dtype, Threads threads) {
    const auto epsilon = static_cast<float>(read_real(epsilon_given, "epsilon"));
    const size_t heads = read_count(heads_given, "heads");
    Mapping mapping(out, dtype, x, "x");
    std::optional<Operand> held;
    const nk_matrix_t *weight = read_optional(held, weight_given, "weight");
    if (held) mapping.y.keep_apart(*held);
    return mapping.run(threads, [&](const nk_options_t *options) {
        return nk_rms_norm(&mapping.x.matrix, heads, weight, epsilon, mapping.y.output(), options);
    });
}

// Returns (weights, ids).
nb::tuple choose_experts(nb::handle logits_given, nb::handle k_given, nb::handle renormalize, Threads threads) {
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
            return nk_route(&logits.matrix, ids.output(), weights.output(), options);
        });
    return nb::make_tuple(weights.finish(), ids.finish());
}

} // namespace

void bind_layers(nb::module_ &module) {
    bind_internal(module, "apply_activation", apply_activation);
    bind_internal(module, "apply_gate", apply_gate);
    bind_internal(module, "apply_spline", apply_spline);
    bind_internal(module, "normalize", normalize);
    bind_internal(module, "choose_experts", choose_experts);
}

} // namespace nk::python
