// The built-in thread pool: one job at a time, whose tasks go to whichever thread asks first.
//
// The caller takes tasks too and waits only for those that someone has started. So a worker that is asleep or has no
// core costs nothing, and a pool with more threads than cores runs at the speed of the cores that it has.
#pragma once

#include "base/basics.hpp"
#include "base/status.hpp"

#include <atomic>
#include <nkernels/threads.h>
#include <pthread.h>

namespace nk {

class Pool {
  public:
    static Status create(size_t threads, Pool **pool);
    static void destroy(Pool *pool);

    [[nodiscard]] const nk_executor_t *executor() const { return &executor_; }

  private:
    // A word that threads can sleep on until it has the wanted value.
    struct Signal {
        std::atomic<uint32_t> value{0};
        std::atomic<uint32_t> sleepers{0};

        template <class Ready>
        void wait(Ready ready);
        void wake(size_t threads);
    };

    explicit Pool(size_t threads);
    int start_workers();
    void run(size_t count, nk_task_t task, void *context);
    void take_tasks();
    void serve();

    // A worker learns of a job, claims a task and reads its description from one cache line.
    alignas(line_bytes) Signal unclaimed_;
    nk_task_t task_ = nullptr;
    void *context_ = nullptr;
    size_t count_ = 0;
    std::atomic<bool> stopping_{false};

    alignas(line_bytes) Signal unfinished_;

    alignas(line_bytes) std::atomic<uint64_t> user_{0}; // the process generation that is running a job, or 0
    uint64_t generation_;                               // the process generation in which the workers were started
    nk_executor_t executor_;
    size_t started_ = 0;
    pthread_t workers_[NK_MAX_THREADS] = {};
};

} // namespace nk
