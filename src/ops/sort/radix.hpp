// A stable radix sort from the highest digit down, so that after one pass through memory the rest happens in the cache.
//
// A digit starts at the highest bit in which a bucket's keys differ, and is wider the more entries the bucket has. So
// any distribution takes few passes, whatever the width of the keys. An entry is a bare key or an IndexedKey. The
// smallest buckets of bare keys are finished by a sorting network, which need not be stable since equal keys cannot be
// told apart. Those of indexed keys are finished by insertion.
#pragma once

#include "base/range.hpp"
#include "contract/rows.hpp"
#include "contract/sort.hpp"
#include "contract/table.hpp"
#include "runtime/work.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace nk::sort {

struct IndexedKey {
    int64_t key;
    uint64_t index;
};

// The bits of a digit. Dealing writes to one cache line for each bucket, so entries that do not fit the cache get the
// narrower digit.
inline constexpr size_t streaming_digit = 13;
inline constexpr size_t widest_digit = 14;

// How many ends of buckets one recursion needs at all its levels. Their digits together have no more bits than a key,
// which has at most 64.
inline size_t ends_needed(size_t count) {
    const size_t digit = smaller(widest_digit, std::bit_width(count | 1));
    return (64 / digit + 1) << digit;
}

template <class Key>
const KeyKernels<Key> &kernels_for(const KernelTable &table) {
    if constexpr (std::is_same_v<Key, int32_t>)
        return table.rows->sort->narrow;
    else
        return table.rows->sort->wide;
}

// Calls visit(piece) on pieces of [0, count) in order, until the call is cancelled.
template <class Visit>
void for_pieces(size_t count, Worker &worker, Visit visit) {
    constexpr size_t length = 1 << 16;
    constexpr double cycles_per_entry = 4;
    for (size_t first = 0; first < count; first += length) {
        const Range piece = Range{0, count}.from(first, length);
        if (!worker.carry_on(cycles_per_entry * static_cast<double>(piece.size()))) return;
        visit(piece);
    }
}

template <class Entry>
class Radix {
  public:
    Radix(const KernelTable &table, Worker &worker)
        : kernels_(kernels_for<Key>(table)), worker_(worker),
          most_in_small_(is_bare ? kernels_.most_sorted : most_inserted) {}

    // Deals entries into buckets in `to`, and returns how many there are. It returns 0, with `from` as it was, if the
    // entries are in order already or the call is cancelled.
    size_t deal(const Entry *from, size_t count, Entry *to, size_t *ends) const {
        if (is_in_order(from, count)) return 0;
        const Extremes<Key> extremes = find_extremes(from, count);
        const auto lowest = static_cast<uint64_t>(int64_t{extremes.lowest});
        const uint64_t span = static_cast<uint64_t>(int64_t{extremes.highest}) - lowest;
        // Insertion wants about one entry in a bucket. A network takes several buckets at once, so they may be fuller.
        const size_t wanted = std::bit_width(count) - (is_bare ? 2 : 0);
        const auto digit =
            static_cast<int>(count >> (widest_digit + 1) != 0 ? streaming_digit : smaller(widest_digit, wanted));
        const int shift = std::max(0, static_cast<int>(std::bit_width(span)) - digit);
        const auto bucket_of = [=](Entry entry) {
            return (static_cast<uint64_t>(int64_t{key_of(entry)}) - lowest) >> shift;
        };
        const size_t buckets = (span >> shift) + 1;
        std::fill_n(ends, buckets, 0);
        for_pieces(count, worker_, [=](Range piece) {
#pragma GCC unroll 4
            for (size_t index = piece.begin; index < piece.end; ++index) ++ends[bucket_of(from[index])];
        });
        size_t start = 0;
        for (size_t bucket = 0; bucket < buckets; ++bucket) start += std::exchange(ends[bucket], start);
        for_pieces(count, worker_, [=](Range piece) {
#pragma GCC unroll 4
            for (size_t index = piece.begin; index < piece.end; ++index) {
                const Entry entry = from[index];
                Entry *const place = to + ends[bucket_of(entry)]++;
                __builtin_prefetch(reinterpret_cast<const Byte *>(place) + line_bytes);
                *place = entry;
            }
        });
        return worker_.carry_on(0) ? buckets : 0;
    }

