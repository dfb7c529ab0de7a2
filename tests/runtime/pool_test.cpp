// The built-in pool, and the library as a guest among a host's threads and processes.
#include "support/expect.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <thread>

using namespace support;

namespace {

using Body = std::function<void(std::size_t)>;

void parallel_for(const Pool &pool, std::size_t count, Body body) {
    const nk_executor_t *executor = nk_pool_executor(pool.get());
    executor->parallel_for(
        executor->host, count, [](void *context, std::size_t index) { (*static_cast<Body *>(context))(index); }, &body);
}

bool runs_each_task_once(const Pool &pool, std::size_t count) {
    std::vector<std::atomic<int>> runs(count);
    parallel_for(pool, count, [&](std::size_t index) { ++runs.at(index); });
    return std::all_of(runs.begin(), runs.end(), [](const std::atomic<int> &value) { return value == 1; });
}

// Whether `count` tasks, which wait for each other, all get a thread before a deadline that only a failure reaches.
bool runs_at_once(const Pool &pool, std::size_t count) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    std::atomic<std::size_t> arrived = 0;
    std::atomic<std::size_t> met = 0;
    parallel_for(pool, count, [&](std::size_t) {
        ++arrived;
        while (arrived < count && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
        met += arrived == count ? 1 : 0;
    });
    return met == count;
}

std::ptrdiff_t live_threads() {
    using std::filesystem::directory_iterator;
    return std::distance(directory_iterator("/proc/self/task"), directory_iterator());
}

// A product with work for several threads, and its result on one.
struct Workload {
    StoredProduct product;
    Matrix expected = product.multiply();

    explicit Workload(Random random = Random(70))
        : product(random_product(random, kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), {40, 300, 200})) {}

    [[nodiscard]] bool is_right(nk_pool_t *pool) const { return product.multiply(nk_pool_executor(pool)) == expected; }
};

} // namespace

