// Rounds rotated rows and queries, and estimates metrics from their products. See contract/compressed.hpp.
#include "contract/distances.hpp"
#include "contract/kernels.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/compressed/rotation.hpp"

namespace nk::NK_ISA {
namespace {

constexpr auto least_square = static_cast<float>(least_safe_square<float>);
constexpr auto greatest_square = static_cast<float>(greatest_safe_square<float>);

// Calls visit(index, sums) for each vector of a row, and returns the totals of what it adds to those `count` sums.
// There are rotated_unit running sums of each whatever the width of a vector, so all CPUs give the same bits.
template <size_t count>
struct Totals {
    float of[count];

    template <class Visit>
    NK_INLINE Totals(size_t depth, const Visit &visit) { // NOLINT(*-member-init): the last loop writes them all
        constexpr size_t vectors = rotated_unit / lanes;
        F32 sums[vectors][count] = {};
        for (size_t index = 0; index < depth; index += rotated_unit) {
            NK_UNROLL
            for (size_t vector = 0; vector < vectors; ++vector) visit(index + vector * lanes, sums[vector]);
        }
        NK_UNROLL
        for (size_t which = 0; which < count; ++which) {
            NK_UNROLL
            for (size_t half = vectors / 2; half != 0; half /= 2) {
                NK_UNROLL
                for (size_t vector = 0; vector < half; ++vector) sums[vector][which] += sums[vector + half][which];
            }
            of[which] = sum_of_lanes(sums[0][which]);
        }
    }
};

NK_INLINE F32 center_at(const Basis &basis, size_t index) { return load<F32>(basis.center + index * sizeof(float)); }
NK_INLINE F32 nearest_integer(F32 values) { return values + integer_rounder - integer_rounder; }

// The codes count from 0, so the grid's points are the codes less this.
NK_INLINE constexpr float middle_of(nk_type_t type) { return static_cast<float>((1 << elements[type].bits) - 1) / 2; }

// The codes of some elements of a residual, on a grid with `density` points in each unit.
template <nk_type_t type>
NK_INLINE F32 codes_of(F32 residuals, float density) {
    if constexpr (type == NK_TYPE_U1) return residuals > 0 ? splat<F32>(1) : F32{};
    constexpr float middle = middle_of(type);
    return nearest_integer(minimum(maximum(residuals * density + middle, F32{}), splat<F32>(2 * middle)));
}

// Writes the codes of a residual whose largest magnitude is given, and returns u . r. It tries several grids, from one
// that just holds that element to one that clips it, and keeps the one whose code has the least angle to the residual.
// For Gaussian elements the best 4-bit grid ends at 2.7 deviations, whereas the largest of a thousand is at about 3.4.
// An 8-bit grid is fine enough to gain only from clipping a little.
template <nk_type_t type>
NK_INLINE float write_best_codes(const float *residual, size_t depth, float largest, Byte *codes) {
    constexpr int trials = type == NK_TYPE_U1 ? 1 : type == NK_TYPE_U4 ? 12 : 4;
    constexpr float tightening = type == NK_TYPE_U4 ? 0.06F : 0.005F;
    float best_fit = -1;
    float best_density = 0;
    float best_product = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const float density = middle_of(type) / largest * (1 + tightening * static_cast<float>(trial));
        const Totals<2> totals(
            depth, [&](size_t index, F32(&sums)[2]) __attribute__((always_inline)) {
                const F32 values = load<F32>(residual + index);
                const F32 points = codes_of<type>(values, density) - middle_of(type);
                sums[0] += points * values;
                sums[1] += points * points;
            });
        const float fit = totals.of[0] / totals.of[1] * totals.of[0];
        if (fit <= best_fit) continue;
        best_fit = fit;
        best_density = density;
        best_product = totals.of[0];
    }
    for (size_t index = 0; index < depth; index += lanes)
        Codec<type>::write(codes, index, codes_of<type>(load<F32>(residual + index), best_density));
    return best_product;
}

void encode(const Basis &basis, nk_type_t type, float *row, Byte *codes, PanelTerms &terms, size_t lane) {
    F32 largest{};
    const Totals<2> squares(
        basis.depth, [&](size_t index, F32(&sums)[2]) __attribute__((always_inline)) {
            const F32 values = load<F32>(row + index);
            const F32 residuals = values - center_at(basis, index);
            store(row + index, residuals);
            largest = maximum(largest, magnitude_of(residuals));
            sums[0] += residuals * residuals;
            sums[1] += values * values;
        });
    // A residual can be twice as long as the longest row.
    const bool is_safe = squares.of[0] <= 4 * greatest_square && squares.of[1] <= greatest_square;
    const float nan = as<float>(f32_nan);
    terms.residual_squares[lane] = is_safe ? squares.of[0] : nan;
    terms.squares[lane] = is_safe ? squares.of[1] : nan;
    terms.factors[lane] = 0;
    if (!is_safe || squares.of[0] < least_square) {
        __builtin_memset(codes, 0, bytes_of(type, basis.depth));
        return;
    }
    const float most = largest_lane(largest);
    const float product = type == NK_TYPE_U1   ? write_best_codes<NK_TYPE_U1>(row, basis.depth, most, codes)
                          : type == NK_TYPE_U4 ? write_best_codes<NK_TYPE_U4>(row, basis.depth, most, codes)
                                               : write_best_codes<NK_TYPE_U8>(row, basis.depth, most, codes);
    terms.factors[lane] = squares.of[0] / product;
}

QueryTerms round_query(const Basis &basis, nk_type_t type, nk_metric_t metric, const float *query, Byte *bytes) {
    const Totals<4> products(
        basis.depth, [&](size_t index, F32(&sums)[4]) __attribute__((always_inline)) {
            const F32 values = load<F32>(query + index);
            const F32 center = center_at(basis, index);
            sums[0] += values * values;
            sums[1] += values * center;
            sums[2] += center * center;
            sums[3] += (values - center) * (values - center);
        });
    const auto [square, along, center_square, distance] = products.of;
    const bool is_euclidean = metric != NK_METRIC_DOT && metric != NK_METRIC_ANGULAR;
    const float share = is_euclidean ? 1 : center_square < least_square ? 0 : along / center_square;

    // The floor keeps the step's reciprocal finite, and is far below any element of a query that is not zero.
    F32 largest[2] = {splat<F32>(0x1p-100F), {}};
    for (size_t index = 0; index < basis.depth; index += 2 * lanes) {
        NK_UNROLL
        for (size_t half = 0, at = index; half < 2; ++half, at += lanes)
            largest[half] = maximum(largest[half], magnitude_of(load<F32>(query + at) - center_at(basis, at) * share));
    }
    const float step = largest_lane(maximum(largest[0], largest[1])) / 127;
    const float density = 1 / step;
    U32 total{};
    for (size_t index = 0; index < basis.depth; index += lanes) {
        const F32 rest = load<F32>(query + index) - center_at(basis, index) * share;
        const U32 integers = as<U32>(rest * density + integer_rounder) - as<uint32_t>(integer_rounder);
        store_narrowed<uint8_t>(bytes + index, integers);
        total += integers;
    }

    const bool is_zero = square < least_square;
    QueryTerms terms{.base = along,
                     .slope = share,
                     .scale = step,
                     .offset = middle_of(type) * static_cast<float>(static_cast<int32_t>(sum_of_lanes(total))),
                     .center_square = center_square,
                     .angle_from_zero = is_zero ? 0.0F : 1.0F};
    if (metric == NK_METRIC_ANGULAR) {
        const float inverse_length = is_zero ? 0 : 1 / __builtin_sqrtf(square);
        terms.base *= inverse_length;
        terms.slope *= inverse_length;
        terms.scale *= inverse_length;
    } else if (is_euclidean) {
        terms.base = distance;
        terms.scale *= -2;
    }
    if (!(square <= greatest_square)) terms.base = terms.angle_from_zero = as<float>(f32_nan);
    return terms;
}

// `maximum` and `minimum` return their second argument if that is NaN.
template <nk_metric_t metric>
void estimate(const TileValues &given, const QueryTerms *queries, const Byte *terms, size_t panel_stride) {
    const TileValues tile = given; // a copy that no store can change
    const auto repeated = [](const float &value) __attribute__((always_inline)) {
        return as<F32>(load_repeated<4>(reinterpret_cast<const Byte *>(&value)));
    };
    for (size_t column = 0; column < tile.columns; column += lanes) {
        const Byte *const lane = terms + column / panel_lanes * panel_stride + column % panel_lanes * sizeof(float);
        const F32 factors = load<F32>(lane + offsetof(PanelTerms, factors));
        const F32 residual_squares = load<F32>(lane + offsetof(PanelTerms, residual_squares));
        const F32 squares = load<F32>(lane + offsetof(PanelTerms, squares));
        [[maybe_unused]] const F32 along_center =
            (squares - repeated(queries->center_square) - residual_squares) * 0.5F;
        [[maybe_unused]] F32 inverse_lengths{};
        if constexpr (metric == NK_METRIC_ANGULAR)
            inverse_lengths = 1 / square_root(maximum(splat<F32>(least_square), squares));
        Byte *place = tile.data + column * sizeof(float);
        for (const QueryTerms *query = queries; query != queries + tile.rows; ++query, place += tile.stride) {
            const F32 product = (convert<F32>(load<I32>(place)) - repeated(query->offset)) * factors;
            F32 value = repeated(query->base);
            if constexpr (metric == NK_METRIC_DOT || metric == NK_METRIC_ANGULAR)
                value = fused_multiply_add(along_center, repeated(query->slope), value);
            value = fused_multiply_add(product, repeated(query->scale), value);
            if constexpr (metric == NK_METRIC_ANGULAR) {
                value = minimum(splat<F32>(2), maximum(F32{}, subtract_product(value, inverse_lengths, splat<F32>(1))));
                value = squares < least_square ? repeated(query->angle_from_zero) : value;
            } else if constexpr (metric != NK_METRIC_DOT) {
                value += residual_squares;
                value = value < least_square ? F32{} : value;
                if constexpr (metric == NK_METRIC_EUCLIDEAN) value = square_root(value);
            }
            store(place, value);
        }
    }
}

constexpr CompressedKernels kernels = {
    .rotate = [](const Basis &basis, float *row) { rotate_row(basis, row); },
    .encode = encode,
    .round_query = round_query,
    .estimate = {estimate<NK_METRIC_DOT>, estimate<NK_METRIC_ANGULAR>, estimate<NK_METRIC_EUCLIDEAN>,
                 estimate<NK_METRIC_SQUARED_EUCLIDEAN>},
};

} // namespace

extern constinit const KernelSet compressed_kernels = {.needs = needed_features, .families = {.compressed = &kernels}};

} // namespace nk::NK_ISA
