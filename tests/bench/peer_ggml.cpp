// ggml_flash_attn_ext as a graph of one node, planned once. Each head's keys are adjacent, which suits it best.
#include "peer_ggml.hpp"

#include "ggml_graph.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bench {
namespace {

ggml_type type_named(const std::string &name) {
    for (const ggml_type type : {GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_BF16, GGML_TYPE_Q8_0})
        if (name == ggml_type_name(type)) return type;
    throw std::invalid_argument("no cache type of ggml is named " + name);
}

/// The keys and then the values, each as [segment][head][token][depth].
Buffer cache_of(const AttentionProblem &problem, ggml_type type) {
    const Heads &heads = problem.shape.heads;
    const size_t length = problem.shape.key_offsets[1];
    const auto depth = static_cast<int64_t>(heads.depth);
    Buffer cache(2 * problem.shape.key_tokens() * heads.key_value * ggml_row_size(type, depth));
    const Matrix floats(NK_TYPE_F32, length, heads.depth);
    const nk_output_t widened = floats.output();
    std::byte *next = cache.data();
    for (const Matrix *matrix : {&problem.keys, &problem.values})
        for (size_t first = 0; first < problem.shape.key_tokens(); first += length)
            for (size_t head = 0; head < heads.key_value; ++head) {
                const nk_matrix_t source = head_of(*matrix, head, heads.depth, first, length);
                check(nk_convert(&source, &widened, nullptr));
                next += ggml_quantize_chunk(type, static_cast<const float *>(widened.data), next, 0,
                                            static_cast<int64_t>(length), depth, nullptr);
            }
    return cache;
}

/// The additive mask of one segment.
std::vector<ggml_fp16_t> causal_mask(const AttentionShape &shape) {
    const size_t keys = shape.key_offsets[1];
    std::vector<ggml_fp16_t> mask(shape.query_offsets[1] * keys, ggml_fp32_to_fp16(-INFINITY));
    for (size_t token = 0; token < shape.query_offsets[1]; ++token)
        std::fill_n(&mask[token * keys], shape.seen_by(token).count, ggml_fp32_to_fp16(0));
    return mask;
}

class FlashAttention {
  public:
    FlashAttention(const AttentionProblem &problem, ggml_type type, size_t rotation_bytes, const Matrix &output)
        : queries_(converted(problem.queries.view(), NK_TYPE_F32)), mask_(causal_mask(problem.shape)),
          caches_(cache_of(problem, type), rotation_bytes) {
        const AttentionShape &shape = problem.shape;
        const size_t queries = shape.query_offsets[1];
        const size_t keys = shape.key_offsets[1];
        ggml_tensor *by_token =
            graph_.tensor(GGML_TYPE_F32, shape.heads.depth, shape.heads.query, queries, shape.segments());
        by_token->data = queries_.bytes().data();
        keys_ = graph_.tensor(type, shape.heads.depth, keys, shape.heads.key_value, shape.segments());
        values_ = ggml_dup_tensor(graph_.context(), keys_);
        ggml_tensor *mask = graph_.tensor(GGML_TYPE_F16, keys, queries);
        mask->data = mask_.data();

        // A lone query sees every key.
        ggml_tensor *result =
            ggml_flash_attn_ext(graph_.context(), ggml_permute(graph_.context(), by_token, 0, 2, 1, 3), keys_, values_,
                                queries == 1 ? nullptr : mask, problem.scale, 0, 0);
        result->data = output.bytes().data();
        graph_.plan(result);
    }

    void run() {
        std::byte *cache = caches_.next();
        keys_->data = cache;
        values_->data = cache + ggml_nbytes(keys_);
        graph_.compute();
    }

  private:
    GgmlGraph graph_; // first, because it sets up the tables with which ggml converts the cache
    Matrix queries_;
    std::vector<ggml_fp16_t> mask_;
    Rotation caches_;
    ggml_tensor *keys_;
    ggml_tensor *values_;
};

} // namespace

std::optional<std::string> ggml_description() {
    const char *widest = ggml_cpu_has_avx512() != 0 ? " (AVX-512)" : ggml_cpu_has_avx2() != 0 ? " (AVX2)" : "";
    return std::string("ggml ") + ggml_version() + widest;
}

Contender ggml_attention(const AttentionProblem &problem, const std::string &cache_type, size_t rotation_bytes,
                         const Matrix &output) {
    const auto attention = std::make_shared<FlashAttention>(problem, type_named(cache_type), rotation_bytes, output);
    Contender contender{[attention] { attention->run(); }};
    contender.run_first();
    return contender;
}

} // namespace bench
