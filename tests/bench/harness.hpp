// Timing on a noisy machine: contenders take turns, so that a slow moment costs each of them alike.
#pragma once

#include <functional>
#include <vector>

namespace bench {

struct Contender {
    std::function<void()> call;
    double cool_down = 0; // seconds for which its threads keep spinning after a call, in the next contender's way

    /// If set, replaces `call`: makes that many calls and returns the seconds of what counts in them.
    std::function<double(size_t)> timed_calls{};

    double first_seconds = 0; // the time of `run_first`

    /// Makes the call whose result is checked. It is the warm-up too, so a slow call is not made again for that.
    void run_first();
};

/// The seconds that so many calls take.
double time_batch(const Contender &contender, size_t calls);

/// A call that needs `prepare` before it each time, which is not timed.
Contender with_preparation(const std::function<void()> &prepare, const std::function<void()> &call);

struct Timing {
    double seconds = 0; // the median time of one call
    double spread = 0;  // the interquartile range, as a share of the median
    double best = 0;    // the time of one call in the fastest round
};

Timing summarize(std::vector<double> samples);

struct Effort {
    double sample_seconds; // calls shorter than this are timed in batches of about this length
    double case_seconds;   // rounds go on for this long...
    unsigned rounds;       // ...and there are at least this many,
    double slow_seconds;   // unless two rounds or more have taken this long
};

/// Warms every contender up, then times them in turn, round after round. The timings are in the contenders' order.
std::vector<Timing> measure(const std::vector<Contender> &contenders, const Effort &effort);

} // namespace bench
