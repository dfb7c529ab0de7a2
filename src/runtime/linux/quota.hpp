// Reads how much CPU time Linux grants to a container.
#pragma once

#include "base/basics.hpp"

namespace nk::system {

// The CPUs' worth of time, rounded up, that a process's control groups (v1 or v2) and their ancestors allow; SIZE_MAX
// without a quota. `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
size_t cpu_quota(const char *membership, const char *mount);

} // namespace nk::system
