// The peer for attention and for GGUF weights: ggml, if the build was given it.
#pragma once

#include "attention_problem.hpp"
#include "session.hpp"
#include "stack.hpp"

#include <optional>

namespace bench {

/// Its name, version and instruction set. Nothing in a build without it.
std::optional<std::string> ggml_description();

/// Its flash attention on one thread, for causal segments that are all alike, written to `output`. The cache is of the
/// type that ggml names `cache_type`, and calls go through `rotation_bytes` of copies of it.
Contender ggml_attention(const AttentionProblem &problem, const std::string &cache_type, size_t rotation_bytes,
                         const Matrix &output);

// Its products, on operands that outlive them. The weights are in its repack buffer where that takes the type.

/// ggml_mul_mat, which has been computed once into `output`. Calls go through `rotation_bytes` of copies of `w`.
Rival ggml_matmul(const Matrix &x, const Encoded &w, size_t rotation_bytes, size_t threads, const Matrix &output);

/// ggml_mul_mat_id on one thread, likewise. `output` has a row for each id.
Rival ggml_grouped_matmul(const Matrix &x, const Encoded &bank, const Matrix &ids, const Matrix &output);

/// Each call lets `next_token` fill row 0 of `states`, and writes the state after each layer to the next row.
Rival ggml_stack(const Stack &stack, const std::function<void()> &next_token, size_t threads, const Matrix &states);

} // namespace bench
