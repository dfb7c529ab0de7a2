// ggml finds a repacked tensor's kernels through its buffer but reads it through `data`, so that can point into a
// Buffer.
#include "ggml_graph.hpp"

#include <ggml-backend.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

void require(ggml_status status) {
    if (status != GGML_STATUS_SUCCESS) throw std::runtime_error(ggml_status_to_string(status));
}

ggml_backend_buffer_type_t repack_buffer_type() {
    ggml_backend_reg_t registry = ggml_backend_cpu_reg();
    const auto extra_types = reinterpret_cast<ggml_backend_dev_get_extra_bufts_t>(
        ggml_backend_reg_get_proc_address(registry, "ggml_backend_dev_get_extra_bufts"));
    for (auto *type = extra_types(ggml_backend_reg_dev_get(registry, 0)); *type != nullptr; ++type)
        if (std::strcmp(ggml_backend_buft_name(*type), "CPU_REPACK") == 0) return *type;
    throw std::runtime_error("ggml was built without its repack buffer");
}

/// By default, it reports each tensor that it repacks.
void log_all_but_debug(ggml_log_level level, const char *text, void * /*context*/) {
    if (level != GGML_LOG_LEVEL_DEBUG) std::fputs(text, stderr);
}

} // namespace

GgmlGraph::GgmlGraph(size_t threads) : threads_(static_cast<int>(threads)) {
    ggml_log_set(log_all_but_debug, nullptr);
    ggml_cpu_init();
    const size_t bytes = GGML_DEFAULT_GRAPH_SIZE * ggml_tensor_overhead() + ggml_graph_overhead();
    context_.reset(ggml_init({bytes, nullptr, true}), ggml_free);
    ggml_threadpool_params parameters = ggml_threadpool_params_default(threads_);
    parameters.paused = true;
    pool_.reset(ggml_threadpool_new(&parameters), ggml_threadpool_free);
    allocator_.reset(ggml_gallocr_new(ggml_backend_cpu_buffer_type()), ggml_gallocr_free);
}

ggml_tensor *GgmlGraph::tensor(ggml_type type, size_t first, size_t second, size_t third, size_t fourth) const {
    return ggml_new_tensor_4d(context(), type, static_cast<int64_t>(first), static_cast<int64_t>(second),
                              static_cast<int64_t>(third), static_cast<int64_t>(fourth));
}

ggml_tensor *GgmlGraph::tensor(const Matrix &matrix) const {
    const nk_matrix_t &view = matrix.view();
    ggml_tensor *result = tensor(view.type == NK_TYPE_I32 ? GGML_TYPE_I32 : GGML_TYPE_F32, view.columns, view.rows);
    result->data = matrix.bytes().data();
    return result;
}

ggml_tensor *GgmlGraph::weights(const Encoded &blocks, size_t experts, size_t rotation_bytes) {
    const Buffer &source = blocks.codes().bytes();
    const auto type = static_cast<ggml_type>(blocks.format().code);
    ggml_tensor *result = tensor(type, blocks.view().columns, blocks.view().rows / experts, experts);
    const std::shared_ptr<ggml_backend_buffer> buffer(
        ggml_backend_buft_alloc_buffer(repack_buffer_type(), source.size()), ggml_backend_buffer_free);
    require(ggml_backend_tensor_alloc(buffer.get(), result, ggml_backend_buffer_get_base(buffer.get())));

    Buffer bytes = copy_of(source);
    result->data = bytes.data();
    if (result->extra != nullptr) { // the kernels of its repacked layout, if this CPU has one
        ggml_backend_tensor_set(result, source.data(), 0, source.size());
        repacked_ = true;
    } else {
        result->buffer = nullptr;
    }
    weights_.push_back({result, buffer, Rotation(std::move(bytes), rotation_bytes)});
    return result;
}

void GgmlGraph::plan(ggml_tensor *result) {
    graph_ = ggml_new_graph(context());
    ggml_build_forward_expand(graph_, result);
    require(ggml_gallocr_alloc_graph(allocator_.get(), graph_) ? GGML_STATUS_SUCCESS : GGML_STATUS_ALLOC_FAILED);
    plan_ = ggml_graph_plan(graph_, threads_, pool_.get());
    work_ = Buffer(plan_.work_size);
    plan_.work_data = reinterpret_cast<uint8_t *>(work_.data());
}

void GgmlGraph::compute() {
    for (Stored &stored : weights_) stored.tensor->data = stored.copies.next();
    require(ggml_graph_compute(graph_, &plan_));
}

} // namespace bench
