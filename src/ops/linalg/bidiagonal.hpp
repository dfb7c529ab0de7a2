// Reduces a tall matrix to an upper bidiagonal one, by reflections from both sides. As in reflectors.hpp, it comes
// transposed.
//
// Within a panel the rest of the matrix is only read, and what the reflections owe it is kept as two thin factors,
// whose product is taken off at the end. Each step needs the rest times a vector on either side, and gets both from one
// pass.
#pragma once

#include "ops/linalg/reflectors.hpp"

namespace nk::linalg {

class Bidiagonal {
  public:
    Bidiagonal(Arena &arena, size_t count, size_t length);

    // The matrix, whose largest element is about 1, gets the left reflectors.
    void reduce(const blas::Algebra &algebra, const Dense &matrix);

    double *diagonal;
    double *above; // the diagonal's neighbours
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
