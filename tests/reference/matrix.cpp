// Element access, slicing, conversion and comparison of reference matrices.
#include "reference/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace reference {

Matrix::Matrix(nk_type_t type, std::size_t rows, std::size_t columns, const std::vector<long double> &values)
    : type(type), rows(rows), columns(columns), codes(rows * columns) {
    for (std::size_t index = 0; index < codes.size(); ++index)
        codes[index] = index < values.size() ? encode(format(), values[index]) : codes[index - values.size()];
}

double Matrix::value(std::size_t row, std::size_t column) const { return decode(format(), code(row, column)); }

void Matrix::set(std::size_t row, std::size_t column, long double value) {
    code(row, column) = encode(format(), value);
}

std::vector<double> Matrix::values() const {
    const Format &own = format();
    std::vector<double> result(codes.size());
    for (std::size_t index = 0; index < codes.size(); ++index) result[index] = decode(own, codes[index]);
    return result;
}

Matrix Matrix::block(std::size_t row, std::size_t height, std::size_t column, std::size_t width) const {
    Matrix result(type, height, width);
    for (std::size_t i = 0; i < height; ++i)
        for (std::size_t j = 0; j < width; ++j) result.code(i, j) = code(row + i, column + j);
    return result;
}

Matrix Matrix::row_range(std::size_t first, std::size_t count) const { return block(first, count, 0, columns); }

Matrix Matrix::cycled(std::size_t count) const {
    Matrix result(type, count, columns);
    for (std::size_t row = 0; row < count; ++row)
        std::copy_n(codes.data() + row % rows * columns, columns, result.codes.data() + row * columns);
    return result;
}

void Matrix::put_rows(std::size_t first, const Matrix &source) {
    std::copy(source.codes.begin(), source.codes.end(), codes.data() + first * columns);
}

Matrix Matrix::converted(nk_type_t target) const {
    if (target == type) return *this;
    Matrix result(target, rows, columns);
    const Format &from = format();
    const Format &to = result.format();
    for (std::size_t index = 0; index < codes.size(); ++index)
        result.codes[index] = encode(to, decode(from, codes[index]));
    return result;
}

Matrix with_plain_nans(Matrix matrix) {
    const Format &format = matrix.format();
    for (Code &code : matrix.codes)
        if (const double value = decode(format, code); std::isnan(value)) code = encode(format, value);
    return matrix;
}

Matrix as_signs(const Matrix &bits) {
    const Matrix signs(NK_TYPE_I8, 1, 2, {-1, 1});
    Matrix result = bits;
    result.type = signs.type;
    for (Code &code : result.codes) code = signs.codes[code];
    return result;
}

std::string describe(const Matrix &matrix) {
    std::ostringstream text;
    text << matrix.format().name << " [" << matrix.rows << ", " << matrix.columns << "]";
    return text.str();
}

std::string difference(const Matrix &actual, const Matrix &expected) {
    if (actual == expected) return {};
    if (describe(actual) != describe(expected)) return describe(actual) + " instead of " + describe(expected);
    const auto [found, wanted] = std::mismatch(actual.codes.begin(), actual.codes.end(), expected.codes.begin());
    const auto index = static_cast<std::size_t>(found - actual.codes.begin());
    std::ostringstream text;
    text << describe(actual) << " at (" << index / actual.columns << ", " << index % actual.columns << ") holds "
         << decode(actual.format(), *found) << " (0x" << std::hex << *found << ") instead of "
         << decode(actual.format(), *wanted) << " (0x" << *wanted << ")";
    return text.str();
}

} // namespace reference
