// Stands in for a machine with many cores: an executor whose tasks take turns on the calling thread, each with a clock
// of its own.
//
// The library's tasks claim items of work from a counter, so if each ran to its end, the first would do all the work.
// Here a timer interrupts a task when its turn is over, and the next one goes on. Every turn begins with cold caches,
// which a task with a core of its own would not suffer, so the turns are few. In the first, a task only claims an
// item. The second lasts for most of the time that the mean task took in the last call, and shorter ones then share out
// the last items. What the timer's signal costs is measured, and not counted.
#pragma once

#include "data.hpp"

#include <csignal>
#include <ctime>
#include <functional>

namespace bench {

/// The seconds that one call takes.
struct CallTime {
    double total = 0;   // of all its tasks or parts, and of what the caller does between them
    double longest = 0; // of the longest of them, likewise: the call's time if each had a core
};

/// Only one may exist at a time, since it owns the handler of SIGALRM.
class Turns {
  public:
    explicit Turns(size_t tasks);
    ~Turns();
    Turns(const Turns &) = delete;
    Turns &operator=(const Turns &) = delete;

    /// Makes a call with this executor. It must be the same call each time. The first only finds the length of a turn,
    /// and its first task does all the work.
    CallTime time(const std::function<void(const nk_options_t &)> &call);

  private:
    void measure_interruption();
    void run_job(size_t count, nk_task_t task, void *context);

    size_t tasks_;
    Buffer stacks_;
    timer_t timer_{};
    struct sigaction usual_action_ {};
    double interruption_seconds_ = 0;
    std::vector<double> mean_seconds_; // of a task, in each job that the last call gave the executor
    size_t job_ = 0;
    CallTime in_tasks_;
    double executor_seconds_ = 0;
};

} // namespace bench
