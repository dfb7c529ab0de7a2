// A path is a name for a set of features. Choosing one is a pure function, so that it can be tested on made-up CPUs.
#pragma once

#include "base/core.hpp"
#include "base/features.hpp"

#include <span>

namespace nk {

struct Choice {
    const char *path;
    Features allowed; // a kernel is used if it needs no more than these
};

// Returns the strongest of the `built` paths that the CPU has and that the system grants through `request`, or else the
// first of them. `cap` names the strongest to consider; null or an unknown name is no limit. A path whose
// engine would lose on this core is taken only if `cap` names it.
Choice choose_path(Features cpu, const Core &core, const char *cap, std::span<const char *const> built,
                   bool (*request)(Features));

} // namespace nk
