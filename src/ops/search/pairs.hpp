// What a search measures: a metric between every query and every row of some vectors, which may be compressed.
#pragma once

#include "ops/compressed/queries.hpp"

#include <optional>

namespace nk::search {

struct Vectors {
    Matrix matrix;    // the rows, or their codes
    Basis basis = {}; // which has a center if they are compressed

    [[nodiscard]] bool are_compressed() const { return basis.center != nullptr; }
};

// Joins queries and vectors into the product that a Scan computes. For compressed vectors its left rows are the rounded
// queries, which the caller must place and fill in before the scan.
class Pairs {
  public:
    Pairs(const KernelTable &table, const ProductKernel &kernel, nk_metric_t wanted, const Matrix &queries,
          const Vectors &vectors, bool is_sparse)
        : metric(wanted),
          rounded(vectors.are_compressed() ? std::make_optional<compressed::RoundedQueries>(
                                                 table, vectors.basis, kernel.right, wanted, queries.rows)
                                           : std::nullopt),
          product{
              table,    kernel, rounded ? rounded->matrix : queries, vectors.matrix, wanted != NK_METRIC_DOT || rounded,
              is_sparse} {}
    Pairs(const Pairs &) = delete;
    Pairs &operator=(const Pairs &) = delete;

    // The memory that the rounded queries need.
    [[nodiscard]] Checked bytes() const { return rounded ? rounded->bytes() : 0; }

    // Places and fills in some of the rounded queries, if there are any. `work` is that of the scan, with its scratch.
    Status prepare(Byte *memory, const Matrix &queries, Range rows, const Work &work, const Execution &execution) {
        if (!rounded) return NK_SUCCESS;
        rounded->place(memory);
        return rounded->round(queries, rows, work, execution);
    }

    // The share of a whole search's time that `prepare` takes, for reports of progress.
    [[nodiscard]] double preparation() const {
        constexpr double columns_of_equal_cost = 500;
        return rounded ? columns_of_equal_cost / (columns_of_equal_cost + static_cast<double>(product.right.rows + 1))
                       : 0;
    }

    nk_metric_t metric;
    std::optional<compressed::RoundedQueries> rounded;
    dots::Product product;
};

} // namespace nk::search
