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

ScreeningKernels::ScreeningKernels(const dots::Product &exact, size_t queries, size_t columns, size_t k) {
    // With under 4 queries, memory is the limit and a faster engine gains nothing. And each query rescores at least k
    // ln(columns / k) panels, so the columns must far outnumber k.
    if (queries < 4 || columns / 512 < k || exact.depth() > deepest_screen) return;
    const ProductKernel &kernel = exact.kernel;
    if (kernel.left == NK_TYPE_F32 && kernel.right == NK_TYPE_F32 && kernel.result == NK_TYPE_F64)
        floats = exact.table.product(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32, 0);
    const bool takes_bytes = kernel.unit_bytes >> kernel.unit_shift < 2;
    const bool is_matrix_unit = kernel.direct.rows > max_tile_rows;
    if (!takes_bytes && !is_matrix_unit && queries >= fewest_bounded_queries && exact.depth() >= line_bytes)
        bounds = exact.table.product(NK_TYPE_F32, kernel.right, NK_TYPE_F32, bounds_flag);
}

size_t Screen::scratch_bytes(size_t block_rows) {
    return round_up(block_rows, panel_lanes) * (sizeof(Mark) + sizeof(double) + sizeof(Demand));
}

// error_ is the relative error of an f32 sum, with 1% more for second-order terms. It also covers the kernel of bounds,
// which rounds less often.
Screen::Screen(const dots::Product &exact, nk_metric_t metric, size_t block_rows, Byte *scratch, Rescorer &rescorer,
               const Selector &selector)
    : exact_(exact), metric_(metric), slack_(slack_of(exact)),
      error_(1.01 * static_cast<double>(exact.depth() + 2) * 0x1p-24 + slack_), rescorer_(rescorer),
      selector_(selector), marks_(reinterpret_cast<Mark *>(scratch)),
      norms_(reinterpret_cast<double *>(marks_ + round_up(block_rows, panel_lanes))),
      demands_(reinterpret_cast<Demand *>(norms_ + round_up(block_rows, panel_lanes))) {}

// With threshold t, a row b is worth rescoring for the query a if its dot product can exceed:
//
//     dot        t
//     angular    (1 - t) |a| |b|
//     Euclidean  (|a|^2 - t^2 + |b|^2) / 2
//
// A Demand holds the query's side of that test. A NaN in it passes every row, which is wanted while the list has room,
// and for a query whose f32 sums could overflow or underflow.
void Screen::update_demand(size_t query) {
    const double norm = norms_[query - measured_.begin];
    const double threshold = selector_.threshold(query);
    double slope = error_;
    double least = threshold - slack_ * std::abs(threshold);
    if (metric_ == NK_METRIC_ANGULAR) {
        slope -= 1 - threshold;
        least = 0;
    } else if (metric_ != NK_METRIC_DOT) {
        const double square = metric_ == NK_METRIC_EUCLIDEAN ? threshold * threshold : threshold;
        least = (norm - square) / 2 - slack_ * (norm + square);
    }
    const bool is_safe = norm >= least_safe_square<float> && norm <= greatest_safe_square<float>;
    demands_[query - measured_.begin] = {static_cast<float>(slope * std::sqrt(norm)),
                                         is_safe ? static_cast<float>(least) : NAN};
}

void Screen::open_rows(Range rows) {
    rescorer_.open_queries(rows);
    rows_ = rows;
    if (rows.within(measured_) != rows) {
        measured_ = rows;
        pack::measure_rows(exact_.table, exact_.left, rows, norms_);
    }
    for (size_t query = rows.begin; query < rows.end; ++query) update_demand(query);
}

void Screen::open_strip(const dots::Strip &strip) {
    alignas(line_bytes) double norms[max_strip_columns];
    distances::strip_norms(exact_, strip, norms);
    exact_.table.distances->lengths(norms, strip.lanes(), lengths_);
    pairs_ += rows_.size() * strip.lanes();
}

void Screen::finish(const dots::Strip &strip, Range rows, Grid dots) {
    const bool euclidean = metric_ == NK_METRIC_EUCLIDEAN || metric_ == NK_METRIC_SQUARED_EUCLIDEAN;
    const float curve = euclidean ? static_cast<float>(0.5 - slack_) : 0;
    Columns passed[max_tile_rows];
    const Columns any = exact_.table.search->screen(strip.values(rows, dots), demands_ + (rows.begin - measured_.begin),
                                                    curve, lengths_, passed);
    for (size_t query = rows.begin; query < rows.end && any != 0; ++query) {
        Columns lanes = passed[query - rows.begin];
        if (lanes != 0) lanes &= selector_.allowed(strip, query);
        assert(mark_count_ < rows_.size());
        if (lanes != 0) marks_[mark_count_++] = {query, lanes};
    }
    if (rows.end != rows_.end) return;
    const std::span<const Mark> marks(marks_, std::exchange(mark_count_, 0));
    rescorer_.rescore(strip, marks);
    for (const Mark &mark : marks) update_demand(mark.query);
}

} // namespace nk::search
