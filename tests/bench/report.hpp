// The report: text tables on standard output, a row as soon as it is measured, and the same figures as JSON.
#pragma once

#include "result.hpp"

#include <iosfwd>

namespace bench {

void print_heading(const std::string &peer, bool quick);
void print_result(const Result &result);
void print_verdicts(const std::vector<Verdict> &verdicts);

/// Lists the cases in which a peer was far below the peak, if there are any.
void print_slow_peers(const std::vector<Result> &results);

void write_json(std::ostream &out, const std::string &peer, bool quick, const std::vector<Result> &results,
                const std::vector<Verdict> &verdicts);

} // namespace bench
