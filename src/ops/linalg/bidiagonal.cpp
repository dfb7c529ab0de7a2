#include "ops/linalg/bidiagonal.hpp"

namespace nk::linalg {
namespace {

constexpr size_t panel_steps = blas::Algebra::most_dots / 2;
// Each span of rows has one partial sum, so the number of threads changes no bit. Within a span, a group of rows is
// small enough to stay in the cache between its two products.
constexpr size_t span_rows = 64;
constexpr size_t group_rows = 16;

// `dots` gets matrix x vector, for at most 2 x panel_steps rows.
Dense dots_into(const blas::Algebra &algebra, const Dense &matrix, const Dense &vector, const Dense &dots) {
    double sums[2 * panel_steps];
    algebra.dots(matrix, vector, sums);
    for (size_t row = 0; row < matrix.rows; ++row) algebra.set(dots, 0, row, sums[row]);
    return dots.part(0, 0, 1, matrix.rows);
}

Dense column_as_row(const Dense &matrix, size_t rows, size_t column) {
    return matrix.part(0, column, rows, 1).transposed();
}

} // namespace

Bidiagonal::Bidiagonal(Arena &arena, size_t count, size_t length)
    : diagonal(arena.array<double>(count)), above(arena.array<double>(count)), left_taus(arena.array<double>(count)),
      right_taus(arena.array<double>(count)), right_reflectors(arena.matrix(count, larger(count, 1) - 1)),
      weights_(arena.matrix(2 * panel_steps, count)), vectors_(arena.matrix(2 * panel_steps, length)),
      partial_sums_(arena.matrix(divide_up(count, span_rows), length)), dots_(arena.matrix(1, 2 * panel_steps)) {}

// Finds the step's left reflector v and appends it to vectors_. `owed` is how many rows of the two factors are in use.
void Bidiagonal::reflect_left(const blas::Algebra &algebra, const Dense &matrix, size_t step, size_t owed) const {
    const Dense row = matrix.row(step, step);
    algebra.multiply(-1, column_as_row(weights_, owed, step), vectors_.part(0, step, owed, row.columns), 1, row);
    left_taus[step] = make_reflector(algebra, row, epsilon_squared(algebra));
    diagonal[step] = algebra.get(row, 0, 0);
    algebra.copy(row, vectors_.part(owed, step, 1, row.columns));
    algebra.set(vectors_, owed, step, 1);
}

// The one pass over the trailing matrix, `rest`. It computes the weights of v, tau (rest v). Each weight also gives one
// element of the next right reflector u, up to a common factor. So its row is added to a partial sum of rest^T u at
// once, while it is still in the cache.
void Bidiagonal::pass(const blas::Algebra &algebra, const Dense &matrix, size_t step, size_t owed) const {
    const Dense rest = matrix.part(step + 1, step);
    const Dense vector = vectors_.part(owed, step, 1, rest.columns);
    const Dense earlier = weights_.part(0, step + 1, owed);
    const Dense weights = weights_.row(owed, step + 1);
    const Dense reflector = right_reflectors.row(step, step);
    algebra.multiply(-1, dots_into(algebra, vectors_.part(0, step, owed, rest.columns), vector, dots_), earlier, 0,
                     weights);
    algebra.multiply(-1, column_as_row(vectors_, owed, step), earlier, 0, reflector);

    const double tau = left_taus[step];
    const auto cycles = static_cast<double>(rest.columns * algebra.size) / 8;
    algebra.share(rest.rows, span_rows, cycles, [&](Range some) {
        for (size_t first = some.begin; first < some.end; first += group_rows) {
            const Dense group = rest.part(first, 0, group_rows);
            double dots[group_rows];
            algebra.dots(group, vector, dots);
            for (size_t row = 0; row < group.rows; ++row) {
                const double weight = tau * (dots[row] + algebra.get(weights, 0, first + row));
                algebra.set(weights, 0, first + row, weight);
                algebra.set(reflector, 0, first + row,
                            algebra.get(group, row, 0) + algebra.get(reflector, 0, first + row) - weight);
            }
            const Grid sums = partial_sums_.grid.at(first / span_rows, 0);
            algebra.kernels.multiply({.left = reflector.source().at(0, first),
                                      .right = group.source(),
                                      .target = sums,
                                      .rows = 1,
                                      .columns = group.columns,
                                      .depth = group.rows,
                                      .start = first % span_rows != 0 ? sums : Grid{}},
                                     algebra.kernels.strip_bytes);
        }
    });
}

// Adds the reflector u to the weights, and tau (rest^T u) to the vectors. Here `owed` includes v.
void Bidiagonal::reflect_right(const blas::Algebra &algebra, const Dense &matrix, size_t step, size_t owed) const {
    const Dense reflector = right_reflectors.row(step, step);
    const double first = algebra.get(reflector, 0, 0);
    const double tau = right_taus[step] = make_reflector(algebra, reflector, epsilon_squared(algebra));
    above[step] = algebra.get(reflector, 0, 0);
    const Dense weights = weights_.row(owed, step + 1);
    algebra.copy(reflector, weights);
    algebra.set(weights, 0, 0, 1);

    const Dense next = matrix.row(step + 1, step + 1);
    const Dense vector = vectors_.part(owed, step + 1, 1, next.columns);
    if (tau == 0) {
        algebra.clear(vector);
        return;
    }
    // The pass multiplied by the row r before it was reflected, and u = (r - above e0) / (first - above). So the
    // partial sums need the same correction.
    algebra.combine(-above[step], next, 0, vector);
    for (size_t span = 0; span * span_rows < reflector.columns; ++span)
        algebra.combine(1, partial_sums_.row(span, 1), 1, vector);
    algebra.multiply(-tau, dots_into(algebra, weights_.part(0, step + 1, owed), weights, dots_),
                     vectors_.part(0, step + 1, owed, next.columns), tau / (first - above[step]), vector);
}

void Bidiagonal::reduce(const blas::Algebra &algebra, const Dense &matrix) {
    size_t owed = 0;
    for (size_t step = 0; step < matrix.rows && !algebra.is_cancelled(); ++step) {
        reflect_left(algebra, matrix, step, owed);
        if (step + 1 == matrix.rows) return;
        pass(algebra, matrix, step, owed);
        reflect_right(algebra, matrix, step, owed + 1);
        owed += 2;
        if (owed != weights_.rows) continue;
        const Dense rest = matrix.part(step + 1, step + 1);
        algebra.multiply(-1, weights_.part(0, step + 1).transposed(), vectors_.part(0, step + 1, owed, rest.columns), 1,
                         rest);
        owed = 0;
    }
}

} // namespace nk::linalg
