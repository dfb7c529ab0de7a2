// The blocking loop of most products, in the manner of BLIS. It computes left x right^T, a sum over depth.
//
//                  depth (KC)          strips (NR)
//                +----------+      +-----+-----+-----+      for each block of rows (MC)
//       block    | tile (MR)|      |  1  |  4  |  7  |        for each block of columns (NC)
//      of rows   | tile     |  ->  |  2  |  5  |  8  |          for each block of depth (KC): prepare the left rows
//       (MC)     | tile     |      |  3  |  6  |  9  |            for each strip: pack or decode it, if need be
//                +----------+      +-----+-----+-----+              for each tile: call the micro-kernel
//                    left           block of columns (NC)
//
// The prepared left rows stay in the second-level cache while the strips pass them, and each tile prefetches a share of
// the next strip. The plan sets the sizes, the ProductKernel does the arithmetic, and a Client decides what becomes of
// each finished tile. The driver itself corrects the offset of integer engines, for which it knows about signed bits,
// and adds up very deep f32 sums in f64.
#pragma once

#include "base/range.hpp"
#include "ops/dots/plan.hpp"
#include "ops/partition.hpp"

#include <bit>

namespace nk::dots {

// The columns of the result that one to four adjacent panels give. Sums and trailers are indexed by lane and cover
// whole panels, so the first of `columns` is at lane `first_lane`.
struct Strip {
    Range columns;
    size_t first_lane;
    size_t panels;
    // The norms and sums of the first panel's rows, if the product needs them. They are complete only in the last block
    // of depth.
    const Byte *trailers = nullptr;
    size_t trailer_stride = 0;

    // The rows of `right` in `count` lanes from `lane` on, which is a multiple of 16.
    static Strip at(const Matrix &right, size_t lane, size_t count) {
        const Range some = Range{lane, lane + count}.within({right.first_lane, right.first_lane + right.rows});
        return {.columns = {some.begin - right.first_lane, some.end - right.first_lane},
                .first_lane = some.begin - lane,
                .panels = divide_up(some.end - lane, panel_lanes)};
    }

    // Those rows of `right`, in as few panels as hold them.
    static Strip of_columns(const Matrix &right, Range columns) {
        const size_t lane = round_down(right.first_lane + columns.begin, panel_lanes);
        return {.columns = columns,
                .first_lane = right.first_lane + columns.begin - lane,
                .panels = divide_up(right.first_lane + columns.end - lane, panel_lanes)};
    }

    [[nodiscard]] size_t lanes() const { return panels * panel_lanes; }
    [[nodiscard]] size_t column_of(size_t lane) const { return columns.begin + lane - first_lane; }
    [[nodiscard]] size_t lane_of(size_t column) const { return column - columns.begin + first_lane; }
    [[nodiscard]] Columns real_lanes() const {
        return ~Columns{0} >> (max_strip_columns - columns.size()) << first_lane;
    }
    [[nodiscard]] TileValues values(Range rows, Grid sums) const {
        return {sums.data, sums.row_stride, rows.size(), lanes()};
    }

    // The range of columns from the lowest lane in the bit mask `some` to the highest.
    [[nodiscard]] Range span_of(Columns some) const {
        return {column_of(std::countr_zero(some)), column_of(max_strip_columns - std::countl_zero(some))};
    }

    [[nodiscard]] bool has_whole_panels() const { return columns.size() == panels * panel_lanes; }
};

// Calls visit(lane) for each lane in the bit mask `some`, in increasing order.
template <class Visit>
void for_lanes(Columns some, const Visit &visit) {
    for (; some != 0; some &= some - 1) visit(static_cast<size_t>(std::countr_zero(some)));
}

// What a caller does with the results. The driver calls these functions in the order in which they are declared.
class Client {
  public:
    // Announces the block of rows that the following tiles belong to.
    virtual void open_rows(Range) {}

    // Returns the part of a strip's area that is worth computing. Unless it is empty, it must start at the same row.
    // The driver asks several times, and needs the same answer each time.
    [[nodiscard]] virtual Area wanted(Area area) const { return area; }

    // Announces the strip that the following finished tiles belong to.
    virtual void open_strip(const Strip &) {}

    // May fill in the values that a tile's sums start from, and then returns true.
    virtual bool start(const Strip &, Range /*rows*/, Grid /*sums*/) { return false; }

    // May name a place where the kernel stores a finished tile itself. `adjust` is then called rather than `finish`.
    [[nodiscard]] virtual Grid destination(const Strip &, Range /*rows*/) const { return {}; }

    virtual void adjust(const Strip &, Range /*rows*/, Grid /*destination*/) {}

    // Takes a finished tile while it is in the first-level cache.
    virtual void finish(const Strip &, Range rows, Grid sums) = 0;

  protected:
    ~Client() = default;
};

// One worker's state. Its prepared left rows outlast a call, so the next call on the same rows skips that work.
class Driver {
  public:
    Driver(const Product &product, const Plan &plan, Byte *scratch, Worker &worker)
        : product_(product), plan_(plan), scratch_(scratch), worker_(worker) {}

    // Computes some rows, a block at a time, against some columns. It returns early if the call is cancelled.
    void multiply(Range rows, Range columns, Client &client);

  private:
    struct Block;
    struct Upcoming;

    void multiply_block(Range rows, Range columns, Client &client);
    void prepare_left(Range rows, Range depth);
    [[nodiscard]] Area area_at(Range rows, Range lanes, const Client &client) const;
    [[nodiscard]] Strip strip_of(const Block &block, Range columns) const;
    void correct_offsets(const Strip &strip, uint32_t *offsets) const;
    void load_right(const Strip &strip, Range depth, Tile &tile);
    void fetch_trailers(Range lanes, size_t depth) const;
    [[nodiscard]] Upcoming upcoming_rows(const Block &block, size_t lane) const;
    [[nodiscard]] Upcoming upcoming(const Block &block, size_t lane, const Client &client) const;
    void add_piece(const Block &block, size_t lane, Range rows, const Strip &strip, Grid sums) const;
    void multiply_strip(const Block &block, size_t lane, Client &client);

    const Product &product_;
    const Plan &plan_;
    Byte *scratch_;
    Worker &worker_;
    Range prepared_rows_;
    Range prepared_depth_;
};

} // namespace nk::dots
