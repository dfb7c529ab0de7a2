// pool/  the time to start and join a call on a warm pool.
//
// Each task waits until all have started. Otherwise the caller would finish them alone before a worker saw any.
#include "families.hpp"

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace bench {
namespace {

struct Meeting {
    size_t expected;
    std::atomic<size_t> arrived{0};
    std::atomic<bool> abandoned{false};
};

void meet(void *context, size_t /*index*/) {
    auto &meeting = *static_cast<Meeting *>(context);
    const auto complete = [&] { return meeting.arrived.load() == meeting.expected; };
    ++meeting.arrived;
    constexpr int spins = 100000; // tens of microseconds, far more than a warm worker needs
    for (int spin = 0; spin < spins; ++spin)
        if (complete()) return;

    // An executor may run its tasks one after another, and then nobody else is coming.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (!complete() && !meeting.abandoned) {
        std::this_thread::yield();
        if (std::chrono::steady_clock::now() > deadline) meeting.abandoned = true;
    }
}

} // namespace

void bench_pool(Session &session) {
    for (const size_t threads : Session::thread_counts()) {
        const std::string name = case_name("pool", "start-and-join", "warm", threads);
        if (threads == 1 || !session.wants(name)) continue;
        const nk_executor_t &executor = *session.options(threads).executor;
        const auto start_and_join = [&] {
            Meeting meeting{threads};
            executor.parallel_for(executor.host, threads, meet, &meeting);
            if (meeting.abandoned) throw std::runtime_error("the pool's workers did not take part in a call");
        };
        session.run({.name = name, .threads = threads, .ours = {start_and_join}});
    }
}

} // namespace bench
