// The driver's client that lets a search with f64 values run at the speed of a narrower engine.
//
// An approximate dot product is within `error` x |a| |b| of the true one. Where even that much more could not beat a
// query's threshold, the pair is dropped. The others are computed exactly, while their panel is still in cache, by the
// same code that would fill the full matrix: screening changes no bit of the result.
#pragma once

#include "ops/search/selector.hpp"

namespace nk {

// The kernel to screen with, or null where screening would not pay. `columns` is how many one worker meets.
const ProductKernel *screening_kernel(const Product &exact, size_t queries, size_t columns, size_t k);

class Screen final : public Client {
  public:
    static size_t scratch_bytes(size_t block_rows);

    // `exact` computes pairs again for `rescored`, which passes them on to `selector`.
    Screen(const Product &approximate, nk_metric_t metric, size_t block_rows, Byte *scratch, Driver &exact,
           Client &rescored, const Selector &selector);

    void open_rows(Range rows) override;
    [[nodiscard]] Area wanted(Area area) const override { return selector_.wanted(area); }
    void open_strip(const Strip &strip) override;
    void finish(const Strip &strip, Range rows, Grid dots) override;

  private:
    void update_demands(Range rows);

    const Product &product_;
    nk_metric_t metric_;
    double error_;
    Driver &exact_;
    Client &rescored_;
    const Selector &selector_;

    Range rows_;
    double *norms_;
    Demand *demands_;
    alignas(line_bytes) Byte lengths_[max_strip_columns * sizeof(float)] = {};
};

} // namespace nk
