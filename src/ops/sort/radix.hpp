// A stable radix sort from the highest digit down, so that after one pass through memory the rest happens in the cache.
//
// A digit starts at the highest bit in which a bucket's keys differ, and has about as many values as the bucket has
// entries. So any distribution takes few passes, whatever the width of the keys. Insertion finishes the smallest
// buckets.
#pragma once

#include "base/range.hpp"
#include "runtime/work.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace nk::sort {

template <class Word>
class Radix {
  public:
    struct Entry {
        Word key;
        Word payload;
    };

    // A bucket of at most this many entries is finished by insertion sort.
    static constexpr size_t most_inserted = 24;
    // The bits of a digit. Dealing writes to one cache line for each bucket, so entries that do not fit the cache get
    // the narrower digit.
    static constexpr size_t streaming_digit = 13;
    static constexpr size_t widest_digit = 14;

    // The Words needed for the ends of the buckets at all levels of one recursion. Their digits together have no more
    // bits than a key.
    static size_t ends_needed(size_t count) {
        const size_t digit = smaller(widest_digit, std::bit_width(count | 1));
        return (8 * sizeof(Word) / digit + 1) << digit;
    }

    // Deals entries into buckets in `to`, and returns how many there are. It returns 0, with `from` as it was, if all
    // keys are equal or the call is cancelled.
    static size_t deal(const Entry *from, size_t count, Entry *to, Word *ends, Worker &worker) {
        Word lowest = from[0].key;
        Word highest = lowest;
        for_each(from, count, worker, [&](const Entry &entry) {
            lowest = std::min(lowest, entry.key);
            highest = std::max(highest, entry.key);
        });
        if (lowest == highest) return 0;
        const auto digit = static_cast<int>(
            count >> (widest_digit + 1) != 0 ? streaming_digit : smaller(widest_digit, std::bit_width(count)));
        const int shift = std::max(0, static_cast<int>(std::bit_width(highest - lowest)) - digit);
        const size_t buckets = ((highest - lowest) >> shift) + 1;
        std::fill_n(ends, buckets, 0);
        for_each(from, count, worker, [&](const Entry &entry) { ++ends[(entry.key - lowest) >> shift]; });
        Word start = 0;
        for (size_t bucket = 0; bucket < buckets; ++bucket) start += std::exchange(ends[bucket], start);
        for_each(from, count, worker, [&](const Entry &entry) {
            Entry *const place = to + ends[(entry.key - lowest) >> shift]++;
            __builtin_prefetch(reinterpret_cast<const Byte *>(place) + line_bytes);
            *place = entry;
        });
        return worker.carry_on(0) ? buckets : 0;
    }

    // Sorts some of the buckets of `dealt` into `sorted`, which is either that or `spare`.
    static void finish(Entry *dealt, const Word *ends, Range buckets, Entry *spare, Entry *sorted, Word *more_ends,
                       Worker &worker) {
        size_t begin = buckets.begin == 0 ? 0 : ends[buckets.begin - 1];
        size_t unsorted = begin;
        for (size_t bucket = buckets.begin; bucket < buckets.end; begin = ends[bucket++]) {
            if (ends[bucket] - begin <= most_inserted) continue;
            insert(dealt + unsorted, begin - unsorted, sorted + unsorted);
            sort(dealt + begin, ends[bucket] - begin, spare + begin, sorted + begin, more_ends, worker);
            if (!worker.carry_on(0)) return;
            unsorted = ends[bucket];
        }
        insert(dealt + unsorted, begin - unsorted, sorted + unsorted);
    }

    // `sorted` is either `entries` or `spare`.
    static void sort(Entry *entries, size_t count, Entry *spare, Entry *sorted, Word *ends, Worker &worker) {
        const size_t buckets = count <= most_inserted ? 0 : deal(entries, count, spare, ends, worker);
        if (!worker.carry_on(0)) return;
        if (buckets == 0)
            insert(entries, count, sorted);
        else
            finish(spare, ends, {0, buckets}, entries, sorted, ends + buckets, worker);
    }

  private:
    // Calls visit(entry) for each entry in order, until the call is cancelled.
    template <class Visit>
    static void for_each(const Entry *entries, size_t count, Worker &worker, const Visit &visit) {
        constexpr size_t piece = 1 << 16;
        constexpr double cycles_per_entry = 4;
        for (size_t first = 0; first < count; first += piece) {
            const size_t end = smaller(count, first + piece);
            if (!worker.carry_on(cycles_per_entry * static_cast<double>(end - first))) return;
            for (size_t index = first; index < end; ++index) visit(entries[index]);
        }
    }

    // Insertion sort. No entry leaves its bucket, so adjacent small buckets take one call. Most entries move one place
    // at most, and that first exchange is made without a branch, since it cannot be predicted.
    static void insert(const Entry *from, size_t count, Entry *to) {
        if (count == 0) return;
        Entry largest = from[0];
        for (size_t index = 1; index < count; ++index) {
            const Entry next = from[index];
            const Word exchanges = Word{0} - (largest.key > next.key ? 1 : 0);
            const Entry change{(largest.key ^ next.key) & exchanges, (largest.payload ^ next.payload) & exchanges};
            const Entry entry{largest.key ^ change.key, largest.payload ^ change.payload};
            largest = {next.key ^ change.key, next.payload ^ change.payload};
            size_t place = index - 1;
            for (; place != 0 && to[place - 1].key > entry.key; --place) to[place] = to[place - 1];
            to[place] = entry;
        }
        to[count - 1] = largest;
    }
};

} // namespace nk::sort
