// Turns a case's timings into its result. The limit is the larger of operations / peak and bytes / bandwidth.
#include "session.hpp"

#include "report.hpp"

#include <algorithm>
#include <cstring>

namespace bench {
namespace {

struct Bound {
    std::string name;
    Probe probe;
    double work;
    bool binds_rival;
};

/// Whether the rival should come near its engine's peak: its product is bound by neither memory nor a call's overhead.
bool expects_peak(const Case &timed) {
    constexpr double large_operations = 1e8; // about a millisecond of f32
    return timed.rival && timed.rival->tuned && !timed.streams && timed.operations >= large_operations;
}

} // namespace

Rival memcpy_of(const Buffer &source) {
    const auto copy = std::make_shared<Buffer>(copy_of(source));
    return {"memcpy", {[copy, &source] { std::memcpy(copy->data(), source.data(), source.size()); }}};
}

Session::Session(const Settings &settings) : settings_(settings), limits_(settings.memory_bytes, settings.effort) {}

Worker *Session::started(const std::vector<std::string> &command, size_t threads) {
    if (command.empty()) return nullptr;
    return &workers_.try_emplace({command[1], threads}, command[0], command[1], threads).first->second;
}

std::vector<size_t> Session::thread_counts() {
    const size_t all = nk_default_threads();
    return all == 1 ? std::vector<size_t>{1} : std::vector<size_t>{1, all};
}

nk_options_t Session::options(size_t threads) {
    nk_options_t options{};
    options.size = sizeof options;
    if (threads == 1) return options;
    if (!pools_.contains(threads)) {
        nk_pool_t *pool = nullptr;
        check(nk_pool_create(threads, &pool));
        pools_[threads].reset(pool, nk_pool_destroy);
    }
    options.executor = nk_pool_executor(pools_[threads].get());
    return options;
}

void Session::run(const Case &timed) {
    const std::optional<Rival> &rival = timed.rival;
    std::vector<Bound> bounds;
    if (const std::optional<Probe> peak = limits_.peak(timed.engine, timed.threads))
        bounds.push_back({timed.engine, *peak, timed.operations, rival && rival->engine == timed.engine});
    if (timed.streams) bounds.push_back({"memory", limits_.bandwidth(timed.threads), timed.bytes, rival.has_value()});

    std::vector<Contender> contenders{timed.ours};
    if (rival) contenders.push_back(rival->contender);
    const size_t first_probe = contenders.size();
    for (const Bound &bound : bounds) contenders.push_back(bound.probe.contender);
    const std::optional<Probe> rival_peak =
        expects_peak(timed) ? limits_.peak(rival->engine, timed.threads) : std::nullopt;
    if (rival_peak) contenders.push_back(rival_peak->contender);
    Effort effort = settings_.effort;
    if (!settings_.quick) effort.case_seconds = std::max(effort.case_seconds, timed.least_seconds);
    if (timed.rounds != 0) effort.rounds = std::min(effort.rounds, timed.rounds);
    const std::vector<Timing> timings = measure(contenders, effort);

    Result result{timed.name, timed.operations,      timed.bytes,      timings[0],  {},
                  {},         timed.workspace_bytes, timed.pack_bytes, timed.tokens};
    if (rival) result.baseline = Baseline{rival->name, timings[1], rival->inexact, rival->workspace_bytes};
    if (timed.imbalances != nullptr) {
        const Timing longest = summarize(*timed.imbalances); // in units of the mean task's time
        result.imbalance = Imbalance{longest.seconds, longest.best};
    }
    if (rival_peak) {
        const double at_peak = timed.operations / rival_peak->work * timings.back().best;
        result.baseline->share_of_peak = std::min(at_peak / timings[1].best, 1.0); // no peak is less than was reached
    }
    for (size_t index = 0; index < bounds.size(); ++index) {
        const Bound &bound = bounds[index];
        const auto least = [&](double Timing::*time) {
            const double probed = bound.work / bound.probe.work * timings[first_probe + index].*time;
            return std::min({probed, timings[0].*time, bound.binds_rival ? timings[1].*time : probed});
        };
        const double seconds = least(&Timing::seconds);
        const Limit limit{bound.name, bound.work / seconds, seconds, least(&Timing::best)};
        if (bound.name == timed.engine) result.peak = limit;
        if (!result.limit || seconds > result.limit->seconds) result.limit = limit;
    }
    print_result(result);
    results_.push_back(std::move(result));
}

std::string case_name(const std::string &family, const std::string &subject, const std::string &shape, size_t threads) {
    return family + "/" + subject + "/" + shape + "/t" + std::to_string(threads);
}

} // namespace bench
