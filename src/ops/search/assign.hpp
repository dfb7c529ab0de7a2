// Assignment: the search for one nearest row, of many f32 queries among few f32 rows. Those are called centroids here,
// since k-means and the coding of an index spend their time on this search.
//
// A general search keeps a shortlist for each query, which costs more than the arithmetic of a few short rows. Here the
// queries take the lanes instead, and a kernel (kernels/search/assignment.hpp) finds each one's best and second-best
// score in f32. If those are further apart than rounding can explain, the winner is proven, and the kernel computes its
// value with the steps of the matrix calls. The other queries go through a general Scan, so no bit of a result changes.
#pragma once

#include "contract/search.hpp"
#include "ops/search/search.hpp"

namespace nk::search {

class Assigner {
  public:
    static bool suits(const Search &request, const Execution &execution);

    Assigner(const Search &request, const Execution &execution);

    [[nodiscard]] size_t bytes() const { return shared_bytes_ + work_.workers * work_.scratch_bytes; }

    // Copies and measures the centroids. Returns false if one is too long or too short for the kernel's proof.
    [[nodiscard]] bool prepare(Byte *scratch);

    [[nodiscard]] Status run() const;

  private:
    void assign(Range queries, Worker &worker, int64_t *undecided, size_t &count) const;
    void search_generally(const int64_t *queries, size_t count, Worker &worker) const;

    const Search &request_;
    const Execution &execution_;
    Range queries_;
    size_t item_queries_;
    Centroids centroids_;
    Work work_;

    // Offsets into the memory that the workers share, which comes first.
    size_t directions_;
    size_t biases_;
    size_t numbers_;
    size_t norms_;
    size_t shared_bytes_;

    // Offsets into a worker's scratch, which starts with that of the Scan.
    size_t keeper_scratch_;
    size_t shortlist_scratch_;
    size_t plain_scratch_;
    size_t panel_scratch_;
};

} // namespace nk::search
