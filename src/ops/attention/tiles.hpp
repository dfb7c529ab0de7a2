// The steps of attention on the caller's own tiles. Rows go through the row kernels in pieces of a fixed length, so a
// strided tile gives the bits of a plain one.
#pragma once

#include "contract/table.hpp"
#include "ops/attention/cache.hpp"
#include "ops/matrix.hpp"

namespace nk {

class Tiles {
  public:
    explicit Tiles(const KernelTable &table) : table_(table), rows_(*table.rows) {}

    void zero(const Output &tile) const;
    void scale_band(const Output &scores, float scale, int64_t position, Band band) const;
    void scale_mask(const Output &scores, float scale, const Matrix &mask) const;

    // These take one row; the target may be the tile itself.
    [[nodiscard]] float largest(const Matrix &tile, size_t row, float base) const;
    [[nodiscard]] float sum(const Matrix &tile, size_t row) const;
    float exponentiate(const Matrix &tile, size_t row, float base, const Output &target) const; // NOLINT(*-nodiscard)
    void multiply(const Output &tile, size_t row, float factor) const;
    void divide(const Matrix &tile, size_t row, float divisor, const Output &target) const;

    // Updates the maximum and the sum, and returns alpha.
    float softmax_step(const Matrix &scores, size_t row, float &maximum, float &sum, const Output &weights) const;

  private:
    template <class Visit>
    void read(const Matrix &tile, size_t row, const Visit &visit) const;
    template <class Change>
    void change(const Matrix &tile, size_t row, const Output &target, const Change &change) const;

    const KernelTable &table_;
    const RowKernels &rows_;
};

} // namespace nk
