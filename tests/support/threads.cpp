// Hosts that use all the freedom that the executor contract gives them.
#include "support/threads.hpp"

#include "support/stored.hpp"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <system_error>

namespace support {
namespace {

constexpr std::size_t small_stack = std::size_t{128} * 1024;

void run_backwards(void * /*host*/, std::size_t count, nk_task_t task, void *context) {
    while (count != 0) task(context, --count);
}

void run_on_new_threads(void * /*host*/, std::size_t count, nk_task_t task, void *context) {
    run_at_once(count, [&](std::size_t index) { task(context, index); });
}

void call_part(const Call &call, nk_options_t options, std::size_t part, std::size_t parts) {
    options.part = part;
    options.parts = parts;
    succeed(call(&options));
}

Threading with_executor(const char *name, nk_executor_t executor) {
    return {name, [=](const Call &call, nk_flags_t flags) { call_part(call, make_options(flags, &executor), 0, 0); }};
}

Threading with_pool(std::size_t threads, std::size_t parts) {
    const std::shared_ptr<nk_pool_t> pool = make_pool(threads);
    return {std::to_string(parts) + " parts, last first, on a pool of " + std::to_string(threads),
            [=](const Call &call, nk_flags_t flags) {
                const nk_options_t options = make_options(flags, nk_pool_executor(pool.get()));
                for (std::size_t part = parts; part-- != 0;) call_part(call, options, part, parts);
            }};
}

void call_parts_at_once(const Call &call, nk_flags_t flags) {
    constexpr std::size_t parts = 5;
    run_at_once(parts, [&](std::size_t part) { call_part(call, make_options(flags), part, parts); });
}

} // namespace

nk_options_t make_options(nk_flags_t flags, const nk_executor_t *executor) {
    nk_options_t options{};
    options.size = sizeof options;
    options.flags = flags;
    options.executor = executor;
    return options;
}

Pool make_pool(std::size_t threads) {
    nk_pool_t *pool = nullptr;
    succeed(nk_pool_create(threads, &pool));
    return {pool, nk_pool_destroy};
}

void run_at_once(std::size_t count, const std::function<void(std::size_t)> &body) {
    using Task = std::packaged_task<void()>;
    const auto start = [](void *task) -> void * {
        (*static_cast<Task *>(task))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, small_stack);
    std::vector<Task> tasks(count);
    std::vector<pthread_t> threads;
    int error = 0;
    for (std::size_t index = 0; index < count && error == 0; ++index) {
        tasks[index] = Task([&body, index] { body(index); });
        pthread_t thread{};
        error = pthread_create(&thread, &attributes, start, &tasks[index]);
        if (error == 0) threads.push_back(thread);
    }
    pthread_attr_destroy(&attributes);
    for (const pthread_t thread : threads) pthread_join(thread, nullptr);
    if (error != 0) throw std::system_error(error, std::generic_category(), "pthread_create");
    for (Task &task : tasks) task.get_future().get();
}

bool run_in_child(const std::function<bool()> &body, const std::function<void()> &meanwhile) {
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (child == 0) {
        constexpr unsigned deadlock_seconds = 60;
        alarm(deadlock_seconds);
        // The child must never return into the test runner, not even by an exception.
        try {
            _exit(body() ? 0 : 1);
        } catch (...) {
            _exit(2);
        }
    }
    meanwhile();
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

std::vector<Threading> threadings() {
    return {with_pool(1, 1),
            with_pool(2, 1),
            with_pool(7, 1),
            with_pool(2, 6),
            with_pool(1, 61),
            with_executor("a host that runs tasks backwards", {run_backwards, nullptr, 5}),
            with_executor("a host that claims no threads", {run_backwards, nullptr, 0}),
            with_executor("a host with a thread for each task", {run_on_new_threads, nullptr, 3}),
            {"parts at once", call_parts_at_once}};
}

} // namespace support
