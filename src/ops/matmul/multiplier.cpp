#include "ops/matmul/multiplier.hpp"

#include "ops/convert/blocks.hpp"
#include "ops/dots/schedule.hpp"
#include "runtime/scratch.hpp"

namespace nk::matmul {
namespace {

// The most scratch for a block of left rows that is widened to f32, and for weights that are quantized on the fly.
constexpr size_t widened_bytes = size_t{6} << 20;
constexpr size_t quantized_bytes = size_t{2} << 20;

const ProductKernel &kernel_for(const KernelTable &table, const Layer &layer, nk_type_t left, nk_type_t right) {
    if (right == NK_TYPE_F64) return *table.product(NK_TYPE_F64, NK_TYPE_F64, NK_TYPE_F64, 0);
    if (layer.rounds_to_bf16 && right == NK_TYPE_BF16 && table.has_bf16_engine()) left = NK_TYPE_BF16;
    const ProductKernel *alike = table.product(left, right, NK_TYPE_F32, 0);
    return alike != nullptr && layer.x.columns <= alike->max_depth ? *alike
                                                                   : *table.product(NK_TYPE_F32, right, NK_TYPE_F32, 0);
}

} // namespace

LayerPlan::LayerPlan(const KernelTable &table, const Layer &layer)
    : table_(table), layer_(layer), planned_right_(layer.w_format ? quantized_.matrix(layer.x.columns) : layer.w) {
    const Matrix &w = layer.w;
    const encoded::Format *const right = layer.w_format         ? &*layer.w_format
                                         : w.encoded != nullptr ? &w.encoded->format
                                                                : nullptr;
    const bool may_round =
        right != nullptr && (layer.precision == NK_PRECISION_FAST ||
                             (layer.precision == NK_PRECISION_INT8 && right->encoding == NK_ENCODING_GGUF));
    const RoundedKernel *const rounded = may_round ? RoundedPlan::kernel_for(table, *right, w.columns) : nullptr;
    is_left_rounded_ = rounded != nullptr && !layer.x_format && RoundedPlan::takes_as_it_is(layer.x);
    if (rounded != nullptr)
        rounded_.emplace(table, *rounded, *right, w.columns,
                         is_left_rounded_ ? &layer.x.encoded->format
                         : layer.x_format ? &*layer.x_format
                                          : nullptr);
    has_row_driver_ = !rounded_ && !layer.w_format && RowDriver::suits(w);
    formats_left_ = layer.x_format && !(rounded_ && RoundedPlan::suits(*layer.x_format, w.columns));
    widens_left_ = formats_left_ || (layer.x.encoded != nullptr && !is_left_rounded_);
    kernel_ =
        &kernel_for(table, layer, widens_left_ ? NK_TYPE_F32 : layer.x.type, layer.w_format ? NK_TYPE_F32 : w.type);
    if (layer.w_format && layer.has_bank_scale) bank_tensor_ = encoded::TensorScale::measure(table, *layer.w_format, w);
}

// A rounded product is taken to be three times as fast. Reading its weights is not, so that counts as 8 more rows.
double LayerPlan::cycles(size_t rows, size_t columns) const {
    const dots::Product dense{table_, *kernel_, layer_.x, layer_.w};
    return rounded_ ? dense.cycles(rows + 8, columns) / 3 : dense.cycles(rows, columns);
}

dots::Plan LayerPlan::dense_plan(size_t rows) const { return {dense_product(), rows, layer_.y.columns}; }

Workload LayerPlan::workload(const Area &area) const {
    size_t rows = area.rows.size();
    if (widens_left_) rows = even_size(rows, widened_bytes / sizeof(float) / (layer_.x.columns + 1), max_tile_rows);
    if (!rounded_) return dots::workload_of(dense_product(), dense_plan(rows), area);
    // Rounding a left row takes about as long as 40 of its results, and decoding a row of the weights as long as 4.
    return {.rows = {.range = area.rows,
                     .most = even_size(rows, rounded_->most_rows(table_.tuning), max_tile_rows),
                     .setup = 40},
            .columns = {.range = area.columns, .unit = rounded_strip_columns, .setup = 4},
            .cycles = cycles(area.rows.size(), area.columns.size()),
            .keeps_rows = true};
}

void LayerPlan::admit(Job &job) {
    const size_t rows = job.partition.block_rows();
    if (!rounded_) driver_bytes_ = larger(driver_bytes_, dense_plan(rows).scratch_bytes);
    if (has_row_driver_) driver_bytes_ = larger(driver_bytes_, RowDriver::scratch_bytes(layer_.x.columns));
    block_rows_ = larger(block_rows_, rows);
    const size_t columns = layer_.y.columns;
    if (layer_.has_bank_scale)
        job.w_tensor = bank_tensor_;
    else if (layer_.w_format)
        job.w_tensor = encoded::TensorScale::measure(table_, *layer_.w_format,
                                                     layer_.w.rows_from(job.batch.expert * columns, columns));
}

void LayerPlan::finish() {
    const size_t depth = layer_.x.columns;
    if (rounded_) rounded_->reserve(block_rows_);
    if (layer_.x_format && formats_left_) {
        x_tensor_ = encoded::TensorScale::measure(table_, *layer_.x_format, layer_.x);
        x_quantizer_ = {*layer_.x_format, layer_.x_format->needs_zeros(), smaller(panel_lanes, block_rows_), depth};
    }
    if (layer_.w_format) {
        w_rows_ = even_size(layer_.y.columns, quantized_bytes / (depth + 1), max_strip_columns);
        w_quantizer_ = {*layer_.w_format, layer_.w_format->needs_zeros(), w_rows_, depth};
    }
    adapters_ = AdapterPlan(table_, layer_, block_rows_);
    ScratchLayout scratch;
    scratch.add(rounded_ ? rounded_->scratch_bytes : driver_bytes_);
    wide_left_ = scratch.add(widens_left_ ? block_rows_ * depth * sizeof(float) : 0);
    x_scratch_ = scratch.add(x_quantizer_.scratch_bytes);
    w_scratch_ = scratch.add(w_quantizer_.scratch_bytes);
    adapter_scratch_ = scratch.add(adapters_.scratch_bytes);
    scratch_bytes_ = scratch.bytes();
}

Multiplier::Multiplier(const LayerPlan &plan, const Destination &destination, Worker &worker)
    : plan_(plan), layer_(plan.layer_), worker_(worker), scratch_(worker.scratch()),
      adapters_(plan.table_, plan.layer_, plan.adapters_, scratch_ + plan.adapter_scratch_, worker),
      epilogue_(plan.table_, plan.layer_, destination, adapters_) {}

void Multiplier::widen_left() {
    const Grid wide = plain_rows(scratch_ + plan_.wide_left_, left_.columns * sizeof(float), NK_TYPE_F32);
    encoded::Quantizer quantizer(plan_.table_, plan_.x_quantizer_, scratch_ + plan_.x_scratch_);
    for (size_t row = 0; row < left_.rows && plan_.formats_left_; row += panel_lanes) {
        const encoded::Encoded &rounded =
            quantizer.quantize(left_, Range{0, left_.rows}.from(row, panel_lanes), plan_.x_tensor_);
        convert::read_all(plan_.table_, rounded.matrix(left_.columns), NK_TYPE_F32, wide.at(row, 0));
    }
    if (!plan_.formats_left_) convert::read_all(plan_.table_, left_, NK_TYPE_F32, wide);
    left_ = {wide.read_only(), NK_TYPE_F32, left_.rows, left_.columns};
}

void Multiplier::open_rows(const Job &job, Range rows) {
    if (&job == job_ && rows == rows_) return;
    assert(rows.size() <= plan_.block_rows_);
    job_ = &job;
    rows_ = rows;
    const int64_t *const listed = job.batch.x_rows;
    left_ = listed != nullptr ? layer_.x.gather(listed + rows.begin, rows.size())
                              : layer_.x.rows_from(rows.begin, rows.size());
    if (plan_.widens_left_) widen_left();
    adapters_.open_rows(rows);
    row_.reset();
    if (plan_.rounded_)
        rounded_.emplace(plan_.table_, *plan_.rounded_, worker_).open_rows(left_, plan_.is_left_rounded_);
    else if (plan_.has_row_driver_ && rows.size() == 1)
        row_.emplace(plan_.table_, left_, worker_);
    else // the product refers to right_, which `multiply` sets for each range of columns
        dense_.emplace(product_.emplace(dots::Product{plan_.table_, *plan_.kernel_, left_, right_}),
                       dense_plan_.emplace(plan_.dense_plan(job.partition.block_rows())), scratch_, worker_);
}

void Multiplier::multiply(const Job &job, Range rows, Range columns) {
    open_rows(job, rows);
    encoded::Quantizer quantizer(plan_.table_, plan_.w_quantizer_, scratch_ + plan_.w_scratch_);
    for (Range some = columns.from(columns.begin, plan_.w_rows_); !some.empty();
         some = columns.from(some.end, plan_.w_rows_)) {
        right_ = layer_.w.rows_from(job.batch.expert * layer_.y.columns + some.begin, some.size());
        if (layer_.w_format) right_ = quantizer.quantize(right_, {0, some.size()}, job.w_tensor).matrix(right_.columns);
        epilogue_.move_to(job.batch, rows.begin, some.begin);
        if (rounded_)
            rounded_->multiply(right_, epilogue_);
        else if (row_)
            row_->multiply(right_, epilogue_);
        else if (dense_)
            dense_->multiply({0, rows.size()}, {0, some.size()}, epilogue_);
    }
}

} // namespace nk::matmul
