// Radius search: the scan of a top-k search, with one limit for all queries that never moves.
#pragma once

#include "ops/search/search.hpp"

#include <nkernels/search_radius.h>

namespace nk::search {

// The caller's settings, which have been checked and name their type, and the caller's array.
struct Radius : nk_radius_t {
    nk_match_t *matches;
    size_t capacity;
    bool is_against_itself; // whether the request's queries are its vectors
};

Status search_radius(const Request &request, const Radius &radius, const Execution &execution, size_t &count);

} // namespace nk::search
