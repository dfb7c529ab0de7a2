// The triple loop.
#include "reference/dots.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace reference {
namespace {

struct Sum {
    long double value;
    double magnitude;
};

Sum dot(const double *left, const double *right, std::size_t depth, double start) {
    Sum sum{start, std::fabs(start)};
    for (std::size_t k = 0; k < depth; ++k) {
        sum.value += static_cast<long double>(left[k]) * right[k];
        sum.magnitude += std::fabs(left[k] * right[k]);
    }
    return sum;
}

bool all_whole(const std::vector<double> &values) {
    return std::all_of(values.begin(), values.end(), [](double value) { return value == std::trunc(value); });
}

bool is_explained(const Format &format, Code code, const Sum &sum, std::size_t terms, bool whole) {
    if (!format.is_float()) return code == (static_cast<Code>(std::llrint(sum.value)) & format.mask());
    const auto inverse_roundoff = static_cast<double>(Code{2} << format.mantissa_bits());
    const long double own_roundoff = std::numeric_limits<long double>::epsilon() / 2;
    const bool exact = whole && sum.magnitude <= inverse_roundoff;
    const long double bound = exact ? 0 : terms * (own_roundoff + 1 / inverse_roundoff) * sum.magnitude;
    return std::fabs(decode(format, code) - sum.value) <= bound;
}

} // namespace

std::string product_error(const Matrix &a, const Matrix &b, const Matrix &c, const Matrix *start) {
    const std::vector<double> left = a.values();
    const std::vector<double> right = b.values();
    const std::vector<double> starts = start != nullptr ? start->values() : std::vector<double>(a.rows * b.rows);
    const bool whole = all_whole(left) && all_whole(right) && all_whole(starts);
    const std::size_t depth = a.columns;
    const std::size_t terms = depth + (start != nullptr ? 1 : 0);
    const Format &format = c.format();
    for (std::size_t i = 0; i < a.rows; ++i) {
        for (std::size_t j = 0; j < b.rows; ++j) {
            const Sum sum = dot(left.data() + i * depth, right.data() + j * depth, depth, starts[i * b.rows + j]);
            if (is_explained(format, c.code(i, j), sum, terms, whole)) continue;
            std::ostringstream text;
            text.precision(std::numeric_limits<double>::max_digits10);
            text << describe(a) << " x " << describe(b) << " at (" << i << ", " << j << ") gives " << format.name << " "
                 << c.value(i, j) << " instead of " << sum.value;
            return text.str();
        }
    }
    return {};
}

} // namespace reference
