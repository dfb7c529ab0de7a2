// The singular value decomposition of an upper bidiagonal matrix, by divide and conquer.
//
// Taking out the middle row leaves two smaller bidiagonal matrices. In the basis of their singular vectors, the whole
// is the matrix of secular.hpp, whose weights come from the first and last elements of the halves' right vectors. Those
// elements are tracked on their own, so the singular values are the same whether or not vectors are wanted. The vectors
// of the whole are the secular matrix's vectors times those of the halves.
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
        double first; // the first and the last element of the right singular vector
        double last;
        Reach reach;
    };

    // A subproblem: some rows of the bidiagonal matrix. Unless it ends the matrix, it has one more column than rows,
    // and so one right vector without a singular value.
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
    Vector *merged_;  // the secular equation's vectors in the order of their poles, then the deflated ones
    double *poles_;
    double *weights_;
    double *exact_weights_;
    Root *roots_;
    size_t *places_; // the position of each of the equation's vectors, when they are ordered by reach
    size_t reach_ends_[3] = {};
    Dense coefficients_;
    Dense gathered_;
};

} // namespace nk::linalg
