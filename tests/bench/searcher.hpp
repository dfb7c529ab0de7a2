// A search of random vectors, ready to be timed.
#pragma once

#include "product.hpp"

namespace bench {

/// Random vectors and their pack, which the cases of one type share because they are slow to make.
struct Collection {
    Collection(nk_type_t type, size_t rows, size_t depth, const Settings &settings);
    /// Of the given vectors, with copies of the pack that fill `rotation_bytes`.
    Collection(Matrix given, size_t rotation_bytes);

    Matrix vectors;
    Rotation packs;
    nk_matrix_t view{};
};

/// Calls nk_search on a collection that outlives it. The default metric is Hamming for bits, and otherwise squared
/// Euclidean.
class Searcher {
  public:
    /// `filter` is empty, or has a bit for each row.
    Searcher(Collection &collection, size_t queries, size_t k, nk_type_t value_type, std::vector<uint8_t> filter = {});

    /// A search of all the rows. Its first query's result has been checked against sorting that query's distances.
    Contender contender(std::optional<nk_metric_t> metric = {});

    [[nodiscard]] const Matrix &queries() const { return queries_; }
    [[nodiscard]] const Matrix &values() const { return values_; }

  private:
    /// Searches the next copy of the pack, if there is a single query.
    void run();
    void verify() const;

    Collection &collection_;
    Matrix queries_;
    Matrix values_;
    Matrix ids_;
    std::vector<uint8_t> filter_;
    nk_search_t search_{};
};

} // namespace bench
