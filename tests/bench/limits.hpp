// The machine's limits, as contenders. The clock and the neighbours change from one second to the next, so a limit is
// timed in turn with the case that it bounds, not once for the run.
#pragma once

#include "data.hpp"
#include "harness.hpp"

#include <map>
#include <optional>
#include <string>

namespace bench {

struct Probe {
    Contender contender;
    double work; // the operations or bytes of one call
};

class Limits {
  public:
    Limits(size_t memory_bytes, const Effort &effort) : memory_bytes_(memory_bytes), effort_(effort) {}

    /// Multiply-adds on an engine of the library's path; nothing if there is no probe for it.
    [[nodiscard]] std::optional<Probe> peak(const std::string &engine, size_t threads) const;

    /// The fastest way to read memory, which the first request for each number of threads finds by trial.
    Probe bandwidth(size_t threads);

  private:
    size_t memory_bytes_;
    Effort effort_;
    std::shared_ptr<const Matrix> memory_;
    std::map<size_t, Probe> fastest_reads_;
};

} // namespace bench
