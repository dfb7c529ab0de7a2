#include "ops/distances/repair.hpp"

#include "contract/search.hpp"
#include "ops/convert/blocks.hpp"
#include "runtime/scratch.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

namespace nk::distances {
namespace {

constexpr size_t piece_length = 256;
constexpr double piece_cycles = 10 * piece_length; // to read a piece of two rows and sum it without vectors

void read_piece(const KernelTable &table, const Matrix &matrix, size_t row, Range depth, double *values) {
    convert::read_block(table, matrix, {row, row + 1}, depth, NK_TYPE_F64,
                        plain_rows(reinterpret_cast<Byte *>(values), 0, NK_TYPE_F64));
}

// The sum of the squares of numbers that are first divided by 2^exponent. The exponent is that of the largest number so
// far, so the sum can neither overflow nor vanish, and the division rounds only what is too small to count.
struct ScaledSquares {
    double sum = 0;
    int exponent = DBL_MIN_EXP - 1;

    // Divides the numbers in place, and returns by how much they have raised the exponent.
    int add(std::span<double> numbers) {
        double largest = DBL_MIN;
        for (const double number : numbers) largest = std::max(largest, std::abs(number));
        const int rise = std::clamp(std::ilogb(largest), exponent, DBL_MAX_EXP - 1) - exponent;
        exponent += rise;
        sum = std::ldexp(sum, -2 * rise);
        const double factor = std::ldexp(1.0, -exponent);
        for (double &number : numbers) {
            number *= factor;
            sum += number * number;
        }
        return rise;
    }
};

// The lanes of each row whose squared distance is outside the safe range.
template <class Real>
void find_unsafe(const RankKernels &kernels, const TileValues &squares, Columns *unsafe) {
    Real bounds[max_tile_rows];
    Columns large[max_tile_rows];
    std::fill_n(bounds, max_tile_rows, static_cast<Real>(least_safe_square<Real>));
    kernels.select_smaller(squares, reinterpret_cast<const Byte *>(bounds), unsafe);
    std::fill_n(bounds, max_tile_rows, static_cast<Real>(greatest_safe_square<Real>));
    if (kernels.select_larger(squares, reinterpret_cast<const Byte *>(bounds), large) == 0) return;
    for (size_t row = 0; row < squares.rows; ++row) unsafe[row] |= large[row];
}

// Calls visit(rows, lanes) to cover the marked lanes of a tile's rows: all at once where many rows have some, since a
// tile is then cheaper than its rows one by one.
template <class Visit>
void for_marked_rows(Range rows, const Columns *marked, const Visit &visit) {
    Range span{rows.end, rows.begin};
    size_t count = 0;
    Columns all = 0;
    for (size_t row = rows.begin; row < rows.end; ++row) {
        if (marked[row - rows.begin] == 0) continue;
        span = {smaller(span.begin, row), row + 1};
        all |= marked[row - rows.begin];
        ++count;
    }
    if (count == 0) return;
    if (span.size() <= 3 * count)
        visit(span, all);
    else
        for (size_t row = span.begin; row < span.end; ++row)
            if (marked[row - rows.begin] != 0) visit(Range{row, row + 1}, marked[row - rows.begin]);
}

} // namespace

RepairPlan::RepairPlan(const dots::Product &product, nk_metric_t wanted, size_t block_rows)
    : metric(wanted), in_f64(product.kernel.result == NK_TYPE_F64) {
    // Padding would count as -1 among signed bits, so those have no kernel of differences.
    if (metric != NK_METRIC_ANGULAR && (product.kernel.flags & NK_FLAG_SIGNED_BITS) == 0) {
        const nk_type_t real = in_f64 ? NK_TYPE_F64 : NK_TYPE_F32;
        differences = product.table.product(product.left.type, product.right.type, real, differences_flag);
        if (differences == nullptr)
            differences = product.table.product(real, product.right.type, real, differences_flag);
        plan.emplace(dots::Product{product.table, *differences, product.left, product.right}, max_tile_rows,
                     max_strip_columns);
    }
    ScratchLayout scratch;
    scratch.add(plan ? plan->scratch_bytes : 0);
    row_kinds = scratch.add(block_rows);
    scratch_bytes = scratch.bytes();
}

Repair::Repair(const dots::Product &product, const RepairPlan &plan, Byte *scratch, Worker &worker)
    : product_(product), plan_(plan),
      worker_(worker), differences_{product.table, plan.differences != nullptr ? *plan.differences : product.kernel,
                                    product.left, product.right},
      row_kinds_(reinterpret_cast<Kind *>(scratch + plan.row_kinds)) {
    if (plan.plan) driver_.emplace(differences_, *plan.plan, scratch, worker);
}

void Repair::use_rows(Range rows, const double *norms) {
    first_row_ = rows.begin;
    row_norms_ = norms;
    std::fill_n(row_kinds_, rows.size(), Kind::unknown);
}

void Repair::use_strip(const double *norms) {
    column_norms_ = norms;
    special_.reset();
    std::fill_n(column_kinds_, max_strip_columns, Kind::unknown);
}

Repair::Kind Repair::examine(const Matrix &matrix, size_t row, Kind &kind) const {
    if (kind != Kind::unknown) return kind;
    // Two numbers of this size or more that differ, differ by enough to have a square above zero.
    const double tiny = plan_.in_f64 ? 0x1p-450 : 0x1p-38;
    const Range depth{0, matrix.columns};
    kind = Kind::ordinary;
    for (size_t first = 0; first < depth.end; first += piece_length) {
        double values[piece_length];
        const Range piece = depth.from(first, piece_length);
        read_piece(product_.table, matrix, row, piece, values);
        for (const double value : std::span(values, piece.size())) {
            if (std::isinf(value)) return kind = Kind::has_infinity;
            if (value != 0 && std::abs(value) < tiny) kind = Kind::has_tiny_elements;
        }
    }
    return kind;
}

bool Repair::is_zero(size_t row) {
    return row_norms_[row - first_row_] == 0 &&
           (product_.left.type != NK_TYPE_F64 || kind_of_row(row) == Kind::ordinary);
}

bool Repair::is_infinite(size_t row) {
    return std::isinf(row_norms_[row - first_row_]) &&
           (product_.left.type != NK_TYPE_F64 || kind_of_row(row) == Kind::has_infinity);
}

SpecialLanes Repair::find_special_lanes() {
    SpecialLanes found(*pending_.strip, column_norms_);
    if (product_.right.type != NK_TYPE_F64) return found;
    dots::for_lanes(found.zero | found.infinite, [&](size_t lane) {
        if (kind_of_lane(lane) != Kind::ordinary) found.zero &= ~(Columns{1} << lane);
        if (kind_of_lane(lane) != Kind::has_infinity) found.infinite &= ~(Columns{1} << lane);
    });
    return found;
}

// Gives a value to those of a row's `lanes` that are still doubtful, which they then no longer are.
void Repair::set(size_t row, Columns lanes, double value) const {
    Columns &doubtful = pending_.doubtful[row - pending_.rows.begin];
    Byte *const values = pending_.values.at(row - pending_.rows.begin, 0).data;
    const auto fill = [&](auto real) {
        dots::for_lanes(lanes & doubtful, [&](size_t lane) { store(values + lane * sizeof real, real); });
    };
    plan_.in_f64 ? fill(value) : fill(static_cast<float>(value));
    doubtful &= ~lanes;
}

// Each step leaves out the pairs that an earlier step has settled. The Euclidean distance of two infinite rows stays
// doubtful, since it is NaN if they share an infinity and infinite otherwise.
void Repair::settle_special_pairs(size_t row) {
    constexpr Columns all = ~Columns{0};
    const SpecialLanes &lanes = *special_;
    set(row, std::isnan(row_norms_[row - first_row_]) ? all : lanes.nan, NAN);
    if (pending_.doubtful[row - pending_.rows.begin] == 0) return;
    if (is_zero(row)) set(row, lanes.zero, 0);
    if (plan_.metric == NK_METRIC_ANGULAR) {
        set(row, is_zero(row) ? all : lanes.zero, 1);
        set(row, is_infinite(row) ? all : lanes.infinite, NAN);
    } else
        set(row, is_infinite(row) ? ~lanes.infinite : lanes.infinite, HUGE_VAL);
}

// A finished tile of squared differences.
void Repair::finish(const dots::Strip &strip, Range rows, Grid sums) {
    const DistanceKernels &kernels = *product_.table.distances;
    const TileValues squares = strip.values(rows, sums);
    const auto size = static_cast<size_t>(sums.column_stride);
    const size_t shift = pending_.strip->lane_of(strip.columns.begin) - strip.first_lane;
    Columns unsafe[max_tile_rows];
    if (plan_.in_f64)
        find_unsafe<double>(product_.table.search->rank_f64, squares, unsafe);
    else
        find_unsafe<float>(product_.table.search->rank_f32, squares, unsafe);

    Columns mended[max_tile_rows];
    for (size_t row = 0; row < rows.size(); ++row) {
        const Columns asked = pending_.doubtful[rows.begin + row - pending_.rows.begin] >> shift & strip.real_lanes();
        const auto square = [&](size_t lane) {
            const Byte *sum = sums.at(row, lane).data;
            return plan_.in_f64 ? load<double>(sum) : load<float>(sum);
        };
        if (is_infinite(rows.begin + row)) { // infinity and NaN are their own roots
            dots::for_lanes(asked,
                            [&](size_t lane) { set(rows.begin + row, Columns{1} << (lane + shift), square(lane)); });
            mended[row] = 0;
            continue;
        }
        mended[row] = asked & ~unsafe[row];
        dots::for_lanes(asked & unsafe[row], [&](size_t lane) {
            if (square(lane) == 0 && kind_of_row(rows.begin + row) == Kind::ordinary &&
                kind_of_lane(lane + shift) == Kind::ordinary)
                mended[row] |= Columns{1} << lane;
        });
    }
    if (plan_.metric == NK_METRIC_EUCLIDEAN) (plan_.in_f64 ? kernels.f64 : kernels.f32).take_roots(squares);
    for (size_t row = 0; row < rows.size(); ++row) {
        const size_t index = rows.begin + row - pending_.rows.begin;
        const auto copy = [&](size_t lane, size_t count = 1) {
            std::memcpy(pending_.values.at(index, lane + shift).data, sums.at(row, lane).data, count * size);
        };
        if (mended[row] == strip.real_lanes())
            copy(strip.first_lane, strip.columns.size());
        else
            dots::for_lanes(mended[row], copy);
        pending_.doubtful[index] &= ~(mended[row] << shift);
    }
}

// The slow way, for rows of any magnitude. A difference can overflow only if the distance does too.
double Repair::distance(size_t row, size_t lane) {
    const bool angular = plan_.metric == NK_METRIC_ANGULAR;
    const bool signed_bits = (product_.kernel.flags & NK_FLAG_SIGNED_BITS) != 0;
    const Range depth{0, product_.depth()};
    ScaledSquares left_squares; // of the differences, unless the metric is angular
    ScaledSquares right_squares;
    double dot = 0; // of the scaled rows
    for (size_t first = 0; first < depth.end && worker_.carry_on(piece_cycles); first += piece_length) {
        double left[piece_length];
        double right[piece_length];
        const Range piece = depth.from(first, piece_length);
        read_piece(product_.table, product_.left, row, piece, left);
        read_piece(product_.table, product_.right, pending_.strip->column_of(lane), piece, right);
        for (size_t index = 0; index < piece.size(); ++index) {
            if (signed_bits) right[index] = 2 * right[index] - 1;
            if (!angular) left[index] -= right[index];
        }
        const int rise = left_squares.add({left, piece.size()});
        if (!angular) continue;
        dot = std::ldexp(dot, -rise - right_squares.add({right, piece.size()}));
        dot = std::inner_product(left, left + piece.size(), right, dot);
    }
    if (angular) return std::clamp(1 - dot / std::sqrt(left_squares.sum * right_squares.sum), 0.0, 2.0);
    return plan_.metric == NK_METRIC_EUCLIDEAN ? std::ldexp(std::sqrt(left_squares.sum), left_squares.exponent)
                                               : std::ldexp(left_squares.sum, 2 * left_squares.exponent);
}

void Repair::mend(const dots::Strip &strip, Range rows, Grid values, Columns *doubtful) {
    pending_ = {&strip, rows, values, doubtful};
    if (!special_) special_ = find_special_lanes();
    Columns any = 0;
    for (size_t row = 0; row < rows.size(); ++row) {
        doubtful[row] &= strip.real_lanes();
        if (doubtful[row] != 0) settle_special_pairs(rows.begin + row);
        any |= doubtful[row];
    }
    if (driver_ && any != 0)
        for_marked_rows(rows, doubtful,
                        [&](Range some, Columns lanes) { driver_->multiply(some, strip.span_of(lanes), *this); });
    for (size_t row = 0; row < rows.size() && any != 0; ++row)
        dots::for_lanes(doubtful[row], [&](size_t lane) {
            const double value = distance(rows.begin + row, lane);
            if (plan_.in_f64)
                store(values.at(row, lane).data, value);
            else
                store(values.at(row, lane).data, static_cast<float>(value));
        });
    pending_ = {};
}

} // namespace nk::distances
