#include "ops/search/screen.hpp"

#include "ops/distances/finisher.hpp"
#include "ops/pack/panels.hpp"

#include <cmath>
#include <utility>

namespace nk::search {
namespace {

// Beyond this depth the bound on an f32 sum, depth x 2^-24, drops too few pairs.
constexpr size_t deepest_screen = 1 << 16;
// With fewer queries than this, rounding the panels and rescoring in half-empty tiles cost as much as bounds save.
constexpr size_t fewest_bounded_queries = 64;

// The relative margin that covers the f32 roundings of the screening test, and the error of the exact values
// themselves. For f64 results that error is at most 1e-9. For f32 results each step of the sum can err by a whole unit
// in the last place, since Arm's bf16 engine rounds to odd.
double slack_of(const dots::Product &exact) {
    return 2e-6 + (exact.kernel.result == NK_TYPE_F64 ? 0 : static_cast<double>(exact.depth() + 16) * 0x1p-23);
}

} // namespace

ScreeningKernels::ScreeningKernels(const dots::Product &exact, size_t queries, size_t k) {
    // With under 4 queries, memory is the limit and a faster engine gains nothing. And each query rescores at least k
    // ln(columns / k) panels, so the columns must far outnumber k.
    if (queries < 4 || exact.right.rows / 512 < k || exact.depth() > deepest_screen) return;
    const ProductKernel &kernel = exact.kernel;
    if (kernel.left == NK_TYPE_F32 && kernel.right == NK_TYPE_F32 && kernel.result == NK_TYPE_F64)
        floats = exact.table.product(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32, 0);
    const bool takes_bytes = kernel.unit_bytes >> kernel.unit_shift < 2;
    const bool is_matrix_unit = kernel.direct.rows > max_tile_rows;
    if (!takes_bytes && !is_matrix_unit && queries >= fewest_bounded_queries && exact.depth() >= line_bytes)
        bounds = exact.table.product(NK_TYPE_F32, kernel.right, NK_TYPE_F32, bounds_flag);
}

size_t Screen::scratch_bytes(size_t block_rows, size_t depth) {
    return round_up(block_rows, panel_lanes) * (sizeof(Mark) + sizeof(double) + sizeof(Query) + sizeof(Demand)) +
           SignScreen::scratch_bytes(block_rows, depth);
}

// error_ is the relative error of an f32 sum, with 1% more for second-order terms. It also covers the kernel of bounds,
// which rounds less often.
Screen::Screen(const dots::Product &exact, nk_metric_t metric, size_t block_rows, Byte *scratch, Rescorer &rescorer,
               Selector &selector)
    : exact_(exact), metric_(metric), slack_(slack_of(exact)),
      error_(1.01 * static_cast<double>(exact.depth() + 2) * 0x1p-24 + slack_), rescorer_(rescorer),
      selector_(selector), marks_(reinterpret_cast<Mark *>(scratch)),
      norms_(reinterpret_cast<double *>(marks_ + round_up(block_rows, panel_lanes))),
      queries_(reinterpret_cast<Query *>(norms_ + round_up(block_rows, panel_lanes))),
      demands_(reinterpret_cast<Demand *>(queries_ + round_up(block_rows, panel_lanes))),
      signs_(exact, reinterpret_cast<Byte *>(demands_ + round_up(block_rows, panel_lanes))) {}

// With threshold t, a row b is worth rescoring for the query a if its dot product can exceed:
//
//     dot        t
//     angular    (1 - t) |a| |b|
//     Euclidean  (|a|^2 - t^2 + |b|^2) / 2
//
// A Demand holds the query's side of that test. A NaN in it passes every row, which is wanted while the shortlist has
// room, and for a query whose f32 sums could overflow or underflow.
void Screen::update_demand(size_t index, uint64_t limit) {
    const double norm = norms_[index];
    const double threshold = selector_.threshold(limit);
    queries_[index].limit = limit;
    queries_[index].threshold = threshold;
    double slope = error_;
    double least = threshold - slack_ * std::abs(threshold);
    if (metric_ == NK_METRIC_ANGULAR) {
        slope -= 1 - threshold;
        least = 0;
    } else if (metric_ != NK_METRIC_DOT) {
        const double square = metric_ == NK_METRIC_EUCLIDEAN ? threshold * threshold : threshold;
        least = (norm - square) / 2 - slack_ * (norm + square);
    }
    // The distances of a zero query are the rows' lengths, and its dot products cannot err.
    const bool is_zero = norm == 0 && exact_.left.type != NK_TYPE_F64 && metric_ != NK_METRIC_ANGULAR;
    const bool is_safe = is_zero || (norm >= least_safe_square<float> && norm <= greatest_safe_square<float>);
    // Rounding up would drop the dot products of 0 under an f64 threshold that is just below 0.
    auto rounded = static_cast<float>(least);
    if (rounded > least) rounded = std::nextafter(rounded, -HUGE_VALF);
    demands_[index] = {static_cast<float>(slope * std::sqrt(norm)), is_safe ? rounded : NAN};
}

// The lanes of a kind whose values all have one rank for a query with this squared norm. The selector may want only the
// first few of them in a sweep.
Columns Screen::tied_lanes(double norm) const {
    if (std::isnan(norm)) return ~Columns{0};
    const Columns finite = ~(special_.infinite | special_.nan);
    if (exact_.left.type == NK_TYPE_F64 || (norm != 0 && !std::isinf(norm))) return special_.zero;
    if (metric_ == NK_METRIC_ANGULAR) return ~(special_.zero | special_.nan); // 1 for a zero query, and otherwise NaN
    if (metric_ == NK_METRIC_DOT) return norm == 0 ? finite : special_.zero;  // 0, or NaN
    return norm == 0 ? special_.zero : finite;                                // 0, or infinity
}

Columns Screen::without_special_losers(size_t query, Columns lanes) {
    const double norm = norms_[query - swept_.begin];
    Query &state = queries_[query - swept_.begin];
    if (!std::isnan(state.threshold)) {
        lanes &= ~special_.nan;
        if (metric_ == NK_METRIC_DOT && state.threshold == HUGE_VAL) return 0;
        if (metric_ == NK_METRIC_DOT && (lanes & special_.infinite) != 0)
            lanes &= ~signs_.losers(query, lanes & special_.infinite);
        // The distance to an infinite row is infinity or NaN, except that the angular one from a zero query is 1.
        if (metric_ != NK_METRIC_DOT && (metric_ != NK_METRIC_ANGULAR || norm != 0)) lanes &= ~special_.infinite;
    }
    const Columns tied = lanes & tied_lanes(norm);
    if (tied == 0 || state.ties >= selector_.most_ties()) return lanes & ~tied;
    state.ties += std::popcount(tied);
    has_marked_ties_ = true;
    return lanes;
}

void Screen::start_sweep(Range queries) {
    selector_.start_sweep(queries);
    rescorer_.use_norms(norms_, queries.begin);
    if (queries != swept_) pack::measure_rows(exact_.table, exact_.left, queries, norms_);
    swept_ = queries;
    for (size_t index = 0; index < queries.size(); ++index) {
        update_demand(index, UINT64_MAX);
        queries_[index].ties = 0;
    }
}

void Screen::open_rows(Range rows) {
    assert(rows.within(swept_) == rows);
    rows_ = rows;
}

void Screen::open_strip(const dots::Strip &strip) {
    alignas(line_bytes) double norms[max_strip_columns];
    distances::strip_norms(exact_, strip, norms);
    exact_.table.distances->lengths(norms, strip.lanes(), lengths_);
    assert(exact_.right.type != NK_TYPE_F64); // so the norms tell which rows are special
    special_ = {strip, norms};
    if (metric_ == NK_METRIC_DOT && special_.infinite != 0) signs_.open_strip(swept_, strip, special_.infinite);
    tally_.screened += rows_.size() * strip.lanes();
}

void Screen::finish(const dots::Strip &strip, Range rows, Grid dots) {
    for (size_t query = rows.begin; query < rows.end; ++query)
        if (const uint64_t limit = selector_.limit(query); limit != queries_[query - swept_.begin].limit)
            update_demand(query - swept_.begin, limit);
    const bool euclidean = metric_ == NK_METRIC_EUCLIDEAN || metric_ == NK_METRIC_SQUARED_EUCLIDEAN;
    const float curve = euclidean ? static_cast<float>(0.5 - slack_) : 0;
    Columns passed[max_tile_rows];
    const Columns any = exact_.table.search->screen(strip.values(rows, dots), demands_ + (rows.begin - swept_.begin),
                                                    curve, lengths_, passed);
    for (size_t query = rows.begin; query < rows.end && any != 0; ++query) {
        Columns lanes = passed[query - rows.begin];
        if (lanes != 0) lanes = without_special_losers(query, selector_.allowed(strip, query, lanes));
        assert(mark_count_ < rows_.size());
        if (lanes != 0) marks_[mark_count_++] = {query, lanes};
    }
    if (rows.end != rows_.end) return;
    const size_t cost = rescorer_.rescore(strip, {marks_, std::exchange(mark_count_, 0)});
    // Ties are rescored only at the start of a sweep, so they say nothing about what screening will save.
    if (!std::exchange(has_marked_ties_, false)) tally_.rescored += cost;
}

} // namespace nk::search
