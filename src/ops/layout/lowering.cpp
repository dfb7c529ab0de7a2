#include "ops/layout/lowering.hpp"

#include "base/array.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace nk::layout {
namespace {

// A loop that moves `step` along an axis.
struct Walk {
    int64_t count;
    size_t axis;
    int64_t step;
};

constexpr Walk standstill{1, 0, 0};

// NOLINTBEGIN(misc-no-recursion): each level meets a rule, or takes a loop out of one
class Lowering {
  public:
    Lowering(const Placement &placement, const Box &box, PieceVisitor &visitor)
        : placement_(placement), box_(box), visitor_(visitor) {
        for (size_t index = 0; index < placement.dimension_count; ++index)
            sums_[index] = placement.dimensions[index].first;
        for (size_t axis = 0; axis < placement.axes; ++axis) {
            move({0, axis, 1}, static_cast<int64_t>(box.first[axis]));
            if (box.extents[axis] != 1) walks_[count_++] = {static_cast<int64_t>(box.extents[axis]), axis, 1};
        }
        other_ = 0;
    }

    // Cuts the loops until they meet all the rules from number `rule` on, and emits each piece. The rules are, in
    // order: each dimension stays in or out of bounds, the sequence is constant, the page is constant, and each floor
    // is linear.
    Status meet(size_t rule) {
        if (rule < placement_.dimension_count) return meet_bounds(rule);
        const size_t index = rule - placement_.dimension_count;
        if (index < 2 && placement_.page_ids == nullptr) return meet(placement_.dimension_count + 2);
        const size_t sequence = placement_.sequence_dimension;
        if (index == 0) return meet_floor(rule, sequence, placement_.dimensions[sequence].divisor, false);
        if (index == 1) return meet_floor(rule, placement_.position_dimension, placement_.page_modulus, false);
        if (index - 2 == placement_.floor_count) return emit();
        const Floor &floor = placement_.floors[index - 2];
        return floor.modulus == 1 || floor.dimension == sequence
                   ? meet(rule + 1)
                   : meet_floor(rule, floor.dimension, floor.modulus, true);
    }

  private:
    [[nodiscard]] std::span<Walk> walks() { return {walks_, count_}; }
    [[nodiscard]] int64_t step_in(const Walk &walk, size_t dimension) const {
        return walk.count == 1 ? 0 : walk.step * placement_.dimensions[dimension].scales[walk.axis];
    }

    [[nodiscard]] bool moves_only(const Walk &walk, size_t dimension) const {
        for (size_t index = 0; index < placement_.dimension_count; ++index)
            if (index != dimension && step_in(walk, index) != 0) return false;
        return true;
    }

    void move(const Walk &walk, int64_t turns) {
        for (size_t index = 0; index < placement_.dimension_count; ++index)
            sums_[index] += turns * walk.step * placement_.dimensions[index].scales[walk.axis];
        other_ += turns * walk.step * box_.strides[walk.axis];
    }

    // Cuts a loop into pieces. take(remaining, taken) sets the loop's count for the next piece, handles that piece, and
    // reports in `taken` how many turns it covered.
    template <class Take>
    Status in_pieces(Walk &walk, const Take &take) {
        const int64_t count = walk.count;
        for (int64_t done = 0; done < count;) {
            int64_t taken = 0;
            NK_TRY(take(count - done, taken));
            move(walk, taken);
            done += taken;
        }
        move(walk, -count);
        walk.count = count;
        return NK_SUCCESS;
    }

    Status meet_bounds(size_t dimension) {
        const Projection &bounds = placement_.dimensions[dimension];
        if (bounds.wraps) return meet(dimension + 1);
        const int64_t limit = bounds.extent * bounds.divisor;
        Walk *longest = nullptr;
        int64_t below = 0;
        int64_t above = 0;
        for (Walk &walk : walks()) {
            const int64_t reach = step_in(walk, dimension) * (walk.count - 1);
            (reach < 0 ? below : above) += reach;
            if (reach != 0 && (longest == nullptr || walk.count > longest->count)) longest = &walk;
        }
        if (sums_[dimension] + below >= 0 && sums_[dimension] + above < limit) return meet(dimension + 1);
        if (longest == nullptr || sums_[dimension] + above < 0 || sums_[dimension] + below >= limit)
            return emit_outside();

        // Cut the longest loop into pieces that are wholly inside or outside, and take one turn at a time between
        // those.
        const int64_t step = step_in(*longest, dimension);
        (step < 0 ? below : above) -= step * (longest->count - 1);
        return in_pieces(*longest, [&](int64_t remaining, int64_t &taken) {
            // Mirror a loop with a negative step, so that only rising ones need handling.
            const int64_t low = step > 0 ? sums_[dimension] + below : limit - 1 - sums_[dimension] - above;
            const int64_t high = low + above - below;
            const int64_t edge = high < 0 ? 0 : limit;
            const bool is_partial = high >= 0 && low < limit && (low < 0 || high >= limit);
            taken = is_partial     ? 1
                    : low >= limit ? remaining
                                   : std::min(remaining, floor_divide(edge - 1 - high, std::abs(step)) + 1);
            longest->count = taken;
            return meet_bounds(dimension);
        });
    }

