// ggml's products with GGUF weights, as llama.cpp builds them. Each call rounds the rows to 8 bits, as ours does.
#include "ggml_graph.hpp"
#include "peer_ggml.hpp"

namespace bench {
namespace {

/// Its threads spin for a long time after a graph, so they are stopped after each batch of calls.
Rival rival_on(
    const std::shared_ptr<GgmlGraph> &graph, const std::function<void()> &before_each = [] {}) {
    const Contender call{[=] {
        before_each();
        graph->compute();
    }};
    const auto batch = [=](size_t calls) {
        const double seconds = time_batch(call, calls);
        graph->rest();
        return seconds;
    };
    return {
        ggml_description().value() + (graph->repacked() ? ", repacked" : ""), {.call = {}, .timed_calls = batch}, "i8"};
}

Rival computed_once(const std::shared_ptr<GgmlGraph> &graph, ggml_tensor *result, const Matrix &output) {
    result->data = output.bytes().data();
    graph->plan(result);
    Rival rival = rival_on(graph);
    rival.contender.run_first();
    return rival;
}

/// The state after a layer.
ggml_tensor *apply(GgmlGraph &graph, const StackShape &shape, const StackLayer &layer, ggml_tensor *state) {
    ggml_context *context = graph.context();
    const auto experts = static_cast<int64_t>(shape.experts);
    const auto slots = static_cast<int>(shape.slots);
    ggml_tensor *normed =
        ggml_mul(context, ggml_rms_norm(context, state, StackLayer::epsilon), graph.tensor(layer.norm));
    ggml_tensor *shares = ggml_soft_max(context, ggml_mul_mat(context, graph.tensor(layer.router), normed));
    ggml_tensor *ids = ggml_argsort_top_k(context, shares, slots);
    ggml_tensor *picked =
        ggml_reshape_1d(context, ggml_get_rows(context, ggml_reshape_2d(context, shares, 1, experts), ids), slots);
    ggml_tensor *weights =
        ggml_reshape_2d(context, ggml_div(context, picked, ggml_sum_rows(context, picked)), 1, slots);

    const auto through = [&](const Encoded &bank, ggml_tensor *x) {
        return ggml_mul_mat_id(context, graph.weights(bank, shape.experts), x, ids);
    };
    ggml_tensor *hidden = ggml_swiglu_split(context, through(layer.gate, normed), through(layer.up, normed));
    ggml_tensor *results = ggml_mul(context, through(layer.down, hidden), weights);
    for (size_t slot = 0; slot < shape.slots; ++slot)
        state = ggml_add(context, state, ggml_view_1d(context, results, results->ne[0], slot * results->nb[1]));
    return state;
}

} // namespace

Rival ggml_matmul(const Matrix &x, const Encoded &w, size_t rotation_bytes, size_t threads, const Matrix &output) {
    const auto graph = std::make_shared<GgmlGraph>(threads);
    return computed_once(graph, ggml_mul_mat(graph->context(), graph->weights(w, 1, rotation_bytes), graph->tensor(x)),
                         output);
}

Rival ggml_grouped_matmul(const Matrix &x, const Encoded &bank, const Matrix &ids, const Matrix &output) {
    const auto graph = std::make_shared<GgmlGraph>();
    ggml_tensor *experts = graph->weights(bank, bank.view().rows / output.view().columns);
    ggml_tensor *rows = graph->tensor(GGML_TYPE_F32, x.view().columns, 1, x.view().rows);
    rows->data = x.bytes().data();
    return computed_once(graph, ggml_mul_mat_id(graph->context(), experts, rows, graph->tensor(ids)), output);
}

Rival ggml_stack(const Stack &stack, const std::function<void()> &next_token, size_t threads, const Matrix &states) {
    const auto graph = std::make_shared<GgmlGraph>(threads);
    std::byte *row = states.bytes().data();
    ggml_tensor *state = graph->tensor(GGML_TYPE_F32, stack.shape.width);
    state->data = row;
    for (const StackLayer &layer : stack.layers) {
        state = apply(*graph, stack.shape, layer, state);
        row += states.view().row_stride;
        state->data = row;
    }
    graph->plan(state);
    return rival_on(graph, next_token);
}

} // namespace bench