    // Sorts some of the buckets of `dealt` into `sorted`, which is either that or `spare`. No entry leaves its bucket,
    // so adjacent small buckets are sorted as one.
    void finish(Entry *dealt, const size_t *ends, Range buckets, Entry *spare, Entry *sorted, size_t *more_ends) const {
        const size_t most_in_small = most_in_small_;
        size_t begin = buckets.begin == 0 ? 0 : ends[buckets.begin - 1];
        size_t unsorted = begin;
        for (size_t bucket = buckets.begin; bucket < buckets.end; begin = ends[bucket++]) {
            const size_t end = ends[bucket];
            if (end - (is_bare ? unsorted : begin) <= most_in_small) continue;
            sort_small(dealt + unsorted, begin - unsorted, sorted + unsorted);
            unsorted = begin;
            if (end - begin <= most_in_small) continue;
            sort_large(dealt + begin, end - begin, spare + begin, sorted + begin, more_ends);
            if (!worker_.carry_on(0)) return;
            unsorted = end;
        }
        sort_small(dealt + unsorted, begin - unsorted, sorted + unsorted);
    }

    // Sorts in place.
    void sort(Entry *entries, size_t count, Entry *spare, size_t *ends) const {
        if (count <= most_in_small_)
            sort_small(entries, count, entries);
        else
            sort_large(entries, count, spare, entries, ends);
    }

  private:
    static constexpr bool is_bare = std::is_integral_v<Entry>;
    static constexpr size_t most_inserted = 24;
    using Key = std::conditional_t<is_bare, Entry, int64_t>;

    static Key key_of(Entry entry) {
        if constexpr (is_bare)
            return entry;
        else
            return entry.key;
    }

    // Entries that are out of order usually show it within the first few.
    bool is_in_order(const Entry *entries, size_t count) const {
        bool in_order = true;
        for_pieces(count - 1, worker_, [&](Range piece) {
            in_order = in_order && std::is_sorted(entries + piece.begin, entries + piece.end + 1,
                                                  [](Entry a, Entry b) { return key_of(a) < key_of(b); });
        });
        return in_order;
    }

    Extremes<Key> find_extremes(const Entry *entries, size_t count) const {
        Extremes<Key> found{key_of(entries[0]), key_of(entries[0])};
        for_pieces(count, worker_, [&](Range piece) {
            if constexpr (is_bare)
                kernels_.extend(entries + piece.begin, piece.size(), found);
            else
                for (size_t index = piece.begin; index < piece.end; ++index)
                    found = {std::min(found.lowest, entries[index].key), std::max(found.highest, entries[index].key)};
        });
        return found;
    }

    // `sorted` is either `entries` or `spare`.
    void sort_large(Entry *entries, size_t count, Entry *spare, Entry *sorted, size_t *ends) const {
        if (const size_t buckets = deal(entries, count, spare, ends); buckets != 0)
            finish(spare, ends, {0, buckets}, entries, sorted, ends + buckets);
        else if (sorted != entries)
            std::memcpy(sorted, entries, count * sizeof(Entry));
    }

    void sort_small(const Entry *from, size_t count, Entry *to) const {
        if (count == 0) return;
        if constexpr (is_bare)
            kernels_.sort(from, count, to);
        else
            insert(from, count, to);
    }

    // Insertion sort. Most entries move one place at most, and that first exchange is made without a branch, since it
    // cannot be predicted.
    static void insert(const IndexedKey *from, size_t count, IndexedKey *to) {
        IndexedKey largest = from[0];
        for (size_t index = 1; index < count; ++index) {
            const IndexedKey next = from[index];
            const int64_t exchanges = -static_cast<int64_t>(largest.key > next.key);
            const IndexedKey change{(largest.key ^ next.key) & exchanges,
                                    (largest.index ^ next.index) & static_cast<uint64_t>(exchanges)};
            const IndexedKey entry{largest.key ^ change.key, largest.index ^ change.index};
            largest = {next.key ^ change.key, next.index ^ change.index};
            size_t place = index - 1;
            for (; place != 0 && to[place - 1].key > entry.key; --place) to[place] = to[place - 1];
            to[place] = entry;
        }
        to[count - 1] = largest;
    }

    const KeyKernels<Key> &kernels_;
    Worker &worker_;
    size_t most_in_small_; // the entries of a bucket that is not dealt again
};

} // namespace nk::sort
