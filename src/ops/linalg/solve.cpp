// The calls that rest on triangular factors.
#include "ops/linalg/task.hpp"
#include "ops/linalg/triangular.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nk::linalg {
namespace {

Outcome load_and_factor(const Task &task, Lu &lu) {
    if (std::isnan(copy_and_measure(*task.algebra, task.a, lu.matrix))) return {NK_ERROR_NOT_FINITE};
    const size_t done = lu.factor(*task.algebra);
    if (done == lu.matrix.rows) return {};
    return lu.failed_pivot == 0 ? Outcome{NK_ERROR_SINGULAR, nullptr, done}
                                : Outcome{NK_ERROR_OVERFLOW, "the LU factors"};
}

Outcome load_sides(const Task &task, const Dense &sides) {
    return std::isnan(copy_and_measure(*task.algebra, task.b, sides)) ? Outcome{NK_ERROR_NOT_FINITE, "b"} : Outcome{};
}

bool is_finite(const blas::Algebra &algebra, std::initializer_list<Triangle> triangles) {
    for (const Triangle &triangle : triangles) {
        const Dense lower = triangle.is_upper ? triangle.matrix.transposed() : triangle.matrix;
        for (size_t row = 0; row < lower.rows && algebra.carry_on(row); ++row)
            if (std::isnan(
                    algebra.largest_magnitude(lower.part(row, 0, 1, triangle.has_unit_diagonal ? row : row + 1))))
                return false;
    }
    return true;
}

// Checks only the diagonal. An infinity or a NaN elsewhere shows in the solution, so the whole triangle is examined
// only after a failure.
Outcome check_diagonal(const blas::Algebra &algebra, std::initializer_list<Triangle> triangles) {
    const Dense &matrix = triangles.begin()->matrix;
    Outcome outcome;
    for (size_t row = matrix.rows; row-- != 0;) {
        const double pivot = algebra.get(matrix, row, row);
        if (!std::isfinite(pivot)) return {NK_ERROR_NOT_FINITE};
        if (pivot == 0) outcome = {NK_ERROR_SINGULAR, nullptr, row};
    }
    return outcome.status == NK_SUCCESS || is_finite(algebra, triangles) ? outcome : Outcome{NK_ERROR_NOT_FINITE};
}

Outcome store_solution(const Task &task, const Dense &sides, std::initializer_list<Triangle> triangles) {
    if (!std::isnan(copy_and_measure(*task.algebra, sides, task.results[0]))) return {};
    return is_finite(*task.algebra, triangles) ? Outcome{NK_ERROR_OVERFLOW, "the solution"}
                                               : Outcome{NK_ERROR_NOT_FINITE};
}

Outcome solve_with(const Task &task, const Dense &factors, const size_t *pivots, const Dense &sides) {
    const blas::Algebra &algebra = *task.algebra;
    const Triangle lower{factors, false, true};
    const Triangle upper{factors, true};
    const auto exchange = [&](size_t row) {
        algebra.kernels.exchange(sides.at(row, 0), sides.at(pivots[row], 0), sides.columns);
    };
    if (task.has(NK_FLAG_TRANSPOSE)) {
        substitute(algebra, upper.transposed(), sides);
        substitute(algebra, lower.transposed(), sides);
        for (size_t row = sides.rows; row-- != 0;) exchange(row);
    } else {
        for (size_t row = 0; row < sides.rows; ++row) exchange(row);
        substitute(algebra, lower, sides);
        substitute(algebra, upper, sides);
    }
    return store_solution(task, sides, {lower, upper});
}

// Cholesky goes in bands of rows, each of which is transposed into a work matrix. With these rows of these bytes, that
// takes 512 KiB, about half a second-level cache.
constexpr size_t most_band_rows = 1024;
constexpr size_t narrowest_band_bytes = 512;

// The rows of one band. Threads share them out, so a larger matrix gets larger bands.
size_t cholesky_band(size_t size, nk_type_t type) {
    const size_t narrowest = narrowest_band_bytes / bytes_of(type, 1);
    return smaller(size, narrowest * larger(1, size / most_band_rows));
}

} // namespace

Outcome solve(const Task &task) {
    Lu lu(task.arena, task.a.rows);
    const Dense sides = task.arena.matrix(task.b.rows, task.b.columns);
    if (task.algebra == nullptr) return {};
    Outcome outcome = load_sides(task, sides);
    if (outcome.status == NK_SUCCESS) outcome = load_and_factor(task, lu);
    return outcome.status == NK_SUCCESS ? solve_with(task, lu.matrix, lu.pivots, sides) : outcome;
}

Outcome factor_lu(const Task &task) {
    Lu lu(task.arena, task.a.rows);
    if (task.algebra == nullptr) return {};
    if (const Outcome outcome = load_and_factor(task, lu); outcome.status != NK_SUCCESS) return outcome;
    task.algebra->copy_in_bands(lu.matrix, task.results[0]);
    for (size_t row = 0; row < task.a.rows; ++row)
        store(task.results[1].at(0, row), static_cast<int32_t>(lu.pivots[row]));
    return {};
}

