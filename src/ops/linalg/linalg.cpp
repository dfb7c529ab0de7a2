#include "ops/linalg/linalg.hpp"

#include "ops/blas/items.hpp"
#include "ops/linalg/task.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace nk::linalg {
namespace {

struct Routine {
    Outcome (*compute)(const Task &);
    double cubes; // its cost, in multiples of rows x columns x min(rows, columns) multiply-adds
};

// By nk_linalg_call_t, from 1.
constexpr Routine routines[] = {{solve, 0.5},     {factor_lu, 0.5},   {solve_factored, 0}, {solve_triangular, 0},
                                {cholesky, 0.25}, {determinant, 0.5}, {qr, 1.5},           {svd, 8}};

// Small systems that go through the kernel side by side, one in each lane.
class Lanes {
  public:
    static constexpr size_t most = line_bytes / sizeof(float);

    static bool suit(const Problem &problem) {
        return problem.call == NK_LINALG_SOLVE &&
               larger(problem.b.first.rows, problem.b.first.columns) <= widest_pivot_panel;
    }

    Lanes(Arena &arena, const Problem &problem)
        : problem_(problem),
          matrices_(arena.array<Byte>(suit(problem) ? problem.a.first.rows * problem.a.first.rows * line_bytes : 0)),
          sides_(arena.array<Byte>(suit(problem) ? problem.a.first.rows * problem.b.first.columns * line_bytes : 0)) {}

    // Returns false, with nothing written, if the kernel rejects any item. The caller then solves them one by one.
    [[nodiscard]] bool solve(const blas::Algebra &algebra, Range items) const {
        const auto in = [&](const Dense &stored, const Dense &lanes) { algebra.copy(stored, lanes); };
        const auto out = [&](const Dense &stored, const Dense &lanes) { algebra.copy(lanes, stored); };
        const size_t size = problem_.b.first.rows;
        const size_t count = problem_.b.first.columns;
        if (items.size() != algebra.linalg.lanes) { // stale bytes could be subnormals, which are slow
            std::fill_n(matrices_, size * size * line_bytes, 0);
            std::fill_n(sides_, size * count * line_bytes, 0);
        }
        for_blocks(algebra, problem_.a, items, matrices_, in);
        for_blocks(algebra, problem_.b, items, sides_, in);
        if ((algebra.linalg.solve_lanes(matrices_, sides_, size, count) & ((1U << items.size()) - 1)) != 0)
            return false;
        for_blocks(algebra, problem_.results[0], items, sides_, out);
        return true;
    }

  private:
    // Calls move(stored, lanes) for blocks of [items, elements]: whole items where they are dense, or else each of
    // their rows.
    template <class Move>
    void for_blocks(const blas::Algebra &algebra, const Stack &stack, Range items, Byte *vectors,
                    const Move &move) const {
        const Batch &batch = problem_.batch;
        const size_t line = batch.rank != 0 ? batch.shape[batch.rank - 1] : 1;
        const Grid lanes{vectors, as_stride(algebra.size), as_stride(algebra.size * algebra.linalg.lanes)};
        for (size_t item = items.begin; item < items.end;) {
            const size_t count = smaller(items.end - item, line - item % line);
            Dense matrix = stack.item(batch, item);
            if (matrix.columns == 1) matrix = matrix.transposed();
            if (matrix.grid.row_stride == offset(matrix.columns, matrix.grid.column_stride))
                matrix = {matrix.grid, 1, matrix.rows * matrix.columns};
            for (size_t row = 0; row < matrix.rows; ++row)
                move(Dense{{matrix.at(row, 0), stack.strides[larger(batch.rank, 1) - 1], matrix.grid.column_stride},
                           count,
                           matrix.columns},
                     Dense{lanes.at(item - items.begin, row * matrix.columns), count, matrix.columns});
            item += count;
        }
    }

