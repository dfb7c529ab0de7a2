// Timing on a noisy machine: contenders take turns, so that a slow moment costs each of them alike.
#pragma once

#include <functional>
#include <vector>

namespace bench {

struct Contender {
    std::function<void()> call;
    double cool_down = 0; // seconds for which its threads keep spinning after a call, in the next contender's way
};

struct Timing {
    double seconds = 0; // the median time of one call
    double spread = 0;  // the interquartile range, as a share of the median
};

struct Effort {
    double sample_seconds; // calls shorter than this are timed in batches of about this length
    double case_seconds;   // rounds go on for this long...
    unsigned rounds;       // ...and there are at least this many
};

/// Warms every contender up, then times them in turn, round after round. The timings are in the contenders' order.
std::vector<Timing> measure(const std::vector<Contender> &contenders, const Effort &effort);

} // namespace bench
