// The calls that rest on reflections: QR and the singular value decomposition. Both work on the transpose.
#include "ops/linalg/bidiagonal.hpp"
#include "ops/linalg/divide.hpp"
#include "ops/linalg/task.hpp"

#include <cmath>

namespace nk::linalg {
namespace {

// Multiplies by 2^exponent, in two steps since that number itself may be out of range.
void scale_exactly(const blas::Algebra &algebra, const Dense &matrix, int exponent) {
    for (const int step : {exponent / 2, exponent - exponent / 2})
        for (size_t row = 0; row < matrix.rows && step != 0 && algebra.carry_on(matrix.columns); ++row)
            algebra.combine(std::ldexp(1, step), matrix.row(row), 0, matrix.row(row));
}

// Copies the upper triangle of `source`, and makes the rest of `target` zero. It overwrites the lower one of `source`.
void store_triangle(const blas::Algebra &algebra, const Dense &source, const Dense &target) {
    constexpr size_t band_rows = 64;
    for (size_t row = 0; row < source.rows && algebra.carry_on(band_rows * source.columns); row += band_rows) {
        const Dense band = source.part(row, row, band_rows);
        algebra.clear_below_diagonal(band.part(0, 0, SIZE_MAX, band_rows));
        algebra.copy(band, target.part(row, row, band_rows));
        algebra.clear(target.part(row + band.rows, row, SIZE_MAX, band.rows));
    }
}

} // namespace

Outcome qr(const Task &task) {
    const size_t count = smaller(task.a.rows, task.a.columns);
    const Dense work = task.arena.matrix(task.a.columns, task.a.rows);
    auto *const taus = task.arena.array<double>(count);
    const Reflectors reflectors(task.arena, count, work.columns, work.rows);
    const Dense basis = task.arena.matrix(task.wants(0) ? count : 0, work.columns);
    if (task.algebra == nullptr) return {};
    const blas::Algebra &algebra = *task.algebra;
    const double largest = copy_and_measure(algebra, task.a.transposed(), work);
    if (std::isnan(largest)) return {NK_ERROR_NOT_FINITE};
    // Near the ends of the range, sums on the way would overflow or lose digits although the factors need not.
    const int exponent = largest != 0 && std::abs(std::ilogb(largest)) > (algebra.type == NK_TYPE_F32 ? 90 : 900)
                             ? std::ilogb(largest) / 2
                             : 0;
    scale_exactly(algebra, work, -exponent);
    reflectors.triangularize(algebra, work, taus);
    if (task.wants(0)) {
        algebra.set_identity(basis);
        reflectors.apply(algebra, work, taus, basis, true);
        algebra.copy_in_bands(basis.transposed(), task.results[0]);
    }
    if (!task.wants(1)) return {};
    const Dense lower = work.part(0, 0, work.rows, count);
    for (size_t row = 0; row < lower.rows && exponent != 0; ++row) {
        const Dense column = lower.part(row, 0, 1, row + 1);
        scale_exactly(algebra, column, exponent);
        if (std::isnan(algebra.largest_magnitude(column))) return {NK_ERROR_OVERFLOW, "r"};
    }
    store_triangle(algebra, lower.transposed(), task.results[1]);
    return {};
}

// A wide matrix is handled as the transpose of a tall one. One that is much taller than wide is first replaced by the R
// of its QR, since QR is all matrix products while half of the bidiagonal reduction is bound by memory.
Outcome svd(const Task &task) {
    const bool is_tall = task.a.rows >= task.a.columns;
    const Dense source = is_tall ? task.a.transposed() : task.a;
    const size_t count = source.rows;
    const bool starts_with_qr = source.columns > count + count / 3;
    const bool wants_left = task.wants(is_tall ? 0 : 2);
    const bool wants_right = task.wants(is_tall ? 2 : 0);
    const Dense work = task.arena.matrix(count, source.columns);
    const Dense reduced = starts_with_qr ? task.arena.matrix(count, count) : work;
    auto *const taus = task.arena.array<double>(count);
    const Reflectors reflectors(task.arena, count, work.columns, count);
    Bidiagonal bidiagonal(task.arena, count, reduced.columns);
    Divider divider(task.arena, count, wants_left || wants_right);
    const Dense left = task.arena.matrix(wants_left ? count : 0, work.columns);
    const Dense right = task.arena.matrix(wants_right ? count : 0, count);
    if (task.algebra == nullptr) return {};

    const blas::Algebra &algebra = *task.algebra;
    const double largest = copy_and_measure(algebra, source, work);
    if (std::isnan(largest)) return {NK_ERROR_NOT_FINITE};
    const int exponent = largest != 0 ? std::ilogb(largest) : 0;
    scale_exactly(algebra, work, -exponent);
    if (starts_with_qr) {
        reflectors.triangularize(algebra, work, taus);
        for (size_t row = 0; row < count && algebra.carry_on(count); ++row) {
            algebra.clear(reduced.row(row));
            algebra.copy(work.part(row, 0, 1, row + 1), reduced.row(row));
        }
    }
    bidiagonal.reduce(algebra, reduced);
    if (algebra.is_cancelled()) return {};
    for (size_t row = 0; row < left.rows && algebra.carry_on(left.columns - count); ++row)
        algebra.clear(left.row(row, count));
    divider.decompose(algebra, bidiagonal.diagonal, bidiagonal.above, left.part(0, 0, count, count), right);

    if (wants_left) {
        reflectors.apply(algebra, reduced, bidiagonal.left_taus, left.part(0, 0, count, reduced.columns), false);
        if (starts_with_qr) reflectors.apply(algebra, work, taus, left, false);
        algebra.copy_in_bands(left, is_tall ? task.results[0].transposed() : task.results[2]);
    }
    if (wants_right) {
        reflectors.apply(algebra, bidiagonal.right_reflectors, bidiagonal.right_taus, right.part(0, 1), false);
        algebra.copy_in_bands(right, is_tall ? task.results[2] : task.results[0].transposed());
    }
    if (!task.wants(1)) return {};
    for (size_t index = 0; index < count; ++index)
        algebra.set(task.results[1], 0, index, std::ldexp(bidiagonal.diagonal[index], exponent));
    return std::isinf(algebra.get(task.results[1], 0, 0)) ? Outcome{NK_ERROR_OVERFLOW, "s"} : Outcome{};
}

} // namespace nk::linalg
