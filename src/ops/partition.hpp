// The one place that cuts a matrix of results into items for threads.
//
//                 column blocks
//              +------+------+------+      Items are numbered along the rows, and workers claim them in that order from
//      row     |  0   |  1   |  2   |      a counter (runtime/work.hpp). So a worker's next item often has the rows of
//     blocks   +------+------+------+      its last, which it has prepared already.
//              |  3   |  4   |  5   |
//              +------+------+------+
//
// Cutting costs time. Each item has to start on its rows, for example by rounding them, and on its columns, for example
// by fetching or decoding them, so an item of r x c results costs as much as
//
//     r c  +  r x rows.setup  +  c x columns.setup
//
// results. Cutting too little costs time too, since the last items leave workers idle. A family describes its work with
// those two setup costs and with the largest blocks that its caches allow. The partition tries some grids, and takes
// the one with which the last worker finishes first. No choice made here changes a bit of any result.
#pragma once

#include "runtime/work.hpp"

#include <cmath>

namespace nk {

// A few milliseconds. It is the most by which one worker should finish after the others, and a step of reported
// progress.
inline constexpr double longest_item_cycles = 1 << 24;

struct Area {
    Range rows;
    Range columns;

    [[nodiscard]] bool empty() const { return rows.empty() || columns.empty(); }
};

// The rows or the columns of the work.
struct WorkAxis {
    Range range;
    size_t unit = 1;        // blocks are whole multiples of this, but for the last
    size_t most = SIZE_MAX; // in one block
    double setup = 0;       // what it costs to start on one row or column, as a number of results
};

struct Workload {
    WorkAxis rows;
    WorkAxis columns;
    double cycles = 0;       // roughly what all of it takes one thread
    size_t copies = 1;       // of the whole matrix, as in a batch
    bool keeps_rows = false; // whether a worker that stays on the same rows is spared their setup
    bool is_uneven = false;  // whether results differ much in cost, so that more items are needed to even them out
};

// One part's share of a matrix of results. Here the parts form a grid, so that none has to start on all the rows or all
// the columns. It depends on the shape alone, so parts with different executors still fit together.
Area cell_of_part(const Area &whole, const Execution &execution);

class Partition {
  public:
    Partition() = default;
    // For so many workers or parts. Columns are cut further, where that is cheap, until no item exceeds `item_cycles`.
    Partition(const Workload &workload, size_t workers, double item_cycles = HUGE_VAL);
    // For as many of the execution's threads as the work is worth.
    Partition(const Workload &workload, const Execution &execution);

    [[nodiscard]] size_t items() const { return copies_ * row_blocks_ * column_blocks_; }
    [[nodiscard]] size_t block_rows() const { return block_rows_; }
    [[nodiscard]] size_t column_blocks() const { return column_blocks_; }
    [[nodiscard]] Work work(size_t scratch_bytes, Byte *scratch = nullptr) const {
        return {.items = items(),
                .workers = smaller(workers_, items()),
                .scratch_bytes = scratch_bytes,
                .scratch = scratch};
    }

    [[nodiscard]] size_t copy_of(size_t item) const { return item / (row_blocks_ * column_blocks_); }
    // With `first_column`, the item's row block shares out only the columns from there on, as in a triangle.
    [[nodiscard]] Area area_of(size_t item, size_t first_column = 0) const;

  private:
    void choose_grid(const Workload &workload);

    Area whole_;
    size_t column_unit_ = 1;
    size_t copies_ = 0;
    size_t workers_ = 1;
    size_t block_rows_ = 0;
    size_t row_blocks_ = 0;
    size_t column_blocks_ = 0;
};

} // namespace nk
