// Checks the arguments that attention's calls share.
#pragma once

#include "api/arguments.hpp"
#include "api/call.hpp"
#include "ops/attention/problem.hpp"
#include "ops/attention/store.hpp"

#include <nkernels/attention.h>

namespace nk {

Status require_block(const KvBlock &block);
Status require_head_depth(size_t depth, const char *name);
Status read_mask_matrix(const nk_matrix_t *given, Matrix &mask);

// `columns` must be `heads` times a depth.
Status depth_of(size_t columns, size_t heads, const char *name, const char *heads_name, size_t &depth);
Status require_columns(size_t columns, size_t heads, size_t depth, const char *name);

// Slots within `rows` rows, of which the last must end there if `is_exact`. Null offsets give equal slots.
Status read_segments(const uint32_t *offsets, const uint32_t *lengths, size_t count, size_t rows, bool is_exact,
                     const char *name, attention::Segments &segments);

Status read_keys_and_values(const nk_matrix_t *keys, const nk_matrix_t *values, attention::Tokens &tokens);

// Null, which leaves it without a type, or f32 of this shape.
Status read_log_sum_exp(const nk_output_t *given, size_t rows, size_t columns, Output &output);

// Reads all of a general call but its cache, which is in `problem` already.
Status read_attention(const nk_matrix_t *queries, const nk_attention_t *given, const nk_output_t *output,
                      const nk_output_t *log_sum_exp, const Call &call, attention::AttentionProblem &problem);

// Each segment's length must fit its slot.
Status require_lengths(const attention::Segments &segments);

Status require_heads(size_t heads, size_t kv_heads);

// Makes the last checks, of what overlaps, and computes.
Status run_attention(attention::AttentionProblem &problem, const View &cache_bytes, const char *cache_name,
                     const Call &call);
// The same, where `accesses` lists the outputs and the cache already.
Status run_attention(attention::AttentionProblem &problem, Accesses &accesses, const Call &call);

// Lists the table of a paged cache as an input. An output over it would change entries that have been checked.
Accesses &reads_page_table(Accesses &accesses, const attention::Cache &cache);

} // namespace nk
