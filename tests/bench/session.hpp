// One run of the benchmark. A family asks whether a case is wanted, sets it up, checks its results and hands it over.
#pragma once

#include "limits.hpp"
#include "pattern.hpp"
#include "result.hpp"
#include "worker.hpp"

namespace bench {

struct Settings {
    Pattern filter{".*"};
    bool quick = false;
    Effort effort{.sample_seconds = 0.004, .case_seconds = 0.15, .rounds = 5, .slow_seconds = 0.8};
    size_t memory_bytes = size_t{256} << 20;    // enough that no cache holds a useful share of it
    std::vector<std::string> worker_command{};  // an interpreter and worker.py, or nothing
    std::vector<std::string> pytorch_command{}; // an interpreter and worker_pytorch.py, or nothing
};

struct Rival {
    std::string name;
    Contender contender;
    std::string engine{}; // set if it does the case's operations on that engine, whose peak is then at least its rate
    bool inexact = false;
    size_t workspace_bytes = 0;
    bool tuned = false; // it is another library, whose large products should come near the peak of `engine`
};

/// Copies a buffer that outlives it.
Rival memcpy_of(const Buffer &source);

struct Case {
    std::string name;
    size_t threads = 1;
    double operations = 0;
    std::string engine{}; // whose peak limits the case, if any
    double bytes = 0;
    bool streams = false; // both contenders read `bytes` from memory, so its bandwidth limits the case
    Contender ours;
    std::optional<Rival> rival{};
    size_t workspace_bytes = 0;
    size_t pack_bytes = 0;
    double tokens = 0;
    double least_seconds = 0; // for which its rounds go on, unless the run is quick
    unsigned rounds = 0;      // if not 0, so many are enough once the case has had its time

    /// Where `ours` is many tasks or parts: the list to which each of its calls adds the longest one over their mean.
    const std::vector<double> *imbalances = nullptr;
};

class Session {
  public:
    explicit Session(const Settings &settings);

    [[nodiscard]] const Settings &settings() const { return settings_; }
    [[nodiscard]] const std::vector<Result> &results() const { return results_; }
    [[nodiscard]] bool wants(const std::string &name) const { return settings_.filter.found_in(name); }

    /// The worker with so many threads, or null in a run without it. It starts on first use, because imports are slow.
    Worker *worker(size_t threads = 1) { return started(settings_.worker_command, threads); }
    Worker *pytorch(size_t threads = 1) { return started(settings_.pytorch_command, threads); }

    /// One thread, and all if there are more.
    [[nodiscard]] static std::vector<size_t> thread_counts();

    /// Options for a call on a pool of that size, or on the calling thread alone for 1.
    nk_options_t options(size_t threads);

    /// Times a case in turn with its rival and its limits, and prints its row.
    void run(const Case &timed);

  private:
    Worker *started(const std::vector<std::string> &command, size_t threads);

    Settings settings_;
    std::map<std::pair<std::string, size_t>, Worker> workers_; // by script and threads
    Limits limits_;
    std::map<size_t, std::shared_ptr<nk_pool_t>> pools_;
    std::vector<Result> results_;
};

/// "family/subject/shape/tN"
std::string case_name(const std::string &family, const std::string &subject, const std::string &shape, size_t threads);

} // namespace bench
