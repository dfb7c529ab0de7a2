#include "ops/sort/sort.hpp"

#include "base/checked.hpp"
#include "formats/element.hpp"
#include "ops/sort/radix.hpp"

#include <limits>

namespace nk::sort {
namespace {

constexpr double cycles_per_element = 30;
// Threads share each row from this many elements on, if there are fewer rows than workers.
constexpr size_t shortest_shared_row = 1 << 16;
// From this many elements on they always do, since one thread would go some milliseconds without reporting progress.
constexpr size_t longest_row_alone = 1 << 19;

// An unsigned number that has the order of the element whose bits are given.
template <class Element, class Bits>
Bits key_of(Bits bits) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    if constexpr (std::is_integral_v<Element>)
        return bits ^ sign;
    else {
        constexpr auto infinity = std::bit_cast<Bits>(std::numeric_limits<Element>::infinity());
        const Bits magnitude = bits & ~sign;
        const Bits negative = 0 - (bits >> (8 * sizeof(Bits) - 1));
        return sign + (magnitude > infinity ? infinity + 1 : (magnitude ^ negative) - negative);
    }
}

// How a call's rows share the workers and their memory. Each row has entries and as many spare ones, and each worker
// the ends of its buckets.
template <class Word>
struct Sharing {
    using Entry = typename Radix<Word>::Entry;

    size_t workers;
    bool side_by_side;
    size_t ends_bytes;
    Checked row_bytes;

    Sharing(const Sort &sort, const Execution &execution)
        : workers(execution.workers_for(cycles_per_element * static_cast<double>(sort.batch.items) *
                                        static_cast<double>(sort.source.first.columns))),
          side_by_side(sort.source.first.columns <
                       (sort.batch.items >= workers ? longest_row_alone : shortest_shared_row)),
          ends_bytes(round_up(Radix<Word>::ends_needed(sort.source.first.columns) * sizeof(Word), line_bytes)),
          row_bytes(Checked(divide_up(sort.source.first.columns, line_bytes)) * (2 * line_bytes * sizeof(Entry))) {}

    [[nodiscard]] Checked bytes() const {
        return (row_bytes + ends_bytes) * (side_by_side ? workers : 1) + workers * ends_bytes;
    }
};

template <class Element, class Word>
class Sorter {
  public:
    Sorter(const Sort &sort, const Execution &execution)
        : sort_(sort), length_(sort.source.first.columns), sharing_(sort, execution) {}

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
        return run_workers(execution, work, [&](Worker &worker) {
            auto *const entries = reinterpret_cast<Entry *>(worker.scratch());
            auto *const ends = reinterpret_cast<Word *>(worker.scratch() + sharing_.row_bytes.value());
            for (size_t item = 0; worker.next(item);)
                for (size_t row = item * rows; row < all.from(item * rows, rows).end; ++row) {
                    read(row, {0, length_}, entries);
                    Radix<Word>::sort(entries, length_, entries + length_, entries, ends, worker);
                    if (!worker.carry_on(0)) return;
                    write(row, {0, length_}, entries);
                }
        });
    }

  private:
    using Bits = std::conditional_t<sizeof(Element) == 4, uint32_t, uint64_t>;
    using Entry = typename Radix<Word>::Entry;

    void read(size_t row, Range some, Entry *entries) const {
        const Dense source = sort_.source.item(sort_.batch, row);
        const Bits flip = sort_.descends ? ~Bits{0} : 0;
        const bool gives_indices = sort_.gives_indices;
        for (size_t index = some.begin; index < some.end; ++index) {
            const auto bits = load<Bits>(source.at(0, index));
            entries[index] = {static_cast<Bits>(key_of<Element>(bits) ^ flip),
                              gives_indices ? static_cast<Word>(index) : bits};
        }
    }

    void write(size_t row, Range some, const Entry *entries) const {
        const Dense target = sort_.target.item(sort_.batch, row);
        if (sort_.gives_indices)
            for (size_t index = some.begin; index < some.end; ++index)
                store<uint64_t>(target.at(0, index), entries[index].payload);
        else
            for (size_t index = some.begin; index < some.end; ++index)
                store(target.at(0, index), static_cast<Bits>(entries[index].payload));
    }

    // One long row: the first digit is dealt on one thread, and its buckets are shared out.
    Status sort_together(const Execution &execution, Byte *memory) const {
        const size_t row = execution.job;
        auto *const entries = reinterpret_cast<Entry *>(memory);
        Entry *const dealt = entries + length_;
        Byte *const tables = memory + sharing_.row_bytes.value();
        auto *const ends = reinterpret_cast<Word *>(tables);
        NK_TRY(run_ranges(execution.stage(0, 0.1), {0, length_}, line_bytes, 3,
                          [&](Range some) { read(row, some, entries); }));
        size_t buckets = 0;
        NK_TRY(run_workers(execution.stage(0.1, 0.4), {1}, [&](Worker &worker) {
            for (size_t item = 0; worker.next(item);)
                buckets = Radix<Word>::deal(entries, length_, dealt, ends, worker);
        }));
        const Execution last_stage = execution.stage(0.4, 1);
        if (buckets == 0)
            return run_ranges(last_stage, {0, length_}, line_bytes, 3, [&](Range some) { write(row, some, entries); });
        constexpr size_t item_buckets = 4;
        return run_workers(
            last_stage,
            {divide_up(buckets, item_buckets), sharing_.workers, sharing_.ends_bytes, tables + sharing_.ends_bytes},
            [&](Worker &worker) {
                for (size_t item = 0; worker.next(item);) {
                    const Range some = Range{0, buckets}.from(item * item_buckets, item_buckets);
                    Radix<Word>::finish(dealt, ends, some, entries, dealt, reinterpret_cast<Word *>(worker.scratch()),
                                        worker);
                    if (!worker.carry_on(0)) return;
                    write(row, {item == 0 ? 0 : size_t{ends[some.begin - 1]}, ends[some.end - 1]}, dealt);
                }
            });
    }

    const Sort &sort_;
    size_t length_;
    Sharing<Word> sharing_;
};

bool has_short_entries(const Sort &sort) {
    return elements[sort.type].bits == 32 && sort.source.first.columns <= UINT32_MAX;
}

template <class Element>
Status sort_as(const Sort &sort, const Execution &execution, Byte *memory) {
    if constexpr (sizeof(Element) == 4)
        if (has_short_entries(sort)) return Sorter<Element, uint32_t>(sort, execution).run(execution, memory);
    return Sorter<Element, uint64_t>(sort, execution).run(execution, memory);
}

Status count_scratch(const Sort &sort, const Execution &execution, size_t &bytes) {
    const Checked all = has_short_entries(sort) ? Sharing<uint32_t>(sort, execution).bytes()
                                                : Sharing<uint64_t>(sort, execution).bytes();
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

Status run_sort(const Sort &sort, const Execution &execution, Workspace workspace) {
    if (sort.batch.items == 0 || sort.source.first.empty()) return NK_SUCCESS;
    size_t bytes = 0;
    NK_TRY(count_scratch(sort, execution, bytes));
    Scratch scratch;
    NK_TRY(scratch.borrow(bytes, workspace));
    const auto sort_rows = sort.type == NK_TYPE_F32   ? sort_as<float>
                           : sort.type == NK_TYPE_F64 ? sort_as<double>
                           : sort.type == NK_TYPE_I32 ? sort_as<int32_t>
                                                      : sort_as<int64_t>;
    return sort_rows(sort, execution, scratch.data());
}

} // namespace nk::sort
