// Options, and the ways in which a host can give a call threads.
#pragma once

#include <nkernels/options.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace support {

nk_options_t make_options(nk_flags_t flags = 0, const nk_executor_t *executor = nullptr);

using Pool = std::unique_ptr<nk_pool_t, void (*)(nk_pool_t *)>;
Pool make_pool(std::size_t threads);

// Runs body(i) for each i in [0, count), each on a thread of its own with the smallest stack that the library
// promises to work on. Rethrows the first exception.
void run_at_once(std::size_t count, const std::function<void(std::size_t)> &body);

// Runs `body` in a child process and `meanwhile` in this one. Whether the child returned true, and in time.
bool run_in_child(const std::function<bool()> &body, const std::function<void()> &meanwhile);

// A library call with everything bound but its options.
using Call = std::function<nk_status_t(const nk_options_t *)>;

struct Threading {
    std::string name;
    std::function<void(const Call &, nk_flags_t)> run; // throws if the call fails
};

// The calling thread, pools, hosts' executors and parts. The pools live as long as the result.
std::vector<Threading> threadings();

} // namespace support