    // Makes floor(sum / modulus) constant, or with `may_step` linear.
    Status meet_floor(size_t rule, size_t dimension, int64_t modulus, bool may_step) {
        // What a turn adds to the remainder.
        const auto drift = [&](const Walk &walk) {
            const int64_t step = step_in(walk, dimension);
            return may_step && step != 0 ? step - floor_divide(step + (modulus - 1) / 2, modulus) * modulus : step;
        };
        const auto remainder = [&] { return sums_[dimension] - floor_divide(sums_[dimension], modulus) * modulus; };
        int64_t low = remainder();
        int64_t high = low;
        Walk *shortest = nullptr;
        size_t drifting = 0;
        for (Walk &walk : walks()) {
            const int64_t reach = drift(walk) * (walk.count - 1);
            (reach < 0 ? low : high) += reach;
            drifting += reach != 0 ? 1 : 0;
            if (reach != 0 && (shortest == nullptr || walk.count < shortest->count)) shortest = &walk;
        }
        if (shortest == nullptr || (low >= 0 && high < modulus)) return meet(rule + 1);

        const int64_t step = drift(*shortest);
        const int64_t period = floor_divide(modulus, std::gcd(modulus, step));
        const bool turns_pages = rule == placement_.dimension_count + 1 && moves_only(*shortest, dimension);
        const bool may_repeat = drifting == 1 && (turns_pages || (may_step && count_ != Nest::max_loops));
        return in_pieces(*shortest, [&](int64_t remaining, int64_t &taken) {
            const int64_t before_carry =
                floor_divide(step > 0 ? modulus - 1 - remainder() : remainder(), std::abs(step)) + 1;
            const bool is_in_phase = before_carry == period || Wide{period} * std::abs(step) != modulus;
            if (!may_repeat || remaining < 2 * period || !is_in_phase) {
                shortest->count = taken = drifting > 1 ? 1 : std::min(remaining, before_carry);
                return meet(drifting > 1 ? rule : rule + 1);
            }
            Walk periods{floor_divide(remaining, period), shortest->axis, shortest->step * period};
            if (turns_pages) periods.count = std::min<int64_t>(periods.count, PieceVisitor::most_starts);
            taken = periods.count * period;
            shortest->count = period;
            return turns_pages ? meet_in_pages(rule, periods) : meet_with(rule, periods);
        });
    }

    Status meet_with(size_t rule, const Walk &walk) {
        walks_[count_++] = walk;
        const Status status = meet(rule);
        --count_;
        return status;
    }

    Status meet_in_pages(size_t rule, const Walk &pages) {
        pages_ = pages;
        const Status status = meet(rule);
        pages_ = standstill;
        return status;
    }

    // Terms may be huge although their sum is not, so they wrap around.
    static uint64_t term(const Floor &floor, int64_t value) {
        return static_cast<uint64_t>(floor.coefficient) * static_cast<uint64_t>(floor_divide(value, floor.modulus));
    }
    // The address within its page after one more turn of `walk`. Without paging, the whole buffer is one page.
    [[nodiscard]] uint64_t address_in_page(const Walk &walk) const {
        uint64_t sum = 0;
        for (const Floor &floor : std::span(placement_.floors, placement_.floor_count))
            if (floor.dimension != placement_.sequence_dimension)
                sum += term(floor, sums_[floor.dimension] + step_in(walk, floor.dimension));
        return sum;
    }

