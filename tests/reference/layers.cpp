#include "reference/layers.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <sstream>
#include <stdexcept>

namespace reference {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return x > 40 ? x : std::log1p(std::exp(x)); }
double hard_sigmoid(double x) { return std::clamp(x / 6 + 0.5, 0.0, 1.0); }

// x times a gate, which closes faster than x grows.
double gated(double x, double gate) { return gate == 0 ? -0.0 : x * gate; }

std::vector<double> as_f32(const Matrix &matrix) { return matrix.converted(NK_TYPE_F32).values(); }

// The indices of the values from the largest down, with ties to the lower index and NaN last.
std::vector<std::size_t> ranked(const std::vector<double> &values) {
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    const auto beats = [&](std::size_t a, std::size_t b) {
        return values[a] > values[b] || (std::isnan(values[b]) && !std::isnan(values[a]));
    };
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return beats(a, b) || (!beats(b, a) && a < b); });
    return order;
}

} // namespace

double activation(nk_activation_t kind, double x) {
    switch (kind) {
    case NK_ACTIVATION_NONE: return x;
    case NK_ACTIVATION_RELU: return x <= 0 ? 0 : x;
    case NK_ACTIVATION_GELU: return gated(x, std::erfc(-x / std::numbers::sqrt2) / 2);
    case NK_ACTIVATION_GELU_TANH: // (1 + tanh u) / 2 is sigmoid(2 u)
        return gated(x, sigmoid(2 * std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    case NK_ACTIVATION_SILU: return gated(x, sigmoid(x));
    case NK_ACTIVATION_SIGMOID: return sigmoid(x);
    case NK_ACTIVATION_TANH: return std::tanh(x);
    case NK_ACTIVATION_SOFTPLUS: return softplus(x);
    case NK_ACTIVATION_MISH: return gated(x, std::tanh(softplus(x)));
    case NK_ACTIVATION_LOG_SIGMOID: return -softplus(-x);
    case NK_ACTIVATION_ELU: return x > 0 ? x : std::expm1(x);
    case NK_ACTIVATION_SOFTSIGN: return std::isinf(x) ? std::copysign(1.0, x) : x / (1 + std::abs(x));
    case NK_ACTIVATION_HARD_SIGMOID: return hard_sigmoid(x);
    case NK_ACTIVATION_HARD_SWISH: return gated(x, hard_sigmoid(x));
    case NK_ACTIVATION_EXP: return std::exp(x);
    case NK_ACTIVATION_LOG: return std::log(x);
    case NK_ACTIVATION_SQRT: return std::sqrt(x);
    case NK_ACTIVATION_RSQRT: return 1 / std::sqrt(x);
    case NK_ACTIVATION_RECIPROCAL: return 1 / x;
    case NK_ACTIVATION_NEG: return -x;
    case NK_ACTIVATION_ABS: return std::abs(x);
    case NK_ACTIVATION_SIGN: return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x);
    case NK_ACTIVATION_ERF: return std::erf(x);
    case NK_ACTIVATION_FLOOR: return std::floor(x);
    case NK_ACTIVATION_CEIL: return std::ceil(x);
    case NK_ACTIVATION_ROUND: return std::nearbyint(x);
    case NK_ACTIVATION_SIN: return std::sin(x);
    case NK_ACTIVATION_COS: return std::cos(x);
    case NK_ACTIVATION_TAN: return std::tan(x);
    case NK_ACTIVATION_ATAN: return std::atan(x);
    default: throw std::invalid_argument("no activation");
    }
}

double ulps(float actual, double exact) {
    if (std::isnan(actual) || std::isnan(exact)) return std::isnan(actual) == std::isnan(exact) ? 0 : HUGE_VAL;
    if (std::signbit(actual) != std::signbit(exact)) return HUGE_VAL;
    if (std::abs(exact) >= 0x1p128) return std::isinf(actual) ? 0 : HUGE_VAL;
    const double error = std::abs(std::min<double>(std::abs(actual), 0x1p128) - std::abs(exact));
    return std::ldexp(error, 23 - std::max(std::ilogb(exact), -126));
}

std::vector<Approximate> spline(const Matrix &x, const Matrix &coefficients, float grid_min, float grid_max) {
    const std::size_t knots = coefficients.columns;
    const std::vector<double> heights = as_f32(coefficients);
    const long double step = knots > 1 ? (static_cast<long double>(grid_max) - grid_min) / (knots - 1) : 1;
    std::vector<Approximate> results;
    for (const long double value : as_f32(x)) {
        Approximate sum;
        for (std::size_t knot = 0; knot < knots; ++knot) {
            const long double distance = (value - grid_min - knot * step) / step;
            const auto square = static_cast<double>(distance * distance);
            const double term = heights[results.size() % x.columns * knots + knot] * std::exp(-square);
            sum.value += term;
            if (term != 0) sum.scale += std::abs(term) * (1 + square);
        }
        results.push_back(sum);
    }
    return results;
}

std::vector<Approximate> rms_norm(const Matrix &x, std::size_t heads, const Matrix *weight, float epsilon) {
    const std::vector<double> values = as_f32(x);
    const std::vector<double> gains = weight != nullptr ? as_f32(*weight) : std::vector<double>{1};
    const std::size_t depth = x.columns / heads;
    std::vector<Approximate> results;
    for (std::size_t first = 0; first < values.size(); first += depth) {
        const double *section = &values[first];
        const long double root =
            std::sqrt(std::inner_product(section, section + depth, section, 0.0L) / depth + epsilon);
        for (std::size_t index = first; index < first + depth; ++index) {
            const long double result = (root == 0 ? 0 : values[index] / root) * gains[index % gains.size()];
            results.push_back({result, std::abs(result)});
        }
    }
    return results;
}

std::vector<Approximate> softmax(const Matrix &x, std::size_t heads) {
    const std::vector<double> values = as_f32(x);
    const std::size_t depth = x.columns / heads;
    std::vector<Approximate> results;
    for (std::size_t first = 0; first < values.size(); first += depth) {
        const std::span section(&values[first], depth);
        double largest = -HUGE_VAL;
        for (const double value : section) largest = std::fmax(largest, value);
        const auto power = [&](double value) { return value == -HUGE_VAL ? 0 : std::exp(value - largest); };
        long double total = 0;
        for (const double value : section) total += power(value);
        for (const double value : section) {
            const long double share = total == 0 ? 0 : power(value) / total;
            results.push_back({share, share > 0 ? share * (1 + largest - value) : 0});
        }
    }
    return results;
}

std::vector<Approximate> clamped_swiglu(const Matrix &gate, const Matrix &up, float alpha, float limit, float offset) {
    const std::vector<double> ups = as_f32(up);
    std::vector<Approximate> results;
    for (const double given : as_f32(gate)) {
        const double cut = given > limit ? limit : given;
        const double factor = std::clamp<double>(ups[results.size()], -limit, limit) + offset;
        const double value = (cut == -HUGE_VAL ? 0 : cut / (1 + std::exp(-alpha * cut))) * factor;
        results.push_back({value, std::isnormal(value) ? std::abs(value) * (1 + std::max(0.0, -alpha * cut) / 6) : 0});
    }
    return results;
}

std::vector<Approximate> layer_norm(const Matrix &x, std::size_t heads, const Matrix *weight, float epsilon) {
    const std::vector<double> values = as_f32(x);
    const std::vector<double> gains = weight != nullptr ? as_f32(*weight) : std::vector<double>{1};
    const std::size_t depth = x.columns / heads;
    std::vector<Approximate> results;
    for (std::size_t first = 0; first < values.size(); first += depth) {
        const std::span section(&values[first], depth);
        const long double mean = std::accumulate(section.begin(), section.end(), 0.0L) / depth;
        long double squares = 0;
        for (const double value : section) squares += (value - mean) * (value - mean);
        const long double root = std::sqrt(squares / depth + epsilon);
        for (const double value : section) {
            const long double gain = gains[results.size() % gains.size()];
            const long double standard = root == 0 ? 0 : (value - mean) / root;
            results.push_back({standard * gain, (std::abs(standard) + 0x1p-10L) * std::abs(gain)});
        }
    }
    return results;
}

std::vector<Approximate> with_bias(std::vector<Approximate> results, const Matrix &bias) {
    const std::vector<double> addends = as_f32(bias);
    for (std::size_t index = 0; index < results.size(); ++index) {
        results[index].value += addends[index % addends.size()];
        results[index].scale += std::abs(results[index].value);
    }
    return results;
}

Matrix sum_in_f32(const Matrix &first, const Matrix &second) {
    const std::vector<double> addends = as_f32(second);
    std::vector<long double> sums;
    for (const double value : as_f32(first))
        sums.push_back(static_cast<float>(value) + static_cast<float>(addends[sums.size()]));
    return {NK_TYPE_F32, first.rows, first.columns, sums};
}

Routes route(const Matrix &logits, std::size_t k, bool renormalizes) {
    Routes routes{Matrix(NK_TYPE_I32, logits.rows, k), {}};
    for (std::size_t row = 0; row < logits.rows && k != 0; ++row) {
        const std::vector<double> values = as_f32(logits.row_range(row, 1));
        const std::vector<std::size_t> order = ranked(values);
        const auto power = [&](std::size_t rank) {
            const double logit = values[order[rank]];
            return logit == -HUGE_VAL ? 0 : std::exp(logit - values[order[0]]);
        };
        long double total = 0;
        for (std::size_t rank = 0; rank < order.size(); ++rank)
            if (rank < k || !renormalizes || std::isnan(power(rank))) total += power(rank);
        for (std::size_t rank = 0; rank < k; ++rank) {
            routes.ids.code(row, rank) = order[rank];
            const long double weight = total == 0 ? 0 : power(rank) / total;
            routes.weights.push_back({weight, weight > 0 ? weight * (1 - std::log(power(rank))) : 0});
        }
    }
    return routes;
}

Routes route_by_scores(const Matrix &scores, const Matrix *bias, const nk_router_t &router, std::size_t k,
                       bool renormalizes) {
    const Matrix all_merits = bias != nullptr ? sum_in_f32(scores, bias->cycled(scores.rows)) : scores;
    const std::size_t group_size = scores.columns / router.groups;
    Routes routes{Matrix(NK_TYPE_I32, scores.rows, k), {}};
    for (std::size_t row = 0; row < scores.rows && k != 0; ++row) {
        const std::vector<double> merits = as_f32(all_merits.row_range(row, 1));
        const std::vector<std::size_t> order = ranked(merits);
        std::vector<double> worths(router.groups);
        std::vector<int> counted(router.groups);
        for (const std::size_t expert : order) {
            const std::size_t group = expert / group_size;
            if (++counted[group] <= 2) worths[group] = static_cast<float>(worths[group] + merits[expert]);
        }
        std::vector<std::size_t> groups = ranked(worths);
        groups.resize(router.chosen_groups);
        std::vector<std::size_t> chosen;
        for (const std::size_t expert : order)
            if (chosen.size() < k && std::ranges::count(groups, expert / group_size) != 0) chosen.push_back(expert);
        long double total = 0;
        for (const std::size_t expert : chosen) total += scores.value(row, expert);
        if (!renormalizes || total == 0) total = 1;
        if (std::isnan(merits[order.back()])) total = NAN;
        for (std::size_t slot = 0; slot < k; ++slot) {
            routes.ids.code(row, slot) = chosen[slot];
            const long double weight = scores.value(row, chosen[slot]) / total * router.scale;
            routes.weights.push_back({weight, std::abs(weight)});
        }
    }
    return routes;
}

std::string inaccuracy(const Matrix &actual, const std::vector<Approximate> &expected, double units, double floor) {
    if (actual.codes.size() != expected.size()) return "the sizes differ";
    const Format &format = actual.format();
    const auto rounded = [&](long double value) { return decode(format, encode(format, value)); };
    for (std::size_t index = 0; index < expected.size(); ++index) {
        const auto [value, scale] = expected[index];
        const long double margin = units * 0x1p-24L * scale + floor;
        const double found = decode(format, actual.codes[index]);
        if (std::isnan(value) ? std::isnan(found)
                              : rounded(value - margin) <= found && found <= rounded(value + margin))
            continue;
        std::ostringstream message;
        message.precision(10);
        message << "element " << index << " of " << describe(actual) << " is " << found << ", not " << value;
        return message.str();
    }
    return "";
}

} // namespace reference
