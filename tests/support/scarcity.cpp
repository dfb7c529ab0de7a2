// The data limit stops the heap from growing, and blocks that are never returned use up what it has.
#include "support/scarcity.hpp"

#include <sys/resource.h>

#include <cstdlib>

namespace support {
namespace {

void run_in_order(void * /*host*/, std::size_t count, nk_task_t task, void *context) {
    for (std::size_t index = 0; index < count; ++index) task(context, index);
}

} // namespace

const nk_executor_t serial_host{run_in_order, nullptr, 7};

nk_status_t with_data_limit(const std::function<nk_status_t()> &call) {
    rlimit usual{};
    getrlimit(RLIMIT_DATA, &usual);
    const rlimit tight{1, usual.rlim_max}; // Linux takes 0 to mean the hard limit
    if (setrlimit(RLIMIT_DATA, &tight) != 0) std::abort();
    const nk_status_t status = call();
    setrlimit(RLIMIT_DATA, &usual);
    return status;
}

nk_status_t with_full_heap(const std::function<nk_status_t()> &call) {
    return with_data_limit([&] {
        constexpr int arenas = 1024; // after a failure, malloc turns to the next of at most this many
        for (std::size_t size = std::size_t{1} << 20; size >= 16; size /= 16) {
            for (int failures = 0; failures < arenas;) {
                void *volatile block = std::malloc(size);
                failures = block == nullptr ? failures + 1 : 0;
            }
        }
        return call();
    });
}

nk_status_t without_memory(const std::function<nk_status_t()> &call) {
    nk_release_scratch();
    return with_full_heap(call);
}

} // namespace support
