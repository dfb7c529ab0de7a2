// What the wrapper's tests share: small whole numbers whose results can be worked out by hand, and ways to read them.
#pragma once

#include "support/catch.hpp"

#include <nkernels/nkernels.hpp>

#include <array>
#include <random>
#include <vector>

namespace wrapper_test {

using namespace nkernels;
using Numbers = std::vector<double>;

inline constexpr std::array<f32, 6> point_values = {1, 0, 3, 4, 0, 2};
inline const View<const f32> points(point_values, 3, 2);

template <class AnyMatrix>
Numbers numbers(const AnyMatrix &matrix) {
    return Numbers(matrix.begin(), matrix.end());
}

template <class Operand>
Numbers decoded(const Operand &operand) {
    return numbers(convert<f64>(operand));
}

// Whole numbers from -8 to 7, the same for the same seed.
template <class T>
Matrix<T> whole_numbers(unsigned seed, std::size_t rows, std::size_t columns) {
    std::mt19937 random(seed);
    Matrix<T> matrix(rows, columns);
    for (T &element : matrix) element = static_cast<T>(static_cast<int>(random() % 16) - 8);
    return matrix;
}

template <class T>
double plain_dot(const Matrix<T> &left, std::size_t left_row, const Matrix<T> &right, std::size_t right_row) {
    double sum = 0;
    for (std::size_t column = 0; column < left.columns(); ++column)
        sum += static_cast<double>(left(left_row, column) * right(right_row, column));
    return sum;
}

template <class Action>
nk_status_t status_of(Action action) {
    try {
        action();
    } catch (const Error &error) {
        return error.status();
    }
    return NK_SUCCESS;
}

} // namespace wrapper_test

#define CHECK_STATUS(status, ...) CHECK(wrapper_test::status_of([&] { (void)(__VA_ARGS__); }) == (status))
