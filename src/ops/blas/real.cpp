// BLAS in f32 and f64.
#include "ops/blas/items.hpp"
#include "ops/blas/vectors.hpp"

namespace nk::blas {
namespace {

// For steps that need neither threads nor scratch.
Algebra alone(const Blas &blas) { return {blas.table, blas.type, {}, 1, nullptr, 0, nullptr}; }

Status gemm(const Blas &blas, const Gemm &job) {
    const Dense &a = job.a.first;
    const Dense &c = job.c.first;
    const double alpha = real_or(blas.type, blas.alpha, 1);
    const double beta = real_or(blas.type, blas.beta, 0);
    const size_t extent = larger(a.columns, larger(c.rows, c.columns));
    const Items items(blas.table, blas.type, blas.execution, job.batch.items,
                      product_cycles(blas.type, c.rows, c.columns, a.columns), 0, extent);
    return items.run({}, 1, [&](const Algebra &algebra, Byte *, Range some) {
        for (size_t item = some.begin; item < some.end; ++item)
            algebra.multiply(alpha, job.a.item(job.batch, item), job.b.item(job.batch, item), beta,
                             job.c.item(job.batch, item));
    });
}

Status gemv(const Blas &blas, const Dense &a, const Dense &x, const Dense &y) {
    const Algebra algebra = alone(blas);
    if (!algebra.is_plain(a)) return gemm(blas, {{}, {x}, {a.transposed()}, {y}});
    constexpr size_t group = 64;
    return run_ranges(blas.execution, {0, a.rows}, 4, static_cast<double>(a.columns + 16), [&](Range some) {
        for (size_t row = some.begin; row < some.end; row += group) {
            const size_t rows = some.from(row, group).size();
            double sums[group] = {};
            double dots[group];
            for (size_t first = 0; first < a.columns; first += Chunk::length(blas)) {
                const Chunk chunk(blas, x, first);
                algebra.kernels.dots(a.source().at(row, first), rows, chunk.count(), chunk.data(), dots);
                for (size_t index = 0; index < rows; ++index) sums[index] += dots[index];
            }
            const Dense results = algebra.plain(reinterpret_cast<Byte *>(dots), 1, rows, 0);
            for (size_t index = 0; index < rows; ++index) algebra.set(results, 0, index, sums[index]);
            algebra.combine(real_or(blas.type, blas.alpha, 1), results, real_or(blas.type, blas.beta, 0),
                            y.part(0, row, 1, rows));
        }
    });
}

Status dot(const Blas &blas, const Dense &x, const Dense &y, void *result) {
    const Algebra algebra = alone(blas);
    double total = 0;
    NK_TRY(sum_chunks(blas, x, y, total, [&](double &sum, const Chunk &left, const Chunk &right) {
        double some = 0;
        algebra.kernels.dots(left.grid().read_only(), 1, left.count(), right.data(), &some);
        sum += some;
    }));
    algebra.set(static_cast<Byte *>(result), total);
    return NK_SUCCESS;
}

Status scale(const Blas &blas, const Dense &x, bool adds, const Dense &y) {
    const Algebra algebra = alone(blas);
    const double alpha = real_or(blas.type, blas.alpha, 1);
    return for_chunks(blas, blas.execution, x.columns, [&](size_t first) {
        const Chunk source(blas, x, first);
        const Chunk target(blas, y, first, adds);
        algebra.kernels.combine(source.grid().read_only(), target.grid(), 1, source.count(), alpha, adds ? 1 : 0);
        target.write_back();
    });
}

} // namespace

const BlasOperations real_blas = {gemm, gemv, dot, scale};

} // namespace nk::blas
