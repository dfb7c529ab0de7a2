// The driver's client that keeps each query's best rows and forgets the rest.
//
// A worker meets each query's rows in increasing order. So a value that only equals the worst kept one can be dropped
// without a look at its id.
#pragma once

#include "ops/dots/driver.hpp"
#include "ops/search/best.hpp"

namespace nk::search {

struct Filter {
    const Byte *bitmap = nullptr; // null keeps every row
    size_t stride = 0;            // the bytes between the bitmaps of two queries, or 0 if all share one

    // The bits of at most 64 columns for one query, from bit 0 on.
    [[nodiscard]] Columns keeps(size_t query, Range columns) const;
};

// One worker's results for a batch of queries, in its scratch.
struct Shortlists {
    Range queries;
    Best *best;
    Byte *thresholds; // for each query whose list is full, the worst value in it

    [[nodiscard]] Best &of(size_t query) const { return best[query - queries.begin]; }
};

class Selector final : public dots::Client {
  public:
    Selector(const KernelTable &table, const Ranking &ranking, const Filter &filter, int64_t id_base,
             const Shortlists &lists, Worker &worker)
        : ranking_(ranking), select_(ranking.select(table)), filter_(filter), id_base_(id_base), lists_(lists),
          worker_(worker) {}

    [[nodiscard]] Area wanted(Area area) const override;
    void finish(const dots::Strip &strip, Range rows, Grid values) override;

    // The lanes of a strip that a query may return.
    [[nodiscard]] Columns allowed(const dots::Strip &strip, size_t query) const;

    // The value to beat, or NaN while anything would do.
    [[nodiscard]] double threshold(size_t query) const;

  private:
    const Ranking &ranking_;
    SelectFunction select_;
    const Filter &filter_;
    int64_t id_base_;
    Shortlists lists_;
    Worker &worker_;
};

} // namespace nk::search
