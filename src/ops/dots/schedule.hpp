// Cuts a product's results into items for workers: blocks of rows, and within each, ranges of columns.
#pragma once

#include "ops/dots/driver.hpp"
#include "runtime/work.hpp"

namespace nk {

// A few milliseconds: how often progress is reported, and the most that one worker finishes after the others.
inline constexpr double longest_item_cycles = 1 << 24;
// Preparing left rows costs about as much as multiplying them by 30 columns.
inline constexpr size_t columns_worth_preparing = 1024;

// The most rows of a block. Where columns are too few to go round, workers get rows of their own.
size_t rows_to_plan(const Area &region, size_t workers);

// The results that a call, or one part of it, computes.
struct Region : Area {
    bool upper = false; // only from the diagonal on

    // This part's share. It depends on the shape alone, so parts with different executors still fit together.
    [[nodiscard]] Region share(const Execution &execution) const;
};

class Schedule {
  public:
    Schedule(const Product &product, const Region &region, const Execution &execution);

    [[nodiscard]] const Plan &plan() const { return plan_; }

    // With room for `client_bytes` after the driver's scratch.
    [[nodiscard]] Work work(size_t client_bytes = 0) const {
        return {row_blocks_ * column_blocks_, smaller(workers_, row_blocks_ * column_blocks_),
                plan_.scratch_bytes + client_bytes};
    }

    // Runs items until the worker gets no more. `rows` are the region's, or at most as many others.
    void drive(Worker &worker, Client &client, Range rows) const;

    // Takes the worker's next item among such rows, for a caller with drivers of its own.
    bool next(Worker &worker, Range rows, Area &area) const;

  private:
    const Product &product_;
    Region region_;
    size_t workers_;
    Plan plan_;
    size_t row_blocks_;
    size_t column_blocks_ = 1;
};

} // namespace nk
