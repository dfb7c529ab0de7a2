#include "reference/layers.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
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

Routes route(const Matrix &logits, std::size_t k, bool renormalizes) {
    Routes routes{Matrix(NK_TYPE_I32, logits.rows, k), {}};
    for (std::size_t row = 0; row < logits.rows && k != 0; ++row) {
        const std::vector<double> values = as_f32(logits.row_range(row, 1));
        std::vector<std::size_t> order(values.size());
        std::iota(order.begin(), order.end(), 0);
        const auto beats = [&](std::size_t a, std::size_t b) {
            return values[a] > values[b] || (std::isnan(values[b]) && !std::isnan(values[a]));
        };
        std::sort(order.begin(), order.end(),
                  [&](std::size_t a, std::size_t b) { return beats(a, b) || (!beats(b, a) && a < b); });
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
