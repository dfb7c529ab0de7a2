#include "ops/linalg/triangular.hpp"

#include <cmath>
#include <cstring>

namespace nk::linalg {
namespace {

// Where to split a matrix: near the middle, at a multiple of 16 so that both halves stay aligned.
size_t half_of(size_t size) { return round_up(size / 2, panel_lanes); }

template <class Real>
size_t factor_small_cholesky(const Dense &matrix) {
    const auto row_at = [&](size_t row) { return reinterpret_cast<Real *>(matrix.at(row, 0)); };
    for (size_t step = 0; step < matrix.rows; ++step) {
        Real *const top = row_at(step);
        if (!(top[step] > 0) || std::isinf(top[step])) return step;
        const Real root = top[step] = std::sqrt(top[step]);
        for (size_t column = step + 1; column < matrix.rows; ++column) top[column] /= root;
        for (size_t row = step + 1; row < matrix.rows; ++row) {
            Real *__restrict const values = row_at(row);
            for (size_t column = row; column < matrix.rows; ++column) values[column] -= top[row] * top[column];
        }
    }
    return matrix.rows;
}

} // namespace

void substitute(const blas::Algebra &algebra, const Triangle &triangle, const Dense &sides, size_t most_unsplit) {
    const Dense &matrix = triangle.matrix;
    const size_t size = matrix.rows;
    if (sides.empty()) return;
    if (size <= most_unsplit) {
        ConstGrid lower = matrix.source();
        Grid rows = sides.grid;
        if (triangle.is_upper) { // read backwards, it is lower
            lower = {matrix.at(size - 1, size - 1), -lower.row_stride, -lower.column_stride};
            rows = {sides.at(size - 1, 0), -rows.row_stride, rows.column_stride};
        }
        const size_t strip_columns = algebra.kernels.strip_bytes / algebra.size;
        algebra.share(sides.columns, strip_columns, blas::product_cycles(algebra.type, size, 1, size), [&](Range some) {
            algebra.linalg.substitute(lower, size, triangle.has_unit_diagonal, rows.at(0, some.begin), some.size());
        });
        return;
    }
    Range first{0, half_of(size)};
    Range second{first.end, size};
    if (triangle.is_upper) std::swap(first, second);
    const auto block = [&](Range rows, Range columns) {
        return matrix.part(rows.begin, columns.begin, rows.size(), columns.size());
    };
    const auto sides_of = [&](Range rows) { return sides.part(rows.begin, 0, rows.size()); };
    const auto solve = [&](Range rows) {
        substitute(algebra, {block(rows, rows), triangle.is_upper, triangle.has_unit_diagonal}, sides_of(rows),
                   most_unsplit);
    };
    solve(first);
    algebra.multiply(-1, block(second, first), sides_of(first), 1, sides_of(second));
    solve(second);
}

size_t factor_cholesky(const blas::Algebra &algebra, const Dense &matrix) {
    if (matrix.rows <= panel_lanes)
        return algebra.type == NK_TYPE_F32 ? factor_small_cholesky<float>(matrix)
                                           : factor_small_cholesky<double>(matrix);
    const size_t half = half_of(matrix.rows);
    const Dense corner = matrix.part(0, 0, half, half);
    if (const size_t done = factor_cholesky(algebra, corner); done != half || algebra.is_cancelled()) return done;
    const Dense edge = matrix.part(0, half, half);
    substitute(algebra, {corner.transposed()}, edge);
    algebra.multiply(-1, edge.transposed(), edge, 1, matrix.part(half, half), true);
    return half + factor_cholesky(algebra, matrix.part(half, half));
}

// Whole rows are exchanged at once, so no pivot is left to apply later.
size_t Lu::eliminate(const blas::Algebra &algebra, Range columns) {
    const Dense tall = matrix.part(columns.begin, columns.begin, SIZE_MAX, columns.size());
    const Dense wide = panel.part(0, 0, tall.columns, tall.rows);
    const size_t last_granule = round_down((tall.rows - 1) * algebra.size, pivot_panel_granule);
    for (size_t row = 0; row < wide.rows; ++row) std::memset(wide.at(row, 0) + last_granule, 0, pivot_panel_granule);
    algebra.copy(tall.transposed(), wide);
    const size_t done =
        algebra.linalg.eliminate(wide.grid, wide.rows, wide.columns, pivots + columns.begin, failed_pivot);
    if (done != columns.size()) return columns.begin + done;
    for (size_t row = columns.begin; row < columns.end; ++row)
        if (pivots[row] += columns.begin; pivots[row] != row)
            algebra.kernels.exchange(matrix.at(row, 0), matrix.at(pivots[row], 0), matrix.columns);
    algebra.copy(wide.transposed(), tall);
    return columns.end;
}

size_t Lu::factor(const blas::Algebra &algebra, Range columns) {
    if (columns.empty()) return columns.end;
    if (columns.size() <= widest_pivot_panel) return eliminate(algebra, columns);
    const size_t half = half_of(columns.size());
    const size_t middle = columns.begin + half;
    if (const size_t done = factor(algebra, {columns.begin, middle}); done != middle || algebra.is_cancelled())
        return done;
    const Dense block = matrix.part(columns.begin, columns.begin, SIZE_MAX, columns.size());
    const Dense edge = block.part(0, half, half);
    substitute(algebra, {block.part(0, 0, half, half), false, true}, edge);
    algebra.multiply(-1, block.part(half, 0, SIZE_MAX, half), edge, 1, block.part(half, half));
    return factor(algebra, {middle, columns.end});
}

} // namespace nk::linalg
