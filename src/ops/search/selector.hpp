// The driver's client that finds the values which a search wants, and forgets the rest.
//
// Each query has a limit on the ranks that it wants. Finished tiles are compared with those limits in vectors, and the
// few values that pass are offered to a subclass: the Keeper of each query's best k, or the Collector of a radius
// search. A limit may be out of date, which costs time but changes no result.
#pragma once

#include "ops/dots/driver.hpp"
#include "ops/search/best.hpp"

#include <atomic>

namespace nk::search {

struct Filter {
    const Byte *bitmap = nullptr; // null keeps every row
    size_t stride = 0;            // the bytes between the bitmaps of two queries, or 0 if all share one

    // At most 64 adjacent bits of one query's bitmap, from bit 0 on.
    [[nodiscard]] Columns keeps(size_t query, Range bits) const;
};

// What the rows and the columns of a product stand for.
struct Labels {
    const int64_t *queries = nullptr; // the query of each row, or null if row i is query i
    const Byte *ids = nullptr;        // the int64 id of each column, or null if they count up from id_base
    int64_t id_base = 0;
    size_t first_bit = 0; // column 0's in the filter; with `ids`, a column's bit is its id instead

    [[nodiscard]] size_t query(size_t row) const {
        return queries != nullptr ? static_cast<size_t>(queries[row]) : row;
    }
    [[nodiscard]] int64_t id(size_t column) const {
        return ids != nullptr ? load<int64_t>(ids + column * sizeof(int64_t)) : id_base + static_cast<int64_t>(column);
    }
};

// For each query, one more than the worst rank that it wants. Every worker reads these all the time.
struct Limits {
    std::atomic<uint64_t> *first;
    size_t first_query;
    size_t step; // 1, or 0 if one limit serves all queries

    [[nodiscard]] std::atomic<uint64_t> &of(size_t query) const { return first[(query - first_query) * step]; }
};

class Selector : public dots::Client {
  public:
    // Starts a sweep, in which these rows meet columns in increasing order.
    void start_sweep(Range rows);

    [[nodiscard]] Area wanted(Area area) const override;
    void finish(const dots::Strip &strip, Range rows, Grid values) final;

    // Those of a strip's `lanes` that a row may return.
    [[nodiscard]] virtual Columns allowed(const dots::Strip &strip, size_t row, Columns lanes) const;

    // Of equal values, a row wants only the first so many in a sweep.
    [[nodiscard]] virtual size_t most_ties() const { return SIZE_MAX; }

    // Brings a row's limit up to date with the other workers, and returns it.
    uint64_t limit(size_t row) {
        const uint64_t shared = shared_.of(labels.query(row)).load(std::memory_order_relaxed);
        if (shared < limits_[row - rows_.begin]) set_limit(row, shared);
        return limits_[row - rows_.begin];
    }

    // The value to beat under a limit, or NaN if any number would do.
    [[nodiscard]] double threshold(uint64_t limit) const;

    Labels labels; // which may change between sweeps

  protected:
    static size_t scratch_bytes(size_t block_rows) { return 2 * block_rows * sizeof(uint64_t); }

    Selector(const KernelTable &table, const Ranking &ranking, const Filter &filter, Limits limits, Byte *scratch)
        : ranking_(ranking), filter_(filter), shared_(limits), select_(ranking.select(table)),
          limits_(reinterpret_cast<uint64_t *>(scratch)) {}
    ~Selector() = default;

    // Takes the lanes of one row that passed. `values` is the row's lane 0.
    virtual void offer(const dots::Strip &strip, size_t row, Columns lanes, Byte *values) = 0;

    void set_limit(size_t row, uint64_t limit);

    // The lanes of one row of a strip whose values are better than that of lane `pivot`.
    [[nodiscard]] Columns better_than(const dots::Strip &strip, Byte *values, size_t pivot) const {
        Columns passed[max_tile_rows];
        return select_({values, 0, 1, strip.lanes()}, values + pivot * ranking_.value_bytes(), passed);
    }

    Ranking ranking_;
    Filter filter_;
    Limits shared_;

  private:
    [[nodiscard]] Byte *threshold_at(size_t row) const {
        return reinterpret_cast<Byte *>(limits_ + rows_.size()) + (row - rows_.begin) * ranking_.value_bytes();
    }
    [[nodiscard]] Columns kept_columns(size_t row, Range columns) const {
        return filter_.keeps(labels.query(row), {labels.first_bit + columns.begin, labels.first_bit + columns.end});
    }

    SelectFunction select_;
    Range rows_;       // of the sweep
    uint64_t *limits_; // this worker's for each of those rows, followed by the same as values for the kernel
};

} // namespace nk::search
