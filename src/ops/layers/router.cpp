// The router of a mixture of experts. It ranks experts by their logits, since probabilities could round to equal
// values. In the usual case of a few among a few hundred, a kernel takes the best one k times. Otherwise the logits
// that beat a threshold are appended to a list, which is cut back to its best k whenever it is full, and sorted at the
// end.
#include "contract/rows.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/dots/driver.hpp"
#include "ops/layers/layers.hpp"
#include "ops/search/best.hpp"
#include "ops/search/quickselect.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

namespace nk::layers {
namespace {

constexpr double cycles_per_item = 1 << 18; // a tenth of a millisecond
constexpr size_t piece_columns = 1024;
constexpr size_t summed_in_f32 = 64; // longer sums would lose accuracy with the number of experts

// Taking the best costs a pass over the logits each time, so beyond this k a list is faster.
constexpr size_t most_taken = 32;

bool needs_list(size_t experts, size_t k) { return experts > piece_columns || k > most_taken; }

// The length at which a list is cut back. It may be exceeded by one step of the selecting kernel.
size_t full_length(size_t k) { return 2 * k + max_strip_columns; }

// One row of the outputs, whose weights hold logits for now.
struct Slots {
    Grid ids;
    Grid logits;
    size_t count;

    void set(size_t slot, Candidate candidate) const {
        store(ids.at(0, slot).data, static_cast<uint32_t>(candidate.index));
        store(logits.at(0, slot).data, candidate.logit);
    }
};

class Router {
  public:
    Router(const KernelTable &table, size_t row) : table_(table), row_(row) {}

    // These two fill the slots, best first, and return whether any logit is NaN. They read all the logits before they
    // write, so the two may be the same memory.
    bool take_best(const Matrix &logits, const Slots &slots) {
        const Byte *floats = convert::row_as_f32(table_, logits, row_, {0, logits.columns}, buffer_);
        const bool has_nan = table_.layers->make_keys(floats, logits.columns, buffer_);
        for (size_t slot = 0; slot < slots.count; ++slot)
            slots.set(slot, table_.layers->take_best(buffer_, logits.columns));
        return has_nan;
    }

    // An entry of the list has a logit's rank in its high half, and the expert in its low half.
    bool list_best(const Matrix &logits, const Slots &slots, Worker &worker) {
        const search::Ranking ranking(NK_METRIC_DOT, NK_TYPE_F32);
        const auto logit_of = [&](uint64_t entry) {
            return std::bit_cast<float>(static_cast<uint32_t>(ranking.bits_of(entry >> 32)));
        };
        const SelectFunction select = ranking.select(table_);
        search::Quickselect<uint64_t> quickselect(worker);
        auto *const list = reinterpret_cast<uint64_t *>(worker.scratch());
        uint64_t *const last = list + slots.count - 1;
        uint64_t *end = list;
        std::optional<float> threshold;
        bool has_nan = false;
        for_pieces(logits, [&](const Byte *floats, Range columns) {
            if (!worker.carry_on(static_cast<double>(columns.size()))) return;
            // The kernel reads whole vectors, which must not reach past the caller's row.
            std::memmove(buffer_, floats, columns.size() * sizeof(float));
            for (size_t first = 0; first < columns.size(); first += max_strip_columns) {
                const size_t count = smaller(max_strip_columns, columns.size() - first);
                Byte *const some = buffer_ + first * sizeof(float);
                Columns passed[max_tile_rows];
                Columns lanes = ~Columns{0} >> (max_strip_columns - count);
                if (threshold)
                    lanes &= select({some, 0, 1, round_up(count, panel_lanes)},
                                    reinterpret_cast<const Byte *>(&*threshold), passed);
                dots::for_lanes(lanes, [&](size_t lane) {
                    *end++ =
                        ranking.neighbor(some + lane * sizeof(float), 0).rank << 32 | (columns.begin + first + lane);
                });
                if (static_cast<size_t>(end - list) < full_length(slots.count)) continue;
                quickselect.select(list, last, std::exchange(end, last + 1));
                threshold = logit_of(*last);
            }
            has_nan |= table_.layers->make_keys(buffer_, columns.size(), buffer_);
        });
        if (!worker.carry_on(0)) return has_nan;
        if (end != last + 1) quickselect.select(list, last, end);
        quickselect.sort(list, last + 1);
        for (size_t slot = 0; slot < slots.count; ++slot)
            slots.set(slot, {list[slot] & UINT32_MAX, logit_of(list[slot])});
        return has_nan;
    }

