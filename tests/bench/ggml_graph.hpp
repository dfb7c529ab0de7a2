// A graph of ggml's CPU back end that is planned once and then computed many times.
#pragma once

#include "encoded.hpp"

#include <ggml-alloc.h>
#include <ggml-cpu.h>
#include <ggml.h>

#include <deque>

namespace bench {

class GgmlGraph {
  public:
    explicit GgmlGraph(size_t threads = 1);

    [[nodiscard]] ggml_context *context() const { return context_.get(); }

    /// One without memory of its own. The sizes go from the innermost to the outermost.
    ggml_tensor *tensor(ggml_type type, size_t first, size_t second = 1, size_t third = 1, size_t fourth = 1) const;

    /// One over a matrix of f32 or i32, which outlives the graph.
    [[nodiscard]] ggml_tensor *tensor(const Matrix &matrix) const;

    /// A copy of GGUF blocks, in the repack buffer if that takes the type. Calls go through `rotation_bytes` of copies.
    ggml_tensor *weights(const Encoded &blocks, size_t experts = 1, size_t rotation_bytes = 0);
    [[nodiscard]] bool repacked() const { return repacked_; }

    /// Gives memory to the nodes on the way to `result` that have none.
    void plan(ggml_tensor *result);
    void compute();

    /// Stops the other threads spinning, until the next `compute`.
    void rest() const { ggml_threadpool_pause(pool_.get()); }

  private:
    struct Stored {
        ggml_tensor *tensor;
        std::shared_ptr<ggml_backend_buffer> buffer;
        Rotation copies;
    };

    int threads_;
    std::shared_ptr<ggml_context> context_;
    std::shared_ptr<ggml_threadpool> pool_;
    std::shared_ptr<ggml_gallocr> allocator_;
    std::deque<Stored> weights_;
    bool repacked_ = false;
    ggml_cgraph *graph_ = nullptr;
    ggml_cplan plan_{};
    Buffer work_{0};
};

} // namespace bench
