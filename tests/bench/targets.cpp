// The list of targets, and how results are held against them.
#include "targets.hpp"

#include <nkernels/info.h>

#include <cmath>
#include <regex>

namespace bench {
namespace {

enum class Figure { speed_ratio, time_ratio, percent_of_limit, microseconds };
enum class Over { worst_case, geometric_mean };

struct Target {
    std::string name;
    std::string cases;
    Figure figure;
    double bound;
    Over over = Over::worst_case;
};

/// `mean` and `worst` bound the speed over oneDNN's, across the shapes of one kernel.
void add_peer_targets(std::vector<Target> &targets, const std::string &kernel, double mean, double worst) {
    const std::string cases = "dots/" + kernel + "/.*/t1";
    targets.push_back({kernel + " / oneDNN, geometric mean", cases, Figure::speed_ratio, mean, Over::geometric_mean});
    targets.push_back({kernel + " / oneDNN, worst shape", cases, Figure::speed_ratio, worst});
}

std::vector<Target> targets(const std::vector<Result> &results) {
    std::vector<Target> list;
    if (std::string_view(nk_isa_name()) == "avx2") {
        add_peer_targets(list, "f32.f32.f32", 1.0, 0.95);
        list.push_back({"bf16 / f32", "narrow/bf16.*", Figure::speed_ratio, 0.85});
        list.push_back({"f16 / f32", "narrow/f16.*", Figure::speed_ratio, 0.85});
    } else {
        for (const char *kernel : {"f32.f32.f32", "bf16.bf16.f32", "i8.i8.i32", "i8.i8.i32-7bit"})
            add_peer_targets(list, kernel, 1.15, 0.95);
    }

    // These two hold for every kernel, so each case that ran is a target of its own.
    for (const auto &[rows, text] : {std::pair{"512", ", % of peak at 512 rows"}, {"1", ", % of bandwidth at 1 row"}}) {
        const std::regex pattern(std::string("dots/(.*)/") + rows + "x.*/t1");
        for (const Result &result : results)
            if (std::smatch match; std::regex_match(result.name, match, pattern))
                list.push_back({match.str(1) + text, result.name, Figure::percent_of_limit, 90});
    }

    list.push_back({"symmetric, time / full product's", "symmetric/.*", Figure::time_ratio, 0.6});
    list.push_back({"two threads / one, at 512 rows", "scaling/.*/512x.*", Figure::speed_ratio, 1.85});
    list.push_back({"pool start and join, microseconds", "pool/.*", Figure::microseconds, 2});
    list.push_back({"packing / memcpy", "pack/[^-]*", Figure::speed_ratio, 1.0 / 3});
    list.push_back({"packing a transposed source / memcpy", "pack/.*-transposed/.*", Figure::speed_ratio, 1.0 / 3});
    return list;
}

std::optional<double> figure_of(const Result &result, Figure figure) {
    const std::optional<double> ratio = result.ratio();
    const std::optional<double> share = result.share_of_limit();
    switch (figure) {
    case Figure::speed_ratio: return ratio;
    case Figure::time_ratio: return ratio ? std::optional(1 / *ratio) : std::nullopt;
    case Figure::percent_of_limit: return share ? std::optional(100 * *share) : std::nullopt;
    case Figure::microseconds: return result.ours.seconds * 1e6;
    }
    return std::nullopt;
}

Verdict verdict_on(const Target &target, const std::vector<Result> &results) {
    const bool at_most = target.figure == Figure::time_ratio || target.figure == Figure::microseconds;
    Verdict verdict{target.name, target.bound, at_most, 0, 0, {}};
    const std::regex pattern(target.cases);
    double sum_of_logarithms = 0;
    bool inexact = false;
    for (const Result &result : results) {
        const std::optional<double> figure = figure_of(result, target.figure);
        if (!figure || !std::regex_match(result.name, pattern)) continue;
        if (verdict.cases++ == 0 || (at_most ? *figure > verdict.measured : *figure < verdict.measured)) {
            verdict.measured = *figure;
            verdict.worst_case = result.name;
        }
        sum_of_logarithms += std::log(*figure);
        inexact = inexact || (result.baseline && result.baseline->inexact);
    }
    if (target.over == Over::geometric_mean && verdict.cases != 0)
        verdict.measured = std::exp(sum_of_logarithms / static_cast<double>(verdict.cases));
    if (inexact && target.figure == Figure::speed_ratio) verdict.target += " (peer inexact)";
    return verdict;
}

} // namespace

std::vector<Verdict> judge(const std::vector<Result> &results) {
    std::vector<Verdict> verdicts;
    for (const Target &target : targets(results))
        if (Verdict verdict = verdict_on(target, results); verdict.cases != 0) verdicts.push_back(std::move(verdict));
    return verdicts;
}

} // namespace bench
