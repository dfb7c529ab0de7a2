// What an attention case computes, whoever computes it: a shape, random operands, and a sample of the right answer.
#pragma once

#include "data.hpp"

#include <cstdint>
#include <string>

namespace bench {

struct Heads {
    size_t query;
    size_t key_value;
    size_t depth;
};

struct AttentionShape {
    Heads heads;
    std::vector<uint32_t> query_offsets{0};
    std::vector<uint32_t> key_offsets{0};
    size_t keys_before = SIZE_MAX; // with keys_after, causal
    size_t keys_after = 0;

    /// Segments that are all alike.
    static AttentionShape batch(const Heads &heads, size_t segments, size_t queries, size_t keys);

    void add_segment(size_t queries, size_t keys);

    [[nodiscard]] size_t segments() const { return key_offsets.size() - 1; }
    [[nodiscard]] size_t query_tokens() const { return query_offsets.back(); }
    [[nodiscard]] size_t key_tokens() const { return key_offsets.back(); }

    /// "SEGMENTSxQUERIESxKEYS-HEADSxKV_HEADSxDEPTH", with the lengths of the longest segment.
    [[nodiscard]] std::string name() const;

    struct Keys {
        size_t first; // a row of the keys of all segments
        size_t count;
    };
    [[nodiscard]] Keys seen_by(size_t token) const;

    /// Those of both products, on the keys that each query sees.
    [[nodiscard]] double operations() const;
};

enum class Scores {
    level, // all near 0
    peaked // a few keys' are 90 to 100 above the rest, whose weights would be subnormal in f32; for 16 bits or more
};

class AttentionProblem {
  public:
    AttentionProblem(nk_type_t type, const AttentionShape &shape, Scores scores = Scores::level);

    /// Zeroed room for the output, in f32.
    [[nodiscard]] Matrix new_output() const;

    /// Throws unless each sampled head of `output` is within `tolerance` of the sums in double, relative to its norm.
    void verify(const Matrix &output, double tolerance, const std::string &author) const;

    nk_type_t type;
    AttentionShape shape;
    Matrix queries;
    Matrix keys;
    Matrix values;
    float scale; // gives the scores a deviation of about 1, so that a wrong one shows in the output

  private:
    struct Sample {
        size_t token;
        size_t head;
        std::vector<double> output;
    };
    [[nodiscard]] Sample sample(size_t token, size_t head) const;

    std::vector<Sample> samples_;
};

/// A view of `rows` rows of one head's columns.
nk_matrix_t head_of(const Matrix &matrix, size_t head, size_t depth, size_t first_row, size_t rows);

} // namespace bench
