// The driver's client that keeps each query's best rows and forgets the rest.
//
// All the workers share one list for each query, so what one of them finds spares the others work. A list has a lock,
// which few values get as far as: a worker first compares ranks with its own limit for the query, and drops those that
// are not below it. A limit may be out of date, which costs time but changes no result, since the list orders whatever
// it is offered by value and id.
//
// A worker that finds a list locked does not wait for its holder, which may have lost its core. It defers its
// neighbors, and waits only when it has no more room for them or no more work.
#pragma once

#include "ops/dots/driver.hpp"
#include "ops/search/best.hpp"

#include <atomic>

namespace nk::search {

struct Filter {
    const Byte *bitmap = nullptr; // null keeps every row
    size_t stride = 0;            // the bytes between the bitmaps of two queries, or 0 if all share one

    // The bits of at most 64 columns for one query, from bit 0 on.
    [[nodiscard]] Columns keeps(size_t query, Range columns) const;
};

struct alignas(line_bytes) Shortlist {
    Best best;
    std::atomic<uint32_t> is_locked{0};

    bool try_lock() { return is_locked.exchange(1) == 0; }
    void lock() {
        while (!try_lock()) is_locked.wait(1);
    }
    void unlock() {
        is_locked = 0;
        is_locked.notify_one();
    }
};

// The results so far for a batch of queries.
struct Shortlists {
    Range queries;
    Shortlist *lists;
    // For each list, one more than the rank of its bar. Every worker reads these all the time, so they lie apart from
    // the lists.
    std::atomic<uint64_t> *limits;
    bool has_several_workers;
};

class Selector final : public dots::Client {
  public:
    static size_t scratch_bytes(size_t block_rows) {
        return most_deferred * sizeof(Deferred) + 2 * block_rows * sizeof(uint64_t);
    }

    Selector(const KernelTable &table, const Ranking &ranking, const Filter &filter, int64_t id_base,
             const Shortlists &lists, Byte *scratch, Worker &worker)
        : ranking_(ranking), select_(ranking.select(table)), filter_(filter), id_base_(id_base), shared_(lists),
          deferred_(reinterpret_cast<Deferred *>(scratch)),
          limits_(reinterpret_cast<uint64_t *>(deferred_ + most_deferred)), worker_(worker) {}

    // Starts a sweep, in which these queries meet columns in increasing order. Once a sweep has passed the id of a
    // list's bar, it drops the values that only equal the bar too.
    void start_sweep(Range queries);

    [[nodiscard]] Area wanted(Area area) const override;
    void finish(const dots::Strip &strip, Range rows, Grid values) override;

    // A worker must call this before it returns.
    void offer_deferred();

    // The lanes of a strip that a query may return.
    [[nodiscard]] Columns allowed(const dots::Strip &strip, size_t query) const;

    // Brings a query's limit up to date with the other workers, and returns it.
    uint64_t limit(size_t query) {
        const uint64_t shared = shared_.limits[query - shared_.queries.begin].load(std::memory_order_relaxed);
        if (shared < limits_[query - queries_.begin]) set_limit(query, shared);
        return limits_[query - queries_.begin];
    }

    // The value to beat under a limit, or NaN if any number would do.
    [[nodiscard]] double threshold(uint64_t limit) const;

  private:
    struct Deferred {
        size_t query;
        Neighbor neighbor;
    };
    static constexpr size_t most_deferred = 1024;

    [[nodiscard]] Shortlist &list_of(size_t query) const { return shared_.lists[query - shared_.queries.begin]; }
    [[nodiscard]] Byte *threshold_at(size_t query) const {
        return reinterpret_cast<Byte *>(limits_ + queries_.size()) + (query - queries_.begin) * ranking_.value_bytes();
    }
    void set_limit(size_t query, uint64_t limit);
    void publish_limit(size_t query) const;
    void offer(const dots::Strip &strip, size_t query, Columns lanes, const Byte *values);

    Ranking ranking_;
    SelectFunction select_;
    const Filter &filter_;
    int64_t id_base_;
    Shortlists shared_;
    Deferred *deferred_;
    size_t deferred_count_ = 0;
    Range queries_;    // of the sweep
    uint64_t *limits_; // for each of those queries, followed by the same as values for the kernel
    Worker &worker_;
};

} // namespace nk::search
