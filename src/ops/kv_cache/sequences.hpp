// The sequences of a ledger, found by their ids.
//
// Ids only rise, so the list is sorted and a lookup is a binary search. A removed sequence leaves a gap, and the gaps
// are closed once they are half of the list, so that removing all sequences takes linear time in any order.
#pragma once

#include "ops/kv_cache/list.hpp"

namespace nk::kv_cache {

inline constexpr int32_t no_page = -1;

struct Sequence {
    List<uint32_t> lengths; // in tokens, for each layer
    List<int32_t> pages;    // enough for the longest layer. An index into this list is a column of the page table
    size_t released = 0;    // the leading columns that lie behind a window, and hold no_page
    uint64_t pass = 0;      // the latest pass over a batch that met this sequence
};

class Sequences {
  public:
    Sequences() = default;
    Sequences(const Sequences &) = delete;
    Sequences &operator=(const Sequences &) = delete;
    ~Sequences();

    // A sequence keeps its address until it is removed.
    Status find(uint64_t id, Sequence *&sequence) const;

    // Adds a copy of `parent`, or an empty sequence if that is null.
    Status add(const Sequence *parent, size_t layers, uint64_t &id);

    // The id must have been found.
    void remove(uint64_t id);

  private:
    struct Entry {
        uint64_t id;
        Sequence *sequence; // owned, or null in a gap
    };

    // The index of the first entry whose id is at least `id`.
    [[nodiscard]] size_t index_of(uint64_t id) const;

    List<Entry> entries_;
    size_t gaps_ = 0;
    uint64_t next_id_ = 0;
};

} // namespace nk::kv_cache
