// Formats results and verdicts. The columns have fixed widths because rows are printed before the later ones exist.
#include "report.hpp"

#include <nkernels/nkernels.h>

#include <array>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace bench {
namespace {

constexpr double giga = 1e9;

// A negative width aligns to the left.
constexpr std::array result_widths{-62, 11, 8, 6, 6, 8, 6, 6, 8, -13, 5, 5, -1};
constexpr std::array verdict_widths{-60, 8, 8, -6, 7, 5, -1};

template <size_t count>
void print_row(const std::array<int, count> &widths, const std::array<std::string, count> &cells) {
    std::ostringstream row;
    for (size_t index = 0; index < count; ++index)
        row << (widths[index] < 0 ? std::left : std::right) << std::setw(std::abs(widths[index])) << cells[index]
            << ' ';
    const std::string text = row.str();
    std::cout << text.substr(0, text.find_last_not_of(' ') + 1) << '\n' << std::flush;
}

std::string fixed(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

std::string percent(double share) { return fixed(100 * share, 0) + "%"; }

std::string rate(double work, const Timing &timing) { return work == 0 ? "" : fixed(work / timing.seconds / giga, 1); }

/// The text of a JSON object, built one member at a time.
class Object {
  public:
    Object &text(const char *key, const std::string &value) { return member(key, std::quoted(value)); }
    Object &timing(const Timing &value) {
        return member("seconds", value.seconds).member("spread", value.spread).member("best_seconds", value.best);
    }

    template <typename Value>
    Object &member(const char *key, const Value &value) {
        if (members_.tellp() > 0) members_ << ", ";
        members_ << std::quoted(key) << ": " << std::boolalpha << value;
        return *this;
    }

    [[nodiscard]] std::string json() const { return "{" + members_.str() + "}"; }

  private:
    std::ostringstream members_;
};

std::string to_json(const Result &result) {
    Object object;
    object.text("name", result.name).timing(result.ours);
    if (result.operations != 0) object.member("gops", result.operations / result.ours.seconds / giga);
    if (result.bytes != 0) object.member("gbps", result.bytes / result.ours.seconds / giga);
    if (result.workspace_bytes != 0) object.member("workspace_bytes", result.workspace_bytes);
    if (result.pack_bytes != 0) object.member("pack_bytes", result.pack_bytes);
    if (result.tokens != 0) object.member("tokens_per_second", result.tokens / result.ours.seconds);
    if (const auto &imbalance = result.imbalance)
        object.member("longest_over_mean", imbalance->median).member("best_longest_over_mean", imbalance->best);
    if (const auto &baseline = result.baseline) {
        Object inner;
        inner.text("name", baseline->name).timing(baseline->timing).member("inexact", baseline->inexact);
        if (baseline->workspace_bytes != 0) inner.member("workspace_bytes", baseline->workspace_bytes);
        if (baseline->share_of_peak)
            inner.member("share_of_peak", *baseline->share_of_peak)
                .member("far_below_peak", baseline->far_below_peak());
        object.member("baseline", inner.json()).member("ratio", result.ratio().value_or(0));
    }
    if (const auto &limit = result.limit) {
        Object inner;
        inner.text("name", limit->name).member(limit->name == "memory" ? "gbps" : "gops", limit->rate / giga);
        object.member("limit", inner.json()).member("share_of_limit", result.share_of_limit().value_or(0));
        object.member("best_share_of_limit", result.best_share_of_limit().value_or(0));
    }
    return object.json();
}

std::string to_json(const Verdict &verdict) {
    Object object;
    object.text("target", verdict.target).member(verdict.at_most ? "at_most" : "at_least", verdict.bound);
    object.member("measured", verdict.measured).member("best_rounds", verdict.best_rounds).member("met", verdict.met());
    return object.member("cases", verdict.cases).text("worst_case", verdict.worst_case).json();
}

template <typename Item>
std::string to_json(const std::vector<Item> &items) {
    std::string list = "[";
    for (const Item &item : items) list += (list.size() > 1 ? ",\n  " : "\n  ") + to_json(item);
    return list + "\n]";
}

} // namespace

void print_heading(const std::string &peer, bool quick) {
    std::cout << "nkernels " << nk_version() << ", path " << nk_isa_name() << ", on " << nk_cpu_name() << " with "
              << nk_default_threads() << " threads\npeers: " << peer << "\n\n"
              << "Times are medians, and a spread is the interquartile range. 'base' is the baseline's Gop/s on our\n"
              << "count of operations (GB/s where there are none), and 'ratio' is our speed over the baseline's.\n"
              << "'best' is from the fastest rounds, in which a neighbour on the same core was least in the way.\n";
    if (quick) std::cout << "This is a quick run: its figures mean nothing.\n";
    std::cout << '\n';
    print_row(result_widths, {"case", "time (us)", "Gop/s", "GB/s", "spread", "base", "spread", "ratio", "limit", "",
                              "of it", "best", "baseline"});
}

void print_result(const Result &result) {
    std::array<std::string, 4> base;
    if (const auto &baseline = result.baseline)
        base = {rate(result.operations != 0 ? result.operations : result.bytes, baseline->timing),
                percent(baseline->timing.spread), fixed(result.ratio().value_or(0), 2),
                baseline->name + (baseline->inexact ? " (inexact)" : "")};
    if (result.baseline && result.baseline->far_below_peak())
        base[3] += "; AT ONLY " + percent(result.baseline->share_of_peak.value_or(0)) + " OF THE PEAK";
    if (result.baseline && result.workspace_bytes != 0)
        base[3] += "; workspace " + std::to_string(result.workspace_bytes) + " bytes against " +
                   std::to_string(result.baseline->workspace_bytes);
    if (result.pack_bytes != 0)
        base[3] +=
            "; the pack is " + fixed(static_cast<double>(result.pack_bytes) / result.bytes, 3) + " times the bytes";
    if (const auto &imbalance = result.imbalance)
        base[3] += "; in all " + fixed(result.time_ratio().value_or(0), 2) + " times its time; the longest is " +
                   fixed(imbalance->median, 2) + " times the mean, at best " + fixed(imbalance->best, 2);
    if (result.tokens != 0) {
        const auto speed = [&](const Timing &timing) { return fixed(result.tokens / timing.seconds, 1); };
        base[3] = speed(result.ours) + " tokens/s" +
                  (result.baseline ? " against " + speed(result.baseline->timing) + " of " + base[3] : "");
    }
    std::array<std::string, 4> bound;
    if (const auto &limit = result.limit)
        bound = {fixed(limit->rate / giga, 1), limit->name == "memory" ? "GB/s" : "Gop/s " + limit->name,
                 percent(result.share_of_limit().value_or(0)), percent(result.best_share_of_limit().value_or(0))};
    print_row(result_widths, {result.name, fixed(result.ours.seconds * 1e6, 2), rate(result.operations, result.ours),
                              rate(result.bytes, result.ours), percent(result.ours.spread), base[0], base[1], base[2],
                              bound[0], bound[1], bound[2], bound[3], base[3]});
}

void print_verdicts(const std::vector<Verdict> &verdicts) {
    if (verdicts.empty()) return;
    std::cout << '\n';
    print_row(verdict_widths, {"target", "bound", "measured", "", "best", "cases", "worst case"});
    for (const Verdict &verdict : verdicts)
        print_row(verdict_widths,
                  {verdict.target, (verdict.at_most ? "<= " : ">= ") + fixed(verdict.bound, 2),
                   fixed(verdict.measured, 2), verdict.met() ? "met" : "MISSED", fixed(verdict.best_rounds, 2),
                   std::to_string(verdict.cases), verdict.cases > 1 ? verdict.worst_case : ""});
}

void print_slow_peers(const std::vector<Result> &results) {
    std::ostringstream cases;
    for (const Result &result : results)
        if (const auto &baseline = result.baseline; baseline && baseline->far_below_peak())
            cases << "  " << result.name << ": " << baseline->name << " reached "
                  << percent(baseline->share_of_peak.value_or(0)) << '\n';
    if (cases.view().empty()) return;
    std::cout
        << "\nWarning: in these cases the peer's matrix product is far below this CPU's peak. It may lack kernels for\n"
        << "the CPU or the type, or have chosen the wrong ones, so find the reason before quoting the ratio.\n"
        << cases.view();
}

void write_json(std::ostream &out, const std::string &peer, bool quick, const std::vector<Result> &results,
                const std::vector<Verdict> &verdicts) {
    Object run;
    run.text("version", nk_version()).text("path", nk_isa_name()).text("cpu", nk_cpu_name());
    run.member("threads", nk_default_threads()).text("peer", peer).member("quick", quick);
    out << run.member("results", to_json(results)).member("targets", to_json(verdicts)).json() << '\n';
}

} // namespace bench
