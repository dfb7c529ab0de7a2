// Turns each row into entries, sorts those, and writes the elements or the indices that they stand for.
//
//     Call                  Entry
//     sort                  the bare key; see ties.hpp for how that stays stable
//     argsort of 32 bits    a bare key of 64 bits, with the element's key above its index
//     argsort of 64 bits    an IndexedKey, which also serves rows whose indices do not fit 32 bits
#include "ops/sort/sort.hpp"

#include "base/checked.hpp"
#include "formats/element.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/sort/radix.hpp"
#include "ops/sort/ties.hpp"

#include <atomic>
#include <optional>

namespace nk::sort {
namespace {

constexpr double cycles_per_element = 16;
// Threads share each row from this many elements on, if there are fewer rows than workers.
constexpr size_t shortest_shared_row = 1 << 16;
// From this many elements on they always do, since one thread would go some milliseconds without reporting progress.
constexpr size_t longest_row_alone = 1 << 19;
// The buckets of a shared row that a worker claims at once.
constexpr size_t item_buckets = 4;
// The short rows that a worker has in hand at once, if its scratch holds them.
constexpr size_t most_slots = 8;

bool has_short_entries(const Sort &sort) {
    return elements[sort.type].bits == 32 && sort.source.first.columns <= UINT32_MAX;
}

// How a call's rows share the workers and their memory. Each row has the entries of an argsort and as many spare ones,
// and each worker the ends of its buckets. The entries of a sort are half as large, which leaves room for its ties.
struct Sharing {
    size_t workers;
    bool side_by_side;
    size_t ends_bytes;
    Checked row_bytes;

    Sharing(const Sort &sort, const Execution &execution)
        : workers(execution.workers_for(cycles_per_element * static_cast<double>(sort.batch.items) *
                                        static_cast<double>(sort.source.first.columns))),
          side_by_side(sort.source.first.columns <
                       (sort.batch.items >= workers ? longest_row_alone : shortest_shared_row)),
          ends_bytes(round_up(ends_needed(sort.source.first.columns) * sizeof(size_t), line_bytes)),
          row_bytes(Checked(divide_up(sort.source.first.columns, line_bytes)) *
                    (2 * line_bytes * (has_short_entries(sort) ? sizeof(int64_t) : sizeof(IndexedKey)))) {}

    [[nodiscard]] Checked bytes() const {
        return (row_bytes + ends_bytes) * (side_by_side ? workers : 1) + workers * ends_bytes;
    }
};

template <class Key, class Entry>
class Sorter {
  public:
    Sorter(const KernelTable &table, const Sort &sort, const Execution &execution)
        : table_(table), kernels_(kernels_for<Key>(table)),
          sort_(sort), order_{sort.type == NK_TYPE_F32 || sort.type == NK_TYPE_F64, sort.descends},
          length_(sort.source.first.columns), sharing_(sort, execution) {}

    Status run(Execution execution, Byte *memory) const {
        if (!sharing_.side_by_side) {
            for (execution.jobs = sort_.batch.items; execution.job < execution.jobs; ++execution.job)
                NK_TRY(sort_together(execution, memory));
            return NK_SUCCESS;
        }
        const Range all{0, sort_.batch.items};
        const size_t rows = 1 + (size_t{1} << 13) / length_;
        const Work work{divide_up(all.end, rows), sharing_.workers, sharing_.row_bytes.value() + sharing_.ends_bytes,
                        memory};
        const size_t slot_bytes = round_up(length_ * sizeof(Entry) * (gives_indices ? 2 : 3), line_bytes);
        const size_t slots = smaller(most_slots, sharing_.row_bytes.value() / slot_bytes);
        return run_workers(execution, work, [&](Worker &worker) {
            for (size_t item = 0; worker.next(item);) {
                const Range some = all.from(item * rows, rows);
                for (size_t first = some.begin; first < some.end; first += slots)
                    if (!sort_in_slots(some.from(first, slots), slot_bytes, worker)) return;
            }
        });
    }

