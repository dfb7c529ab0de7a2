// The project's speed targets, each a bound on one figure of the cases whose names match a pattern.
#pragma once

#include "result.hpp"

namespace bench {

/// The verdict on each target of the library's path for which some case ran.
std::vector<Verdict> judge(const std::vector<Result> &results);

} // namespace bench
