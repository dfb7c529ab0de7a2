// LoRA for one block of rows. The rows are sorted by adapter and projected down once; then each strip of columns gets
// its updates just before its tiles are finished.
#pragma once

#include "ops/dots/driver.hpp"
#include "ops/matmul/layer.hpp"

namespace nk::matmul {

struct AdapterPlan {
    size_t block_rows = 0;
    size_t rank = 0; // the largest

    // Offsets into scratch, after that of a driver.
    size_t order = 0;
    size_t places = 0;
    size_t projected = 0;
    size_t updates = 0;
    size_t scratch_bytes = 0;

    AdapterPlan() = default;
    AdapterPlan(const KernelTable &table, const Layer &layer, size_t block_rows);
};

class Adapters {
  public:
    Adapters(const KernelTable &table, const Layer &layer, const AdapterPlan &plan, Byte *scratch, Worker &worker);

    void open_rows(Range rows);
    void open_columns(Range columns);

    // The f32 updates of a row of the block in those columns, or null.
    [[nodiscard]] const Byte *updates(size_t row) const;

  private:
    [[nodiscard]] int32_t id_of(int64_t row) const;
    template <class Visit>
    void for_adapters(const Visit &visit) const;
    void multiply(const Matrix &left, const Matrix &right, Grid target) const;

    const KernelTable &table_;
    const Layer &layer_;
    const AdapterPlan &plan_;
    Byte *scratch_;
    Worker &worker_;
    int64_t *order_;  // the rows that have an adapter
    int64_t *places_; // where each row of the block is among those, or -1
    size_t count_ = 0;
    Grid projected_;
    Grid updates_;
};

} // namespace nk::matmul
