#include "api/attention_arguments.hpp"

#include "base/checked.hpp"
#include "dispatch/table.hpp"
#include "ops/attention/attend.hpp"

#include <bit>
#include <cmath>

namespace nk {
namespace {

Status read_band(const nk_attention_t &given, attention::Band &band) {
    if (given.band < NK_BAND_ALL || given.band > NK_BAND_WINDOW)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "attention->band is %d, which is no band", given.band);
    if (given.band != NK_BAND_WINDOW && (given.keys_before != 0 || given.keys_after != 0))
        return NK_FAIL(NK_ERROR_INVALID_OPTION,
                       "attention->keys_before or keys_after is set, but attention->band is not NK_BAND_WINDOW");
    band = given.band == NK_BAND_WINDOW ? attention::Band{given.keys_before, given.keys_after}
                                        : attention::Band{SIZE_MAX, given.band == NK_BAND_CAUSAL ? 0 : SIZE_MAX};
    return NK_SUCCESS;
}

Status read_mask(const nk_matrix_t *given, attention::AttentionProblem &problem) {
    if (given == nullptr) return NK_SUCCESS;
    const Matrix &mask = problem.mask;
    NK_TRY(read_mask_matrix(given, problem.mask));
    const size_t tokens = problem.queries.rows;
    if (mask.rows != 1 && mask.rows != tokens && mask.rows != tokens * problem.heads)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                       "mask has %zu rows, but must have 1, %zu (tokens) or %zu (tokens x heads)", mask.rows, tokens,
                       tokens * problem.heads);
    const size_t segments = larger(problem.segments.distinct(), problem.cache.distinct_segments());
    for (size_t segment = 0; segment < segments; ++segment)
        if (!problem.segments.rows(segment).empty() && problem.cache.length(segment) > mask.columns)
            return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "mask has %zu columns, but segment %zu has %zu keys", mask.columns,
                           segment, problem.cache.length(segment));
    return NK_SUCCESS;
}

} // namespace

Status require_block(const KvBlock &block) {
    if (!is_cache_type(block.type))
        return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "the cache has type %s, but must have f32, bf16, f16, e4m3 or i8",
                       type_label(block.type));
    NK_TRY(require_head_depth(block.key_depth, "key_depth"));
    return require_head_depth(block.value_depth, "value_depth");
}

Status require_head_depth(size_t depth, const char *name) {
    if (depth <= NK_MAX_HEAD_DEPTH) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s is %zu, but a head's depth is at most %d", name, depth,
                   NK_MAX_HEAD_DEPTH);
}

Status read_mask_matrix(const nk_matrix_t *given, Matrix &mask) {
    NK_TRY(read_strided_matrix(given, "mask", mask));
    if (attention::hidden_value(mask.type) == 0 || elements[mask.type].bits >= 16) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_UNSUPPORTED_TYPE, "mask has type %s, but must have u8, i8, u1, f64, f32, bf16 or f16",
                   type_label(mask.type));
}

Status depth_of(size_t columns, size_t heads, const char *name, const char *heads_name, size_t &depth) {
    depth = heads == 0 ? 0 : columns / heads;
    if (depth * heads == columns) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s has %zu columns, which %s, %zu, do not divide", name, columns,
                   heads_name, heads);
}

Status require_columns(size_t columns, size_t heads, size_t depth, const char *name) {
    if (const Checked wanted = Checked(heads) * depth; wanted.fits() && wanted.value() == columns) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s has %zu columns, but must have %zu heads of depth %zu", name, columns,
                   heads, depth);
}

Status require_lengths(const attention::Segments &segments) {
    for (size_t index = 0; index < segments.count && segments.lengths != nullptr; ++index)
        if (const size_t slot = segments.boundary(index + 1) - segments.boundary(index);
            segments.rows(index).size() > slot)
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "key_lengths[%zu] is %zu, but its slot has %zu rows", index,
                           segments.rows(index).size(), slot);
    return NK_SUCCESS;
}

Status read_segments(const uint32_t *offsets, const uint32_t *lengths, size_t count, size_t rows, bool is_exact,
                     const char *name, attention::Segments &segments) {
    if (count > UINT32_MAX || (offsets == nullptr && rows > UINT32_MAX))
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "%s would cover %zu rows in %zu segments, but both must fit 32 bits",
                       name, rows, count);
    segments = {count, offsets, count == 0 ? 0 : rows / count, lengths};
    if (offsets == nullptr && segments.boundary(count) != rows)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "%s is null, but %zu segments do not divide %zu rows", name, count,
                       rows);
    for (size_t index = 0; index < count && offsets != nullptr; ++index)
        if (segments.boundary(index + 1) < segments.boundary(index))
            return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s[%zu] is %zu, after %zu: offsets must not decrease", name,
                           index + 1, segments.boundary(index + 1), segments.boundary(index));
    NK_TRY(require_lengths(segments));
    if (const size_t last = segments.boundary(count); last > rows || (is_exact && last != rows))
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "%s[%zu], the last, is %zu, but there are %zu rows", name, count, last,
                       rows);
    return NK_SUCCESS;
}

