#include "ops/linalg/secular.hpp"

#include <bit>
#include <cfloat>
#include <utility>

namespace nk::linalg {
namespace {

// The rational models of `root` nearly always converge in a few steps. After this many, bisection takes over, which
// ends within 64 more.
constexpr int most_model_steps = 24;

// The terms on one side of a root.
struct Side {
    double value = 0;
    double slope = 0;
};

Side sum_terms(const Secular &equation, const Root &at, size_t begin, size_t end) {
    // Two sums of each, which the compiler keeps in one vector.
    double values[2] = {};
    double slopes[2] = {};
    const auto add = [&](size_t lane, size_t index) {
        const double ratio = equation.weights[index] / at.gap_to(equation.poles[index]);
        values[lane] += equation.weights[index] * ratio;
        slopes[lane] += ratio * ratio;
    };
    for (; begin + 2 <= end; begin += 2)
        for (size_t lane = 0; lane < 2; ++lane) add(lane, begin + lane);
    if (begin != end) add(0, begin);
    return {values[0] + values[1], slopes[0] + slopes[1]};
}

// The positive root of constant - near / x + far / (gap - x): below the gap, if that is positive.
double solve_model(double constant, double near, double far, double gap) {
    const double middle = constant * gap + near + far;
    const double spread = std::sqrt(std::fabs(middle * middle - 4 * constant * near * gap));
    const double signed_spread = gap > 0 ? spread : -spread;
    return (middle > 0) == (gap > 0) ? 2 * near * gap / (middle + signed_spread)
                                     : (middle - signed_spread) / (2 * constant);
}

// The midpoint of two numbers' bit patterns, which for distant ones is about their geometric mean.
double between(double low, double high) {
    return std::bit_cast<double>((std::bit_cast<uint64_t>(low) + std::bit_cast<uint64_t>(high)) / 2);
}

} // namespace

// The unknown is the root's distance from the nearer pole, along which `direction` times the function rises. Each step
// fits a rational model with the two neighbouring poles to the function's value and slope, and solves that.
Root Secular::root(size_t index) const {
    const bool is_last = index + 1 == count;
    size_t near = index;
    size_t far = is_last ? index - 1 : index + 1;
    double gap = Root{poles[near], 0}.gap_to(poles[far]);
    double distance = gap / 2;
    double high = distance;
    if (is_last) {
        distance = 0;
        for (size_t term = 0; term < count; ++term) distance += weights[term] * weights[term];
        high = 2 * distance;
    }
    double low = 0x1p-500;
    double direction = 1;
    double previous = INFINITY;
    bool keeps_weight = true;
    for (int step = 0;; ++step) {
        const Root at{poles[near], direction * distance};
        const Side below = sum_terms(*this, at, 0, index + 1);
        const Side above = sum_terms(*this, at, index + 1, count);
        if (step == 0 && !is_last && 1 + below.value + above.value < 0) {
            std::swap(near, far);
            direction = -1;
        }
        const double value = direction * (1 + below.value + above.value);
        if (std::fabs(value) <= 2 * DBL_EPSILON * (1 - below.value + above.value)) return at;
        (value < 0 ? low : high) = distance;
        if (high - low <= 2 * DBL_EPSILON * high) return at;

        // One model keeps the near pole's true weight, and the other gives that pole the slope of all the terms on its
        // side. Switch to the other if a step shrinks the value less than tenfold.
        if (!is_last && value * previous > 0 && std::fabs(value) > std::fabs(previous) / 10)
            keeps_weight = !keeps_weight;
        previous = value;
        const double own_slope = keeps_weight ? weights[near] * weights[near] / (distance * distance)
                                              : (direction > 0 ? below : above).slope;
        const double other_slope = std::fmax(0, below.slope + above.slope - own_slope);
        const double rest = gap - distance;
        const double next = solve_model(value + own_slope * distance - other_slope * rest,
                                        own_slope * distance * distance, other_slope * rest * rest, gap);
        if (std::fabs(next - distance) <= 2 * DBL_EPSILON * distance) return at;
        distance = next > low && next < high && step < most_model_steps ? next : between(low, high);
    }
}

// Each factor pairs a root with a pole beside it, and so lies between 0 and 1.
double Secular::exact_weight(size_t index, const Root *roots) const {
    const Root own{poles[index], 0};
    double square = roots[count - 1].gap_to(own.pole);
    for (size_t root = 0; root + 1 < count; ++root)
        square *= roots[root].gap_to(own.pole) / own.gap_to(poles[root < index ? root : root + 1]);
    return std::copysign(std::sqrt(std::fabs(square)), weights[index]);
}

} // namespace nk::linalg
