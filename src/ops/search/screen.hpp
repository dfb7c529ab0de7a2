// The driver's client that lets an exact search run at the speed of a narrower engine.
//
// It receives approximate dot products, which are too small by at most `error` x |a| |b|. If a pair could not beat its
// query's threshold even with that much added, it is dropped. The Rescorer computes the others with the same code that
// would fill the full matrix, so screening changes no bit of the result.
//
// No bound holds for a row or a query that is zero, infinite or NaN. Most of those pairs are known to lose, or to tie
// with k earlier ones, so they are dropped too.
#pragma once

#include "ops/distances/special.hpp"
#include "ops/search/rescorer.hpp"
#include "ops/search/selector.hpp"
#include "ops/search/signs.hpp"

namespace nk::search {

// The kernels to screen with, each null where it would not pay.
struct ScreeningKernels {
    ScreeningKernels() = default;
    ScreeningKernels(const dots::Product &exact, size_t queries, size_t k);

    const ProductKernel *bounds = nullptr; // from bytes: the fastest, but too loose for some data
    const ProductKernel *floats = nullptr; // f32 sums, for f64 values
};

// The pairs that a screen has seen so far, and what rescoring has cost as a number of pairs on the f32 engine.
struct Tally {
    size_t screened;
    size_t rescored;
};

class Screen final : public dots::Client {
  public:
    static size_t scratch_bytes(size_t block_rows, size_t depth);

    // `rescorer` computes `exact`, and its results reach `selector`.
    Screen(const dots::Product &exact, nk_metric_t metric, size_t block_rows, Byte *scratch, Rescorer &rescorer,
           Selector &selector);

    // Starts a sweep, here and in the selector. The following blocks of rows must lie within these queries.
    void start_sweep(Range queries);

    void open_rows(Range rows) override;
    [[nodiscard]] Area wanted(Area area) const override { return selector_.wanted(area); }
    void open_strip(const dots::Strip &strip) override;
    void finish(const dots::Strip &strip, Range rows, Grid dots) override;

    [[nodiscard]] Tally tally() const { return tally_; }

  private:
    struct Query {
        uint64_t limit;   // the selector's, from which the threshold and the demand were made
        double threshold; // NaN if any number would do
        size_t ties;      // how many of its tied lanes this sweep has rescored
    };

    void update_demand(size_t index, uint64_t limit);
    [[nodiscard]] Columns tied_lanes(double norm) const;
    Columns without_special_losers(size_t query, Columns lanes);

    const dots::Product &exact_;
    nk_metric_t metric_;
    double slack_;
    double error_;
    Rescorer &rescorer_;
    Selector &selector_;

    Range swept_; // the queries that norms_, queries_ and demands_ cover
    Range rows_;
    Mark *marks_;
    double *norms_;
    Query *queries_;
    Demand *demands_;
    SignScreen signs_;
    size_t mark_count_ = 0;
    bool has_marked_ties_ = false;
    Tally tally_ = {};
    distances::SpecialLanes special_;
    alignas(line_bytes) Byte lengths_[max_strip_columns * sizeof(float)] = {};
};

} // namespace nk::search
