#include "graph.hpp"

#include <algorithm>
#include <cstring>
#include <ggml-cpu.h>
#include <traits.h>

namespace {

ggml_backend_buffer_type_t plugin_buffer_type() {
    for (ggml_backend_buffer_type_t type : ggml_backend_cpu_get_extra_buffer_types())
        if (std::strcmp(ggml_backend_buft_name(type), "nkernels") == 0) return type;
    return nullptr;
}

} // namespace

Graph::Graph(unsigned seed, bool packs)
    : generator(seed), packs_(packs), context_(ggml_init({size_t{12} << 20, nullptr, false})) {
    ggml_cpu_init();
}

// Quantizing to the IQ types is slow, so rows are drawn from a few blocks.
std::vector<char> Graph::random_bytes(const ggml_tensor &tensor) {
    const auto block = static_cast<size_t>(ggml_blck_size(tensor.type));
    const size_t block_bytes = ggml_type_size(tensor.type);
    const size_t count = 4096 / block;
    Floats values(count * block);
    const Floats importance(values.size(), 1);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution<float>(-1, 1)(generator); });
    std::vector<char> blocks(count * block_bytes);
    ggml_quantize_chunk(tensor.type, values.data(), blocks.data(), 0, 1, static_cast<int64_t>(values.size()),
                        importance.data());
    std::vector<char> bytes(ggml_nbytes(&tensor));
    for (size_t at = 0; at < bytes.size(); at += block_bytes)
        std::memcpy(&bytes[at], &blocks[generator() % count * block_bytes], block_bytes);
    return bytes;
}

ggml_tensor *Graph::random(ggml_type type, const Shape &shape) {
    ggml_tensor *const tensor = ggml_new_tensor(context(), type, 4, shape.data());
    std::ranges::copy(random_bytes(*tensor), static_cast<char *>(tensor->data));
    return tensor;
}

ggml_tensor *Graph::weight(ggml_type type, const Shape &shape, const std::function<ggml_tensor *(ggml_tensor *)> &use) {
    ggml_backend_buffer_type_t buffer_type = plugin_buffer_type();
    if (!packs_ || buffer_type == nullptr) return random(type, shape);
    ggml_set_no_alloc(context(), true);
    ggml_tensor *const tensor = ggml_new_tensor(context(), type, 4, shape.data());
    ggml_set_no_alloc(context(), false);
    const ggml_backend_buffer_ptr empty(ggml_backend_buft_alloc_buffer(buffer_type, 0));
    tensor->buffer = empty.get();
    if (!ggml_backend_dev_supports_op(ggml_backend_buft_get_device(buffer_type), use(tensor)))
        buffer_type = ggml_backend_cpu_buffer_type();
    tensor->buffer = nullptr;
    ggml_backend_buffer *const buffer =
        ggml_backend_buft_alloc_buffer(buffer_type, ggml_backend_buft_get_alloc_size(buffer_type, tensor));
    buffers_.emplace_back(buffer);
    ggml_backend_tensor_alloc(buffer, tensor, ggml_backend_buffer_get_base(buffer));
    ggml_backend_tensor_set(tensor, random_bytes(*tensor).data(), 0, ggml_nbytes(tensor));
    return tensor;
}

ggml_tensor *Graph::filled(ggml_type type, const Shape &shape, const std::function<float(int64_t, int64_t)> &value) {
    ggml_tensor *const tensor = ggml_new_tensor(context(), type, 4, shape.data());
    for (int index = 0; index < ggml_nelements(tensor); ++index)
        ggml_set_f32_1d(tensor, index, value(index % shape[0], index / shape[0]));
    return tensor;
}

Floats Graph::compute(ggml_tensor *result, int threads, bool by_reference) const {
    ggml_cgraph *const graph = ggml_new_graph(context());
    ggml_build_forward_expand(graph, result);
    for (int index = 0; index < ggml_graph_n_nodes(graph); ++index) // as an allocator would
        if (ggml_tensor *node = ggml_graph_node(graph, index); node->view_src != nullptr)
            node->buffer = node->view_src->buffer;
    ggml_cplan plan = ggml_graph_plan(graph, threads, nullptr);
    std::vector<uint8_t> scratch(plan.work_size);
    plan.work_data = scratch.data();
    plan.use_ref = by_reference;
    std::memset(result->data, 0xFF, ggml_nbytes(result));
    ggml_graph_compute(graph, &plan);
    const auto *values = static_cast<const float *>(result->data);
    return {values, values + ggml_nelements(result)};
}

bool is_in_the_plugin(const ggml_tensor *weight) {
    return weight->buffer != nullptr && weight->buffer->buft == plugin_buffer_type();
}

bool is_taken(ggml_tensor *node) {
    ggml_compute_params thread{};
    thread.nth = 1;
    return ggml_cpu_extra_compute_forward(&thread, node);
}

double relative_error(const Floats &actual, const Floats &expected) {
    double error = 0;
    double magnitude = 0;
    for (size_t at = 0; at < expected.size(); ++at) {
        error += (actual.at(at) - expected[at]) * (actual.at(at) - expected[at]);
        magnitude += expected[at] * expected[at];
    }
    return error / magnitude;
}
