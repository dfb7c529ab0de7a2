#include "ops/distances/finisher.hpp"

#include "ops/pack/panels.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace nk::distances {
namespace {

bool has_signed_bits(const dots::Product &product) { return (product.kernel.flags & NK_FLAG_SIGNED_BITS) != 0; }

bool squared_distances_fit_u32(const dots::Product &product) {
    const Element &left = elements[product.left.type];
    const Element &right = elements[product.right.type];
    const int right_lowest = has_signed_bits(product) ? -1 : right.lowest;
    const auto widest = static_cast<size_t>(std::max(left.highest - right_lowest, right.highest - left.lowest));
    return product.depth() <= UINT32_MAX / (widest * widest);
}

} // namespace

// A squared distance below this share of the sum of the squared norms has lost too many digits, and is repaired. With
// unit roundoff u, its error is at most (depth + 8) u times that sum, and twice that in f64, where the norms are no
// more precise than the dots. The tolerance is 1e-3 in f32 and 1e-9 in f64. The cap of 0.5 keeps unrelated rows, whose
// share is about 1, off the slow path at any depth.
double cancellation_share(size_t depth, bool in_f64) {
    const double roundoff_over_tolerance = in_f64 ? 0x1p-52 / 1e-9 : 0x1p-24 / 1e-3;
    return std::min(0.5, static_cast<double>(depth + 8) * roundoff_over_tolerance);
}

FinisherPlan::FinisherPlan(const dots::Product &product, nk_metric_t wanted, size_t block_rows)
    : metric(wanted), term_bytes(bytes_of(product.kernel.result, 1)) {
    if (metric == NK_METRIC_DOT) return;
    const DistanceKernels &kernels = *product.table.distances;
    const nk_type_t dots = product.kernel.result;
    const bool integers = dots == NK_TYPE_I32 || dots == NK_TYPE_U32;
    const bool rooted = metric == NK_METRIC_EUCLIDEAN;
    if (metric == NK_METRIC_HAMMING)
        kernel = &kernels.hamming;
    else if (metric == NK_METRIC_JACCARD)
        kernel = &kernels.jaccard;
    else if (metric != NK_METRIC_ANGULAR && integers && squared_distances_fit_u32(product))
        kernel = rooted ? &kernels.exact_euclidean : &kernels.exact_squared_euclidean;
    else {
        const RealFinishes &reals = dots == NK_TYPE_F64 ? kernels.f64 : kernels.f32;
        kernel = rooted ? &reals.euclidean : &reals.squared_euclidean;
        if (metric == NK_METRIC_ANGULAR) kernel = &reals.angular;
        if (integers) to_f32 = dots == NK_TYPE_I32 ? kernels.i32_to_f32 : kernels.u32_to_f32;
        cancellation = cancellation_share(product.depth(), dots == NK_TYPE_F64);
        repair.emplace(product, metric, block_rows);
    }
    ScratchLayout scratch;
    norms = scratch.add(round_up(block_rows, panel_lanes) * sizeof(double));
    terms = scratch.add(round_up(block_rows, panel_lanes) * term_bytes);
    repair_scratch = scratch.add(repair ? repair->scratch_bytes : 0);
    scratch_bytes = scratch.bytes();
}

void strip_norms(const dots::Product &product, const dots::Strip &strip, double *norms) {
    if (has_signed_bits(product))
        std::fill_n(norms, strip.lanes(), static_cast<double>(product.depth()));
    else
        for (size_t panel = 0; panel < strip.panels; ++panel)
            pack::read_norms(product.right.type, strip.trailers + panel * strip.trailer_stride,
                             norms + panel * panel_lanes);
}

Finisher::Finisher(const dots::Product &product, const FinisherPlan &plan, Byte *scratch, Worker &worker,
                   dots::Client &next)
    : product_(product), plan_(plan), next_(next), row_norms_(reinterpret_cast<double *>(scratch + plan.norms)),
      row_terms_(scratch + plan.terms) {
    if (plan.repair) repair_.emplace(product, *plan.repair, scratch + plan.repair_scratch, worker);
}

void Finisher::open_rows(Range rows) {
    next_.open_rows(rows);
    if (rows.within(rows_) == rows) return;
    assert(plan_.norms + round_up(rows.size(), panel_lanes) * sizeof(double) <= plan_.terms);
    rows_ = rows;
    pack::measure_rows(product_.table, product_.left, rows, row_norms_);
    plan_.kernel->terms(row_norms_, round_up(rows.size(), panel_lanes), row_terms_);
    if (repair_) repair_->use_rows(rows, row_norms_);
}

void Finisher::open_strip(const dots::Strip &strip) {
    next_.open_strip(strip);
    strip_norms(product_, strip, column_norms_);
    plan_.kernel->terms(column_norms_, strip.lanes(), column_terms_);
    if (repair_) repair_->use_strip(column_norms_);
}

// Sets the distance of each finite row from itself to 0. Returns the lanes that are still doubtful.
Columns Finisher::clear_diagonal(const dots::Strip &strip, Range rows, Grid values, Columns *doubtful) const {
    Columns any = 0;
    for (size_t row = rows.begin; row < rows.end; ++row) {
        if (row >= strip.columns.begin && row < strip.columns.end && std::isfinite(row_norms_[row - rows_.begin])) {
            std::memset(values.at(row - rows.begin, strip.lane_of(row)).data, 0, plan_.term_bytes);
            doubtful[row - rows.begin] &= ~(Columns{1} << strip.lane_of(row));
        }
        any |= doubtful[row - rows.begin];
    }
    return any;
}

void Finisher::adjust(const dots::Strip &strip, Range rows, Grid values) {
    const TileValues dots = strip.values(rows, values);
    if (plan_.to_f32 != nullptr) plan_.to_f32(dots);
    Columns doubtful[max_tile_rows];
    Columns any = plan_.kernel->finish({dots, row_terms_ + (rows.begin - rows_.begin) * plan_.term_bytes, column_terms_,
                                        plan_.cancellation, doubtful});
    if (&product_.left == &product_.right && !rows.within(strip.columns).empty())
        any = clear_diagonal(strip, rows, values, doubtful);
    if (repair_ && (any & strip.real_lanes()) != 0) repair_->mend(strip, rows, values, doubtful);
}

void Finisher::finish(const dots::Strip &strip, Range rows, Grid sums) {
    adjust(strip, rows, sums);
    next_.finish(strip, rows, sums);
}

} // namespace nk::distances