TEST_CASE("A pool runs each task once", "[pool][races][once]") {
    for (const std::size_t threads : {1, 2, 7}) {
        CAPTURE(threads);
        const Pool pool = make_pool(threads);
        CHECK(nk_pool_executor(pool.get())->threads == threads);
        CHECK(runs_each_task_once(pool, 100'000));
        std::size_t failures = 0;
        for (std::size_t call = 0; call < 2000; ++call) failures += runs_each_task_once(pool, call % 10) ? 0 : 1;
        CHECK(failures == 0);
    }
}

TEST_CASE("All of a pool's threads work, and wake after a pause", "[pool][races][once]") {
    const Pool pool = make_pool(4);
    CHECK(runs_at_once(pool, 4));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    CHECK(runs_at_once(pool, 4));
}

TEST_CASE("Only a pool starts threads", "[pool][once]") {
    // A child has just one thread; in this process, one that was joined may still be listed.
    const auto count_threads = [] {
        const std::ptrdiff_t before = live_threads();
        const Workload workload;
        const bool none_started = live_threads() == before;
        const Pool pool = make_pool(4);
        return none_started && workload.is_right(pool.get()) && live_threads() == before + 3;
    };
    CHECK(run_in_child(count_threads, [] {}));
}

TEST_CASE("The default thread count follows the affinity mask", "[pool][once]") {
    cpu_set_t allowed;
    REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    CHECK(nk_default_threads() >= 1);
    CHECK(nk_default_threads() <= static_cast<std::size_t>(CPU_COUNT(&allowed)));
    CHECK(nk_pool_executor(make_pool(0).get())->threads == nk_default_threads());

    const Workload workload;
    std::size_t pinned_threads = 0;
    bool crowded_is_right = false;
    run_at_once(1, [&](std::size_t) {
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        if (sched_setaffinity(0, sizeof one, &one) != 0) throw std::runtime_error("sched_setaffinity failed");
        pinned_threads = nk_default_threads();
        crowded_is_right = workload.is_right(make_pool(8).get());
    });
    CHECK(pinned_threads == 1);
    CHECK(crowded_is_right);
}

TEST_CASE("Pool calls refuse bad arguments and ignore a null pool", "[pool][bad-input][once]") {
    nk_pool_t *pool = nullptr;
    expect_error(nk_pool_create(2, nullptr), NK_ERROR_NULL_POINTER, "pool");
    expect_error(nk_pool_create(NK_MAX_THREADS + 1, &pool), NK_ERROR_OUT_OF_RANGE, "threads");
    CHECK(pool == nullptr);
    CHECK(nk_pool_executor(nullptr) == nullptr);
    nk_pool_destroy(nullptr);
}

TEST_CASE("A pool works in both processes after a fork", "[pool][fork][once][native]") {
    const Workload workload;
    Pool pool = make_pool(3);
    REQUIRE(workload.is_right(pool.get()));
    const auto works = [&] { return workload.is_right(pool.get()) && runs_at_once(pool, 3); };
    const auto in_parent = [&] { CHECK(works()); };
    CHECK(run_in_child(works, in_parent));
    CHECK(run_in_child([&] { return works() && run_in_child(works, [] {}); }, in_parent));
    const auto destroy_unused = [&] {
        pool.reset();
        return workload.is_right(make_pool(2).get());
    };
    CHECK(run_in_child(destroy_unused, in_parent));
}

TEST_CASE("A pool that was busy at a fork works in the child", "[pool][fork][once][native]") {
    const Workload workload;
    const Pool pool = make_pool(3);
    std::atomic<int> started = 0;
    std::atomic<bool> released = false;
    const auto hold = [&](std::size_t) {
        ++started;
        while (!released) std::this_thread::yield();
    };
    std::thread caller([&] { parallel_for(pool, 3, hold); });
    while (started < 3) std::this_thread::yield();
    CHECK(
        run_in_child([&] { return workload.is_right(pool.get()) && runs_at_once(pool, 3); }, [&] { released = true; }));
    caller.join();
}

TEST_CASE("Callers share a pool while its scratch is being released", "[pool][races][once]") {
    const Workload workload;
    const Pool pool = make_pool(3);
    std::atomic<int> failures = 0;
    run_at_once(6, [&](std::size_t caller) {
        for (int call = 0; call < 20; ++call) {
            if (caller == 0) nk_release_scratch();
            failures += workload.is_right(pool.get()) ? 0 : 1;
        }
    });
    CHECK(failures == 0);
}

TEST_CASE("A pool's task can call the library with the same pool", "[pool][races][once][quick]") {
    const Workload workload;
    const Pool pool = make_pool(3);
    std::atomic<int> right = 0;
    parallel_for(pool, 8, [&](std::size_t) { right += workload.is_right(pool.get()) ? 1 : 0; });
    CHECK(right == 8);
}

TEST_CASE("256 callers on 128 KiB stacks share one pack", "[pool]") {
    constexpr std::size_t callers = 256;
    Random random(71);
    std::vector<StoredProduct> products;
    std::vector<Matrix> expected;
    for (const Kernel &kernel : kernels()) {
        for (const std::size_t rows : {1, 15}) {
            products.emplace_back(random_product(random, kernel, {rows, 35, 100}));
            expected.push_back(products.back().multiply());
        }
    }
    std::atomic<std::size_t> right = 0;
    run_at_once(callers, [&](std::size_t caller) {
        for (const std::size_t index : {std::size_t{0}, caller % products.size()})
            right += products[index].multiply() == expected[index] ? 1 : 0;
    });
    CHECK(right == 2 * callers);
    nk_release_scratch();
}

TEST_CASE("Workers block the host's signals, but not those of a profiler or a sandbox", "[pool][once]") {
    const Pool pool = make_pool(2);
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<bool> is_read = false;
    sigset_t blocked;
    parallel_for(pool, 2, [&](std::size_t) {
        if (std::this_thread::get_id() != caller && !is_read)
            is_read = pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0;
        while (!is_read) std::this_thread::yield();
    });
    for (const int own : {SIGPROF, SIGVTALRM, SIGSYS, SIGTRAP, SIGSEGV}) CHECK(sigismember(&blocked, own) == 0);
    for (const int hosts : {SIGINT, SIGTERM, SIGALRM, SIGUSR1}) CHECK(sigismember(&blocked, hosts) == 1);
}
