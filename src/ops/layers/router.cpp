// The router of a mixture of experts. It ranks experts by their logits, since probabilities could round to equal
// values. A kernel takes the best k of each piece of 1024 logits, in order. With one piece, the usual case, those are
// the answer; with more, the outputs serve as a heap that merges them.
#include "contract/rows.hpp"
#include "ops/convert/blocks.hpp"
#include "ops/layers/layers.hpp"

#include <cmath>

namespace nk::layers {
namespace {

constexpr size_t piece_columns = 1024;
constexpr size_t summed_in_f32 = 64; // longer sums would lose accuracy with the number of experts

bool is_better(Candidate a, Candidate b) {
    if (std::isnan(a.logit) != std::isnan(b.logit)) return std::isnan(b.logit);
    return a.logit > b.logit || (!(a.logit < b.logit) && a.index < b.index);
}

// One row of the outputs, whose weights hold logits for now. As a heap it has the worst on top.
struct Slots {
    Grid ids;
    Grid logits;
    size_t count;

    [[nodiscard]] Candidate get(size_t slot) const {
        return {load<uint32_t>(ids.at(0, slot).data), load<float>(logits.at(0, slot).data)};
    }

    void set(size_t slot, Candidate candidate) const {
        store(ids.at(0, slot).data, static_cast<uint32_t>(candidate.index));
        store(logits.at(0, slot).data, candidate.logit);
    }

    // Puts a candidate at or below `slot`, in a heap of `size`.
    void sink(size_t slot, Candidate candidate, size_t size) const {
        for (size_t child = 2 * slot + 1; child < size; slot = child, child = 2 * slot + 1) {
            if (child + 1 < size && is_better(get(child), get(child + 1))) ++child;
            if (!is_better(candidate, get(child))) break;
            set(slot, get(child));
        }
        set(slot, candidate);
    }

    void make_heap() const {
        for (size_t slot = count / 2; slot-- != 0;) sink(slot, get(slot), count);
    }

    void sort_heap() const {
        for (size_t last = count - 1; last != 0; --last) {
            const Candidate displaced = get(last);
            set(last, get(0));
            sink(0, displaced, last);
        }
    }
};

class Router {
  public:
    Router(const KernelTable &table, size_t row) : table_(table), row_(row) {}

    // Fills the slots, best first, and returns whether any logit is NaN. Slot i is written only after logit i has been
    // read, so the two may be the same memory.
    bool choose(const Matrix &logits, const Slots &slots) {
        const bool needs_heap = logits.columns > piece_columns;
        bool has_nan = false;
        size_t filled = 0;
        for_pieces(logits, [&](const Byte *floats, Range columns) {
            has_nan |= table_.layers->make_keys(floats, columns.size(), buffer_);
            for (size_t left = smaller(columns.size(), slots.count); left != 0; --left) {
                Candidate best = table_.layers->take_best(buffer_, columns.size());
                best.index += columns.begin;
                if (filled < slots.count) {
                    slots.set(filled++, best);
                    if (needs_heap && filled == slots.count) slots.make_heap();
                } else if (is_better(best, slots.get(0))) {
                    slots.sink(0, best, slots.count);
                } else {
                    break;
                }
            }
        });
        if (needs_heap) slots.sort_heap();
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
    const size_t cycles_each = logits.columns + k * (60 + smaller(logits.columns, piece_columns) / 4);
    return run_ranges(
        execution, execution.share({0, logits.rows}, 1), 1, static_cast<double>(cycles_each), [&](Range rows) {
            for (size_t row = rows.begin; row < rows.end; ++row) {
                Router router(table, row);
                const Slots slots{ids.grid.at(row, 0), weights.grid.at(row, 0), k};
                const bool has_nan = router.choose(logits, slots);
                const float base = slots.get(0).logit;
                const float chosen = router.exponentiate(weights.read_only(), base, &weights);
                const float total = has_nan ? NAN : sums_chosen ? chosen : router.exponentiate(logits, base, nullptr);
                // The total is 0 only if every logit is -infinity, and then the weights stay 0.
                for (size_t slot = 0; slot < k && total != 0; ++slot) {
                    Byte *const weight = slots.logits.at(0, slot).data;
                    store(weight, load<float>(weight) / total);
                }
            }
        });
}

} // namespace nk::layers
