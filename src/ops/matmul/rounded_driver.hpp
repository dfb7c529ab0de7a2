// The driver of precision int8. A block of left rows is rounded once, and each strip of GGUF blocks then meets all of
// them over the whole depth, so it needs neither tiles nor blocks of depth.
#pragma once

#include "ops/dots/driver.hpp"
#include "ops/encoded/quantizer.hpp"

#include <optional>

namespace nk::matmul {

struct RoundedPlan {
    const GgufKernel &kernel;
    const GgufType &type;
    size_t runs;
    encoded::QuantizerPlan quantizer;

    // Offsets into scratch, after the quantizer's.
    size_t records = 0;
    size_t sums = 0;
    size_t scratch_bytes = 0;

    // Left rows are rounded to `format` if that suits, and otherwise to the type's own.
    RoundedPlan(const KernelTable &table, const Matrix &right, const std::optional<encoded::Format> &format);

    // The most rows whose records stay in the second-level cache.
    [[nodiscard]] size_t rows_in_cache(const Tuning &tuning) const;
    void reserve(size_t block_rows);

    // Whether the kernels take rows of a format, and whether a left matrix is in such a one already.
    [[nodiscard]] static bool suits(const encoded::Format &format, size_t depth);
    [[nodiscard]] static bool takes_as_it_is(const Matrix &left);
};

class RoundedDriver {
  public:
    RoundedDriver(const KernelTable &table, const RoundedPlan &plan, Worker &worker)
        : table_(table), plan_(plan), worker_(worker), scratch_(worker.scratch()) {}

    void open_rows(const Matrix &left, bool is_rounded);
    void run(const Matrix &right, dots::Client &client) const;

  private:
    const KernelTable &table_;
    const RoundedPlan &plan_;
    Worker &worker_;
    Byte *scratch_;
    size_t rows_ = 0;
};

} // namespace nk::matmul
