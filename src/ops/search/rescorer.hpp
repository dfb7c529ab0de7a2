// Computes exactly the pairs that a screen could not drop, while their strip is still in cache.
//
// Each strip leaves a few scattered queries. A tile of one query would wait out the latency of each multiply-add, so
// the queries are gathered into full tiles, both for their dot products and for any repairs of their distances.
#pragma once

#include "ops/distances/finisher.hpp"

namespace nk::search {

// The lanes of a strip that one query needs.
struct Mark {
    size_t query;
    Columns lanes;
};

// What the workers of one search share. Its scratch is the driver's, and then the finisher's.
struct RescoringPlan {
    RescoringPlan(const dots::Product &exact, nk_metric_t metric)
        : driver(exact, max_tile_rows, max_strip_columns), finisher(exact, metric, max_tile_rows) {}

    [[nodiscard]] size_t scratch_bytes() const { return driver.scratch_bytes + finisher.scratch_bytes; }

    dots::Plan driver;
    distances::FinisherPlan finisher;
};

class Rescorer final : private dots::Client {
  public:
    // `next` takes the values of the metric.
    Rescorer(const dots::Product &exact, const RescoringPlan &plan, Byte *scratch, Worker &worker, dots::Client &next);

    // Announces the squared norms of the queries that the following marks belong to, from query `first` on.
    void use_norms(const double *norms, size_t first) {
        all_queries_.norms = norms;
        all_queries_.first_measured = first;
    }

    // Returns what that cost, as a number of pairs on the f32 engine.
    size_t rescore(const dots::Strip &strip, std::span<const Mark> marks);

  private:
    [[nodiscard]] size_t width_for(std::span<const Mark> marks) const;
    size_t rescore_tile(const dots::Strip &strip, size_t count, Columns lanes, size_t width);
    void finish(const dots::Strip &strip, Range rows, Grid values) override;

    int64_t ids_[max_tile_rows] = {};
    Matrix all_queries_;
    Matrix queries_;
    dots::Product product_;
    const RescoringPlan &plan_;
    Byte *scratch_;
    Worker &worker_;
    dots::Client &next_;
};

} // namespace nk::search
