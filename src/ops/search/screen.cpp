#include "ops/search/screen.hpp"

#include "ops/distances/finisher.hpp"
#include "ops/pack/panels.hpp"

#include <cmath>

namespace nk {
namespace {

// Covers the exact values' own error, 1e-9 at most, and the few f32 roundings of the screening test.
constexpr double slack = 2e-6;
// Beyond this depth the bound on an f32 sum, depth x 2^-24, drops too few pairs.
constexpr size_t deepest_screen = 1 << 16;

double error_of(const Product &approximate) {
    // The second-order terms add under 1%. Rounding an operand to bf16 moves it by up to 2^-8.
    // Arm's bf16 engine rounds its sums to odd, which errs by a whole last place rather than half.
    const bool rounds = (approximate.kernel.flags & screening_flag) != 0;
    return 1.01 *
               (static_cast<double>(approximate.depth() + 2) * (rounds ? 0x1p-23 : 0x1p-24) + (rounds ? 0x1p-7 : 0)) +
           slack;
}

} // namespace

const ProductKernel *screening_kernel(const Product &exact, size_t queries, size_t columns, size_t k) {
    const ProductKernel &kernel = exact.kernel;
    if (kernel.left != NK_TYPE_F32 || kernel.right != NK_TYPE_F32 || kernel.result != NK_TYPE_F64) return nullptr;
    // A few queries wait for memory on any engine. Each query rescores about k ln(columns / k) panels, at some ten
    // times the cost of screening one.
    if (queries < 4 || columns / 512 < k || exact.depth() > deepest_screen) return nullptr;
    const ProductKernel *rounded = exact.table.product(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32, screening_flag);
    // Rounding the panels has to be shared among several tiles.
    if (rounded != nullptr && queries >= 4 * max_tile_rows) return rounded;
    return exact.table.product(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32, 0);
}

size_t Screen::scratch_bytes(size_t block_rows) {
    return round_up(block_rows, panel_lanes) * (sizeof(double) + sizeof(Demand));
}

Screen::Screen(const Product &approximate, nk_metric_t metric, size_t block_rows, Byte *scratch, Driver &exact,
               Client &rescored, const Selector &selector)
    : product_(approximate), metric_(metric), error_(error_of(approximate)), exact_(exact), rescored_(rescored),
      selector_(selector), norms_(reinterpret_cast<double *>(scratch)),
      demands_(reinterpret_cast<Demand *>(norms_ + round_up(block_rows, panel_lanes))) {}

// With threshold t, a row b is worth rescoring for the query a if its dot product can exceed:
//
//     dot        t
//     angular    (1 - t) |a| |b|
//     Euclidean  (|a|^2 - t^2 + |b|^2) / 2
//
// A demand of NaN passes every row: while the list has room, and for a query whose f32 sums are not safe.
void Screen::update_demands(Range rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
        const double norm = norms_[row - rows_.begin];
        const double threshold = selector_.threshold(row);
        double slope = error_;
        double least = threshold - slack * std::abs(threshold);
        if (metric_ == NK_METRIC_ANGULAR) {
            slope -= 1 - threshold;
            least = 0;
        } else if (metric_ != NK_METRIC_DOT) {
            const double square = metric_ == NK_METRIC_EUCLIDEAN ? threshold * threshold : threshold;
            least = (norm - square) / 2 - slack * (norm + square);
        }
        const bool is_safe = norm >= least_safe_square<float> && norm <= greatest_safe_square<float>;
        demands_[row - rows_.begin] = {static_cast<float>(slope * std::sqrt(norm)),
                                       is_safe ? static_cast<float>(least) : NAN};
    }
}

void Screen::open_rows(Range rows) {
    if (rows == rows_) return;
    rows_ = rows;
    rescored_.open_rows(rows);
    measure_rows(product_.table, product_.left, rows, norms_);
    update_demands(rows);
}

void Screen::open_strip(const Strip &strip) {
    alignas(line_bytes) double norms[max_strip_columns];
    strip_norms(product_, strip, norms);
    product_.table.finishes->lengths(norms, strip.lanes(), lengths_);
}

void Screen::finish(const Strip &strip, Range rows, Grid dots) {
    const bool euclidean = metric_ == NK_METRIC_EUCLIDEAN || metric_ == NK_METRIC_SQUARED_EUCLIDEAN;
    const float curve = euclidean ? static_cast<float>(0.5 - slack) : 0;
    Columns passed[max_tile_rows];
    if (product_.table.finishes->screen(strip.values(rows, dots), demands_ + (rows.begin - rows_.begin), curve,
                                        lengths_, passed) == 0)
        return;
    for (size_t row = rows.begin; row < rows.end; ++row) passed[row - rows.begin] &= selector_.allowed(strip, row);
    for_marked_rows(rows, passed, [&](Range some, Columns lanes) {
        exact_.run(some, strip.span_of(lanes), rescored_);
        update_demands(some);
    });
}

} // namespace nk