    const Problem &problem_;
    Byte *matrices_;
    Byte *sides_;
};

blas::Items plan_items(const KernelTable &table, const Problem &problem, const Execution &execution) {
    const Dense &a = problem.a.first;
    const Dense &b = problem.b.first;
    const Routine &routine = routines[problem.call - 1];
    Arena arena(problem.type);
    const Lanes lanes(arena, problem);
    routine.compute({{a, {}, b, {}}, problem, arena, nullptr});
    const double cycles =
        routine.cubes * blas::product_cycles(problem.type, a.rows, a.columns, smaller(a.rows, a.columns)) +
        blas::product_cycles(problem.type, b.rows, b.columns + 4, b.rows) + (Lanes::suit(problem) ? 100 : 2000);
    return {table,
            problem.type,
            execution,
            problem.batch.items,
            cycles,
            arena.bytes(),
            std::max({a.rows, a.columns, b.columns})};
}

Outcome compute_item(const blas::Algebra &algebra, const Problem &problem, Arena arena, size_t item) {
    const auto of = [&](const Stack &stack) { return stack.item(problem.batch, item); };
    const Task task{{of(problem.a),
                     of(problem.pivots),
                     of(problem.b),
                     {of(problem.results[0]), of(problem.results[1]), of(problem.results[2])}},
                    problem,
                    arena,
                    &algebra};
    return routines[problem.call - 1].compute(task);
}

Status report(const Problem &problem, const Outcome &outcome, size_t item) {
    const char *const subject = outcome.subject != nullptr ? outcome.subject : problem.name;
    if (outcome.status == NK_ERROR_NOT_FINITE)
        set_last_error("%s has an infinity or a NaN", subject);
    else if (outcome.status == NK_ERROR_SINGULAR)
        set_last_error("%s is singular: pivot %zu is zero", subject, outcome.pivot);
    else if (outcome.status == NK_ERROR_NOT_POSITIVE_DEFINITE)
        set_last_error("%s is not positive definite: pivot %zu is not above zero", subject, outcome.pivot);
    else
        set_last_error("%s would be beyond the range of %s", subject, elements[problem.type].name);
    return problem.batch.rank != 0 ? blame(outcome.status, "item %zu", item) : outcome.status;
}

} // namespace

// It copies in bands of rows, so that each is measured while it is still in the cache.
double copy_and_measure(const blas::Algebra &algebra, const Dense &source, const Dense &target) {
    constexpr size_t band_bytes = 128 << 10;
    const size_t band = round_up(1 + band_bytes / (source.columns * algebra.size + 1), 32);
    double largest = 0;
    for (size_t row = 0; row < source.rows; row += band) {
        const Dense from = source.part(row, 0, band);
        const Dense to = target.part(row, 0, band);
        algebra.copy_in_bands(from, to);
        if (algebra.is_cancelled()) return NAN;
        const double found = algebra.largest_magnitude(algebra.is_plain(to) ? to : from);
        if (std::isnan(found)) return found;
        largest = std::max(largest, found);
    }
    return largest;
}

Status linalg_workspace_bytes(const KernelTable &table, const Problem &problem, const Execution &execution,
                              size_t &bytes) {
    return plan_items(table, problem, execution).bytes(bytes);
}

Status run_linalg(const KernelTable &table, const Problem &problem, const Execution &execution, Workspace workspace) {
    const auto set_status = [&](size_t item, Status status) {
        if (problem.statuses != nullptr)
            store(reinterpret_cast<Byte *>(problem.statuses) + item * sizeof status, status);
    };
    if (problem.batch.items == 0 ||
        std::all_of(problem.results, problem.results + 3, [](const Stack &result) { return result.first.empty(); })) {
        for (size_t item = 0; item < problem.batch.items && problem.statuses != nullptr; ++item)
            set_status(item, NK_SUCCESS);
        return NK_SUCCESS;
    }
    std::mutex mutex;
    Outcome first_outcome;
    size_t first_failed = SIZE_MAX;
    const bool has_lanes = Lanes::suit(problem);
    NK_TRY(
        plan_items(table, problem, execution)
            .run(workspace, has_lanes ? Lanes::most : 1, [&](const blas::Algebra &algebra, Byte *memory, Range items) {
                Arena arena(problem.type, memory);
                const Lanes lanes(arena, problem);
                for (size_t first = items.begin; first < items.end; first += algebra.linalg.lanes) {
                    const Range some = items.from(first, algebra.linalg.lanes);
                    const bool is_solved = has_lanes && lanes.solve(algebra, some);
                    for (size_t item = some.begin; item < some.end; ++item) {
                        const Outcome outcome = is_solved ? Outcome{} : compute_item(algebra, problem, arena, item);
                        set_status(item, outcome.status);
                        if (outcome.status == NK_SUCCESS) continue;
                        const std::lock_guard lock(mutex);
                        if (item < first_failed) first_outcome = outcome;
                        first_failed = smaller(first_failed, item);
                    }
                }
            }));
    return first_failed == SIZE_MAX ? NK_SUCCESS : report(problem, first_outcome, first_failed);
}

} // namespace nk::linalg
