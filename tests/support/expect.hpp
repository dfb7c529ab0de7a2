// Assertions on whole matrices and whole calls. Each is one Catch assertion, so only the test's own thread may use it.
#pragma once

#include "support/catch.hpp"
#include "support/products.hpp"

#include <nkernels/nkernels.h>

namespace support {

void expect_same(const Matrix &actual, const Matrix &expected);
void expect_same(const Bytes &actual, const Bytes &expected);

// `c` is the distances, or the dots plus any `start`, within the reference's error bound.
void expect_accurate(const Product &product, const Matrix &c, const Matrix *start = nullptr);

// `check` takes the result with `b` packed and not, on one thread and on several.
void for_each_route(const Product &product, const std::function<void(const Matrix &)> &check);

// A call has just returned `status`: it is `expected`, and the message has `argument` as a word.
void expect_error(nk_status_t status, nk_status_t expected, const std::string &argument);

} // namespace support
