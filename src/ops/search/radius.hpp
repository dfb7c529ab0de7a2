// Radius search: the scan of a top-k search, with one limit for all queries that never moves.
#pragma once

#include "ops/search/search.hpp"

#include <nkernels/search_radius.h>

namespace nk::search {

// `radius` has been checked, and names its type. A request whose queries are its vectors `is_against_itself`.
Status search_radius(const Request &request, const nk_radius_t &radius, bool is_against_itself,
                     const Execution &execution, size_t &count);

} // namespace nk::search