  private:
    static constexpr bool gives_indices = !std::is_same_v<Key, Entry>;
    static constexpr ptrdiff_t adjacent = sizeof(Key);

    Ties<Key> room_for_ties(Entry *entries) const { return Ties<Key>(reinterpret_cast<Key *>(entries + 2 * length_)); }

    // Returns whether the row's ties must be set aside. An argsort makes its keys among the spare entries.
    bool read(const Dense &source, Range some, Entry *entries) const {
        Key *const keys = reinterpret_cast<Key *>(gives_indices ? entries + length_ : entries) + some.begin;
        const ConstGrid stored = source.source().at(0, some.begin);
        const Grid copy{reinterpret_cast<Byte *>(keys), 0, adjacent};
        const bool is_plain = stored.column_stride == adjacent;
        if (!is_plain) convert::copy_elements(table_, stored, copy, 1, some.size(), sizeof(Key));
        const bool loses_bits = kernels_.make_keys(is_plain ? stored.data : copy.data, some.size(), order_, keys);
        for (size_t index = some.begin; gives_indices && index < some.end; ++index) {
            const int64_t key = keys[index - some.begin];
            if constexpr (std::is_same_v<Entry, IndexedKey>)
                entries[index] = {key, index};
            else if constexpr (gives_indices)
                entries[index] = key << 32 | static_cast<int64_t>(index);
        }
        return loses_bits && !gives_indices;
    }

    void write(const Dense &target, Range some, Entry *entries) const {
        if constexpr (gives_indices) {
            const Grid indices = target.grid;
            for (size_t index = some.begin; index < some.end; ++index) {
                if constexpr (std::is_same_v<Entry, IndexedKey>)
                    store(indices.at(0, index).data, entries[index].index);
                else
                    store(indices.at(0, index).data, entries[index] & UINT32_MAX);
            }
        } else {
            const Grid stored = target.grid.at(0, some.begin);
            const Grid copy{reinterpret_cast<Byte *>(entries + some.begin), 0, adjacent};
            const bool is_plain = stored.column_stride == adjacent;
            kernels_.make_elements(entries + some.begin, some.size(), order_, is_plain ? stored.data : copy.data);
            if (!is_plain) convert::copy_elements(table_, copy.read_only(), stored, 1, some.size(), sizeof(Key));
        }
    }

    // Takes some rows through each step together, each in a slot of the worker's scratch. A step that read a short row
    // straight after the last one wrote it would wait for those stores. Returns false if the call is cancelled.
    bool sort_in_slots(Range rows, size_t slot_bytes, Worker &worker) const {
        const auto entries = [&](size_t slot) {
            return reinterpret_cast<Entry *>(worker.scratch() + slot * slot_bytes);
        };
        auto *const ends = reinterpret_cast<size_t *>(worker.scratch() + sharing_.row_bytes.value());
        std::optional<Ties<Key>> ties[most_slots];
        for (size_t slot = 0; slot < rows.size(); ++slot) {
            const Dense source = sort_.source.item(sort_.batch, rows.begin + slot);
            if (read(source, {0, length_}, entries(slot)))
                ties[slot].emplace(room_for_ties(entries(slot))).set_aside(source, worker);
        }
        const Radix<Entry> radix(table_, worker);
        for (size_t slot = 0; slot < rows.size(); ++slot)
            radix.sort(entries(slot), length_, entries(slot) + length_, ends);
        if (!worker.carry_on(0)) return false;
        for (size_t slot = 0; slot < rows.size(); ++slot) {
            const Dense target = sort_.target.item(sort_.batch, rows.begin + slot);
            write(target, {0, length_}, entries(slot));
            if (const auto &some = ties[slot]) some->put_back(target, sort_.descends);
        }
        return true;
    }

