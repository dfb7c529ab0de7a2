// The error model, to first order, with u = 2^-24:
//
//   score    (depth + 4) u |scale| sum |q k| for the dot product in any order, and 4 u of each later term. The slope of
//            the soft cap is at most 1, so it passes that on, and adds 8 u of the cap.
//   weight   relatively, the error of its score, plus 8 u (1 + maximum - score) for exp and the rescaling by alpha.
//   output   sum of weight |value| (its error + the weighted mean error + 2 (keys + 4) u), for both sums in any order.
//
// A bf16 engine adds 2^-8 to each weight, and as much to each product where it may round the queries.
#include "reference/attention.hpp"

#include <nkernels/options.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace reference {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double u = f32_rounding;
constexpr double bf16_rounding = 0x1p-8;

bool is_near(const Format &format, double actual, const Bounded &expected) {
    if (std::isnan(expected.value)) return std::isnan(actual);
    if (actual == expected.value) return true;
    if (std::isinf(expected.value)) return false;
    const double magnitude = std::max(std::fabs(expected.value) + expected.error, std::ldexp(1.0, 1 - format.bias()));
    return std::fabs(actual - expected.value) <= expected.error + std::ldexp(magnitude, -format.mantissa_bits() - 1);
}

// The numbers that a cache holds for these rows.
std::vector<double> cached(const Matrix &source, nk_type_t cache, std::size_t depth) {
    const Format &format = format_of(cache);
    if (source.type == cache || format.bits > 8) return source.converted(cache).values();
    const auto largest = static_cast<float>(decode(format, format.largest()));
    std::vector<double> values = source.values();
    for (std::size_t head = 0; head < values.size(); head += depth) {
        float magnitude = 0;
        bool finite = true;
        for (std::size_t k = head; k < head + depth; ++k) {
            magnitude = std::max(magnitude, std::fabs(static_cast<float>(values[k])));
            finite = finite && std::isfinite(values[k]);
        }
        const float scale = magnitude == 0 ? 1 : magnitude / largest;
        for (std::size_t k = head; k < head + depth; ++k)
            values[k] = finite ? decode(format, encode(format, static_cast<float>(values[k]) / scale)) * scale : NAN;
    }
    return values;
}

struct Term {
    Bounded score;
    const double *value; // null for a sink
};

// Writes the softmax-weighted mean of the terms' values, and returns the log-sum-exp.
Bounded average(const std::vector<Term> &terms, double weight_rounding, Bounded *output, std::size_t depth) {
    if (terms.empty()) return {-infinity};
    double maximum = -infinity;
    for (const Term &term : terms) maximum = std::max(maximum, term.score.value);
    std::vector<Bounded> weights;
    weights.reserve(terms.size());
    double sum = 0;
    double mean_error = 0;
    for (const Term &term : terms) {
        const double drop = maximum - term.score.value;
        weights.push_back({std::exp(-drop), term.score.error + 8 * u * (1 + drop) + weight_rounding});
        sum += weights.back().value;
        mean_error += weights.back().value * weights.back().error;
    }
    const double shared_error = mean_error / sum + 2 * u * static_cast<double>(terms.size() + 4);
    for (std::size_t j = 0; j < terms.size(); ++j) {
        const double weight = weights[j].value / sum;
        const double error = weight * (weights[j].error + shared_error) + 0x1p-125; // smaller weights may become 0
        const double *value = terms[j].value;
        for (std::size_t k = 0; value != nullptr && k < depth; ++k) {
            output[k].value += weight * value[k];
            output[k].error += error * std::fabs(value[k]);
        }
    }
    return {maximum + std::log(sum), shared_error + 4 * u * (std::fabs(maximum) + std::log(sum))};
}

// `output` and `log_sum_exp` hold the expected elements, row by row.
std::string results_error(const Attended &actual, const std::vector<Bounded> &output,
                          const std::vector<Bounded> &log_sum_exp) {
    const auto check = [](const Matrix &matrix, const std::vector<Bounded> &expected) {
        return bound_error(matrix, [&](std::size_t i, std::size_t j) { return expected.at(i * matrix.columns + j); });
    };
    const std::string error = check(actual.log_sum_exp, log_sum_exp);
    return error.empty() ? check(actual.output, output) : "log-sum-exp " + error;
}