    // The sum of exp(logit - base). The terms go to `target` unless that is null.
    float exponentiate(const Matrix &logits, float base, const Output *target) {
        double total = 0;
        for_pieces(logits, [&](const Byte *floats, Range columns) {
            Byte *const powers = target != nullptr ? convert::place_for_row(*target, row_, columns, buffer_) : buffer_;
            for (size_t first = 0; first < columns.size(); first += summed_in_f32)
                total += table_.rows->exponentiate(floats + first * sizeof(float),
                                                   smaller(summed_in_f32, columns.size() - first), base,
                                                   powers + first * sizeof(float));
            if (target != nullptr) convert::write_row(table_, powers, *target, row_, columns);
        });
        return static_cast<float>(total);
    }

  private:
    template <class Visit>
    void for_pieces(const Matrix &matrix, const Visit &visit) {
        for (size_t first = 0; first < matrix.columns; first += piece_columns) {
            const Range columns = Range{0, matrix.columns}.from(first, piece_columns);
            visit(convert::row_as_f32(table_, matrix, row_, columns, buffer_), columns);
        }
    }

    const KernelTable &table_;
    size_t row_;
    alignas(line_bytes) Byte buffer_[piece_columns * sizeof(float)];
};

} // namespace

Status route(const KernelTable &table, const Matrix &logits, bool renormalizes, const Output &ids,
             const Output &weights, const Execution &execution) {
    const size_t k = ids.columns;
    if (k == 0) return NK_SUCCESS;
    const bool sums_chosen = renormalizes || k == logits.columns;
    const bool lists = needs_list(logits.columns, k);
    const Range all = execution.share({0, logits.rows}, 1);
    const auto cycles = static_cast<double>(all.size()) *
                        static_cast<double>(logits.columns + k * (lists ? 100 : 60 + logits.columns / 4));
    const size_t workers = execution.workers_for(cycles);
    const auto items = static_cast<size_t>(std::min(static_cast<double>(all.size()), 1 + cycles / cycles_per_item));
    const size_t entries = lists ? smaller(full_length(k) + max_strip_columns, logits.columns) : 0;
    const Work work{smaller(round_up(items, workers), all.size()), workers,
                    round_up(entries * sizeof(uint64_t), line_bytes)};
    return run_workers(execution, work, [&](Worker &worker) {
        for (size_t item = 0; worker.next(item);) {
            const Range rows = all.share(item, work.items);
            for (size_t row = rows.begin; row < rows.end; ++row) {
                Router router(table, row);
                const Slots slots{ids.grid.at(row, 0), weights.grid.at(row, 0), k};
                const bool has_nan = lists ? router.list_best(logits, slots, worker) : router.take_best(logits, slots);
                if (!worker.carry_on(0)) return;
                const auto base = load<float>(slots.logits.data);
                const float chosen = router.exponentiate(weights.read_only(), base, &weights);
                const float total = has_nan ? NAN : sums_chosen ? chosen : router.exponentiate(logits, base, nullptr);
                // The total is 0 only if every logit is -infinity, and then the weights stay 0.
                for (size_t slot = 0; slot < k && total != 0; ++slot) {
                    Byte *const weight = slots.logits.at(0, slot).data;
                    store(weight, load<float>(weight) / total);
                }
            }
        }
    });
}

} // namespace nk::layers
