// One worker's state in a layer: brings a block of left rows into the form that its driver wants, and takes it through
// ranges of columns.
#pragma once

#include "ops/matmul/epilogue.hpp"
#include "ops/matmul/rounded_driver.hpp"
#include "ops/matmul/row_driver.hpp"

namespace nk::matmul {

// A batch, and how it is cut into items.
struct Job {
    ExpertRows batch;
    Partition partition;
    size_t first_item = 0;
    encoded::TensorScale w_tensor;
};

class LayerPlan {
  public:
    LayerPlan(const KernelTable &table, const Layer &layer);

    // Roughly what one thread spends on `rows` x `columns` results.
    [[nodiscard]] double cycles(size_t rows, size_t columns) const;

    [[nodiscard]] Workload workload(const Area &area) const;

    // Makes room for the blocks of a job's partition. After the last job comes `finish`.
    void admit(Job &job);
    void finish();

    [[nodiscard]] size_t scratch_bytes() const { return scratch_bytes_; }

  private:
    friend class Multiplier;

    [[nodiscard]] dots::Product dense_product() const { return {table_, *kernel_, layer_.x, planned_right_}; }
    [[nodiscard]] dots::Plan dense_plan(size_t rows) const;

    const KernelTable &table_;
    const Layer &layer_;
    std::optional<RoundedPlan> rounded_;
    const ProductKernel *kernel_ = nullptr;
    const encoded::Encoded quantized_;
    Matrix planned_right_; // the weights in the form in which they reach the driver, for planning
    bool is_left_rounded_; // whether x already is int8 codes that the rounded driver takes
    bool has_row_driver_;  // whether a single left row goes to the RowDriver
    bool widens_left_;     // whether left rows become f32 in scratch first
    bool formats_left_;    // whether they are rounded to x_format on the way
    size_t block_rows_ = 0;
    size_t driver_bytes_ = 0;

    encoded::TensorScale x_tensor_;
    encoded::TensorScale bank_tensor_; // where the experts share one
    encoded::QuantizerPlan x_quantizer_;
    encoded::QuantizerPlan w_quantizer_;
    size_t w_rows_ = SIZE_MAX; // the rows of the weights that are quantized at a time
    AdapterPlan adapters_;

    // Offsets into a worker's scratch, after its driver's.
    size_t wide_left_ = 0;
    size_t x_scratch_ = 0;
    size_t w_scratch_ = 0;
    size_t adapter_scratch_ = 0;
    size_t scratch_bytes_ = 0;
};

class Multiplier {
  public:
    Multiplier(const LayerPlan &plan, const Destination &destination, Worker &worker);

    // Computes a block of a job's rows against a range of the layer's columns.
    void multiply(const Job &job, Range rows, Range columns);

  private:
    void open_rows(const Job &job, Range rows);
    void widen_left();

    const LayerPlan &plan_;
    const Layer &layer_;
    Worker &worker_;
    Byte *scratch_;
    Adapters adapters_;
    Epilogue epilogue_;

    const Job *job_ = nullptr;
    Range rows_;
    Matrix left_;
    Matrix right_;
    std::optional<RoundedDriver> rounded_;
    std::optional<RowDriver> row_;
    std::optional<dots::Product> product_;
    std::optional<dots::Plan> dense_plan_;
    std::optional<dots::Driver> dense_;
};

} // namespace nk::matmul
