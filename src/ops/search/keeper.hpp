// The selector that keeps each query's best k rows, in its shortlist.
//
// All the workers share one shortlist for each query, so what one of them finds spares the others work. A shortlist has
// a lock, which few values get as far as, and orders whatever it is offered by value and id.
//
// A worker that finds a shortlist locked does not wait for its holder, which may have lost its core. It defers its
// neighbors, and waits only when it has no more room for them or no more work.
#pragma once

#include "base/checked.hpp"
#include "ops/search/lock.hpp"
#include "ops/search/selector.hpp"

namespace nk::search {

struct alignas(line_bytes) Shortlist {
    Best best;
    Lock lock = {};
};

// The results so far for a batch of queries. The limits lie apart from the shortlists, since they are read far more
// often.
class Shortlists {
  public:
    // For queries that are each offered at most `candidates`.
    Shortlists(size_t k, size_t candidates) : k_(smaller(k, candidates)), room_(Best::room_for(k_, candidates)) {}

    [[nodiscard]] size_t k() const { return k_; }
    // The size of equal batches that cover so many queries.
    [[nodiscard]] size_t batch_for(size_t queries) const;
    // A multiple of 64.
    [[nodiscard]] Checked bytes(size_t batch) const;

    // Makes an empty shortlist for each of these queries.
    void start(Byte *memory, Range queries);

    [[nodiscard]] Shortlist &of(size_t query) const { return shortlists_[query - queries_.begin]; }
    [[nodiscard]] Limits limits() const { return {limits_, queries_.begin, 1}; }

    // Writes each query's results to its row of the outputs.
    Status write(const Ranking &ranking, const Output &values, const Output &ids, const Execution &execution) const;

  private:
    size_t k_;
    size_t room_; // of one shortlist
    Range queries_;
    Shortlist *shortlists_ = nullptr;
    std::atomic<uint64_t> *limits_ = nullptr;
};

class Keeper final : public Selector {
  public:
    static size_t scratch_bytes(size_t block_rows) {
        return most_deferred * sizeof(Deferred) + Selector::scratch_bytes(block_rows);
    }

    // `is_shared` says whether other workers have the same shortlists.
    Keeper(const KernelTable &table, const Ranking &ranking, const Filter &filter, const Shortlists &shortlists,
           bool is_shared, Byte *scratch, Worker &worker)
        : Selector(table, ranking, filter, shortlists.limits(), scratch + most_deferred * sizeof(Deferred)),
          shortlists_(shortlists), is_shared_(is_shared), deferred_(reinterpret_cast<Deferred *>(scratch)),
          worker_(worker) {}

    // Ties go to the lower id, which is the earlier column unless the ids are the caller's.
    [[nodiscard]] size_t most_ties() const override { return labels.ids == nullptr ? shortlists_.k() : SIZE_MAX; }

    // A worker must call this before it returns.
    void offer_deferred();

  private:
    struct Deferred {
        size_t query;
        Neighbor neighbor;
    };
    static constexpr size_t most_deferred = 1024;

    [[nodiscard]] Columns contenders(const dots::Strip &strip, Columns lanes, Byte *values) const;
    void publish_limit(size_t query) const;
    void offer(const dots::Strip &strip, size_t row, Columns lanes, Byte *values) override;

    const Shortlists &shortlists_;
    bool is_shared_;
    Deferred *deferred_;
    size_t deferred_count_ = 0;
    Worker &worker_;
};

} // namespace nk::search
