// The scorers of f32, bf16 and f16 rows, which sum in f32.
#include "kernels/codecs/ieee.hpp"
#include "kernels/scorer/scorer.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t query, nk_type_t row>
struct FloatArithmetic {
    static constexpr nk_type_t query_type = query;
    static constexpr nk_type_t row_type = row;
    using Total = float;

    // A unit is two vectors, each with a sum of its own. Four rows then have the eight independent sums that keep two
    // multiply-add units with a latency of four cycles busy.
    static constexpr size_t unit = 2 * lanes;
    struct Sum {
        F32 first;
        F32 second;

        [[nodiscard]] NK_INLINE F32 lanes() const { return first + second; }
    };
    using Operand = Sum;

    template <nk_type_t type>
    NK_INLINE static Operand read(const Byte *bytes) {
        if constexpr (query == NK_TYPE_BF16) {
            // Both sides are bf16, so the order of the elements is free. Even and odd ones take one instruction each.
            const U32 pairs = in_register(load<U32>(bytes));
            return {bf16_of_pair(pairs, 0), bf16_of_pair(pairs, 1)};
        } else
            return {Codec<type>::read(bytes, 0), Codec<type>::read(bytes, lanes)};
    }
    NK_INLINE static Operand read_query(const Byte *bytes) { return read<query>(bytes); }
    NK_INLINE static Operand read_row(const Byte *bytes) { return read<row>(bytes); }

    NK_INLINE static void add_product(Sum &sum, Operand a, Operand b) {
        sum = {fused_multiply_add(a.first, b.first, sum.first), fused_multiply_add(a.second, b.second, sum.second)};
    }
    NK_INLINE static void add_squared_difference(Sum &sum, Operand a, Operand b) {
        const Operand difference{a.first - b.first, a.second - b.second};
        add_product(sum, difference, difference);
    }

    // For a pair whose squares leave the safe range of f32, as those of equal rows do. No sum of theirs leaves f64's.
    [[gnu::noinline]] static void score_in_f64(nk_metric_t metric, size_t depth, const Byte *left, const Byte *right,
                                               Byte *value) {
        const bool is_angular = metric == NK_METRIC_ANGULAR;
        F64 terms{};
        F64 left_squares{};
        F64 right_squares{};
        for (size_t index = 0; index < depth; index += unit) {
            const size_t count = smaller(unit, depth - index);
            const Operand a =
                read_query(Tail<query, bytes_of(query, unit)>(left + bytes_of(query, index), count).data());
            const Operand b = read_row(Tail<row, bytes_of(row, unit)>(right + bytes_of(row, index), count).data());
            for (size_t at = 0; at < sizeof(Operand); at += sizeof(HalfF32)) {
                const F64 x = load_f32_as_f64(reinterpret_cast<const Byte *>(&a) + at);
                const F64 y = load_f32_as_f64(reinterpret_cast<const Byte *>(&b) + at);
                terms += is_angular ? x * y : (x - y) * (x - y);
                left_squares += x * x;
                right_squares += y * y;
            }
        }
        double result = sum_of_lanes(terms);
        if (metric == NK_METRIC_EUCLIDEAN) result = __builtin_sqrt(result);
        if (is_angular) result = angular(result, sum_of_lanes(left_squares), sum_of_lanes(right_squares));
        store(value, static_cast<float>(result));
    }

    static double angular(double dot, double left_norm, double right_norm) {
        if (is_nan(left_norm + right_norm)) return left_norm + right_norm;
        if (left_norm == 0 || right_norm == 0) return left_norm == right_norm ? 0 : 1;
        const double distance = 1 - dot / __builtin_sqrt(left_norm * right_norm);
        return minimum(2.0, maximum(0.0, distance)); // in this order they keep the NaN of an infinite row
    }
};

constexpr ScorerKernel kernels[] = {
    make_scorer<FloatArithmetic<NK_TYPE_F32, NK_TYPE_F32>>(),
    make_scorer<FloatArithmetic<NK_TYPE_BF16, NK_TYPE_BF16>>(),
    make_scorer<FloatArithmetic<NK_TYPE_F32, NK_TYPE_BF16>>(),
    make_scorer<FloatArithmetic<NK_TYPE_F16, NK_TYPE_F16>>(),
    make_scorer<FloatArithmetic<NK_TYPE_F32, NK_TYPE_F16>>(),
    {},
};

} // namespace

extern constinit const KernelSet float_scorers = {.needs = needed_features, .families = {.float_scorers = kernels}};

} // namespace nk::NK_ISA
