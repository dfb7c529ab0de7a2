// References are sums in double of the rows that the library dequantizes. ggml's results then vouch for those rows.
#include "multiplier.hpp"

#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace bench {

void verify_close(const std::vector<double> &found, const std::vector<double> &expected, double tolerance,
                  const std::string &whose) {
    double errors = 0;
    double squares = 0;
    for (size_t index = 0; index < expected.size(); ++index) {
        const double error = found[index] - expected[index];
        errors += error * error;
        squares += expected[index] * expected[index];
    }
    const double share = std::sqrt(errors / squares); // NaN, which fails, if all that is expected is zeros
    if (!(share <= tolerance))
        throw std::runtime_error(whose + " result is off by " + std::to_string(100 * share) + "%");
}

void verify_close(const Matrix &found, const Matrix &expected, double tolerance, const std::string &whose) {
    for (size_t row = 0; row < expected.view().rows; ++row)
        verify_close(found.row(row), expected.row(row), tolerance, whose);
}

void verify_close(const Matrix &found, const Expected &expected, double tolerance, const std::string &whose) {
    constexpr size_t count = 32;
    constexpr size_t shuffle = 13; // shares no factor with the count, so the first and the last column are both taken
    std::vector<double> sample(count);
    std::vector<double> reference(count);
    for (size_t index = 0; index < count; ++index) {
        const size_t row = index * (found.view().rows - 1) / (count - 1);
        const size_t column = index * shuffle % count * (found.view().columns - 1) / (count - 1);
        sample[index] = found.row(row)[column];
        reference[index] = expected(row, column);
    }
    verify_close(sample, reference, tolerance, whose);
}

std::vector<double> values_of(const nk_matrix_t &matrix, size_t row) {
    const Matrix values(NK_TYPE_F32, 1, matrix.columns);
    const nk_output_t output = values.output();
    const auto id = static_cast<int64_t>(row);
    check(nk_gather_rows(&matrix, &id, &output, nullptr));
    return values.row(0);
}

Expected product_of(const nk_matrix_t &x, const nk_matrix_t &w) {
    return [x, w](size_t row, size_t column) {
        const std::vector<double> factors = values_of(x, row);
        return std::inner_product(factors.begin(), factors.end(), values_of(w, column).begin(), 0.0);
    };
}

double activated(nk_activation_t activation, double value) {
    switch (activation) {
    case NK_ACTIVATION_GELU: return value * std::erfc(-value / std::sqrt(2.0)) / 2;
    case NK_ACTIVATION_SILU: return value / (1 + std::exp(-value));
    case NK_ACTIVATION_EXP: return std::exp(value);
    default: throw std::logic_error(std::string("there is no reference for ") + nk_activation_name(activation));
    }
}

nk_matmul_t at_precision(nk_precision_t precision) {
    nk_matmul_t matmul{};
    matmul.size = sizeof matmul;
    matmul.precision = precision;
    return matmul;
}

Shape layer_shape(size_t rows, const Settings &settings) {
    return settings.quick ? Shape{rows, 32, 256} : weights_by(rows);
}

Multiplier::Multiplier(Session &session, const Shape &shape, size_t threads)
    : rotation_bytes(shape.streams() ? session.settings().memory_bytes : 0),
      x(Matrix::random(NK_TYPE_F32, shape.rows, shape.depth, 1)), y(NK_TYPE_F32, shape.rows, shape.columns),
      shape_(shape), threads_(threads), options_(session.options(threads)) {}

Contender Multiplier::contender(const std::string &name, const Weights &weights, const nk_matmul_t &matmul,
                                const Expected &expected, const nk_matrix_t *left, decltype(nk_matmul) *call) {
    Contender contender{[this, weights, matmul, call, rows = left != nullptr ? *left : x.view(), output = y.output()] {
        const nk_matrix_t w = weights();
        check(call(&rows, &w, &matmul, &output, &options_));
    }};
    // An earlier contender's result must not pass for this one's.
    std::memset(y.bytes().data(), 0, y.bytes().size());
    contender.run_first();
    verify_close(y, expected, matmul.precision != NK_PRECISION_EXACT ? int8_tolerance : exact_tolerance,
                 name + ": our");
    return contender;
}

Case Multiplier::as_case(const std::string &name, const Contender &ours, nk_precision_t precision, size_t bytes) const {
    return {.name = name,
            .threads = threads_,
            .operations = shape_.operations(),
            .engine = precision != NK_PRECISION_EXACT ? "i8" : "f32",
            .bytes = shape_.streams() ? static_cast<double>(bytes) : 0,
            .streams = shape_.streams(),
            .ours = ours};
}

} // namespace bench
