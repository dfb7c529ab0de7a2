// Batches, rounds and their statistics.
#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

double seconds_since(Clock::time_point start) { return Seconds(Clock::now() - start).count(); }

/// The number of calls that fill a sample. Finding it is the warm-up.
size_t batch_size(const Contender &contender, double sample_seconds) {
    // A first call that faults in its scratch or starts threads can take some samples' time, but not this many.
    constexpr double surely_long = 20;
    const double first = contender.first_seconds != 0 ? contender.first_seconds : time_batch(contender, 1);
    if (first > surely_long * sample_seconds) return 1;
    for (size_t calls = 1;; calls *= 2) {
        const double samples = time_batch(contender, calls) / sample_seconds;
        if (samples > 0.5) return static_cast<size_t>(std::ceil(static_cast<double>(calls) / samples));
    }
}

double quantile(const std::vector<double> &sorted, double share) {
    const double position = share * static_cast<double>(sorted.size() - 1);
    const double below = std::floor(position);
    return std::lerp(sorted[static_cast<size_t>(below)], sorted[static_cast<size_t>(std::ceil(position))],
                     position - below);
}

} // namespace

Timing summarize(std::vector<double> samples) {
    std::sort(samples.begin(), samples.end());
    const double median = quantile(samples, 0.5);
    return {median, (quantile(samples, 0.75) - quantile(samples, 0.25)) / median, samples.front()};
}

double time_batch(const Contender &contender, size_t calls) {
    if (contender.timed_calls) return contender.timed_calls(calls);
    const auto start = Clock::now();
    for (size_t call = 0; call < calls; ++call) contender.call();
    return seconds_since(start);
}

void Contender::run_first() { first_seconds = time_batch(*this, 1); }

Contender with_preparation(const std::function<void()> &prepare, const std::function<void()> &call) {
    return {.call = {}, .timed_calls = [=](size_t calls) {
                double seconds = 0;
                for (size_t index = 0; index < calls; ++index) {
                    prepare();
                    seconds += time_batch({call}, 1);
                }
                return seconds;
            }};
}

std::vector<Timing> measure(const std::vector<Contender> &contenders, const Effort &effort) {
    std::vector<size_t> batches;
    for (const Contender &contender : contenders) {
        batches.push_back(batch_size(contender, effort.sample_seconds));
        std::this_thread::sleep_for(Seconds(contender.cool_down));
    }

    std::vector<std::vector<double>> samples(contenders.size());
    const auto start = Clock::now();
    const auto finished = [&](unsigned rounds) {
        const double seconds = seconds_since(start);
        return seconds >= effort.case_seconds &&
               (rounds >= effort.rounds || (rounds >= 2 && seconds >= effort.slow_seconds));
    };
    for (unsigned round = 0; !finished(round); ++round) {
        for (size_t index = 0; index < contenders.size(); ++index) {
            const Contender &contender = contenders[index];
            // Next to a call this slow, cold caches cost nothing: the first counts, and of a slower one it is enough.
            const double slowness = contender.first_seconds / effort.slow_seconds;
            if (round == 0 && slowness > 0.5) {
                samples[index].push_back(contender.first_seconds);
                continue;
            }
            if (slowness > 1 && contender.first_seconds > effort.case_seconds) continue;
            const size_t calls = batches[index];
            // An untimed lead-in wins back the caches, the threads and the clock rate from the previous contender.
            if (calls > 1) time_batch(contender, calls / 2);
            samples[index].push_back(time_batch(contender, calls) / static_cast<double>(calls));
            std::this_thread::sleep_for(Seconds(contender.cool_down));
        }
    }

    std::vector<Timing> timings(samples.size());
    std::transform(samples.begin(), samples.end(), timings.begin(), summarize);
    return timings;
}

} // namespace bench