    // One long row: the first digit is dealt on one thread, and its buckets are shared out.
    Status sort_together(const Execution &execution, Byte *memory) const {
        const Dense source = sort_.source.item(sort_.batch, execution.job);
        const Dense target = sort_.target.item(sort_.batch, execution.job);
        auto *const entries = reinterpret_cast<Entry *>(memory);
        Entry *const dealt = entries + length_;
        Byte *const tables = memory + sharing_.row_bytes.value();
        auto *const ends = reinterpret_cast<size_t *>(tables);
        std::atomic<bool> has_ties = false;
        NK_TRY(run_ranges(execution.stage(0, 0.1), {0, length_}, line_bytes, 3, [&](Range some) {
            if (read(source, some, entries)) has_ties = true;
        }));
        Ties<Key> ties = room_for_ties(entries);
        size_t buckets = 0;
        NK_TRY(run_workers(execution.stage(0.1, 0.4), {1}, [&](Worker &worker) {
            for (size_t item = 0; worker.next(item);) {
                if (has_ties) ties.set_aside(source, worker);
                buckets = Radix<Entry>(table_, worker).deal(entries, length_, dealt, ends);
            }
        }));
        const auto finish_buckets = [&](Worker &worker) {
            const Radix<Entry> radix(table_, worker);
            for (size_t item = 0; worker.next(item);) {
                const Range some = Range{0, buckets}.from(item * item_buckets, item_buckets);
                const Range places{item == 0 ? 0 : ends[some.begin - 1], ends[some.end - 1]};
                if (places.empty()) continue;
                radix.finish(dealt, ends, some, entries, dealt, reinterpret_cast<size_t *>(worker.scratch()));
                if (!worker.carry_on(0)) return;
                write(target, places, dealt);
            }
        };
        const Execution last_stage = execution.stage(0.4, 1);
        const Work work{divide_up(buckets, item_buckets), sharing_.workers, sharing_.ends_bytes,
                        tables + sharing_.ends_bytes};
        NK_TRY(buckets != 0 ? run_workers(last_stage, work, finish_buckets)
                            : run_ranges(last_stage, {0, length_}, line_bytes, 3,
                                         [&](Range some) { write(target, some, entries); }));
        if (has_ties) ties.put_back(target, sort_.descends);
        return NK_SUCCESS;
    }

    const KernelTable &table_;
    const KeyKernels<Key> &kernels_;
    const Sort &sort_;
    KeyOrder order_;
    size_t length_;
    Sharing sharing_;
};

template <class Key>
Status sort_as(const KernelTable &table, const Sort &sort, const Execution &execution, Byte *memory) {
    if (!sort.gives_indices) return Sorter<Key, Key>(table, sort, execution).run(execution, memory);
    if constexpr (std::is_same_v<Key, int32_t>)
        if (has_short_entries(sort)) return Sorter<Key, int64_t>(table, sort, execution).run(execution, memory);
    return Sorter<Key, IndexedKey>(table, sort, execution).run(execution, memory);
}

Status count_scratch(const Sort &sort, const Execution &execution, size_t &bytes) {
    const Checked all = Sharing(sort, execution).bytes();
    if (!all.fits())
        return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the workspace for rows of %zu overflows size_t",
                       sort.source.first.columns);
    bytes = all.value();
    return NK_SUCCESS;
}

} // namespace

Status sort_workspace_bytes(const Sort &sort, const Execution &execution, size_t &bytes) {
    NK_TRY(count_scratch(sort, execution, bytes));
    bytes = Scratch::workspace_bytes(bytes);
    return NK_SUCCESS;
}

Status run_sort(const KernelTable &table, const Sort &sort, const Execution &execution, Workspace workspace) {
    if (sort.batch.items == 0 || sort.source.first.empty()) return NK_SUCCESS;
    size_t bytes = 0;
    NK_TRY(count_scratch(sort, execution, bytes));
    Scratch scratch;
    NK_TRY(scratch.borrow(bytes, workspace));
    const auto sort_rows = elements[sort.type].bits == 32 ? sort_as<int32_t> : sort_as<int64_t>;
    return sort_rows(table, sort, execution, scratch.data());
}

} // namespace nk::sort
