// Plain triple loops, and schoolbook arithmetic on 256 bits.
#include "reference/blas.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace reference {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

constexpr int q10_bits = 10;

// Two's complement, low word first. A sum of 2^60 products of three i64 fits.
class BigInteger {
  public:
    void add(Int128 term) {
        Unsigned128 carry = 0;
        for (std::uint64_t &word : words_) {
            carry += Unsigned128{word} + static_cast<std::uint64_t>(term);
            word = static_cast<std::uint64_t>(carry);
            carry >>= 64;
            term >>= 64;
        }
    }

    void multiply(std::int64_t factor) {
        Int128 carry = 0;
        for (std::uint64_t &word : words_) {
            carry += Int128{word} * factor;
            word = static_cast<std::uint64_t>(carry);
            carry >>= 64;
        }
    }

    // Divided by 1024, toward zero, if that is an i64.
    [[nodiscard]] std::optional<std::int64_t> unscaled() const {
        const auto low = static_cast<Int128>(Unsigned128{words_[1]} << 64 | words_[0]);
        const std::uint64_t sign = low < 0 ? UINT64_MAX : 0;
        const Int128 quotient = low / (1 << q10_bits);
        if (words_[2] != sign || words_[3] != sign || quotient < INT64_MIN || quotient > INT64_MAX) return {};
        return static_cast<std::int64_t>(quotient);
    }

  private:
    std::array<std::uint64_t, 4> words_{};
};

Int128 integer(Code code) { return static_cast<std::int64_t>(code); }

Matrix magnitudes(Matrix matrix) {
    const Code below_sign = matrix.format().mask() >> 1;
    for (Code &code : matrix.codes) code &= below_sign;
    return matrix;
}

} // namespace

long double number_of(nk_type_t type, Code code) {
    switch (type) {
    case NK_TYPE_F32: return std::bit_cast<float>(static_cast<std::uint32_t>(code));
    case NK_TYPE_F64: return std::bit_cast<double>(code);
    case NK_TYPE_I32: return static_cast<std::int32_t>(code);
    default: return static_cast<std::int64_t>(code);
    }
}

Code code_of(nk_type_t type, long double number) {
    switch (type) {
    case NK_TYPE_F32: return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    case NK_TYPE_F64: return std::bit_cast<Code>(static_cast<double>(number));
    case NK_TYPE_I32: return static_cast<std::uint32_t>(static_cast<std::int32_t>(number));
    default: return static_cast<Code>(static_cast<std::int64_t>(number));
    }
}

long double roundoff(nk_type_t type) { return type == NK_TYPE_F32 ? 0x1p-24L : 0x1p-53L; }

Wide::Wide(const Matrix &matrix) : Wide(matrix.rows, matrix.columns) {
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = number_of(matrix.type, matrix.codes[index]);
}

Matrix Wide::rounded(nk_type_t type) const {
    Matrix matrix(type, rows, columns);
    for (std::size_t index = 0; index < values.size(); ++index) matrix.codes[index] = code_of(type, values[index]);
    return matrix;
}

Wide Wide::transposed() const {
    Wide result(columns, rows);
    for (std::size_t row = 0; row < rows; ++row)
        for (std::size_t column = 0; column < columns; ++column) result.at(column, row) = at(row, column);
    return result;
}

// Four sums at a time from doubles, because a long double is slow to load and to add.
Wide operator*(const Wide &a, const Matrix &b) {
    Wide product(a.rows, b.columns);
    std::vector<std::array<double, 4>> strip(b.rows);
    for (std::size_t first = 0; first < b.columns; first += 4) {
        const std::size_t width = std::min<std::size_t>(4, b.columns - first);
        for (std::size_t step = 0; step < b.rows; ++step)
            for (std::size_t column = 0; column < width; ++column)
                strip[step][column] = static_cast<double>(number_of(b.type, b.code(step, first + column)));
        for (std::size_t row = 0; row < a.rows; ++row) {
            std::array<long double, 4> sums{};
            for (std::size_t step = 0; step < b.rows; ++step) {
                const long double left = a.at(row, step);
                const std::array<double, 4> &right = strip[step];
                sums = {sums[0] + left * right[0], sums[1] + left * right[1], sums[2] + left * right[2],
                        sums[3] + left * right[3]};
            }
            const std::array<long double, 4> totals = sums;
            std::copy_n(totals.begin(), width, &product.at(row, first));
        }
    }
    return product;
}

Matrix transposed(const Matrix &matrix) {
    Matrix result(matrix.type, matrix.columns, matrix.rows);
    for (std::size_t row = 0; row < matrix.rows; ++row)
        for (std::size_t column = 0; column < matrix.columns; ++column)
            result.code(column, row) = matrix.code(row, column);
    return result;
}

std::string gemm_error(long double alpha, const Matrix &a, const Matrix &b, long double beta, const Matrix &before,
                       const Matrix &after) {
    const Wide sums = Wide(a) * b;
    const Wide sizes = Wide(magnitudes(a)) * magnitudes(b);
    // A term meets one rounding for each step of the depth, one for alpha and one for the last sum. One more covers
    // their compounding.
    const long double tolerance = static_cast<long double>(a.columns + 3) * roundoff(a.type);
    for (std::size_t index = 0; index < sums.values.size(); ++index) {
        const long double kept = beta == 0 ? 0 : beta * number_of(a.type, before.codes[index]);
        const long double expected = alpha * sums.values[index] + kept;
        const long double actual = number_of(a.type, after.codes[index]);
        if (std::fabs(actual - expected) <= tolerance * (std::fabs(alpha) * sizes.values[index] + std::fabs(kept)))
            continue;
        return "element " + std::to_string(index) + " is " + std::to_string(actual) + ", not " +
               std::to_string(expected);
    }
    return "";
}

std::optional<Matrix> exact_gemm(std::int64_t alpha, const Matrix &a, const Matrix &b, std::int64_t beta, Matrix c) {
    const Matrix columns = transposed(b);
    for (std::size_t row = 0; row < c.rows; ++row) {
        for (std::size_t column = 0; column < c.columns; ++column) {
            BigInteger sum;
            for (std::size_t step = 0; step < a.columns; ++step)
                sum.add(integer(a.code(row, step)) * integer(columns.code(column, step)));
            sum.multiply(alpha);
            sum.add(integer(c.code(row, column)) * beta);
            const std::optional<std::int64_t> result = sum.unscaled();
            if (!result) return {};
            c.code(row, column) = static_cast<Code>(*result);
        }
    }
    return c;
}

std::optional<Matrix> exact_axpy(std::int64_t alpha, const Matrix &x, Matrix y) {
    for (std::size_t index = 0; index < y.codes.size(); ++index) {
        const Int128 sum = integer(y.codes[index]) + integer(x.codes[index]) * alpha / (1 << q10_bits);
        if (sum < INT64_MIN || sum > INT64_MAX) return {};
        y.codes[index] = static_cast<Code>(sum);
    }
    return y;
}

Matrix confined(Matrix matrix, std::int64_t low, std::int64_t high) {
    const Int128 span = Int128{high} - low + 1;
    for (Code &code : matrix.codes) {
        const Code choice = code >> 62;
        code = static_cast<Code>(choice == 0 ? low : choice == 1 ? high : low + code % span);
    }
    return matrix;
}

} // namespace reference
