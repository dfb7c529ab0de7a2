// The query's side of a search of compressed vectors: the rows of bytes that the driver multiplies by the codes, and
// the driver's client that turns those products into estimates.
#pragma once

#include "ops/compressed/compress.hpp"
#include "ops/dots/driver.hpp"

namespace nk::compressed {

// Queries that are rounded for one basis. Plans need only the shape of `matrix`, so the memory can come later.
class RoundedQueries {
  public:
    RoundedQueries(const KernelTable &table, const Basis &basis, nk_type_t codes, nk_metric_t metric, size_t count)
        : matrix{{nullptr, as_stride(basis.depth), 1}, NK_TYPE_I8, count, basis.depth}, table_(table), basis_(basis),
          codes_(codes), metric_(metric) {}

    [[nodiscard]] Checked bytes() const { return Checked(matrix.rows) * (basis_.depth + sizeof(QueryTerms)); }
    void place(Byte *memory) { matrix.grid.data = memory_ = memory; }

    // Stores one row, from a query that is rotated already.
    void round(size_t row, const float *rotated) const {
        terms()[row] = table_.compressed->round_query(basis_, codes_, metric_, rotated, memory_ + row * basis_.depth);
    }

    // Rotates and stores these rows of `queries`. Each of the work's workers needs scratch_bytes().
    Status round(const Matrix &queries, Range rows, Work work, const Execution &execution) const;
    [[nodiscard]] size_t scratch_bytes() const { return basis_.depth * sizeof(float); }

    // Turns a finished tile of these queries' products into estimates.
    void estimate(const dots::Strip &strip, Range rows, Grid sums) const;

    Matrix matrix;

  private:
    [[nodiscard]] QueryTerms *terms() const {
        return reinterpret_cast<QueryTerms *>(memory_ + matrix.rows * basis_.depth);
    }

    const KernelTable &table_;
    Basis basis_;
    nk_type_t codes_;
    nk_metric_t metric_;
    Byte *memory_ = nullptr;
};

class Estimator final : public dots::Client {
  public:
    Estimator(const RoundedQueries &queries, dots::Client &next) : queries_(queries), next_(next) {}

    [[nodiscard]] Area wanted(Area area) const override { return next_.wanted(area); }
    void finish(const dots::Strip &strip, Range rows, Grid sums) override {
        queries_.estimate(strip, rows, sums);
        next_.finish(strip, rows, sums);
    }

  private:
    const RoundedQueries &queries_;
    dots::Client &next_;
};

} // namespace nk::compressed