Status read_keys_and_values(const nk_matrix_t *keys, const nk_matrix_t *values, attention::Tokens &tokens) {
    NK_TRY(read_whole_bytes(keys, "keys", tokens.keys));
    NK_TRY(read_whole_bytes(values, "values", tokens.values));
    if (tokens.keys.rows == tokens.values.rows) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "keys has %zu rows, but values has %zu", tokens.keys.rows,
                   tokens.values.rows);
}

Status read_log_sum_exp(const nk_output_t *given, size_t rows, size_t columns, Output &output) {
    if (given == nullptr) return NK_SUCCESS;
    NK_TRY(read_output_of(given, "log_sum_exp", NK_TYPE_F32, output));
    return require_shape(output, "log_sum_exp", rows, columns);
}

Status require_heads(size_t heads, size_t kv_heads) {
    if (kv_heads == 0 ? heads == 0 : heads % kv_heads == 0) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "heads is %zu, which kv_heads, %zu, do not divide", heads, kv_heads);
}

Status read_attention(const nk_matrix_t *queries, const nk_attention_t *given, const nk_output_t *output,
                      const nk_output_t *log_sum_exp, const Call &call, attention::AttentionProblem &problem) {
    const attention::Cache &cache = problem.cache;
    nk_attention_t attention{};
    NK_TRY(read_settings(given, attention, "attention"));
    NK_TRY(require_heads(attention.heads, cache.kv_heads));
    if (attention.segments != cache.segments)
        return NK_FAIL(NK_ERROR_SHAPE_MISMATCH, "attention->segments is %zu, but the cache has %zu", attention.segments,
                       cache.segments);
    if (!std::isfinite(attention.soft_cap) || attention.soft_cap < 0)
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "attention->soft_cap is %g, but must be finite and not negative",
                       double{attention.soft_cap});
    NK_TRY(read_band(attention, problem.band));
    problem.heads = attention.heads;
    problem.scale = std::bit_cast<uint32_t>(attention.scale) != 0
                        ? attention.scale
                        : static_cast<float>(1 / std::sqrt(static_cast<double>(larger(1, cache.block.key_depth))));
    problem.soft_cap = attention.soft_cap;
    problem.sinks = attention.sinks;
    problem.slopes = attention.slopes;
    problem.may_round = (call.flags & NK_FLAG_ROUND_TO_BF16) != 0;

    NK_TRY(read_whole_bytes(queries, "queries", problem.queries));
    const size_t tokens = problem.queries.rows;
    NK_TRY(require_columns(problem.queries.columns, problem.heads, cache.block.key_depth, "queries"));
    NK_TRY(read_segments(attention.query_offsets, nullptr, cache.segments, tokens, true, "query_offsets",
                         problem.segments));
    NK_TRY(read_real_output(output, "output", problem.output));
    NK_TRY(require_columns(problem.output.columns, problem.heads, cache.block.value_depth, "output"));
    NK_TRY(require_shape(problem.output, "output", tokens, problem.output.columns));
    NK_TRY(read_log_sum_exp(log_sum_exp, tokens, problem.heads, problem.log_sum_exp));
    return read_mask(attention.mask, problem);
}

Accesses &reads_page_table(Accesses &accesses, const attention::Cache &cache) {
    if (cache.page_blocks == 0) return accesses;
    return accesses.reads(View::of_array(cache.lengths, cache.segments), "table->lengths")
        .reads(View::of_array(cache.page_ids, cache.segments * cache.pages_per_sequence), "table->page_ids");
}

Status run_attention(attention::AttentionProblem &problem, const View &cache_bytes, const char *cache_name,
                     const Call &call) {
    Accesses accesses;
    accesses.writes(problem.output, "output").writes(problem.log_sum_exp, "log_sum_exp");
    return run_attention(problem, reads_page_table(accesses.reads(cache_bytes, cache_name), problem.cache), call);
}

Status run_attention(attention::AttentionProblem &problem, Accesses &accesses, const Call &call) {
    if (!std::isfinite(problem.scale))
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "scale is %g, but must be finite", double{problem.scale});
    const Checked tasks = Checked(problem.queries.rows) * problem.heads;
    if (!tasks.fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "%zu tokens of %zu heads overflow size_t", problem.queries.rows,
                       problem.heads);
    accesses.reads(problem.queries, "queries").reads(problem.mask, "mask");
    accesses.reads(View::of_array(problem.segments.offsets, problem.segments.count + 1), "query_offsets");
    accesses.reads(View::of_array(problem.sinks, problem.heads), "sinks");
    accesses.reads(View::of_array(problem.slopes, problem.heads), "slopes");
    NK_TRY(accesses.status());
    problem.tasks = problem.tasks.within({0, tasks.value()});
    return attention::attend(kernel_table(), problem, call.execution);
}

} // namespace nk
