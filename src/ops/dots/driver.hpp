// The one driver of every product. It knows blocks, strips and tiles, but no types: those are the kernel record's, and
// what becomes of a finished tile is its client's.
#pragma once

#include "base/range.hpp"
#include "ops/dots/plan.hpp"

namespace nk {

// A few panels' worth of columns. Sums and trailers cover whole panels; `columns` starts `first_lane` into them.
struct Strip {
    Range columns;
    size_t first_lane;
    size_t panels;
    const Byte *trailers; // complete in the last block of depth, if the product needs them
    size_t trailer_stride;

    [[nodiscard]] bool has_whole_panels() const { return columns.size() == panels * panel_lanes; }
};

class Client {
  public:
    // Which of a block's rows are wanted against these columns: those below the returned row.
    [[nodiscard]] virtual size_t rows_end(Range rows, Range /*columns*/) const { return rows.end; }

    // May fill in the values that a tile's sums start from, and then returns true.
    virtual bool start(const Strip &, Range /*rows*/, Grid /*sums*/) { return false; }

    // May name a place where the kernel stores a finished tile itself; `finish` is then not called for it.
    [[nodiscard]] virtual Grid destination(const Strip &, Range /*rows*/) const { return {}; }

    // Takes a finished tile while it is in the first-level cache.
    virtual void finish(const Strip &, Range rows, Grid sums) = 0;

  protected:
    ~Client() = default;
};

// One worker's state. It keeps its prepared left rows from one run to the next.
class Driver {
  public:
    Driver(const Product &product, const Plan &plan, Byte *scratch)
        : product_(product), plan_(plan), scratch_(scratch) {}

    // Computes at most plan.block_rows rows against any range of columns.
    void run(Range rows, Range columns, Client &client);

  private:
    struct Block;
    struct Upcoming;

    void prepare_left(Range rows, Range depth);
    [[nodiscard]] Strip strip_at(const Block &block, size_t lane) const;
    void load_right(const Strip &strip, Range depth, Tile &tile);
    [[nodiscard]] Upcoming upcoming(const Block &block, size_t lane) const;
    void multiply_strip(const Block &block, size_t lane, Client &client);

    const Product &product_;
    const Plan &plan_;
    Byte *scratch_;
    Range prepared_rows_;
    Range prepared_depth_;
};

} // namespace nk