    // Looks up the page of each turn of pages_, and adds its address to `first`, which is relative to a page.
    Status find_pages(Start first, std::span<Start> starts) const {
        const auto sequence = static_cast<size_t>(floor_divide(
            sums_[placement_.sequence_dimension], placement_.dimensions[placement_.sequence_dimension].divisor));
        const int64_t first_entry = floor_divide(sums_[placement_.position_dimension], placement_.page_modulus);
        const int64_t entries = floor_divide(step_in(pages_, placement_.position_dimension), placement_.page_modulus);
        const ptrdiff_t target_step = pages_.step * box_.strides[pages_.axis];
        int32_t pages[PieceVisitor::most_starts];
        for (size_t turn = 0; turn < starts.size(); ++turn) {
            const auto entry = static_cast<size_t>(first_entry + offset(turn, entries));
            pages[turn] = entry_of(placement_.page_ids, sequence * placement_.pages_per_sequence + entry);
            if (pages[turn] < 0 || static_cast<size_t>(pages[turn]) >= placement_.pages)
                return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "page_ids[%zu][%zu] is %d, but the layout has %zu pages",
                               sequence, entry, pages[turn], placement_.pages);
            starts[turn] = {first.source, first.target + offset(turn, target_step)};
        }
        for (const Floor floor : std::span(placement_.floors, placement_.floor_count))
            for (size_t turn = 0; turn < starts.size() && floor.dimension == placement_.sequence_dimension; ++turn)
                starts[turn].source =
                    static_cast<ptrdiff_t>(static_cast<uint64_t>(starts[turn].source) + term(floor, pages[turn]));
        return NK_SUCCESS;
    }

    Status emit() {
        const uint64_t first = address_in_page(standstill);
        const std::span starts(starts_, static_cast<size_t>(pages_.count));
        starts[0] = {static_cast<ptrdiff_t>(static_cast<uint64_t>(placement_.start) + first), other_};
        if (placement_.page_ids != nullptr) NK_TRY(find_pages(starts[0], starts));
        for (size_t index = 0; index < count_; ++index) {
            const Walk &walk = walks_[index];
            loops_[index] = {static_cast<size_t>(walk.count),
                             walk.count == 1 ? 0 : static_cast<ptrdiff_t>(address_in_page(walk) - first),
                             walk.step * box_.strides[walk.axis]};
        }
        visitor_.visit(true, starts, {loops_, count_});
        return NK_SUCCESS;
    }

    Status emit_outside() {
        for (size_t index = 0; index < count_; ++index)
            loops_[index] = {static_cast<size_t>(walks_[index].count), 0,
                             walks_[index].step * box_.strides[walks_[index].axis]};
        starts_[0] = {0, other_};
        visitor_.visit(false, {starts_, 1}, {loops_, count_});
        return NK_SUCCESS;
    }

    const Placement &placement_;
    const Box &box_;
    PieceVisitor &visitor_;
    int64_t sums_[NK_MAX_DIMENSIONS] = {};
    ptrdiff_t other_ = 0;
    Walk walks_[Nest::max_loops];
    Loop loops_[Nest::max_loops];
    size_t count_ = 0;
    Walk pages_ = standstill; // moves by whole pages, so each turn has the same loops
    Start starts_[PieceVisitor::most_starts];
};
// NOLINTEND(misc-no-recursion)

} // namespace

void Placement::add_storage(size_t dimension, std::span<const Digit> digits) {
    const size_t begin = floor_count;
    int64_t modulus = dimension == sequence_dimension ? 1 : dimensions[dimension].divisor;
    int64_t continued = 0; // the stride with which a digit would only continue the last
    for (const Digit &digit : digits) {
        if (digit.dimension != dimension || digit.count == 1) continue;
        if (digit.stride != continued) floors[floor_count++] = {dimension, modulus, digit.stride - continued};
        modulus *= static_cast<int64_t>(digit.count);
        continued = digit.stride * static_cast<int64_t>(digit.count);
    }
    if (continued != 0 && (dimensions[dimension].wraps || dimension == position_dimension))
        floors[floor_count++] = {dimension, modulus, -continued};
    // Put the coarsest floor first. Once a loop has been split in two for it, only the inner one concerns the finer
    // floors.
    std::reverse(floors + begin, floors + floor_count);
}

Status lower(const Placement &placement, const Box &box, PieceVisitor &visitor) {
    return Lowering(placement, box, visitor).meet(0);
}

} // namespace nk::layout
