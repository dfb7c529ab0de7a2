#include "runtime/work.hpp"

#include "base/checked.hpp"
#include "runtime/scratch.hpp"

#include <atomic>
#include <chrono>
#include <cmath>
#include <pthread.h>
#include <sched.h>

namespace nk {
namespace {

using Clock = std::chrono::steady_clock;

// The least work that is worth another thread, some 8 microseconds. With less, it spends longer on waking and on
// fetching its inputs than it saves.
constexpr double cycles_per_worker = 20000;

// Only the calling thread reports progress, and a host's executor may give it no task. So when this long has passed
// without a report, the workers return; the caller reports and starts them again.
constexpr std::chrono::milliseconds longest_silence{100};

} // namespace

struct Worker::Job {
    const Execution &execution;
    size_t items;
    bool shared;
    void (*body)(const void *, Worker &);
    const void *context;
    Byte *scratch;
    size_t scratch_stride;
    pthread_t caller = {};

    alignas(line_bytes) std::atomic<size_t> claimed{0};
    std::atomic<size_t> done{0};
    std::atomic<bool> cancelled{false};
    std::atomic<Clock::time_point> report_due{};

    size_t claim() {
        if (shared) return claimed.fetch_add(1, std::memory_order_relaxed);
        const size_t item = claimed.load(std::memory_order_relaxed);
        claimed.store(item + 1, std::memory_order_relaxed);
        return item;
    }

    // `started` is the fraction that is done of the caller's own item.
    void report(size_t finished, double started = 0) {
        if (!execution.report((static_cast<double>(finished) + started) / static_cast<double>(items))) cancelled = true;
        report_due = Clock::now() + longest_silence;
    }

    [[nodiscard]] bool is_on_caller() const { return pthread_equal(pthread_self(), caller) != 0; }

    // The calling thread has found no item left. The others are running theirs, which may be long, and only this thread
    // can hear of a cancellation. So it waits for them here, where it can still report, and not in the executor.
    void wait_for_others() {
        constexpr std::chrono::milliseconds interval{2};
        constexpr timespec nap{0, 50'000}; // 50 microseconds, which is little once 2 ms have passed
        bool has_waited_long = false;
        for (auto due = Clock::now() + interval; done < items && !cancelled;) {
            has_waited_long ? nanosleep(&nap, nullptr) : sched_yield();
            if (Clock::now() < due) continue;
            if (const size_t finished = done; finished < items) report(finished);
            due = Clock::now() + interval;
            has_waited_long = true;
        }
    }

    static void run(void *self, size_t index) {
        Job &job = *static_cast<Job *>(self);
        const FloatModeScope mode;
        Worker worker(job, job.scratch + index * job.scratch_stride);
        job.body(job.context, worker);
    }
};

double Execution::fraction_of_call(double fraction_of_job) const {
    return std::lerp(progress_before, progress_after,
                     (static_cast<double>(job) + fraction_of_job) / static_cast<double>(jobs));
}

Execution Execution::stage(double begin, double end) const {
    Execution some = *this;
    some.job = 0;
    some.jobs = 1;
    some.progress_before = fraction_of_call(begin);
    some.progress_after = fraction_of_call(end);
    return some;
}

bool Execution::report(double done) const {
    // Volatile, so that the arithmetic behind it is over before a mode that may trap on it comes back.
    const volatile double fraction = fraction_of_call(done);
    const FloatModeScope mode(caller_mode);
    return progress(progress_context, fraction) == 0;
}

Status cancellation() { return NK_FAIL(NK_ERROR_CANCELLED, "the progress callback cancelled the call"); }

size_t Execution::workers_for(double cycles) const {
    if (executor == nullptr) return 1;
    const auto threads = static_cast<double>(smaller(executor->threads, NK_MAX_THREADS));
    return larger(1, static_cast<size_t>(cycles < threads * cycles_per_worker ? cycles / cycles_per_worker : threads));
}

bool Worker::report() {
    // The item's length is not known here, so its progress is a guess: it only grows, stays below 1, and reaches a half
    // after as many reports as a long item makes.
    constexpr double reports_in_long_item = 16;
    ++item_reports_;
    if (job_.execution.progress != nullptr && !job_.cancelled && job_.is_on_caller())
        job_.report(job_.done, item_reports_ / (item_reports_ + reports_in_long_item));
    if (job_.cancelled) return false;
    unreported_cycles_ = 0;
    return true;
}

void Worker::cancel() {
    job_.cancelled = true;
    unreported_cycles_ = cycles_between_reports;
}

bool Worker::next(size_t &item) {
    if (job_.execution.progress != nullptr) {
        if (busy_) {
            const size_t finished = ++job_.done;
            if (!job_.is_on_caller()) {
                if (Clock::now() > job_.report_due.load()) return false;
            } else if (finished < job_.items && !job_.cancelled) {
                job_.report(finished);
                unreported_cycles_ = 0;
            }
        }
    }
    if (job_.cancelled) return false;
    item_reports_ = 0;
    item = job_.claim();
    busy_ = item < job_.items;
    if (!busy_ && job_.shared && job_.execution.progress != nullptr && job_.is_on_caller()) job_.wait_for_others();
    return busy_;
}

Status run_workers(const Execution &execution, const Work &work, void (*body)(const void *, Worker &),
                   const void *context) {
    if (work.items == 0) return NK_SUCCESS;
    const size_t workers = smaller(work.workers, work.items);
    const size_t stride = work.scratch_bytes;
    assert(workers != 0 && (workers == 1 || execution.executor != nullptr));
    assert(stride % line_bytes == 0 && reinterpret_cast<uintptr_t>(work.scratch) % line_bytes == 0);
    const Checked bytes = Checked(workers) * stride;
    if (!bytes.fits()) return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "%zu workers need too much scratch", workers);
    Scratch scratch;
    if (work.scratch == nullptr) NK_TRY(scratch.borrow(bytes.value()));
    Byte *const memory = work.scratch != nullptr ? work.scratch : scratch.data();

    Worker::Job job{.execution = execution,
                    .items = work.items,
                    .shared = workers > 1,
                    .body = body,
                    .context = context,
                    .scratch = memory,
                    .scratch_stride = stride};
    const auto run_round = [&] {
        if (workers == 1) {
            Worker worker(job, memory);
            body(context, worker);
            return;
        }
        const FloatModeScope mode(execution.caller_mode);
        execution.executor->parallel_for(execution.executor->host, workers, Worker::Job::run, &job);
    };
    if (execution.progress == nullptr) {
        run_round();
        return job.cancelled ? cancellation() : NK_SUCCESS;
    }
    job.caller = pthread_self();
    job.report_due = Clock::now() + longest_silence;
    while (job.done < job.items && !job.cancelled) {
        run_round();
        if (!job.cancelled) job.report(job.done);
    }
    return job.cancelled ? cancellation() : NK_SUCCESS;
}

} // namespace nk
