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
    int64_t id;    // not negative in a list
    uint64_t bits; // the value itself, since the rank does not tell -0 from +0 or one NaN from another

    // By rank and then by id, without a branch. No rank is so high that the sum overflows.
    bool operator<(const Neighbor &other) const { return rank < other.rank + (id < other.id ? 1 : 0); }
};

// How the values of one metric and type compare. Ranks number the values from the best to the worst without a gap, and
// fit the width of the type. Both zeros have one rank, and all NaNs have the last.
class Ranking {
  public:
    Ranking(nk_metric_t metric, nk_type_t type);

    [[nodiscard]] size_t value_bytes() const { return type_ == NK_TYPE_F64 ? 8 : 4; }
    [[nodiscard]] const RankKernels &kernels(const KernelTable &table) const;
    [[nodiscard]] SelectFunction select(const KernelTable &table) const {
        return larger_wins_ ? kernels(table).select_larger : kernels(table).select_smaller;
    }

    [[nodiscard]] Neighbor neighbor(const Byte *value, int64_t id) const {
        const uint64_t bits = type_ == NK_TYPE_F64 ? load<uint64_t>(value) : load<uint32_t>(value);
        const uint64_t cost = bits ^ flipped_;
        if (sign_ == 0) return {cost, id, bits};
        const uint64_t magnitude = cost & (sign_ - 1);
        const uint64_t negative = cost == magnitude ? 0 : UINT64_MAX;
        const uint64_t rank = sign_ + ((magnitude ^ negative) - negative);
        return {sign_ + magnitude >= last_rank_ ? last_rank_ : rank, id, bits};
    }

    [[nodiscard]] uint64_t last_rank() const { return last_rank_; }
    // The bits of a value that has this rank.
    [[nodiscard]] uint64_t bits_of(uint64_t rank) const {
        return (rank >= sign_ ? rank - sign_ : sign_ | (sign_ - rank)) ^ flipped_;
    }
    [[nodiscard]] double number(uint64_t bits) const;

    // The bits of the worst value other than NaN, which fills the slots of an output for which there is no result.
    [[nodiscard]] uint64_t spare() const { return bits_of(sign_ != 0 ? last_rank_ - 1 : last_rank_); }

    void write(uint64_t bits, Byte *value) const {
        if (type_ == NK_TYPE_F64)
            store(value, bits);
        else
            store(value, static_cast<uint32_t>(bits));
    }

  private:
    nk_type_t type_;
    bool larger_wins_;
    uint64_t sign_ = 0; // the sign bit of a float, or 0 for integers
    uint64_t flipped_;  // the bits whose inversion gives a float, or an unsigned integer, of which less is better
    uint64_t last_rank_ = UINT32_MAX;
};

// A short list is kept in order. A long one is appended to, and cut back to its best k whenever its room is full, which
// takes constant time for each neighbor. Memory belongs to the caller.
class Best {
  public:
    // The neighbors that a list needs room for, if it is offered at most `candidates`.
    static size_t room_for(size_t k, size_t candidates) {
        return k <= longest_sorted ? k : smaller(k + k / 2, candidates + 1);
    }

    Best(Neighbor *neighbors, size_t k, size_t room) : neighbors_(neighbors), k_(k), room_(room) {}

    // What a neighbor has to beat. It is worse than any value until k neighbors are known to be at least as good.
    [[nodiscard]] const Neighbor &bar() const { return bar_; }

    void offer(const Neighbor &neighbor, Worker &worker) {
        if (!(neighbor < bar_)) return;
        if (k_ <= longest_sorted) {
            size_t place = count_ < k_ ? count_++ : k_ - 1;
            for (; place != 0 && neighbor < neighbors_[place - 1]; --place) neighbors_[place] = neighbors_[place - 1];
            neighbors_[place] = neighbor;
            if (count_ == k_) bar_ = place == k_ - 1 ? neighbor : neighbors_[k_ - 1];
        } else {
            neighbors_[count_++] = neighbor;
            if (count_ == room_) cut_back(worker);
        }
    }

    // Writes the best k in order to one row of the outputs, and then spare slots.
    void write(const Ranking &ranking, const Output &values, const Output &ids, size_t row, Worker &worker);

  private:
    static constexpr size_t longest_sorted = 32;

    void cut_back(Worker &worker);

    Neighbor *neighbors_;
    size_t k_;
    size_t room_;
    size_t count_ = 0;
    Neighbor bar_{UINT64_MAX - 1, 0, 0};
};

} // namespace nk::search
