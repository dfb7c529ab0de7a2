// The singular value decomposition of an upper bidiagonal matrix, by divide and conquer.
//
// Taking out the middle row leaves two smaller such matrices. In the basis of their singular vectors the whole is the
// matrix of secular.hpp, whose weights come from the halves' first and last elements. Those are followed apart from the
// vectors, so the values are the same with or without them. The vectors of the whole are a product with the halves'.
#pragma once

#include "ops/blas/algebra.hpp"
#include "ops/linalg/arena.hpp"
#include "ops/linalg/secular.hpp"

namespace nk::linalg {

class Divider {
  public:
    Divider(Arena &arena, size_t size, bool has_vectors);

    // `left` and `right` are square and get the vectors as rows, or are empty. `diagonal` gets the values, the largest
    // first.
    void decompose(const blas::Algebra &algebra, double *diagonal, const double *above, const Dense &left,
                   const Dense &right);

  private:
    // Which half's columns a vector reaches into.
    enum Reach : uint8_t { top, both, bottom };

    struct Vector {
        size_t row;
        double value;
        double weight;
        double first; // element of the right vector
        double last;
        Reach reach;
    };

    // Rows of the bidiagonal matrix. One that is not its end has a column more, and a last right vector without a
    // value.
    struct Node {
        Range rows;
        size_t middle;
        Range columns;
    };

    void solve(Range rows);
    double weigh(const Node &node);
    void rotate(const Node &node, Vector &kept, Vector &cleared, bool on_both_sides) const;
    size_t deflate(const Node &node);
    void solve_secular(size_t count);
    template <bool is_left>
    void fill_coefficients(size_t count, Vector *results) const;
    void combine(const Dense &vectors, const Node &node, Range columns, size_t count) const;

    const blas::Algebra *algebra_ = nullptr;
    const double *diagonal_ = nullptr;
    const double *above_ = nullptr;
    Dense left_;
    Dense right_;

    size_t size_;
    Vector *vectors_; // by row
    Vector *merged_;  // those of the secular equation by their poles, and then the others
    double *poles_;
    double *weights_;
    double *exact_weights_;
    Root *roots_;
    size_t *places_; // of the equation's vectors, when ordered by their reach
    size_t reach_ends_[3] = {};
    Dense coefficients_;
    Dense gathered_;
};

} // namespace nk::linalg
