// The driver's client that lets an exact search run at the speed of a narrower engine.
//
// It receives approximate dot products, which are too small by at most `error` x |a| |b|. If a pair could not beat its
// query's threshold even with that much added, it is dropped. The Rescorer computes the others with the same code that
// would fill the full matrix, so screening changes no bit of the result.
#pragma once

#include "ops/search/rescorer.hpp"
#include "ops/search/selector.hpp"

namespace nk::search {

// The kernels to screen with, each null where it would not pay. `columns` is how many one worker meets.
struct ScreeningKernels {
    ScreeningKernels(const dots::Product &exact, size_t queries, size_t columns, size_t k);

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
    static size_t scratch_bytes(size_t block_rows);

    // `rescorer` computes `exact`, and its results reach `selector`.
    Screen(const dots::Product &exact, nk_metric_t metric, size_t block_rows, Byte *scratch, Rescorer &rescorer,
           const Selector &selector);

    void open_rows(Range rows) override;
    [[nodiscard]] Area wanted(Area area) const override { return selector_.wanted(area); }
    void open_strip(const dots::Strip &strip) override;
    void finish(const dots::Strip &strip, Range rows, Grid dots) override;

    [[nodiscard]] Tally tally() const { return {.screened = pairs_, .rescored = rescorer_.cost()}; }

  private:
    void update_demand(size_t query);

    const dots::Product &exact_;
    nk_metric_t metric_;
    double slack_;
    double error_;
    Rescorer &rescorer_;
    const Selector &selector_;

    Range measured_; // the queries that norms_ and demands_ cover
    Range rows_;
    Mark *marks_;
    double *norms_;
    Demand *demands_;
    size_t mark_count_ = 0;
    size_t pairs_ = 0;
    alignas(line_bytes) Byte lengths_[max_strip_columns * sizeof(float)] = {};
};

} // namespace nk::search
