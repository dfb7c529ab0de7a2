// Runs a job on each item of a batch: small items side by side, large ones in turn with all the threads.
#pragma once

#include "base/checked.hpp"
#include "ops/blas/algebra.hpp"
#include "runtime/scratch.hpp"

namespace nk::blas {

class Items {
  public:
    // Each of the `count` items takes about `cycles`, and `memory` bytes of its own. The rows, columns and depth of its
    // products are at most `extent`.
    Items(const KernelTable &table, nk_type_t type, const Execution &execution, size_t count, double cycles,
          Checked memory, size_t extent)
        : table_(table), type_(type), execution_(execution), count_(count), cycles_(cycles), memory_(memory),
          workers_(execution.workers_for(cycles * static_cast<double>(count))),
          side_by_side_(workers_ > 1 && count > 1 &&
                        cycles < longest_item_cycles / (count >= items_per_worker * workers_ ? 1 : 16)),
          scratch_each_(Algebra::scratch_bytes(table, type, extent)) {}

    // The bytes of workspace that `run` needs.
    Status bytes(size_t &bytes) const {
        NK_TRY(count_scratch(bytes));
        bytes = Scratch::workspace_bytes(bytes);
        return NK_SUCCESS;
    }

    // Calls body(algebra, memory, items) on ranges that are cut at multiples of `unit`.
    template <class Body>
    Status run(Workspace workspace, size_t unit, const Body &body) const {
        size_t needed = 0;
        NK_TRY(count_scratch(needed));
        Scratch scratch;
        NK_TRY(scratch.borrow(needed, workspace));
        const Range all{0, count_};
        const size_t length = round_up(1 + static_cast<size_t>(longest_item_cycles / 256 / (cycles_ + 1)), unit);
        if (side_by_side_)
            return run_workers(
                execution_, {divide_up(count_, length), workers_, scratch_each_ + memory_.value(), scratch.data()},
                [&](Worker &worker) {
                    const Algebra algebra(table_, type_, {}, 1, worker.scratch(), scratch_each_, nullptr);
                    for (size_t item = 0; worker.next(item);)
                        body(algebra, worker.scratch() + scratch_each_, all.from(item * length, length));
                });
        Meter meter(execution_, cycles_ * static_cast<double>(count_));
        const Algebra algebra(table_, type_, execution_, workers_, scratch.data(), scratch_each_, &meter);
        for (size_t item = 0; item < count_ && !meter.is_cancelled(); item += length) {
            meter.reach(cycles_ * static_cast<double>(item));
            body(algebra, scratch.data() + workers_ * scratch_each_, all.from(item, length));
        }
        return meter.finish();
    }

  private:
    Status count_scratch(size_t &bytes) const {
        const Checked all = memory_ * (side_by_side_ ? workers_ : 1) + workers_ * scratch_each_;
        if (!all.fits()) return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "the workspace for these shapes overflows size_t");
        bytes = all.value();
        return NK_SUCCESS;
    }

    const KernelTable &table_;
    nk_type_t type_;
    const Execution &execution_;
    size_t count_;
    double cycles_;
    Checked memory_; // a multiple of 64
    size_t workers_;
    bool side_by_side_;
    size_t scratch_each_;
};

} // namespace nk::blas
