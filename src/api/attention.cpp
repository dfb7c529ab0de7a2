// Attention against a pack, general and typed, and the merge of shards.
#include "api/attention_arguments.hpp"
#include "dispatch/table.hpp"
#include "ops/attention/merge.hpp"
#include "ops/attention/pack.hpp"
#include "runtime/scratch.hpp"

#include <nkernels/attention_typed.h>

using namespace nk;

namespace {

struct TypedShape {
    nk_type_t type;
    size_t heads;
    size_t kv_heads;
    size_t depth;
};

Status typed_attention(const TypedShape &shape, const uint32_t *query_offsets, size_t tokens, float scale,
                       attention::Band band, const void *queries, size_t query_stride, const void *packed,
                       float *output, size_t output_stride, float *log_sum_exp, Range tasks) {
    const Call call;
    attention::AttentionLayout layout;
    attention::AttentionProblem problem;
    NK_TRY(require_heads(shape.heads, shape.kv_heads));
    NK_TRY(attention::AttentionLayout::read(packed, "packed", layout));
    const KvBlock &block = layout.block;
    if (block.type != shape.type)
        return NK_FAIL(NK_ERROR_TYPE_MISMATCH, "packed is a pack of %s, not of %s", type_label(block.type),
                       type_label(shape.type));
    if (layout.kv_heads != shape.kv_heads || block.key_depth != shape.depth || block.value_depth != shape.depth)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "packed has %zu kv_heads of depth %zu (values: %zu), not %zu of depth %zu", layout.kv_heads,
                       block.key_depth, block.value_depth, shape.kv_heads, shape.depth);
    NK_TRY(layout.open(packed, problem.cache));
    if (layout.segments != 0) NK_TRY(require_pointer(query_offsets, "query_offsets"));
    NK_TRY(read_segments(query_offsets, nullptr, layout.segments, tokens, true, "query_offsets", problem.segments));
    size_t columns = 0;
    NK_TRY(typed_columns(shape.heads, shape.depth, columns));
    NK_TRY(typed_matrix(queries, shape.type, tokens, columns, query_stride, "queries", problem.queries));
    NK_TRY(typed_output(output, NK_TYPE_F32, tokens, columns, output_stride, "output", problem.output));
    if (log_sum_exp != nullptr)
        NK_TRY(typed_output(log_sum_exp, NK_TYPE_F32, tokens, shape.heads, shape.heads * sizeof(float), "log_sum_exp",
                            problem.log_sum_exp));
    problem.heads = shape.heads;
    problem.band = band;
    problem.scale = scale;
    problem.tasks = tasks;
    return run_attention(problem, View(packed, layout.bytes), "packed", call);
}

Status read_shard(const nk_matrix_t &output, const nk_matrix_t &log_sum_exp, attention::Shard &shard) {
    NK_TRY(read_strided_matrix(&output, "shard_outputs", shard.output));
    NK_TRY(require_real(shard.output.type, "shard_outputs"));
    return read_matrix_of(&log_sum_exp, "shard_log_sum_exps", NK_TYPE_F32, shard.log_sum_exp);
}

} // namespace

nk_status_t nk_attention(const nk_matrix_t *queries, const void *packed, const nk_attention_t *attention,
                         const nk_output_t *output, const nk_output_t *log_sum_exp, const nk_options_t *options) {
    return with_options(options, NK_FLAG_ROUND_TO_BF16, [&](const Call &call) {
        attention::AttentionLayout layout;
        attention::AttentionProblem problem;
        NK_TRY(attention::AttentionLayout::read(packed, "packed", layout));
        NK_TRY(layout.open(packed, problem.cache));
        NK_TRY(read_attention(queries, attention, output, log_sum_exp, call, problem));
        return run_attention(problem, View(packed, layout.bytes), "packed", call);
    });
}

nk_status_t nk_attention_merge(const nk_matrix_t *shard_outputs, const nk_matrix_t *shard_log_sum_exps, size_t shards,
                               const nk_output_t *output, const nk_output_t *log_sum_exp, const nk_options_t *options) {
    return with_options(options, 0, [&](const Call &call) {
        if (shards == 0 || shards > UINT32_MAX)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "shards is %zu, but must be from 1 to 2^32 - 1", shards);
        NK_TRY(require_pointer(shard_outputs, "shard_outputs"));
        NK_TRY(require_pointer(shard_log_sum_exps, "shard_log_sum_exps"));
        const size_t heads = shard_log_sum_exps[0].columns;
        Output merged;
        Output logarithms;
        size_t depth = 0;
        NK_TRY(read_real_output(output, "output", merged));
        NK_TRY(require_shape(merged, "output", shard_outputs[0].rows, shard_outputs[0].columns));
        NK_TRY(read_log_sum_exp(log_sum_exp, merged.rows, heads, logarithms));
        NK_TRY(depth_of(merged.columns, heads, "output", "the heads of shard_log_sum_exps", depth));
        NK_TRY(require_head_depth(depth, "the depth of output"));
        Accesses accesses;
        NK_TRY(accesses.writes(merged, "output").writes(logarithms, "log_sum_exp").status());
        Scratch scratch;
        NK_TRY(scratch.borrow(shards * sizeof(attention::Shard)));
        auto *const all = reinterpret_cast<attention::Shard *>(scratch.data());
        for (size_t index = 0; index < shards; ++index) {
            attention::Shard &shard = all[index] = {};
            NK_TRY(read_shard(shard_outputs[index], shard_log_sum_exps[index], shard));
            if (shard.output.rows != merged.rows || shard.output.columns != merged.columns ||
                shard.log_sum_exp.rows != merged.rows || shard.log_sum_exp.columns != heads)
                return NK_FAIL(
                    NK_ERROR_SHAPE_MISMATCH,
                    "shard_outputs[%zu] and shard_log_sum_exps[%zu] must be %zu x %zu, as output is, and %zu x %zu",
                    index, index, merged.rows, merged.columns, merged.rows, heads);
            NK_TRY(accesses.reads_in_place(shard.output, "shard_outputs", "output")
                       .reads_in_place(shard.log_sum_exp, "shard_log_sum_exps", "log_sum_exp")
                       .status());
        }
        return attention::merge_shards(kernel_table(), {all, shards}, merged, logarithms, call.execution);
    });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define NK_TYPED_ATTENTION(name, TYPE)                                                                                 \
    nk_status_t nk_attention_packed_##name(                                                                            \
        size_t heads, size_t kv_heads, size_t depth, const uint32_t *query_offsets, size_t query_tokens, float scale,  \
        size_t keys_before, size_t keys_after, const nk_##name##_t *queries, size_t query_stride, const void *packed,  \
        float *output, size_t output_stride, float *log_sum_exp, size_t tasks_begin, size_t tasks_end) {               \
        return typed_attention({NK_TYPE_##TYPE, heads, kv_heads, depth}, query_offsets, query_tokens, scale,           \
                               {keys_before, keys_after}, queries, query_stride, packed, output, output_stride,        \
                               log_sum_exp, {tasks_begin, tasks_end});                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

NK_TYPED_ATTENTION(f32, F32)
NK_TYPED_ATTENTION(bf16, BF16)
NK_TYPED_ATTENTION(f16, F16)
NK_TYPED_ATTENTION(e4m3, E4M3)
NK_TYPED_ATTENTION(i8, I8)
