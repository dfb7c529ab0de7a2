// Assignment: the search for one nearest row, of many f32 queries among few f32 rows. Those are called centroids here,
// since k-means and the coding of an index spend their time on this search.
//
// A general search keeps a shortlist for each query, which costs more than the arithmetic of a few short rows. Here the
// queries take the lanes instead, and a kernel (contract/assign.hpp) finds each one's best and second-best
// score. If those are further apart than rounding can explain, the winner is proven, and the kernel computes its
// value with the steps of the matrix calls. The other queries go through a general Scan, so no bit of a result changes.
#pragma once

#include "ops/search/centroids.hpp"
#include "ops/search/search.hpp"

namespace nk::search {

class Assigner {
  public:
    static bool suits(const Search &request, const Execution &execution);

    Assigner(const Search &request, const Execution &execution);

    [[nodiscard]] size_t bytes() const { return copy_.bytes() + work_.workers * work_.scratch_bytes; }

    // Copies the centroids. Returns false if their values rule this search out.
    [[nodiscard]] bool prepare(Byte *scratch);

    [[nodiscard]] Status run() const;

  private:
    void assign(Range queries, Worker &worker, int64_t *undecided, size_t &count) const;
    void search_generally(const int64_t *queries, size_t count, Worker &worker) const;

    const Search &request_;
    const Execution &execution_;
    Range queries_;
    size_t item_queries_;
    CentroidCopy copy_; // whose memory comes before the workers'
    Work work_;

    // Offsets into a worker's scratch, which starts with that of the Scan.
    size_t keeper_scratch_;
    size_t shortlist_scratch_;
    size_t plain_scratch_;
    size_t panel_scratch_;
};

} // namespace nk::search
