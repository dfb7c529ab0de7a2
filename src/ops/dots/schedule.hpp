// Joins a product's plan to a partition of its results, and runs a driver on each item.
#pragma once

#include "ops/dots/driver.hpp"

namespace nk::dots {

// The results that a call, or one part of it, computes.
struct Region : Area {
    bool upper = false; // whether only the upper triangle is wanted, with the diagonal

    // This part's share. It depends on the shape alone, so parts with different executors still fit together.
    [[nodiscard]] Region share(const Execution &execution) const;
};

// What the partition needs to know about a product that follows this plan.
Workload workload_of(const Product &product, const Plan &plan, const Area &area);

class Schedule {
  public:
    Schedule(const Product &product, const Region &region, const Execution &execution);

    [[nodiscard]] const Plan &plan() const { return plan_; }

    // With room for `client_bytes` after the driver's scratch.
    [[nodiscard]] Work work(size_t client_bytes = 0) const {
        return partition_.work(plan_.scratch_bytes + client_bytes);
    }

    // Claims and computes items until none is left. `rows` are those of the region, or another range that is no longer,
    // such as a later batch of queries.
    void drive(Worker &worker, Client &client, Range rows) const;

    // Claims one item as `drive` does, for a caller that has drivers of its own. Returns false if none is left.
    bool next(Worker &worker, Range rows, Area &area) const;

  private:
    const Product &product_;
    Region region_;
    Plan plan_;
    Partition partition_;
};

} // namespace nk::dots
