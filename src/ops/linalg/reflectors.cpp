#include "ops/linalg/reflectors.hpp"

#include "ops/linalg/triangular.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace nk::linalg {
namespace {

constexpr size_t smallest_block = 8;

// The reflectors in one block. Forming T takes about block / count of the whole time, so few reflectors get small
// blocks.
size_t block_for(size_t count) { return smaller(count, count < 64 ? smallest_block : count < 512 ? 32 : 64); }

// target = left right, for a depth as long as the reflectors. One running sum would lose digits, so pieces of 256 are
// added into spans, and the spans into the target.
void multiply_long(const blas::Algebra &algebra, const Dense &left, const Dense &right, const Dense &target,
                   const Dense &spare, bool upper) {
    constexpr size_t piece = 256;
    const size_t span = piece * larger(16, static_cast<size_t>(std::sqrt(divide_up(left.columns, piece))));
    if (upper) algebra.clear(target);
    if (upper) algebra.clear(spare);
    for (size_t first = 0; first < left.columns; first += piece) {
        algebra.multiply(1, left.part(0, first, SIZE_MAX, piece), right.part(first, 0), first % span != 0 ? 1 : 0,
                         first < span ? target : spare, upper);
        if (first >= span && ((first + piece) % span == 0 || first + piece >= left.columns))
            algebra.combine(1, spare, 1, target);
    }
}

} // namespace

double epsilon_squared(const blas::Algebra &algebra) {
    return algebra.type == NK_TYPE_F32 ? double{FLT_EPSILON} * FLT_EPSILON : DBL_EPSILON * DBL_EPSILON;
}

double make_reflector(const blas::Algebra &algebra, const Dense &row, double negligible) {
    const Dense rest = row.part(0, 1);
    const auto sum_squares = [&] {
        double sum = 0;
        algebra.dots(rest, rest, &sum);
        return sum;
    };
    double squares = sum_squares();
    double first = algebra.get(row, 0, 0);
    double scale = 1;
    // Within this range, any square that underflows is below the last place of the total.
    const bool is_single = algebra.type == NK_TYPE_F32;
    const double range = is_single ? 0x1p70 : 0x1p900;
    if (const double total = squares + first * first; !(total > 1 / range && total < range)) {
        const double largest = algebra.largest_magnitude(row);
        if (!(largest > 0)) return 0;
        const int limit = is_single ? 126 : 1022;
        scale = std::ldexp(1, -std::clamp(std::ilogb(largest), -limit, limit));
        algebra.combine(scale, rest, 0, rest);
        first *= scale;
        squares = sum_squares();
    }
    if (std::sqrt(squares) <= negligible * scale) return 0;
    const double remains = -std::copysign(std::sqrt(squares + first * first), first);
    algebra.combine(1 / (first - remains), rest, 0, rest);
    algebra.set(row, 0, 0, remains / scale);
    return (remains - first) / remains;
}

Reflectors::Reflectors(Arena &arena, size_t count, size_t length, size_t targets)
    : block_(block_for(count)), rows_(arena.matrix(block_, length)), columns_(arena.matrix(length, block_)),
      inverse_(arena.matrix(block_, block_)), triangle_(arena.matrix(block_, block_)),
      products_(arena.matrix(targets, block_)), weights_(arena.matrix(targets, block_)) {}

// T is the inverse of the triangle that has V^T V above its diagonal and 1 / tau on it. A reflector that does nothing
// gets a v of zero.
void Reflectors::apply_block(const blas::Algebra &algebra, const Dense &reflectors, const double *taus, bool transposes,
                             const Dense &target) const {
    if (target.empty()) return;
    const size_t count = reflectors.rows;
    const Dense rows = rows_.part(0, 0, count, reflectors.columns);
    const Dense columns = columns_.part(0, 0, reflectors.columns, count);
    algebra.copy_in_bands(reflectors, rows);
    for (size_t row = 0; row < count; ++row) {
        algebra.clear(rows.part(row, 0, 1, taus[row] != 0 ? row : SIZE_MAX));
        if (taus[row] != 0) algebra.set(rows, row, row, 1);
    }
    algebra.copy_in_bands(rows.transposed(), columns);
    if (algebra.is_cancelled()) return;

    const Triangle inverse{inverse_.part(0, 0, count, count), true};
    const Dense triangle = triangle_.part(0, 0, count, count);
    multiply_long(algebra, rows, columns, inverse.matrix, triangle, true);
    for (size_t row = 0; row < count; ++row) algebra.set(inverse.matrix, row, row, taus[row] != 0 ? 1 / taus[row] : 1);
    algebra.set_identity(triangle);
    substitute(algebra, transposes ? inverse : inverse.transposed(), triangle);

    const Dense products = products_.part(0, 0, target.rows, count);
    const Dense weights = weights_.part(0, 0, target.rows, count);
    multiply_long(algebra, target, columns, products, weights, false);
    algebra.multiply(1, products, triangle, 0, weights);
    algebra.multiply(-1, weights, rows, 1, target);
}

void Reflectors::triangularize_one_by_one(const blas::Algebra &algebra, const Dense &matrix, double *taus) const {
    for (size_t step = 0; step < matrix.rows && algebra.carry_on((matrix.rows - step) * matrix.columns); ++step) {
        const Dense vector = matrix.row(step, step);
        const Dense rest = matrix.part(step + 1, step);
        taus[step] = make_reflector(algebra, vector, taus[step]);
        if (taus[step] == 0) continue;
        const double remains = algebra.get(vector, 0, 0);
        algebra.set(vector, 0, 0, 1);
        double dots[smallest_block];
        algebra.dots(rest, vector, dots);
        for (size_t row = 0; row < rest.rows; ++row) algebra.combine(-taus[step] * dots[row], vector, 1, rest.row(row));
        algebra.set(vector, 0, 0, remains);
    }
}

void Reflectors::triangularize(const blas::Algebra &algebra, const Dense &matrix, double *taus, size_t block) const {
    const size_t count = smaller(matrix.rows, matrix.columns);
    for (size_t first = 0; first < count && !algebra.is_cancelled(); first += block) {
        const Dense panel = matrix.part(first, first, smaller(block, count - first));
        if (block <= smallest_block)
            triangularize_one_by_one(algebra, panel, taus + first);
        else
            triangularize(algebra, panel, taus + first, block > 32 ? 32 : smallest_block);
        apply_block(algebra, panel, taus + first, true, matrix.part(first + panel.rows, first));
    }
}

// Until a row is reflected, its entry of `taus` holds the norm that is negligible in it.
void Reflectors::triangularize(const blas::Algebra &algebra, const Dense &matrix, double *taus) const {
    for (size_t row = 0; row < smaller(matrix.rows, matrix.columns) && algebra.carry_on(matrix.columns); ++row)
        taus[row] = epsilon_squared(algebra) * algebra.largest_magnitude(matrix.row(row));
    triangularize(algebra, matrix, taus, block_);
}

void Reflectors::apply(const blas::Algebra &algebra, const Dense &reflectors, const double *taus, const Dense &target,
                       bool is_identity) const {
    const size_t count = smaller(reflectors.rows, reflectors.columns);
    for (size_t end = count; end != 0 && !algebra.is_cancelled();) {
        const size_t first = round_down(end - 1, block_);
        apply_block(algebra, reflectors.part(first, first, end - first), taus + first, false,
                    target.part(is_identity ? first : 0, first));
        end = first;
    }
}

} // namespace nk::linalg
