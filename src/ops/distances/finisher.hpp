// The driver's client that turns each finished tile of dot products into distances, and hands it to another client.
#pragma once

#include "ops/distances/repair.hpp"

#include <optional>

namespace nk::distances {

// Finish::cancellation for rows of this depth.
double cancellation_share(size_t depth, bool in_f64);

// What the workers of one call share.
struct FinisherPlan {
    // For blocks of up to `block_rows` rows.
    FinisherPlan(const dots::Product &product, nk_metric_t wanted, size_t block_rows);

    nk_metric_t metric;
    const FinishKernel *kernel = nullptr;         // null for plain dot products
    void (*to_f32)(const TileValues &) = nullptr; // for integer dot products that the kernel takes as floats
    size_t term_bytes;
    double cancellation = 0;
    std::optional<RepairPlan> repair; // absent where every result is exact

    size_t norms = 0;
    size_t terms = 0;
    size_t repair_scratch = 0;
    size_t scratch_bytes = 0;
};

// The squared norms of a strip's lanes.
void strip_norms(const dots::Product &product, const dots::Strip &strip, double *norms);

class Finisher final : public dots::Client {
  public:
    Finisher(const dots::Product &product, const FinisherPlan &plan, Byte *scratch, Worker &worker, dots::Client &next);

    // The client to give to the driver: this one, or the next if dot products need no finishing.
    Client &front() { return plan_.kernel != nullptr ? *this : next_; }

    void open_rows(Range rows) override;
    [[nodiscard]] Area wanted(Area area) const override { return next_.wanted(area); }
    void open_strip(const dots::Strip &strip) override;
    [[nodiscard]] Grid destination(const dots::Strip &strip, Range rows) const override {
        return next_.destination(strip, rows);
    }
    void adjust(const dots::Strip &strip, Range rows, Grid values) override;
    void finish(const dots::Strip &strip, Range rows, Grid sums) override;

  private:
    Columns clear_diagonal(const dots::Strip &strip, Range rows, Grid values, Columns *doubtful) const;

    const dots::Product &product_;
    const FinisherPlan &plan_;
    dots::Client &next_;
    std::optional<Repair> repair_;

    Range rows_;
    double *row_norms_;
    Byte *row_terms_;
    alignas(line_bytes) double column_norms_[max_strip_columns];
    alignas(line_bytes) Byte column_terms_[max_strip_columns * sizeof(double)];
};

} // namespace nk::distances
