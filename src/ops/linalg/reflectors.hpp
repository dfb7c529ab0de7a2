// Householder reflections, I - tau v v^T, and the QR factorization that is made of them.
//
// Everything here is transposed, so that a column of the mathematics is a plain row. Row i of a set of reflectors holds
// its v after the diagonal; the leading 1 is implied.
#pragma once

#include "ops/blas/algebra.hpp"
#include "ops/linalg/arena.hpp"

namespace nk::linalg {

// Finds the reflection that clears all of a row but its first element, and returns tau. The row is overwritten by its
// new first element, followed by v. If the other elements' norm is at most `negligible`, tau is 0 and nothing is
// reflected.
double make_reflector(const blas::Algebra &algebra, const Dense &row, double negligible);

// The square of the type's epsilon: a fraction so far below the rounding errors that it can be neglected. Reflecting
// anything smaller would only lead into slow subnormal numbers.
double epsilon_squared(const blas::Algebra &algebra);

// Applies reflectors in blocks, I - V T V^T, which makes the work two products.
class Reflectors {
  public:
    // For at most `count` reflectors of this length, applied to at most `targets` rows.
    Reflectors(Arena &arena, size_t count, size_t length, size_t targets);

    // QR: the matrix gets R^T up to its diagonal, and reflectors after it.
    void triangularize(const blas::Algebra &algebra, const Dense &matrix, double *taus) const;

    // Multiplies each row of `target` by Q. If the target starts as the identity, that takes a third less work.
    void apply(const blas::Algebra &algebra, const Dense &reflectors, const double *taus, const Dense &target,
               bool is_identity) const;

  private:
    void triangularize(const blas::Algebra &algebra, const Dense &matrix, double *taus, size_t block) const;
    void triangularize_one_by_one(const blas::Algebra &algebra, const Dense &matrix, double *taus) const;
    void apply_block(const blas::Algebra &algebra, const Dense &reflectors, const double *taus, bool transposes,
                     const Dense &target) const;

    size_t block_;
    Dense rows_;    // V^T, with its ones and zeros
    Dense columns_; // V
    Dense inverse_; // of T
    Dense triangle_;
    Dense products_;
    Dense weights_;
};

} // namespace nk::linalg
