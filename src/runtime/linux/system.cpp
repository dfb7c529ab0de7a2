// The part of system.hpp that is the same for every architecture.
#include "runtime/system.hpp"

#include "runtime/linux/quota.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace nk::system {
namespace {

// FUTEX_WAIT_PRIVATE and FUTEX_WAKE_PRIVATE. They are spelled out because musl comes without the kernel's headers.
constexpr int futex_wait = 128;
constexpr int futex_wake = 129;

} // namespace

size_t usable_cpus() {
    cpu_set_t masks[8] = {}; // 8192 CPUs, the most that Linux can be built for
    sched_getaffinity(0, sizeof masks, masks);
    const auto allowed = static_cast<size_t>(CPU_COUNT_S(sizeof masks, masks));
    return larger(1, smaller(allowed, cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
}

void sleep_while(const std::atomic<uint32_t> &word, uint32_t value) {
    syscall(SYS_futex, &word, futex_wait, value, nullptr);
}

void wake(const std::atomic<uint32_t> &word, size_t threads) { syscall(SYS_futex, &word, futex_wake, threads); }

void name_this_thread(const char *name) { pthread_setname_np(pthread_self(), name); }

void prefer_huge_pages(void *block, size_t bytes) { madvise(block, bytes, MADV_HUGEPAGE); }

} // namespace nk::system
