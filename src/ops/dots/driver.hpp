// The one driver of every product. It knows blocks, strips and tiles, but no types: those are the kernel record's, and
// what becomes of a finished tile is its client's.
#pragma once

#include "base/range.hpp"
#include "ops/dots/plan.hpp"
#include "ops/partition.hpp"

#include <bit>

namespace nk::dots {

// A few panels' worth of columns. Sums and trailers cover whole panels; `columns` starts `first_lane` into them.
struct Strip {
    Range columns;
    size_t first_lane;
    size_t panels;
    const Byte *trailers; // complete in the last block of depth, if the product needs them
    size_t trailer_stride;

    [[nodiscard]] size_t lanes() const { return panels * panel_lanes; }
    [[nodiscard]] size_t column_of(size_t lane) const { return columns.begin + lane - first_lane; }
    [[nodiscard]] size_t lane_of(size_t column) const { return column - columns.begin + first_lane; }
    [[nodiscard]] Columns real_lanes() const {
        return ~Columns{0} >> (max_strip_columns - columns.size()) << first_lane;
    }
    [[nodiscard]] TileValues values(Range rows, Grid sums) const {
        return {sums.data, sums.row_stride, rows.size(), lanes()};
    }

    // The columns from the first to the last of some lanes.
    [[nodiscard]] Range span_of(Columns some) const {
        return {column_of(std::countr_zero(some)), column_of(max_strip_columns - std::countl_zero(some))};
    }

    [[nodiscard]] bool has_whole_panels() const { return columns.size() == panels * panel_lanes; }
};

// Calls visit(lane) for each of some lanes, in order.
template <class Visit>
void for_lanes(Columns some, const Visit &visit) {
    for (; some != 0; some &= some - 1) visit(static_cast<size_t>(std::countr_zero(some)));
}

class Client {
  public:
    // Hears of the rows that the following tiles come from.
    virtual void open_rows(Range) {}

    // The part of a strip's area that is worth computing. It keeps the first row, and is the same each time.
    [[nodiscard]] virtual Area wanted(Area area) const { return area; }

    // Hears of the strip that the following finished tiles come from.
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

// One worker's state. It keeps its prepared left rows from one run to the next.
class Driver {
  public:
    Driver(const Product &product, const Plan &plan, Byte *scratch, Worker &worker)
        : product_(product), plan_(plan), scratch_(scratch), worker_(worker) {}

    // Computes some rows, a block at a time, against some columns. It returns early if the call is cancelled.
    void run(Range rows, Range columns, Client &client);

  private:
    struct Block;
    struct Upcoming;

    void run_block(Range rows, Range columns, Client &client);
    void prepare_left(Range rows, Range depth);
    [[nodiscard]] Area area_at(Range rows, Range lanes, const Client &client) const;
    [[nodiscard]] Strip strip_of(const Block &block, Range columns) const;
    void correct_offsets(const Strip &strip, uint32_t *offsets) const;
    void load_right(const Strip &strip, Range depth, Tile &tile);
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
