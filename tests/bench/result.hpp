// What a case measured: plain data between the families, the targets and the report.
#pragma once

#include "harness.hpp"

#include <optional>
#include <string>

namespace bench {

/// What ours is compared with: a peer, memcpy, or the library used another way.
struct Baseline {
    std::string name;
    Timing timing;
    bool inexact = false; // its results are wrong on this data
    size_t workspace_bytes = 0;
    std::optional<double> share_of_peak{}; // of its own engine, in the fastest rounds; only for a peer's large products

    /// A tuned product reaches 60% of the peak or more, and kernels for vectors of half the width at most 50%. A ratio
    /// to such a peer says more about how it was built or set up than about the library.
    [[nodiscard]] bool far_below_peak() const { return share_of_peak && *share_of_peak < 0.4; }
};

struct Limit {
    std::string name;    // an engine, or "memory"
    double rate;         // the operations or bytes that it does in a second
    double seconds;      // the least time for the case
    double best_seconds; // likewise, from the fastest rounds
};

/// The time of the longest of a call's tasks or parts over their mean.
struct Imbalance {
    double median;
    double best; // in the most even round; any disturbance lengthens some task
};

struct Result {
    std::string name;
    double operations = 0; // in one call; 0 if the case does no arithmetic
    double bytes = 0;      // in one call; 0 unless memory traffic is what the case is about
    Timing ours;
    std::optional<Baseline> baseline;
    std::optional<Limit> limit;
    size_t workspace_bytes = 0;           // 0 unless the case is about memory use
    size_t pack_bytes = 0;                // 0 unless the case makes a pack of its `bytes`
    double tokens = 0;                    // in one call; 0 unless the case decodes
    std::optional<Limit> peak{};          // the engine's, even where memory is the tighter limit
    std::optional<Imbalance> imbalance{}; // only for a call as many tasks or parts, whose total time is `ours`

    /// Our speed over the baseline's.
    [[nodiscard]] std::optional<double> ratio() const {
        return baseline ? std::optional(baseline->timing.seconds / ours.seconds) : std::nullopt;
    }
    /// Our time over the baseline's.
    [[nodiscard]] std::optional<double> time_ratio() const {
        return baseline ? std::optional(ours.seconds / baseline->timing.seconds) : std::nullopt;
    }
    [[nodiscard]] std::optional<double> share_of_limit() const {
        return limit ? std::optional(limit->seconds / ours.seconds) : std::nullopt;
    }
    /// In the fastest round, in which a neighbour on the same core was least in the way.
    [[nodiscard]] std::optional<double> best_share_of_limit() const {
        return limit ? std::optional(limit->best_seconds / ours.best) : std::nullopt;
    }
};

/// A speed target beside the figure that the cases which ran give for it.
struct Verdict {
    std::string target;
    double bound;
    bool at_most; // the bound is a ceiling, not a floor
    double measured;
    double best_rounds; // the same figure from each contender's fastest round; the verdict does not use it
    size_t cases;
    std::string worst_case;

    [[nodiscard]] bool met() const { return at_most ? measured <= bound : measured >= bound; }
};

} // namespace bench
