// The two sources of threads: the library's pool, and the host's own parallel-for. Either converts to Options.
#pragma once

#include <nkernels/cpp/error.hpp>
#include <nkernels/threads.h>

#include <cstddef>
#include <memory>
#include <utility>

namespace nkernels {

// Any number of threads may use a pool at once. One that was moved from runs calls on the calling thread.
class Pool {
  public:
    // 0 is one thread for each CPU that the caller may use.
    explicit Pool(std::size_t threads = 0) {
        nk_pool_t *pool = nullptr;
        check(nk_pool_create(threads, &pool));
        pool_.reset(pool);
    }

    std::size_t threads() const noexcept { return pool_ ? executor()->threads : 1; }
    const nk_executor_t *executor() const noexcept { return nk_pool_executor(pool_.get()); }

  private:
    struct Destroy {
        void operator()(nk_pool_t *pool) const noexcept { nk_pool_destroy(pool); }
    };

    std::unique_ptr<nk_pool_t, Destroy> pool_;
};

// One piece of a call's work for each index. Cheap to copy.
struct Task {
    nk_task_t function;
    void *context;

    void operator()(std::size_t index) const noexcept { function(context, index); }
};

// parallel_for(count, task) must call task(i) once for each i in [0, count), on any threads, and wait for them all.
// If it throws, the program terminates, as in the standard parallel algorithms: a call cannot go on with work undone.
template <class ParallelFor>
class HostExecutor {
  public:
    HostExecutor(std::size_t threads, ParallelFor parallel_for)
        : parallel_for_(std::move(parallel_for)), executor_{run, this, threads} {}

    // Options point to it.
    HostExecutor(const HostExecutor &) = delete;
    HostExecutor &operator=(const HostExecutor &) = delete;

    const nk_executor_t *executor() const noexcept { return &executor_; }

  private:
    static void run(void *host, std::size_t count, nk_task_t task, void *context) noexcept {
        static_cast<HostExecutor *>(host)->parallel_for_(count, Task{task, context});
    }

    ParallelFor parallel_for_;
    nk_executor_t executor_;
};

} // namespace nkernels
