// Each metric as it is defined, and the interval in which a result must lie.
#include "reference/distances.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <sstream>

namespace reference {
namespace {

using Row = std::span<const double>;

long double squared_distance(Row left, Row right) {
    long double sum = 0;
    for (std::size_t k = 0; k < left.size(); ++k) {
        const long double difference = static_cast<long double>(left[k]) - right[k];
        sum += difference * difference;
    }
    return sum;
}

long double angular(Row left, Row right) {
    long double dot = 0;
    long double left_norm = 0;
    long double right_norm = 0;
    for (std::size_t k = 0; k < left.size(); ++k) {
        const long double x = left[k];
        const long double y = right[k];
        dot += x * y;
        left_norm += x * x;
        right_norm += y * y;
    }
    if (left_norm * right_norm == 0) return left_norm == right_norm ? 0 : 1;
    return 1 - dot / std::sqrt(left_norm * right_norm);
}

long double jaccard(Row left, Row right) {
    const long double differing = squared_distance(left, right);
    const double shared = std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
    return differing == 0 ? 0 : differing / (differing + shared);
}

long double distance(nk_metric_t metric, Row left, Row right) {
    switch (metric) {
    case NK_METRIC_ANGULAR: return angular(left, right);
    case NK_METRIC_EUCLIDEAN: return std::sqrt(squared_distance(left, right));
    case NK_METRIC_JACCARD: return jaccard(left, right);
    default: return squared_distance(left, right); // between bits, this is the Hamming distance
    }
}

template <class Real>
bool is_within_promise(nk_metric_t metric, double result, long double truth, std::size_t depth) {
    if (std::isnan(truth)) return std::isnan(result);
    if (std::signbit(result)) return false;
    const long double roundoff = std::numeric_limits<Real>::epsilon() / 2;
    const long double error = std::fabs(result - truth);
    if (metric == NK_METRIC_HAMMING) return error == 0;
    if (metric == NK_METRIC_JACCARD) return error <= 2 * roundoff;
    if (metric == NK_METRIC_ANGULAR) return result <= 2 && error <= (2 * depth + 8) * roundoff;
    const long double bound = truth * (sizeof(Real) == sizeof(double) ? 1e-9L : 1e-3L);
    return static_cast<Real>(truth - bound) <= result && result <= static_cast<Real>(truth + bound);
}

} // namespace

std::string distance_error(nk_metric_t metric, const Matrix &a, const Matrix &b, const Matrix &c) {
    const std::vector<double> left = a.values();
    const std::vector<double> right = b.values();
    const std::size_t depth = a.columns;
    const auto is_right = c.type == NK_TYPE_F64 ? is_within_promise<double> : is_within_promise<float>;
    for (std::size_t i = 0; i < a.rows; ++i) {
        for (std::size_t j = 0; j < b.rows; ++j) {
            const long double truth =
                distance(metric, Row(left).subspan(i * depth, depth), Row(right).subspan(j * depth, depth));
            if (is_right(metric, c.value(i, j), truth, depth)) continue;
            std::ostringstream text;
            text.precision(std::numeric_limits<double>::max_digits10);
            text << "metric " << metric << " of " << describe(a) << " and " << describe(b) << " at (" << i << ", " << j
                 << ") gives " << c.format().name << " " << c.value(i, j) << " instead of " << truth;
            return text.str();
        }
    }
    return {};
}

} // namespace reference