class Scorer {
  public:
    Scorer(const Attention &problem, double query_rounding)
        : problem_(problem), depth_(problem.key_depth()), queries_(problem.queries.values()),
          keys_(cached(problem.keys, problem.cache, depth_)),
          values_(cached(problem.values, problem.cache, problem.value_depth())),
          scale_(problem.scale == 0 && !std::signbit(problem.scale) ? 1 / std::sqrt(std::max<std::size_t>(depth_, 1))
                                                                    : problem.scale),
          product_error_(static_cast<double>(depth_ + 4) * u + query_rounding) {}

    [[nodiscard]] std::vector<Term> terms(std::size_t segment, std::size_t token, std::size_t head) const {
        const std::size_t length = problem_.key_lengths[segment];
        const auto position = static_cast<std::int64_t>(token + length - problem_.query_offsets[segment + 1]);
        const std::size_t row = token * problem_.heads + head;
        const std::size_t kv_head = head / (problem_.heads / problem_.kv_heads);
        const double slope = problem_.slopes.empty() ? 0 : problem_.slopes[head];
        std::vector<Term> terms;
        for (std::size_t j = 0; j < length; ++j) {
            if (!problem_.band.sees(position, j)) continue;
            const double added = problem_.mask ? mask_term(*problem_.mask, mask_row(token, row), j) : 0;
            if (added == -infinity) continue;
            const std::size_t slot = (problem_.key_offsets[segment] + j) * problem_.kv_heads + kv_head;
            Bounded score = capped_product(row, slot);
            const double penalty = slope * std::fabs(static_cast<double>(position) - static_cast<double>(j));
            score.error += 4 * u * (std::fabs(score.value) + std::fabs(penalty) + std::fabs(added));
            score.value += added - penalty;
            terms.push_back({score, values_.data() + slot * problem_.value_depth()});
        }
        if (!problem_.sinks.empty() && problem_.sinks[head] != -infinity)
            terms.push_back({{problem_.sinks[head], 4 * u * std::fabs(problem_.sinks[head])}, nullptr});
        return terms;
    }

  private:
    [[nodiscard]] std::size_t mask_row(std::size_t token, std::size_t row) const {
        if (problem_.mask->rows == 1) return 0;
        return problem_.mask->rows == problem_.queries.rows ? token : row;
    }

    [[nodiscard]] Bounded capped_product(std::size_t row, std::size_t slot) const {
        double sum = 0;
        double magnitude = 0;
        for (std::size_t k = 0; k < depth_; ++k) {
            const double product = queries_[row * depth_ + k] * keys_[slot * depth_ + k];
            sum += product;
            magnitude += std::fabs(product);
        }
        const double cap = problem_.soft_cap;
        return {cap == 0 ? scale_ * sum : cap * std::tanh(scale_ * sum / cap),
                product_error_ * std::fabs(scale_) * magnitude + 8 * u * cap};
    }

    const Attention &problem_;
    std::size_t depth_;
    std::vector<double> queries_;
    std::vector<double> keys_;
    std::vector<double> values_;
    double scale_;
    double product_error_;
};

} // namespace

bool Band::sees(std::int64_t position, std::size_t key) const {
    // Unsigned differences are exact for any position and any key below 2^63.
    const auto place = static_cast<std::size_t>(position);
    return position >= static_cast<std::int64_t>(key) ? place - key <= before : key - place <= after;
}

std::string bound_error(const Matrix &actual, const std::function<Bounded(std::size_t, std::size_t)> &expected) {
    const Format &format = actual.format();
    for (std::size_t i = 0; i < actual.rows; ++i) {
        for (std::size_t j = 0; j < actual.columns; ++j) {
            const Bounded wanted = expected(i, j);
            const double found = decode(format, actual.code(i, j));
            if (is_near(format, found, wanted)) continue;
            std::ostringstream text;
            text.precision(9);
            text << describe(actual) << " at (" << i << ", " << j << ") holds " << found << " instead of "
                 << wanted.value << " +- " << wanted.error;
            return text.str();
        }
    }
    return {};
}

double mask_term(const Matrix &mask, std::size_t row, std::size_t column) {
    if (mask.format().is_float()) return mask.value(row, column);
    return mask.code(row, column) == 0 ? -infinity : 0;
}

