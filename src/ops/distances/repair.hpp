// Computes again, from their elements, the distances that norms and a dot product cannot give accurately.
//
// Euclidean pairs that cancel go through the driver once more, with a kernel that sums squared differences: data with
// a large common offset sends every pair there. The rare pair that overflows or underflows even so is scaled by a power
// of two and summed in f64. Pairs with a zero, infinite or NaN row mostly need no sum at all. Which way a pair goes
// depends on its two rows alone.
#pragma once

#include "contract/distances.hpp"
#include "ops/distances/special.hpp"

#include <nkernels/distances.h>
#include <optional>

namespace nk::distances {

struct RepairPlan {
    RepairPlan(const dots::Product &product, nk_metric_t wanted, size_t block_rows);

    nk_metric_t metric;
    bool in_f64;
    const ProductKernel *differences = nullptr;
    std::optional<dots::Plan> plan; // of the differences
    size_t row_kinds;
    size_t scratch_bytes;
};

class Repair final : private dots::Client {
  public:
    Repair(const dots::Product &product, const RepairPlan &plan, Byte *scratch, Worker &worker);

    // These announce the squared norms of the rows and of the strip that the following tiles belong to.
    void use_rows(Range rows, const double *norms);
    void use_strip(const double *norms);

    // Overwrites the doubtful values of a tile. `doubtful` has a bit mask of lanes for each row.
    void mend(const dots::Strip &strip, Range rows, Grid values, Columns *doubtful);

  private:
    // Whether a row has an infinity, or else an element so small, though not zero, that a difference or a square could
    // vanish.
    enum class Kind : Byte { unknown, ordinary, has_tiny_elements, has_infinity };

    struct Pending {
        const dots::Strip *strip;
        Range rows;
        Grid values;
        Columns *doubtful;
    };

    void finish(const dots::Strip &strip, Range rows, Grid sums) override;
    Kind examine(const Matrix &matrix, size_t row, Kind &kind) const;
    Kind kind_of_row(size_t row) { return examine(product_.left, row, row_kinds_[row - first_row_]); }
    Kind kind_of_lane(size_t lane) {
        return examine(product_.right, pending_.strip->column_of(lane), column_kinds_[lane]);
    }
    bool is_zero(size_t row);
    bool is_infinite(size_t row);
    SpecialLanes find_special_lanes();
    void set(size_t row, Columns lanes, double value) const;
    void settle_special_pairs(size_t row);
    double distance(size_t row, size_t lane);

    const dots::Product &product_;
    const RepairPlan &plan_;
    Worker &worker_;
    dots::Product differences_;
    std::optional<dots::Driver> driver_;

    size_t first_row_ = 0;
    const double *row_norms_ = nullptr;
    const double *column_norms_ = nullptr;
    Kind *row_kinds_;
    Kind column_kinds_[max_strip_columns] = {};
    std::optional<SpecialLanes> special_; // of the strip, once a tile has needed them
    Pending pending_ = {};
};

} // namespace nk::distances
