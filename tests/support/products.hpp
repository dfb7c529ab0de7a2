// The kernel table, and products of reference matrices through the general calls.
#pragma once

#include "support/random.hpp"
#include "support/threads.hpp"

#include <nkernels/info.h>

namespace support {

using Kernel = nk_kernel_info_t;

std::vector<Kernel> kernels();

// Those that can multiply a matrix by itself.
std::vector<Kernel> symmetric_kernels();

Kernel kernel_for(nk_type_t left, nk_type_t right, nk_type_t result);

// Such as "u8 x i8 -> i32".
std::string describe(const Kernel &kernel);

struct Shape {
    std::size_t rows;
    std::size_t columns;
    std::size_t depth;
};

struct Layouts {
    Layout a{};
    Layout b{Order::pack};
    Layout c{};
};

std::string describe(const Layouts &layouts);

struct Product {
    Kernel kernel;
    Matrix a;
    Matrix b;

    [[nodiscard]] Matrix unwritten_result() const { return unwritten(kernel.result, a.rows, b.rows); }

    // With a `start`, accumulates into it.
    [[nodiscard]] Matrix multiply(const Layouts &layouts = {}, const nk_executor_t *executor = nullptr,
                                  const Matrix *start = nullptr) const;
};

Product random_product(Random &random, const Kernel &kernel, const Shape &shape, Fill fill = Fill::ordinary);

// A product whose inputs are in memory, for any number of calls from any threads.
class StoredProduct {
  public:
    explicit StoredProduct(const Product &product, const Layouts &layouts = {});

    [[nodiscard]] Stored make_output() const { return Stored(blank_, layout_); }
    [[nodiscard]] nk_status_t call(const Stored &c, const nk_options_t *options) const;
    [[nodiscard]] Matrix multiply(const nk_executor_t *executor = nullptr) const;

  private:
    Stored a_;
    Stored b_;
    Matrix blank_;
    Layout layout_;
    nk_flags_t flags_;
};

// The rows [begin, end) of a square matrix from the diagonal on, and the rest as if unwritten.
Matrix upper_triangle(const Matrix &full, std::size_t begin = 0, std::size_t end = SIZE_MAX);

} // namespace support