Outcome solve_factored(const Task &task) {
    auto *const pivots = task.arena.array<size_t>(task.a.rows);
    const Dense sides = task.arena.matrix(task.b.rows, task.b.columns);
    if (task.algebra == nullptr) return {};
    for (size_t row = 0; row < task.a.rows; ++row)
        pivots[row] = static_cast<size_t>(load<int32_t>(task.pivots.at(0, row)));
    Outcome outcome = load_sides(task, sides);
    if (outcome.status == NK_SUCCESS) outcome = check_diagonal(*task.algebra, {{task.a, false}, {task.a, true}});
    return outcome.status == NK_SUCCESS ? solve_with(task, task.a, pivots, sides) : outcome;
}

Outcome solve_triangular(const Task &task) {
    const Dense sides = task.arena.matrix(task.b.rows, task.b.columns);
    if (task.algebra == nullptr) return {};
    const Triangle triangle{task.a, task.has(NK_FLAG_UPPER), task.has(NK_FLAG_UNIT_DIAGONAL)};
    Outcome outcome = load_sides(task, sides);
    if (outcome.status == NK_SUCCESS && !triangle.has_unit_diagonal)
        outcome = check_diagonal(*task.algebra, {triangle});
    if (outcome.status != NK_SUCCESS) return outcome;
    substitute(*task.algebra, task.has(NK_FLAG_TRANSPOSE) ? triangle.transposed() : triangle, sides);
    return store_solution(task, sides, {triangle});
}

// A band of rows at a time is transposed, solved against the factor so far and stored, all while it is in the cache.
// Any element that is not finite spoils a pivot, so the matrix is examined only after a failure.
Outcome cholesky(const Task &task) {
    const size_t size = task.a.rows;
    const Dense work = task.arena.matrix(size, cholesky_band(size, task.problem.type));
    const Dense spare = task.arena.matrix(size > work.columns ? size : 0, size);
    if (task.algebra == nullptr) return {};
    const blas::Algebra &algebra = *task.algebra;
    const Dense &result = task.results[0];
    const bool is_direct = spare.empty() || algebra.is_plain(result); // the factor is read again along its rows
    const Dense &lower = is_direct ? result : spare;
    for (size_t first = 0; first < size && !algebra.is_cancelled(); first += work.columns) {
        const size_t rows = smaller(work.columns, size - first);
        const size_t end = first + rows;
        const Dense above = work.part(0, 0, first, rows);
        const Dense corner = work.part(first, 0, rows, rows);
        const Dense left = lower.part(first, 0, rows, first);
        algebra.copy(task.a.part(first, 0, rows, end).transposed(), work);
        algebra.clear_below_diagonal(corner);
        if (first != 0) {
            substitute(algebra, {lower.part(0, 0, first, first)}, above, most_band_rows);
            algebra.copy(above.transposed(), left);
            algebra.multiply(-1, left, above, 1, corner, true);
        }
        if (const size_t done = factor_cholesky(algebra, corner); done != rows)
            return is_finite(algebra, {{task.a}}) ? Outcome{NK_ERROR_NOT_POSITIVE_DEFINITE, nullptr, first + done}
                                                  : Outcome{NK_ERROR_NOT_FINITE};
        algebra.clear_below_diagonal(corner);
        algebra.copy(corner.transposed(), lower.part(first, first));
        if (!is_direct) algebra.copy(work.part(0, 0, end, rows).transposed(), result.part(first, 0));
        // Clear the upper triangle beside the corner or above it, whichever gives the longer runs in memory.
        algebra.clear(is_direct ? result.part(first, end, rows) : result.part(0, first, first, rows));
    }
    return {};
}

// The product is kept as a fraction and an exponent, so only a result that is out of range overflows.
Outcome determinant(const Task &task) {
    Lu lu(task.arena, task.a.rows);
    if (task.algebra == nullptr) return {};
    const blas::Algebra &algebra = *task.algebra;
    const Outcome outcome = load_and_factor(task, lu);
    if (outcome.status != NK_SUCCESS && outcome.status != NK_ERROR_SINGULAR) return outcome;
    double fraction = outcome.status == NK_SUCCESS ? 1 : 0;
    double exponent = 0;
    for (size_t row = 0; row < task.a.rows && fraction != 0; ++row) {
        int own = 0;
        int carried = 0;
        fraction = std::frexp(fraction * std::frexp(algebra.get(lu.matrix, row, row), &own), &carried);
        fraction = lu.pivots[row] != row ? -fraction : fraction;
        exponent += own + carried;
    }
    constexpr double beyond = 4096; // larger than the exponents of any type
    const double value = std::ldexp(fraction, static_cast<int>(std::clamp(exponent, -beyond, beyond)));
    if (!task.problem.is_logarithmic) {
        algebra.set(task.results[0], 0, 0, value);
        return {};
    }
    algebra.set(task.results[0], 0, 0,
                std::isnormal(value) ? std::log(std::fabs(value))
                                     : std::log(std::fabs(fraction)) + exponent * std::numbers::ln2);
    if (task.wants(1)) algebra.set(task.results[1], 0, 0, fraction == 0 ? 0 : std::copysign(1, fraction));
    return {};
}

} // namespace nk::linalg
