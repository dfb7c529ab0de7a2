// The vector operations of BLAS in i64. A chunk is computed in 64-bit vector lanes if its largest magnitudes rule out
// an overflow, and otherwise in wider scalar arithmetic.
#include "ops/blas/exact.hpp"
#include "ops/blas/vectors.hpp"
#include "runtime/scratch.hpp"

namespace nk::blas {
namespace {

void add_dot(const IntegerBlasKernels &kernels, const Byte *row, const Chunk &vector, uint64_t vector_bound,
             ExactSum &sum) {
    uint64_t bound = 0;
    const int64_t wrapped = kernels.dot(row, vector.data(), vector.count(), bound);
    if (sums_within(bound, vector_bound, vector.count())) {
        sum.add(wrapped);
        return;
    }
    ExactSum some{};
    for (size_t at = 0; at < 8 * vector.count(); at += 8)
        some.add(Signed128{load<int64_t>(row + at)} * load<int64_t>(vector.data() + at));
    sum += some;
}

// Results wait in scratch until all are known to fit.
Status gemv(const Blas &blas, const Dense &a, const Dense &x, const Dense &y) {
    const IntegerBlasKernels &kernels = *blas.table.integer_blas;
    const Scaling scaling(blas.alpha, blas.beta, false);
    Scratch results;
    NK_TRY(results.borrow(8 * a.rows));
    FirstOverflow overflow;
    constexpr size_t group = 64;
    NK_TRY(run_ranges(blas.execution, {0, a.rows}, 4, static_cast<double>(a.columns + 32), [&](Range some) {
        for (size_t first_row = some.begin; first_row < some.end; first_row += group) {
            const Range rows = some.from(first_row, group);
            ExactSum sums[group] = {};
            for (size_t first = 0; first < a.columns; first += Chunk::length(blas)) {
                const Chunk chunk(blas, x, first);
                const uint64_t bound = kernels.largest_magnitude(chunk.data(), chunk.count());
                for (size_t row = rows.begin; row < rows.end; ++row)
                    add_dot(kernels, a.at(row, first), chunk, bound, sums[row - first_row]);
            }
            for (size_t row = rows.begin; row < rows.end; ++row) {
                int64_t result = 0;
                if (!scaling.apply(sums[row - first_row], y.at(0, row), result)) overflow.note(row);
                store(results.data() + 8 * row, result);
            }
        }
    }));
    NK_TRY(overflow.status("y"));
    convert::copy_elements(blas.table, {results.data(), 0, 8}, y.grid, 1, a.rows, 8);
    return NK_SUCCESS;
}

Status dot(const Blas &blas, const Dense &x, const Dense &y, void *result) {
    const IntegerBlasKernels &kernels = *blas.table.integer_blas;
    ExactSum total{};
    NK_TRY(sum_chunks(blas, x, y, total, [&](ExactSum &sum, const Chunk &left, const Chunk &right) {
        add_dot(kernels, left.data(), right, kernels.largest_magnitude(right.data(), right.count()), sum);
    }));
    int64_t value = 0;
    if (!Scaling(nullptr, nullptr, false).apply(total, nullptr, value))
        return NK_FAIL(NK_ERROR_OVERFLOW, "the dot product overflows i64, so nothing was written");
    store(result, value);
    return NK_SUCCESS;
}

// One pass to see that everything fits, and one to write.
Status scale(const Blas &blas, const Dense &x, bool adds, const Dense &y) {
    const IntegerBlasKernels &kernels = *blas.table.integer_blas;
    const Scaling scaling(blas.alpha, nullptr, adds);
    FirstOverflow overflow;
    std::atomic<bool> all_narrow{true};
    Execution execution = blas.execution;
    for (execution.jobs = 2; execution.job < execution.jobs; ++execution.job) {
        const bool writes = execution.job == 1;
        NK_TRY(for_chunks(blas, execution, x.columns, [&](size_t first) {
            const Chunk source(blas, x, first);
            const Chunk target(blas, y, first, adds);
            const size_t count = source.count();
            if ((writes && all_narrow) ||
                scaling.is_narrow(kernels.largest_magnitude(source.data(), count),
                                  adds ? kernels.largest_magnitude(target.data(), count) : 0)) {
                if (writes) kernels.combine(source.data(), count, scaling.factors(), target.data());
            } else {
                all_narrow = false;
                if (const size_t fitting = scaling.apply_to_row<int64_t>(source.data(), count, target.data(), writes);
                    fitting != count)
                    overflow.note(first + fitting);
            }
            if (writes) target.write_back();
        }));
        NK_TRY(overflow.status(adds ? "y" : "x"));
    }
    return NK_SUCCESS;
}

} // namespace

const BlasOperations integer_blas = {integer_gemm, gemv, dot, scale};

} // namespace nk::blas
