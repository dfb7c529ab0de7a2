// Triangular solves, and the LU and Cholesky factorizations. Each halves its matrix until a kernel can take the rest,
// so nearly all their work is products. What they change has plain rows.
#pragma once

#include "ops/blas/algebra.hpp"
#include "ops/linalg/arena.hpp"

namespace nk::linalg {

struct Triangle {
    Dense matrix; // of any strides
    bool is_upper = false;
    bool has_unit_diagonal = false;

    [[nodiscard]] Triangle transposed() const { return {matrix.transposed(), !is_upper, has_unit_diagonal}; }
};

// Solves triangle x = sides in place. The kernel takes triangles of up to `most_unsplit` rows, so that number affects
// the last bits. The default suits any strides: a larger triangle that is read along its columns would thrash the
// cache.
void substitute(const blas::Algebra &algebra, const Triangle &triangle, const Dense &sides, size_t most_unsplit = 128);

// Turns the upper triangle of a symmetric matrix into U, where U^T U is the matrix, and spoils the lower one. Returns
// the first pivot that is not finite and above zero, or the size.
size_t factor_cholesky(const blas::Algebra &algebra, const Dense &matrix);

struct Lu {
    Dense matrix;
    size_t *pivots;
    Dense panel;             // a few columns, as rows
    double failed_pivot = 0; // zero, or NaN after an overflow

    Lu(Arena &arena, size_t size)
        : matrix(arena.matrix(size, size)), pivots(arena.array<size_t>(size)),
          panel(arena.matrix(widest_pivot_panel, size, pivot_panel_granule)) {}

    // Returns the first pivot that fails, or the size.
    size_t factor(const blas::Algebra &algebra) { return factor(algebra, {0, matrix.rows}); }

  private:
    size_t factor(const blas::Algebra &algebra, Range columns);
    size_t eliminate(const blas::Algebra &algebra, Range columns);
};

} // namespace nk::linalg
