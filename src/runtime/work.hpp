// Runs a call's items of work on its executor.
//
// Each task given to the executor is a worker, which owns a share of scratch and claims items until none is left. That
// balances the load whatever the executor does. The caller's thread borrows all the scratch beforehand, so a failed
// allocation comes before any write.
#pragma once

#include "base/range.hpp"
#include "base/status.hpp"
#include "runtime/cpu.hpp"

#include <nkernels/options.h>
#include <type_traits>

namespace nk {

// The part of a call's options that says how it runs.
struct Execution {
    FloatMode caller_mode = 0; // in which the caller's executor and callback run
    const nk_executor_t *executor = nullptr;
    size_t part = 0;
    size_t parts = 1;
    bool parts_form_grid = false;
    nk_progress_t progress = nullptr;
    void *progress_context = nullptr;

    // For a call that runs several jobs of equal size, and reports them as one.
    size_t job = 0;
    size_t jobs = 1;

    // The fractions of the whole call that are done before the first job and after the last.
    double progress_before = 0;
    double progress_after = 1;

    // For a job that goes in stages of unequal size: the stage between two fractions of the current job.
    [[nodiscard]] Execution stage(double begin, double end) const;

    // Tells the callback that this fraction of the current job is done, and returns whether to go on.
    [[nodiscard]] bool report(double done) const;

    // The workers worth using on a job that would take one thread about `cycles`.
    [[nodiscard]] size_t workers_for(double cycles) const;

    // This part's share of a range.
    [[nodiscard]] Range share(Range whole, size_t unit) const { return whole.share(part, parts, unit); }

  private:
    [[nodiscard]] double fraction_of_call(double fraction_of_job) const;
};

// The estimated work between two reports from inside an item: a third of a millisecond. Subnormal numbers can make
// arithmetic a hundred times slower than its estimate, and a cancellation is then still heard within 50 ms.
inline constexpr double cycles_between_reports = 1 << 20;

// The failure of a call whose callback asked to stop.
Status cancellation();

// Several items for each worker let a fast one take over from a slow one.
inline constexpr size_t items_per_worker = 4;

struct Work {
    size_t items = 0;
    size_t workers = 1;
    size_t scratch_bytes = 0; // for each worker; a multiple of 64
    Byte *scratch = nullptr;  // for all of them, if the caller needs it before or after the job
};

class Worker {
  public:
    struct Job;
    Worker(Job &job, Byte *scratch) : job_(job), scratch_(scratch) {}

    // Marks the current item as done and claims another. After false, the body must return. It may be started again
    // with the same scratch, if the job paused for a report of progress.
    bool next(size_t &item);

    // Any loop within an item that can run long calls this with the estimated cycles of each turn. It reports progress
    // now and then, if this thread may, and returns false from the moment that it finds the call cancelled.
    bool carry_on(double cycles) {
        unreported_cycles_ += cycles;
        return unreported_cycles_ < cycles_between_reports || report();
    }

    // Ends the job for all its workers, as the progress callback can.
    void cancel();

    [[nodiscard]] Byte *scratch() const { return scratch_; }

  private:
    bool report();

    Job &job_;
    Byte *scratch_;
    double unreported_cycles_ = 0;
    double item_reports_ = 0; // since the item in hand began
    bool busy_ = false;
};

Status run_workers(const Execution &execution, const Work &work, void (*body)(const void *, Worker &),
                   const void *context);

// Calls body(worker) for each worker, in the default floating-point mode.
template <class Body>
Status run_workers(const Execution &execution, const Work &work, const Body &body) {
    return run_workers(
        execution, work, [](const void *context, Worker &worker) { (*static_cast<const Body *>(context))(worker); },
        &body);
}

// Calls body(range) on pieces that cover `whole`, for work that costs about `cycles_each` for an index. Pieces are cut
// at multiples of `unit` from index 0. A body takes the worker too if it needs scratch, or if one unit may be long.
template <class Body>
Status run_ranges(const Execution &execution, Range whole, size_t unit, double cycles_each, const Body &body,
                  size_t scratch_bytes = 0) {
    if (whole.empty()) return NK_SUCCESS;
    constexpr double cycles_per_item = 1 << 18; // a tenth of a millisecond
    const size_t longest = round_up(1 + static_cast<size_t>(cycles_per_item / (cycles_each + 1)), unit);
    const Range aligned{round_down(whole.begin, unit), whole.end};
    const size_t workers = execution.workers_for(cycles_each * static_cast<double>(whole.size()));
    // Equal pieces, as many for each worker, or a job of a few would leave some workers idle.
    const size_t pieces = round_up(divide_up(aligned.size(), longest), workers);
    const size_t length = round_up(divide_up(aligned.size(), pieces), unit);
    const Work work{divide_up(aligned.size(), length), workers, scratch_bytes};
    return run_workers(execution, work, [&](Worker &worker) {
        for (size_t item = 0; worker.next(item);) {
            const Range piece = aligned.from(aligned.begin + item * length, length).within(whole);
            if constexpr (std::is_invocable_v<Body, Range, Worker &>)
                body(piece, worker);
            else
                body(piece);
        }
    });
}

} // namespace nk
