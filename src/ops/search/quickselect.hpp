// Quickselect and quicksort in place, for lists that may hold millions and whose comparisons cannot be predicted.
//
// They differ from std::nth_element and std::sort in two ways. No branch depends on a single comparison, which makes
// them several times faster on such lists. And they stop when the worker's call is cancelled, which leaves the same
// entries in some order.
#pragma once

#include "runtime/work.hpp"

#include <algorithm>
#include <utility>

namespace nk::search {

template <class Entry>
class Quickselect {
  public:
    explicit Quickselect(Worker &worker) : worker_(worker) {}

    // Moves to `nth` the entry that sorting would put there, with the smaller entries before it.
    void select(Entry *first, Entry *nth, Entry *end) {
        while (end - first > longest_counted && worker_.carry_on(0)) {
            const auto [low, high] = split(first, nth, end);
            if (nth >= low && nth < high) return;
            (nth < low ? end : first) = nth < low ? low : high;
        }
        if (end - first <= longest_counted) sort_by_counting(first, end);
    }

    void sort(Entry *first, Entry *end) { // NOLINT(misc-no-recursion): only on the smaller side
        while (end - first > longest_counted) {
            const auto [low, high] = split(first, first + (end - first) / 2, end);
            if (!worker_.carry_on(0)) return;
            if (low - first < end - high)
                sort(std::exchange(first, high), low);
            else
                sort(high, std::exchange(end, low));
        }
        sort_by_counting(first, end);
    }

  private:
    static constexpr ptrdiff_t longest_counted = 12;

    // Each entry goes to the place that the number of smaller entries gives, after any equal ones that came before it.
    static void sort_by_counting(Entry *first, Entry *end) {
        Entry sorted[longest_counted];
        uint8_t taken[longest_counted] = {};
        for (const Entry *entry = first; entry != end; ++entry) {
            size_t place = 0;
            for (const Entry *other = first; other != end; ++other) place += *other < *entry ? 1 : 0;
            sorted[place + taken[place]++] = *entry;
        }
        std::copy_n(sorted, end - first, first);
    }

    Entry *pick(Entry *first, Entry *end) {
        random_ = random_ * 6364136223846793005U + 1442695040888963407U; // Knuth's linear congruential generator
        return first + (random_ >> 16) % static_cast<uint64_t>(end - first);
    }

    // A long range repays a sample, from which an entry that belongs near `target` can be chosen. A short one gets the
    // median of three entries.
    Entry *choose_pivot(Entry *first, const Entry *target, Entry *end) {
        constexpr ptrdiff_t samples = 31;
        constexpr ptrdiff_t shortest_sampled = 1024;
        if (end - first < shortest_sampled) {
            Entry *const three[] = {pick(first, end), pick(first, end), pick(first, end)};
            const bool rises = *three[0] < *three[1];
            const size_t second_is_outside = rises != (*three[1] < *three[2]) ? 1 : 0;
            const size_t outer = rises == (*three[0] < *three[2]) ? 2 : 0;
            return three[1 + second_is_outside * (outer - 1)];
        }
        Entry *sample[samples];
        for (Entry *&entry : sample) entry = pick(first, end);
        Entry **const chosen = sample + (target - first) / ((end - first) / samples + 1);
        std::nth_element(sample, chosen, sample + samples, [](const Entry *a, const Entry *b) { return *a < *b; });
        return *chosen;
    }

    // Lomuto's partition. It exchanges every entry, so that only the advance of `low` depends on the test.
    template <class Test>
    Entry *partition(Entry *low, Entry *end, const Test &goes_first) {
        constexpr ptrdiff_t piece = 1 << 16;
        constexpr double cycles_per_entry = 8;
        for (Entry *next = low; next != end;) {
            const ptrdiff_t count = std::min(piece, end - next);
            if (!worker_.carry_on(cycles_per_entry * static_cast<double>(count))) break;
            for (const Entry *const stop = next + count; next != stop; ++next) {
                const Entry entry = *next;
                *next = *low;
                *low = entry;
                low += goes_first(entry) ? 1 : 0;
            }
        }
        return low;
    }

    // Partitions around a pivot, and returns a range of entries that have reached their final places.
    std::pair<Entry *, Entry *> split(Entry *first, const Entry *target, Entry *end) {
        std::swap(*choose_pivot(first, target, end), end[-1]);
        const Entry pivot = end[-1];
        Entry *const low = partition(first, end - 1, [&](const Entry &entry) { return entry < pivot; });
        std::swap(*low, end[-1]);
        if (low != first) return {low, low + 1};
        // The pivot is the least entry. Setting aside all its equals keeps a list of duplicates from taking quadratic
        // time.
        return {low, partition(low + 1, end, [&](const Entry &entry) { return !(pivot < entry); })};
    }

    Worker &worker_;
    uint64_t random_ = 1;
};

} // namespace nk::search
