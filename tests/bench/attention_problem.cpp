// The band of visible keys, and plain softmax attention in double for a few rows.
#include "attention_problem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

size_t longest(const std::vector<uint32_t> &offsets) {
    uint32_t length = 0;
    for (size_t index = 1; index < offsets.size(); ++index)
        length = std::max(length, offsets[index] - offsets[index - 1]);
    return length;
}

std::string joined(size_t first, size_t second, size_t third) {
    return std::to_string(first) + "x" + std::to_string(second) + "x" + std::to_string(third);
}

/// Elements that are uniform in [-a, a) have a variance of a^2 / 3.
float unit_scale(nk_type_t type, size_t depth) {
    const float amplitude = is_integer(type) ? 128 : 1;
    return 3 / (amplitude * amplitude * std::sqrt(static_cast<float>(depth)));
}

/// Sets the first channel of each head: to `value` in every row that is a multiple of `period`, and to 0 in the others.
void set_first_channels(const Matrix &matrix, size_t depth, float value, size_t period) {
    const nk_matrix_t &view = matrix.view();
    const Matrix column(NK_TYPE_F32, view.rows, 1);
    for (size_t row = 0; row < view.rows; row += period) static_cast<float *>(column.output().data)[row] = value;
    nk_output_t target = matrix.output();
    target.columns = 1;
    for (size_t channel = 0; channel < view.columns; channel += depth) {
        target.data = matrix.bytes().data() + channel * nk_type_bits(view.type) / 8;
        check(nk_convert(&column.view(), &target, nullptr));
    }
}

} // namespace

AttentionShape AttentionShape::batch(const Heads &heads, size_t segments, size_t queries, size_t keys) {
    AttentionShape shape{heads};
    for (size_t segment = 0; segment < segments; ++segment) shape.add_segment(queries, keys);
    return shape;
}

void AttentionShape::add_segment(size_t queries, size_t keys) {
    query_offsets.push_back(static_cast<uint32_t>(query_tokens() + queries));
    key_offsets.push_back(static_cast<uint32_t>(key_tokens() + keys));
}

std::string AttentionShape::name() const {
    return joined(segments(), longest(query_offsets), longest(key_offsets)) + "-" +
           joined(heads.query, heads.key_value, heads.depth);
}

AttentionShape::Keys AttentionShape::seen_by(size_t token) const {
    const auto next = static_cast<size_t>(std::ranges::upper_bound(query_offsets, token) - query_offsets.begin());
    const size_t later = query_offsets[next] - 1 - token;
    const size_t own_key = key_offsets[next] - 1 - later;
    const size_t before = std::min(keys_before, own_key - key_offsets[next - 1]);
    return {own_key - before, before + 1 + std::min(keys_after, later)};
}

double AttentionShape::operations() const {
    size_t pairs = 0;
    for (size_t token = 0; token < query_tokens(); ++token) pairs += seen_by(token).count;
    return 4 * static_cast<double>(pairs * heads.query * heads.depth);
}

nk_matrix_t head_of(const Matrix &matrix, size_t head, size_t depth, size_t first_row, size_t rows) {
    nk_matrix_t view = matrix.view();
    view.data = matrix.bytes().data() + first_row * static_cast<size_t>(view.row_stride) +
                head * depth * nk_type_bits(view.type) / 8;
    view.rows = rows;
    view.columns = depth;
    return view;
}

AttentionProblem::AttentionProblem(nk_type_t type, const AttentionShape &shape, Scores scores)
    : type(type), shape(shape),
      queries(Matrix::random(type, shape.query_tokens(), shape.heads.query * shape.heads.depth, 1)),
      keys(Matrix::random(type, shape.key_tokens(), shape.heads.key_value * shape.heads.depth, 2)),
      values(Matrix::random(type, shape.key_tokens(), shape.heads.key_value * shape.heads.depth, 3)),
      scale(unit_scale(type, shape.heads.depth)) {
    if (scores == Scores::peaked) {
        constexpr float height = 95;
        constexpr size_t period = 64; // however the keys are split, each share has a peak for its maximum
        set_first_channels(queries, shape.heads.depth, std::sqrt(height / scale), 1);
        set_first_channels(keys, shape.heads.depth, std::sqrt(height / scale), period);
    }
    constexpr size_t steps = 4;
    for (size_t step = 0; step <= steps; ++step)
        samples_.push_back(sample(step * (shape.query_tokens() - 1) / steps, step * (shape.heads.query - 1) / steps));
}

AttentionProblem::Sample AttentionProblem::sample(size_t token, size_t head) const {
    const size_t depth = shape.heads.depth;
    const size_t key_head = head / (shape.heads.query / shape.heads.key_value);
    const auto row = [depth](const Matrix &matrix, size_t of_head, size_t index) {
        return converted(head_of(matrix, of_head, depth, index, 1), NK_TYPE_F32).row(0);
    };
    const std::vector<double> query = row(queries, head, token);
    const AttentionShape::Keys seen = shape.seen_by(token);
    std::vector<double> output(depth);
    double sum = 0;
    for (size_t key = seen.first; key < seen.first + seen.count; ++key) {
        // The scores are small, so no maximum need be taken from them.
        const double weight =
            std::exp(scale * std::inner_product(query.begin(), query.end(), row(keys, key_head, key).begin(), 0.0));
        const std::vector<double> value = row(values, key_head, key);
        for (size_t channel = 0; channel < depth; ++channel) output[channel] += weight * value[channel];
        sum += weight;
    }
    for (double &channel : output) channel /= sum;
    return {token, head, output};
}

Matrix AttentionProblem::new_output() const { return {NK_TYPE_F32, queries.view().rows, queries.view().columns}; }

void AttentionProblem::verify(const Matrix &output, double tolerance, const std::string &author) const {
    for (const auto &[token, head, expected] : samples_) {
        const std::vector<double> row = output.row(token);
        double errors = 0;
        double squares = 0;
        for (size_t channel = 0; channel < expected.size(); ++channel) {
            errors += std::pow(row[head * expected.size() + channel] - expected[channel], 2);
            squares += std::pow(expected[channel], 2);
        }
        const double error = std::sqrt(errors / squares);
        if (std::isnan(error) || error > tolerance)
            throw std::runtime_error(author + " attention of " + nk_type_name(type) + " " + shape.name() +
                                     " is off by " + std::to_string(error) + " of its norm at token " +
                                     std::to_string(token) + ", head " + std::to_string(head));
    }
}

} // namespace bench
