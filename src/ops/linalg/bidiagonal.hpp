// Reduces a tall matrix to an upper bidiagonal one, by reflections from both sides. As in reflectors.hpp, it comes
// transposed.
//
// As in LAPACK's labrd, a panel of steps only reads the trailing matrix. The updates that it owes are kept as two thin
// factors, whose product is subtracted when the panel ends. Each step needs the trailing matrix times a vector from
// either side, and gets both products from one pass over it.
#pragma once

#include "ops/linalg/reflectors.hpp"

namespace nk::linalg {

class Bidiagonal {
  public:
    Bidiagonal(Arena &arena, size_t count, size_t length);

    // Overwrites the matrix with the left reflectors. It must be scaled so that its largest element is about 1.
    void reduce(const blas::Algebra &algebra, const Dense &matrix);

    double *diagonal;
    double *above; // the superdiagonal
    double *left_taus;
    double *right_taus;
    Dense right_reflectors; // they leave element 0 of a vector alone, so column j here is element j + 1

  private:
    void reflect_left(const blas::Algebra &algebra, const Dense &matrix, size_t step, size_t owed) const;
    void pass(const blas::Algebra &algebra, const Dense &matrix, size_t step, size_t owed) const;
    void reflect_right(const blas::Algebra &algebra, const Dense &matrix, size_t step, size_t owed) const;

    // The true matrix is the stored one less weights_^T vectors_. Each step adds two rows to both.
    Dense weights_;
    Dense vectors_;
    Dense partial_sums_;
    Dense dots_;
};

} // namespace nk::linalg
