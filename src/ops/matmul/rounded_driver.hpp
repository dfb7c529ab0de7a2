// The blocking loop of the precisions int8 and fast, which multiply left rows rounded to int8 by quantized weights.
//
//          pieces of depth          strips of 32 columns     round a block of left rows to int8, once (open_rows)
//        +---------+---------+      +----+----+----+         for each strip
//   rows | records | records |  ->  |  1 |  2 |  3 |           for each piece of depth: stage it
//        |         |         |      |    |    |    |             for each 12 rows: add to their f32 totals, and
//        +---------+---------+      +----+----+----+             after the last piece hand those to the client
//
// The staged piece stays in the first-level cache. The records of the left rows lie in the order in which they are
// read, as one slow stream, so a block may outgrow the second-level cache. A single row stages nothing.
#pragma once

#include "contract/rounded.hpp"
#include "ops/dots/driver.hpp"
#include "ops/encoded/quantizer.hpp"

namespace nk::matmul {

struct RoundedPlan {
    const RoundedKernel &kernel;
    size_t sub_blocks;
    size_t piece_sub_blocks;
    encoded::QuantizerPlan quantizer; // its format is the one that the left rows have, or are rounded to
    Runs runs;                        // without has_zeros, which only the weights themselves tell

    // Offsets into scratch, after the quantizer's.
    size_t records = 0;
    size_t totals = 0;
    size_t staged = 0;
    size_t pieces = 0;
    size_t scratch_bytes = 0;

    // The kernel for weights of a format, or null if integer instructions cannot take them as they are.
    static const RoundedKernel *kernel_for(const KernelTable &table, const encoded::Format &right, size_t depth);

    // Left rows are rounded to `left` if that is given and suits, and otherwise to blocks that suit the weights.
    RoundedPlan(const KernelTable &table, const RoundedKernel &any_kernel, const encoded::Format &right, size_t depth,
                const encoded::Format *left);

    [[nodiscard]] size_t most_rows(const Tuning &tuning) const;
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
    void multiply_piece(const RightPiece &piece, const Runs &runs, const dots::Strip &strip, Upcoming upcoming,
                        dots::Client &client) const;

    const KernelTable &table_;
    const RoundedPlan &plan_;
    Worker &worker_;
    Byte *scratch_;
    size_t rows_ = 0;
};

} // namespace nk::matmul
