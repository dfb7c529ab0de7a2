// Each task has a stack and a context of its own, which the timer's signal handler leaves for the scheduler's. That is
// safe because the library's tasks allocate nothing. A search may wait for a list that an interrupted task holds, so
// the clocks count only the time in which the thread runs.
#include "turns.hpp"

#include "harness.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <system_error>
#include <ucontext.h>
#include <unistd.h>
#include <utility>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t stack_bytes = size_t{256} << 10; // the library's 128 KiB, and ample room for a signal's frame

// The lengths of turns, as shares of the mean task's time.
constexpr double second_turn = 0.8;
constexpr double later_turn = 0.3;
// In less time, a task in a virtual machine might do nothing but take the signal.
constexpr double shortest_turn_seconds = 30e-6;

struct Task {
    nk_task_t function;
    void *argument;
    size_t index;
    ucontext_t context{};
    double resumed = 0;
    double seconds = 0;
    bool is_finished = false;
};

ucontext_t scheduler;
Task *volatile running = nullptr; // null unless the task may be interrupted

double thread_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void start_clock(Task &task) {
    task.resumed = thread_seconds();
    running = &task;
}

void stop_clock(Task &task) {
    running = nullptr;
    task.seconds += thread_seconds() - task.resumed;
}

Task *starting = nullptr; // makecontext cannot pass a pointer

void run_task() {
    Task &task = *starting;
    start_clock(task);
    task.function(task.argument, task.index);
    stop_clock(task);
    task.is_finished = true;
}

void end_turn(int /*signal*/) {
    Task *const task = running;
    if (task == nullptr) return;
    stop_clock(*task);
    swapcontext(&task->context, &scheduler);
    start_clock(*task);
}

void prepare(Task &task, std::byte *stack) {
    getcontext(&task.context);
    task.context.uc_stack.ss_sp = stack;
    task.context.uc_stack.ss_size = stack_bytes;
    task.context.uc_link = &scheduler;
    makecontext(&task.context, run_task, 0);
}

/// A turn of 0 seconds has no end. The timer repeats, in case its first signal comes before the task has begun.
void give_turn(Task &task, timer_t timer, double seconds) {
    const auto nanoseconds = static_cast<long>(seconds * 1e9);
    const timespec length{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    const itimerspec armed{length, length};
    const itimerspec disarmed{};
    starting = &task;
    timer_settime(timer, 0, &armed, nullptr);
    swapcontext(&scheduler, &task.context);
    timer_settime(timer, 0, &disarmed, nullptr);
}

} // namespace

Turns::Turns(size_t tasks) : tasks_(tasks), stacks_(tasks * stack_bytes) {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGALRM;
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a timer");
    struct sigaction action {};
    action.sa_handler = end_turn;
    sigaction(SIGALRM, &action, &usual_action_);
    measure_interruption();
}

// A task that only reads the clock knows how long it ran, because an interruption is a gap between two readings.
void Turns::measure_interruption() {
    struct Probe {
        std::atomic<double> seconds = 0;
        std::atomic<bool> stops = false;
    } probe;
    const auto read_clock = [](void *argument, size_t /*index*/) {
        Probe &shared = *static_cast<Probe *>(argument);
        for (auto last = Clock::now(); !shared.stops;) {
            const auto now = Clock::now();
            const std::chrono::duration<double> step = now - std::exchange(last, now);
            if (step < std::chrono::microseconds(1)) shared.seconds = shared.seconds + step.count();
        }
    };
    Task task{read_clock, &probe, 0};
    prepare(task, stacks_.data());
    std::vector<double> costs(31);
    for (double &cost : costs) {
        const double lost_before = task.seconds - probe.seconds;
        give_turn(task, timer_, 3 * shortest_turn_seconds);
        cost = task.seconds - probe.seconds - lost_before;
    }
    probe.stops = true;
    give_turn(task, timer_, 0);
    interruption_seconds_ = summarize(costs).seconds;
}

Turns::~Turns() {
    timer_delete(timer_);
    sigaction(SIGALRM, &usual_action_, nullptr);
}

CallTime Turns::time(const std::function<void(const nk_options_t &)> &call) {
    nk_executor_t executor{};
    executor.threads = tasks_;
    executor.host = this;
    executor.parallel_for = [](void *host, size_t count, nk_task_t task, void *context) {
        Turns &turns = *static_cast<Turns *>(host);
        turns.executor_seconds_ += time_batch({[&] { turns.run_job(count, task, context); }}, 1);
    };
    nk_options_t options{};
    options.size = sizeof options;
    options.executor = &executor;
    job_ = 0;
    in_tasks_ = {};
    executor_seconds_ = 0;
    const double whole = time_batch({[&] { call(options); }}, 1);
    const double on_caller = whole - executor_seconds_;
    return {on_caller + in_tasks_.total, on_caller + in_tasks_.longest};
}

void Turns::run_job(size_t count, nk_task_t task, void *context) {
    if (job_ == mean_seconds_.size()) mean_seconds_.push_back(0);
    double &mean = mean_seconds_[job_++];
    std::vector<Task> tasks(count, {task, context, 0});
    for (size_t index = 0; index < count; ++index) {
        tasks[index].index = index;
        prepare(tasks[index], stacks_.data() + index * stack_bytes);
    }
    for (double share = 0; !std::ranges::all_of(tasks, &Task::is_finished);
         share += share == 0 ? second_turn : later_turn)
        for (Task &each : tasks) {
            if (each.is_finished) continue;
            const double turn = std::max(share * mean - each.seconds, shortest_turn_seconds) + interruption_seconds_;
            give_turn(each, timer_, mean == 0 ? 0 : turn);
            if (!each.is_finished) each.seconds -= interruption_seconds_;
        }
    double total = 0;
    for (const Task &each : tasks) total += each.seconds;
    in_tasks_.total += total;
    in_tasks_.longest += std::ranges::max_element(tasks, {}, &Task::seconds)->seconds;
    mean = total / static_cast<double>(count);
}

} // namespace bench
