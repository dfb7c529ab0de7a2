// The blocking loop of precision int8, for GGUF weights. It turns the usual loop round: the micro-kernel decodes one
// sub-block of 32 weights into registers, and passes every left row over it.
//
//         sub-blocks of depth       strips of 32 columns
//        +----+----+----+----+      +----+----+----+      round a block of left rows to int8, once (open_rows)
//   rows | records of int8   |  ->  |  1 |  2 |  3 |      for each strip
//        | codes and scales  |      |    |    |    |        call the micro-kernel: all rows, the whole depth
//        +----+----+----+----+      +----+----+----+        hand the f32 sums to the client
//
// The records stay in the second-level cache and a strip's sums in the first, so depth needs no blocks.
#pragma once

#include "ops/dots/driver.hpp"
#include "ops/encoded/quantizer.hpp"

#include <optional>

namespace nk::matmul {

struct RoundedPlan {
    const GgufKernel &kernel;
    const GgufType &type;
    size_t sub_blocks;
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

    // `suits` says whether the kernels can take left rows of a format. `takes_as_it_is` says whether a matrix is
    // already encoded in such a format, and so needs no rounding.
    [[nodiscard]] static bool suits(const encoded::Format &format, size_t depth);
    [[nodiscard]] static bool takes_as_it_is(const Matrix &left);
};

class RoundedDriver {
  public:
    RoundedDriver(const KernelTable &table, const RoundedPlan &plan, Worker &worker)
        : table_(table), plan_(plan), worker_(worker), scratch_(worker.scratch()) {}

    void open_rows(const Matrix &left, bool is_rounded);
    void multiply(const Matrix &right, dots::Client &client) const;

  private:
    const KernelTable &table_;
    const RoundedPlan &plan_;
    Worker &worker_;
    Byte *scratch_;
    size_t rows_ = 0;
};

} // namespace nk::matmul
