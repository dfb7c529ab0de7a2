// Computes exactly the pairs that a screen could not drop, while their strip is still in cache.
//
// Each strip leaves a few scattered queries. A tile of one query would wait out the latency of each multiply-add, so
// the queries are gathered into full tiles.
#pragma once

#include "ops/dots/driver.hpp"

namespace nk::search {

// The lanes of a strip that one query needs.
struct Mark {
    size_t query;
    Columns lanes;
};

class Rescorer final : private dots::Client {
  public:
    // `plan` is for a tile's rows of `exact`, and `next` takes the results.
    Rescorer(const dots::Product &exact, const dots::Plan &plan, Byte *scratch, Worker &worker, dots::Client &next);

    // Announces the queries that the following marks belong to.
    void open_queries(Range queries) { next_.open_rows(queries); }

    // Returns what that cost, as a number of pairs on the f32 engine.
    size_t rescore(const dots::Strip &strip, std::span<const Mark> marks);

  private:
    size_t rescore_tile(const dots::Strip &strip, size_t count, Columns lanes);
    void open_strip(const dots::Strip &strip) override { next_.open_strip(strip); }
    void finish(const dots::Strip &strip, Range rows, Grid sums) override;

    int64_t ids_[max_tile_rows] = {};
    Matrix queries_;
    dots::Product product_;
    const dots::Plan &plan_;
    Byte *scratch_;
    Worker &worker_;
    dots::Client &next_;
};

} // namespace nk::search
