// Attention as its definition reads, in f64, with the error that f32 arithmetic may add to it.
#pragma once

#include "reference/matrix.hpp"

#include <functional>
#include <optional>

namespace reference {

using Offsets = std::vector<std::uint32_t>;

constexpr std::size_t unbounded = SIZE_MAX;

struct Band {
    std::size_t before = unbounded;
    std::size_t after = unbounded;

    [[nodiscard]] bool sees(std::int64_t position, std::size_t key) const;
};

constexpr Band causal{unbounded, 0};

struct Attention {
    nk_type_t cache;
    std::size_t heads;
    std::size_t kv_heads;
    Matrix queries;
    Matrix keys; // before their conversion to the cache's type
    Matrix values;
    Offsets query_offsets;
    Offsets key_offsets;
    Offsets key_lengths;
    Band band{};
    float scale = 0;
    float soft_cap = 0;
    std::vector<float> sinks{};
    std::vector<float> slopes{};
    std::optional<Matrix> mask{};
    nk_flags_t flags = 0;

    [[nodiscard]] std::size_t segments() const { return key_lengths.size(); }
    [[nodiscard]] std::size_t key_depth() const { return keys.columns / kv_heads; }
    [[nodiscard]] std::size_t value_depth() const { return values.columns / kv_heads; }
};

struct Attended {
    Matrix output;
    Matrix log_sum_exp;
};

// An exact result, and how far from it a computed one may be before it is rounded to its type.
struct Bounded {
    double value;
    double error = 0;
};

constexpr double f32_rounding = 0x1p-24;

// The first element that is too far from expected(row, column), or "". NaN and infinities must be met exactly.
std::string bound_error(const Matrix &actual, const std::function<Bounded(std::size_t, std::size_t)> &expected);

// What a mask adds to a score: -infinity where it hides the key.
double mask_term(const Matrix &mask, std::size_t row, std::size_t column);

// The first result outside the error model, or "". Rows before the first query offset must still be all ones.
std::string attention_error(const Attention &problem, const Attended &actual, bool has_bf16_engine);

std::string merge_error(const std::vector<Attended> &shards, const Attended &actual);

// The exact bits of RoPE on the pairs from element `first` of each head.
Matrix rotated(Matrix x, std::size_t heads, std::size_t first, bool interleaved, const Matrix &cosines,
               const Matrix &sines);

// Where the bits of two results first differ, or "".
std::string difference(const Attended &actual, const Attended &expected);

std::string describe(const Attention &problem);

} // namespace reference
