// Screens the dot products of rows that hold infinities, which no bound covers.
//
// Such a dot product is -infinity or NaN, and so beats no number, unless every infinity in the row meets an element of
// its own sign in the query. Bit masks of the signs answer that for 64 elements at a time.
#pragma once

#include "ops/dots/driver.hpp"

namespace nk::search {

class SignScreen {
  public:
    static size_t scratch_bytes(size_t block_rows, size_t depth);

    SignScreen(const dots::Product &product, Byte *scratch);

    // Reads the infinite `lanes` of a strip, and the queries unless they are those of the last call.
    void open_strip(Range queries, const dots::Strip &strip, Columns lanes);

    // Those of the infinite `lanes` whose dot product with the query cannot be +infinity.
    [[nodiscard]] Columns losers(size_t query, Columns lanes) const;

  private:
    template <class Visit>
    void for_words(const Matrix &matrix, size_t row, const Visit &visit) const;

    const dots::Product &product_;
    size_t words_;       // in one mask
    Columns *rising_;    // for each lane, a mask of its elements that are +infinity
    Columns *falling_;   // likewise for -infinity
    Columns *negatives_; // for each query, a mask of its negative elements
    Range queries_;
};

} // namespace nk::search
