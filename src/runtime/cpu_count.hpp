// How many threads are worth running: in a container, far fewer than the machine has cores.
#pragma once

#include "base/basics.hpp"

namespace nk {

// The CPUs' worth of time, rounded up, that a process's control groups (v1 or v2) and their ancestors allow; SIZE_MAX
// without a quota. `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
size_t cpu_quota(const char *membership, const char *mount);

// The calling thread's affinity mask, capped by the quota.
size_t usable_cpus();

} // namespace nk
