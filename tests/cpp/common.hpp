// What the wrapper's tests share: small whole numbers whose results can be worked out by hand, and ways to read them.
#pragma once

#include "support/catch.hpp"

#include <nkernels/nkernels.hpp>

#include <array>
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
