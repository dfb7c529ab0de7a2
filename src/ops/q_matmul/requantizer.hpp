// The driver's client for q_matmul and convolution. The engines multiply the bytes as they are, and the zero points are
// taken out afterwards:
//
//     (x - x_zero) . (w - w_zero)  =  x . w  -  w_zero sum(x)  +  x_zero (depth w_zero - sum(w))
//
// The second term belongs to a row and the third to a column. They are computed modulo 2^32, which is exact because the
// result fits int32.
#pragma once

#include "contract/q_matmul.hpp"
#include "ops/dots/driver.hpp"
#include "runtime/work.hpp"

#include <nkernels/q_matmul.h>

namespace nk::q_matmul {

struct Requantization : nk_requantization_t {
    nk_type_t y_type;
    bool ties_to_even;
};

// The addend (the column's term and its bias) and the multiplier for each column of one strip.
class ColumnTerms {
  public:
    ColumnTerms(const Requantization &settings, size_t depth) : settings_(settings), depth_(depth) {}

    // `first_column` is the index, in the bias and the multipliers, of the product's column 0.
    void read(const dots::Strip &strip, nk_type_t type, size_t first_column);
    [[nodiscard]] Rounding rounding() const;

  private:
    const Requantization &settings_;
    size_t depth_;
    alignas(line_bytes) int32_t addends_[max_strip_columns] = {};
    alignas(line_bytes) float multipliers_[max_strip_columns] = {};
};

class Requantizer final : public dots::Client {
  public:
    // `row_addends` has room for a block of rows.
    Requantizer(const dots::Product &product, const Requantization &settings, size_t first_column, Grid target,
                int32_t *row_addends)
        : product_(product), settings_(settings), first_column_(first_column), target_(target),
          row_addends_(row_addends), columns_(settings, product.depth()) {}

    void open_rows(Range rows) override;
    void open_strip(const dots::Strip &strip) override { columns_.read(strip, product_.right.type, first_column_); }
    void finish(const dots::Strip &strip, Range rows, Grid sums) override;

  private:
    const dots::Product &product_;
    const Requantization &settings_;
    size_t first_column_;
    Grid target_;
    int32_t *row_addends_;
    Range rows_;
    ColumnTerms columns_;
};

const ProductKernel &byte_kernel(const KernelTable &table, nk_type_t left, nk_type_t right);

Status q_matmul(const KernelTable &table, const Matrix &x, const Matrix &w, const Requantization &settings,
                const Output &y, const Execution &execution);

} // namespace nk::q_matmul
