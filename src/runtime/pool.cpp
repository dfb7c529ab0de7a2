#include "runtime/pool.hpp"

#include "runtime/cpu.hpp"
#include "runtime/system.hpp"

#include <chrono>
#include <csignal>
#include <cstring>
#include <new>
#include <sched.h>

namespace nk {
namespace {

// A child process inherits a pool's memory but not its threads. Each fork starts a new generation.
std::atomic<uint64_t> process_generation{1};

[[gnu::constructor]] void watch_forks() {
    pthread_atfork(nullptr, nullptr, [] { process_generation.fetch_add(1); });
}

// Waking a sleeper takes tens of microseconds, so threads stay awake across the gaps of a decode loop.
constexpr std::chrono::microseconds awake_time{300};
// Some microseconds of spinning between offers of the core to any thread that is waiting for it.
constexpr int spins_per_yield = 128;

} // namespace

template <class Ready>
void Pool::Signal::wait(Ready ready) {
    const auto spin = [&] {
        for (int turn = 0; turn < spins_per_yield; ++turn) {
            if (ready(value.load())) return true;
            spin_pause();
        }
        return false;
    };
    if (spin()) return;
    for (const auto end = std::chrono::steady_clock::now() + awake_time; std::chrono::steady_clock::now() < end;) {
        sched_yield();
        if (spin()) return;
    }
    sleepers.fetch_add(1);
    if (const uint32_t seen = value.load(); !ready(seen)) system::sleep_while(value, seen);
    sleepers.fetch_sub(1);
}

void Pool::Signal::wake(size_t threads) {
    if (sleepers.load() != 0) system::wake(value, smaller(threads, NK_MAX_THREADS));
}

Pool::Pool(size_t threads)
    : generation_(process_generation.load()), executor_{[](void *pool, size_t count, nk_task_t task, void *context) {
                                                            static_cast<Pool *>(pool)->run(count, task, context);
                                                        },
                                                        this, threads} {}

Status Pool::create(size_t threads, Pool **pool) {
    auto *made = new (std::nothrow) Pool(threads);
    if (made == nullptr) return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "could not allocate a pool");
    if (const int error = made->start_workers(); error != 0) {
        const size_t started = made->started_;
        destroy(made);
        return NK_FAIL(NK_ERROR_THREAD_START, "only %zu of %zu threads started: %s", started + 1, threads,
                       std::strerror(error));
    }
    *pool = made;
    return NK_SUCCESS;
}

void Pool::destroy(Pool *pool) {
    if (pool->generation_ == process_generation.load()) {
        pool->stopping_.store(true);
        pool->unclaimed_.value.store(UINT32_MAX);
        pool->unclaimed_.wake(NK_MAX_THREADS);
        for (size_t worker = 0; worker < pool->started_; ++worker) pthread_join(pool->workers_[worker], nullptr);
    }
    delete pool;
}

int Pool::start_workers() {
    // Workers inherit this mask, which leaves the host's signals to the host's threads. The exceptions are meant for
    // the thread that causes them: faults, breakpoints, a sandbox's trapped system calls, and the ticks of a profiler.
    sigset_t blocked;
    sigset_t outer;
    sigfillset(&blocked);
    for (const int own : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGPROF, SIGVTALRM})
        sigdelset(&blocked, own);
    pthread_sigmask(SIG_BLOCK, &blocked, &outer);
    const auto entry = [](void *pool) -> void * {
        system::name_this_thread("nkernels");
        static_cast<Pool *>(pool)->serve();
        return nullptr;
    };
    int error = 0;
    for (started_ = 0; started_ + 1 < executor_.threads; ++started_) {
        error = pthread_create(&workers_[started_], nullptr, entry, this);
        if (error != 0) break;
    }
    pthread_sigmask(SIG_SETMASK, &outer, nullptr);
    return error;
}

void Pool::run(size_t count, nk_task_t task, void *context) {
    const uint64_t generation = process_generation.load();
    if (count < 2 || count >= UINT32_MAX || user_.exchange(generation) == generation) {
        for (size_t index = 0; index < count; ++index) task(context, index);
        return;
    }
    if (generation_ != generation) {
        generation_ = generation;
        for (Signal *signal : {&unclaimed_, &unfinished_}) signal->value = signal->sleepers = 0;
        start_workers(); // the caller does the work of any that fail to start
    }
    task_ = task;
    context_ = context;
    count_ = count;
    const auto others = static_cast<uint32_t>(count - 1);
    unfinished_.value.store(others, std::memory_order_relaxed);
    unclaimed_.value.store(others);
    unclaimed_.wake(others);
    task(context, 0);
    take_tasks();
    while (unfinished_.value.load() != 0) unfinished_.wait([](uint32_t tasks) { return tasks == 0; });
    user_.store(0, std::memory_order_release);
}

void Pool::take_tasks() {
    uint32_t left = unclaimed_.value.load();
    while (left != 0 && !stopping_.load()) {
        if (!unclaimed_.value.compare_exchange_weak(left, left - 1)) continue;
        // The job cannot end before this task does, so its description is stable from here on.
        task_(context_, count_ - left);
        if (unfinished_.value.fetch_sub(1) == 1) unfinished_.wake(1);
        left = unclaimed_.value.load();
    }
}

void Pool::serve() {
    while (!stopping_.load()) {
        unclaimed_.wait([](uint32_t tasks) { return tasks != 0; });
        take_tasks();
    }
}

} // namespace nk
