// The kernel table, and products of reference matrices through the general calls.
#pragma once

#include "support/random.hpp"
#include "support/threads.hpp"

#include <nkernels/distances.h>
#include <nkernels/info.h>

namespace support {

// A kernel of the table, or a distance that is finished from one, with that distance's type as its result.
struct Kernel : nk_kernel_info_t {
    nk_metric_t metric = NK_METRIC_DOT;
    std::size_t index = 0; // in the table
};

std::vector<Kernel> kernels();

// Every distance of every kernel.
std::vector<Kernel> distance_kernels();

// Each kernel, followed by one of its distances, which changes with `turn`.
std::vector<Kernel> kernels_and_distances(std::size_t turn);

// The distances that a kernel serves.
std::vector<Kernel> distances_of(const Kernel &kernel);

Kernel with_metric(Kernel kernel, nk_metric_t metric);

// Those that can multiply a matrix by itself.
std::vector<Kernel> symmetric_kernels(std::vector<Kernel> table = kernels());

Kernel kernel_for(nk_type_t left, nk_type_t right, nk_type_t result, nk_flags_t flags = 0);

// Such as "u8 x i8 -> i32".
std::string describe(const Kernel &kernel);

// Every `step`th item from a start that moves with `turn`: any `step` turns in a row take each item once. This spreads
// costly cases over the kernels, which share their blocking, instead of running all for each.
template <class Item>
std::vector<Item> share(const std::vector<Item> &items, std::size_t step, std::size_t turn) {
    std::vector<Item> taken;
    for (std::size_t index = turn % step; index < items.size(); index += step) taken.push_back(items[index]);
    return taken;
}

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

    // `b` with the values that the kernel's flags give it.
    [[nodiscard]] Matrix counted_b() const { return (kernel.flags & NK_FLAG_SIGNED_BITS) != 0 ? as_signs(b) : b; }

    // With a `start`, accumulates into it.
    [[nodiscard]] Matrix multiply(const Layouts &layouts = {}, const nk_executor_t *executor = nullptr,
                                  const Matrix *start = nullptr) const;
};

// For a distance some rows are equal, nearly equal or zero, so that some pairs are computed again and others are not.
Product random_product(Random &random, const Kernel &kernel, const Shape &shape, Fill fill = Fill::ordinary);

// The same values on both sides: those of `b`, rounded to what both types hold.
Product twins(const Kernel &kernel, const Matrix &b);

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
    Kernel kernel_;
};

// nk_dots or nk_distances.
nk_status_t call_product(nk_metric_t metric, const nk_matrix_t *a, const nk_matrix_t *b, const nk_output_t *c,
                         const nk_options_t *options);

// nk_dots_symmetric or nk_distances_symmetric.
nk_status_t call_symmetric(nk_metric_t metric, const Stored &vectors, const Stored &c, const nk_options_t *options);

// What a symmetric call must mirror: the full product of finite rows, with zeros on the diagonal of a distance.
Matrix symmetric_result(const Kernel &kernel, const Matrix &vectors);

// The rows [begin, end) of a square matrix from the diagonal on, and the rest as if unwritten.
Matrix upper_triangle(const Matrix &full, std::size_t begin = 0, std::size_t end = SIZE_MAX);

} // namespace support
