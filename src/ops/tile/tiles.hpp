// The steps of attention on the caller's own tiles. Rows go through the row kernels in pieces of a fixed length, so a
// strided tile gives the bits of a plain one.
#pragma once

#include "contract/table.hpp"
#include "ops/attention/cache.hpp"
#include "ops/matrix.hpp"

namespace nk::tile {

// What turns raw scores into those that softmax takes. Row r stands at column position + r of the band.
struct Scoring {
    float scale = 1;
    int64_t position = 0;
    attention::Band band;
    Matrix mask; // NK_TYPE_NONE where there is none

    [[nodiscard]] bool has_mask() const { return mask.type != NK_TYPE_NONE; }
    [[nodiscard]] bool changes_nothing() const {
        return scale == 1 && band.before == SIZE_MAX && band.after == SIZE_MAX && !has_mask();
    }
};

class Tiles {
  public:
    explicit Tiles(const KernelTable &table) : table_(table), rows_(*table.rows) {}

    void fill(const Output &tile, double value) const;
    void score(const Output &scores, const Scoring &scoring) const;

    // These take one row; the target may be the tile itself.
    [[nodiscard]] float largest(const Matrix &tile, size_t row, float base) const;
    [[nodiscard]] float sum(const Matrix &tile, size_t row) const;
    void exponentiate(const Output &tile, size_t row, float base) const;
    void multiply(const Output &tile, size_t row, float factor) const;
    void divide(const Matrix &tile, size_t row, float divisor, const Output &target) const;

    // One step of the online softmax for a row. It updates the running maximum and sum, and returns alpha, the factor
    // by which the row's earlier results must be multiplied.
    float softmax_step(const Matrix &scores, const Scoring &scoring, size_t row, float &maximum, float &sum,
                       const Output &weights) const;

  private:
    template <class Visit>
    void read(const Matrix &tile, size_t row, const Visit &visit) const;
    template <class Change>
    void change(const Matrix &tile, size_t row, const Output &target, const Change &change) const;
    // Scales and masks the floats of one piece of a row into `results`, which may be `floats`.
    void score_piece(const Scoring &scoring, size_t row, Range columns, const Byte *floats, Byte *results) const;

    const KernelTable &table_;
    const RowKernels &rows_;
};

} // namespace nk::tile