std::string attention_error(const Attention &problem, const Attended &actual, bool has_bf16_engine) {
    const auto fits_bf16 = [](nk_type_t type) { return type == NK_TYPE_BF16 || format_of(type).bits == 8; };
    const bool narrow_queries = fits_bf16(problem.queries.type);
    const bool in_bf16 =
        has_bf16_engine && fits_bf16(problem.cache) && (narrow_queries || (problem.flags & NK_FLAG_ROUND_TO_BF16) != 0);
    const Scorer scorer(problem, in_bf16 && !narrow_queries ? bf16_rounding : 0);
    const std::size_t depth = problem.value_depth();
    std::vector<Bounded> log_sum_exp(problem.queries.rows * problem.heads, {0});
    std::vector<Bounded> output(log_sum_exp.size() * depth, {0});
    std::fill_n(log_sum_exp.begin(), problem.query_offsets[0] * problem.heads, Bounded{NAN});
    std::fill_n(output.begin(), problem.query_offsets[0] * problem.heads * depth, Bounded{NAN});
    for (std::size_t segment = 0; segment < problem.segments(); ++segment) {
        for (std::size_t row = problem.query_offsets[segment] * problem.heads;
             row < problem.query_offsets[segment + 1] * problem.heads; ++row)
            log_sum_exp[row] = average(scorer.terms(segment, row / problem.heads, row % problem.heads),
                                       in_bf16 ? bf16_rounding : 0, output.data() + row * depth, depth);
    }
    return results_error(actual, output, log_sum_exp);
}

std::string merge_error(const std::vector<Attended> &shards, const Attended &actual) {
    const std::size_t depth = actual.output.columns / actual.log_sum_exp.columns;
    std::vector<std::vector<double>> values;
    for (const Attended &shard : shards) values.push_back(shard.output.values());
    std::vector<Bounded> log_sum_exp(actual.log_sum_exp.codes.size(), {0});
    std::vector<Bounded> output(log_sum_exp.size() * depth, {0});
    for (std::size_t row = 0; row < log_sum_exp.size(); ++row) {
        std::vector<Term> terms;
        for (std::size_t shard = 0; shard < shards.size(); ++shard) {
            const double score = decode(format_of(NK_TYPE_F32), shards[shard].log_sum_exp.codes[row]);
            if (score != -infinity) terms.push_back({{score}, values[shard].data() + row * depth});
        }
        log_sum_exp[row] = average(terms, 0, output.data() + row * depth, depth);
    }
    return results_error(actual, output, log_sum_exp);
}

Matrix rotated(Matrix x, std::size_t heads, std::size_t first, bool interleaved, const Matrix &cosines,
               const Matrix &sines) {
    const std::size_t pairs = cosines.columns;
    for (std::size_t row = 0; row < x.rows; ++row) {
        for (std::size_t index = 0; index < heads * pairs; ++index) {
            const std::size_t pair = index % pairs;
            const std::size_t low = index / pairs * (x.columns / heads) + first + (interleaved ? 2 * pair : pair);
            const std::size_t high = low + (interleaved ? 1 : pairs);
            const auto a = static_cast<float>(x.value(row, low));
            const auto b = static_cast<float>(x.value(row, high));
            const auto cosine = static_cast<float>(cosines.value(row, pair));
            const auto sine = static_cast<float>(sines.value(row, pair));
            x.set(row, low, a * cosine - b * sine);
            x.set(row, high, a * sine + b * cosine);
        }
    }
    return x;
}

std::string difference(const Attended &actual, const Attended &expected) {
    const std::string found = difference(actual.log_sum_exp, expected.log_sum_exp);
    return found.empty() ? difference(actual.output, expected.output) : "log-sum-exp " + found;
}

std::string describe(const Attention &problem) {
    std::ostringstream text;
    text << format_of(problem.cache).name << " cache of " << describe(problem.keys) << " and "
         << describe(problem.values) << ", queries " << describe(problem.queries) << ", heads " << problem.heads << "/"
         << problem.kv_heads << ", band " << static_cast<std::int64_t>(problem.band.before) << ".."
         << static_cast<std::int64_t>(problem.band.after) << ", scale " << problem.scale << ", cap " << problem.soft_cap
         << ", sinks " << problem.sinks.size() << ", slopes " << problem.slopes.size() << ", mask "
         << (problem.mask ? describe(*problem.mask) : "none") << ", flags " << problem.flags << ", queries x keys";
    for (std::size_t segment = 0; segment < problem.segments(); ++segment)
        text << " " << problem.query_offsets[segment + 1] - problem.query_offsets[segment] << "x"
             << problem.key_lengths[segment];
    return text.str();
}

} // namespace reference
