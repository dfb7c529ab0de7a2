// The order of search results, and the best k that one query has met so far.
#pragma once

#include "contract/search.hpp"
#include "contract/table.hpp"
#include "ops/matrix.hpp"
#include "runtime/work.hpp"

#include <nkernels/distances.h>

namespace nk::search {

struct Neighbor {
    uint64_t rank; // lower is better
    int64_t id;
    uint64_t bits; // the value itself, since the rank does not tell -0 from +0 or one NaN from another

    bool operator<(const Neighbor &other) const { return rank != other.rank ? rank < other.rank : id < other.id; }
};

// How the values of one metric and type compare.
class Ranking {
  public:
    Ranking(nk_metric_t metric, nk_type_t type) : type_(type), larger_wins_(metric == NK_METRIC_DOT) {}

    [[nodiscard]] size_t value_bytes() const { return bytes_of(type_, 1); }
    [[nodiscard]] const RankKernels &kernels(const KernelTable &table) const;
    [[nodiscard]] SelectFunction select(const KernelTable &table) const {
        return larger_wins_ ? kernels(table).select_larger : kernels(table).select_smaller;
    }

    [[nodiscard]] double number(uint64_t bits) const;
    [[nodiscard]] Neighbor neighbor(const Byte *value, int64_t id) const;
    // What fills the slots of an output for which there is no result: the worst value, and the id -1.
    [[nodiscard]] Neighbor spare() const;
    void write(const Neighbor &neighbor, Byte *value) const;

  private:
    nk_type_t type_;
    bool larger_wins_;
};

// A list that becomes a heap, with the worst on top, once it is full. Memory belongs to the caller. A list
// may hold millions, so its long steps stop when the worker's call is cancelled.
struct Best {
    Neighbor *neighbors;
    size_t count;
    size_t capacity; // at least 1

    [[nodiscard]] bool is_full() const { return count == capacity; }
    [[nodiscard]] const Neighbor &worst() const { return neighbors[0]; }

    void offer(const Neighbor &neighbor, Worker &worker);

    // Writes the neighbors in order to one row of the outputs, then spare slots. The heap is gone afterwards.
    void write(const Ranking &ranking, const Output &values, const Output &ids, size_t row, Worker &worker);
};

} // namespace nk::search
