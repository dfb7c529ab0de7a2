// The peer for attention in this process: ggml, if the build was given it.
#pragma once

#include "attention_problem.hpp"
#include "harness.hpp"

#include <optional>

namespace bench {

/// Its name, version and instruction set. Nothing in a build without it.
std::optional<std::string> ggml_description();

/// Its flash attention on one thread, for causal segments that are all alike, written to `output`. The cache is of the
/// type that ggml names `cache_type`, and calls go through `rotation_bytes` of copies of it.
Contender ggml_attention(const AttentionProblem &problem, const std::string &cache_type, size_t rotation_bytes,
                         const Matrix &output);

} // namespace bench
