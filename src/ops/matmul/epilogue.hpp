// The driver's client for a layer: adds LoRA and the bias to a finished tile, activates it, and stores it.
#pragma once

#include "ops/matmul/adapters.hpp"

namespace nk::matmul {

class Epilogue final : public dots::Client {
  public:
    Epilogue(const KernelTable &table, const Layer &layer, const Destination &destination, Adapters &adapters)
        : table_(table), layer_(layer), destination_(destination), adapters_(adapters) {}

    // The following tiles count their rows from `first_row` of a batch, and their columns from `first_column`.
    void move_to(const ExpertRows &batch, size_t first_row, size_t first_column);

    void open_strip(const dots::Strip &strip) override;
    [[nodiscard]] Grid destination(const dots::Strip &strip, Range rows) const override;
    void finish(const dots::Strip &strip, Range rows, Grid sums) override;

  private:
    [[nodiscard]] size_t first_output_column(const dots::Strip &strip) const {
        return first_column_ + strip.columns.begin - destination_.first_column;
    }
    void store(const dots::Strip &strip, Range rows, Grid values) const;

    const KernelTable &table_;
    const Layer &layer_;
    const Destination &destination_;
    Adapters &adapters_;
    ExpertRows batch_;
    size_t first_row_ = 0;
    size_t first_column_ = 0;
    alignas(line_bytes) Byte bias_[max_strip_columns * sizeof(float)] = {};
};

} // namespace nk::matmul
