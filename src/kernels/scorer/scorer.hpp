// Scores a query against rows where they lie. A lane sums its share of the terms of one pair, and the lanes are added
// up at the end. That is the opposite of a panel, whose lanes are different rows, and it needs no transposition.
//
//     query  [ unit | unit | unit | tail ]
//     row 0  [ unit | unit | unit | tail ]  ->  Sum  -+
//     ...                                             +->  four totals in one vector  ->  four values
//     row 3  [ unit | unit | unit | tail ]  ->  Sum  -+
//
// Four rows share the loads of the query, the adding up of lanes and the last steps of the metric. A row takes the same
// steps in the same order alone or among four, which is why its bits depend on the pair alone.
//
// The loop is written once, over an arithmetic for each pair of types, which supplies:
//
//     query_type, row_type, Total          the types of the elements, and the scalar type of a finished sum
//     unit                                 the elements of one step, which fill one or two vectors of each operand
//     read_query(bytes), read_row(bytes)   a unit as an operand
//     Sum                                  the running sums of one pair; its `lanes()` gives them as one vector
//     add_product(sum, a, b), add_squared_difference(sum, a, b)
#pragma once

#include "contract/kernels.hpp"
#include "contract/scorer.hpp"
#include "kernels/distances/metrics.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/lanes/tail.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {

inline constexpr size_t rows_at_once = 4;

// Within each block, a0 a1 a2 a3 and b0 b1 b2 b3 become a0+a2 b0+b2 a1+a3 b1+b3.
template <class Totals>
NK_INLINE Totals add_interleaved(Totals a, Totals b) {
    return shuffle<Interleave<lanes, 4, 1, 0>>(a, b) + shuffle<Interleave<lanes, 4, 1, 1>>(a, b);
}

// Lane i is the total of sums[i % count]. One sum takes the same additions as each of four.
template <class Total, class Sum, size_t count>
NK_INLINE Vector<Total> totals_of(const Sum (&sums)[count]) {
    auto totals = sums[0].lanes();
    if constexpr (count == 1) {
        totals += shuffle<SwapAt<2>>(totals, totals);
        totals += shuffle<SwapAt<1>>(totals, totals);
    } else
        totals = add_interleaved(add_interleaved(totals, sums[2 % count].lanes()),
                                 add_interleaved(sums[1].lanes(), sums[3 % count].lanes()));
    if constexpr (lanes > 8) totals += shuffle<SwapAt<8>>(totals, totals);
    if constexpr (lanes > 4) totals += shuffle<SwapAt<4>>(totals, totals);
    return as<Vector<Total>>(totals);
}

inline constexpr auto least_square = static_cast<float>(least_safe_square<float>);

// A bit for each lane whose sum of squares may have overflowed or lost bits to underflow, or is NaN.
template <class Totals>
NK_INLINE uint32_t unsafe_lanes(Totals squares) {
    if constexpr (std::is_same_v<Totals, F32>)
        return bits_unless_at_least(squares, splat<F32>(least_square)) |
               bits_unless_at_least(splat<F32>(static_cast<float>(greatest_safe_square<float>)), squares);
    else
        return 0;
}

// The bits of some rows' values, and a bit for each row that must be computed again in f64.
struct Scores {
    U32 bits;
    uint32_t unsafe;
};

// Each of the next three holds the sums that some metrics need for `count` rows, and finishes those metrics. The last
// steps are those of the matrix calls, so that from exact sums of integers both get the same bits.
template <class Arithmetic, size_t count>
struct Products {
    static constexpr size_t most_rows = rows_at_once;
    typename Arithmetic::Sum dots[count] = {};

    template <class Operand>
    NK_INLINE void add(size_t row, const Operand &query, const Operand &values) {
        Arithmetic::add_product(dots[row], query, values);
    }
    [[nodiscard]] NK_INLINE Scores finish(nk_metric_t) const {
        return {as<U32>(totals_of<typename Arithmetic::Total>(dots)), 0};
    }
};

template <class Arithmetic, size_t count>
struct Differences {
    static constexpr size_t most_rows = rows_at_once;
    typename Arithmetic::Sum squares[count] = {};

    template <class Operand>
    NK_INLINE void add(size_t row, const Operand &query, const Operand &values) {
        Arithmetic::add_squared_difference(squares[row], query, values);
    }
    [[nodiscard]] NK_INLINE Scores finish(nk_metric_t metric) const {
        using Total = typename Arithmetic::Total;
        const auto totals = totals_of<std::conditional_t<std::is_integral_v<Total>, uint32_t, float>>(squares);
        if (Arithmetic::row_type == NK_TYPE_U1 && metric == NK_METRIC_HAMMING) return {as<U32>(totals), 0};
        const F32 values = convert<F32>(totals);
        return {as<U32>(metric == NK_METRIC_EUCLIDEAN ? square_root(values) : values), unsafe_lanes(totals)};
    }
};

template <class Arithmetic, size_t count>
struct Overlaps {
    // Four rows of floats take 18 registers for their sums.
    static constexpr size_t most_rows = vector_registers > 16 ? rows_at_once : 2;
    typename Arithmetic::Sum dots[count] = {};
    typename Arithmetic::Sum norms[count] = {};
    typename Arithmetic::Sum query_norm[1] = {};

    template <class Operand>
    NK_INLINE void add(size_t row, const Operand &query, const Operand &values) {
        if (row == 0) Arithmetic::add_product(query_norm[0], query, query);
        Arithmetic::add_product(dots[row], query, values);
        Arithmetic::add_product(norms[row], values, values);
    }
    [[nodiscard]] NK_INLINE Scores finish(nk_metric_t metric) const {
        using Total = typename Arithmetic::Total;
        const Vector<Total> both = totals_of<Total>(dots);
        const Vector<Total> left = totals_of<Total>(query_norm);
        const Vector<Total> right = totals_of<Total>(norms);
        uint32_t unused = 0;
        if (Arithmetic::row_type == NK_TYPE_U1 && metric == NK_METRIC_JACCARD)
            return {as<U32>(Jaccard::pair(as<U32>(both), as<U32>(left), as<U32>(right), U32{}, unused)), 0};
        // With any finite term, the dot product of a zero row gives the distance 1.
        const F32 left_term = 1 / square_root(maximum(convert<F32>(left), splat<F32>(least_square)));
        const F32 right_term = 1 / square_root(maximum(convert<F32>(right), splat<F32>(least_square)));
        const F32 distances = Angular<F32>::pair(convert<F32>(both), left_term, right_term, F32{}, unused);
        return {as<U32>(maximum(left, right) == 0 ? F32{} : distances), unsafe_lanes(left) | unsafe_lanes(right)};
    }
};

template <class Arithmetic, template <class, size_t> class Sums>
class Scorer {
  public:
    static bool score_rows(const Scoring &scoring, const Byte *query, const Byte *ids, size_t count, Byte *values) {
        if (!are_rows(ids, count, scoring.rows)) return false;
        const size_t fetched = scoring.outgrows_cache ? count : 0;
        for (size_t index = 0; index < smaller(rows_ahead, fetched); ++index) fetch_start(row_at(scoring, ids, index));
        for (; count >= height; count -= height, ids += height * sizeof(int64_t), values += height * score_bytes) {
            const Byte *rows[height];
            NK_UNROLL
            for (size_t row = 0; row < height; ++row) rows[row] = row_at(scoring, ids, row);
            Sums<Arithmetic, height> sums;
            if (scoring.outgrows_cache && count > height) {
                const Byte *upcoming[height];
                NK_UNROLL
                for (size_t row = 0; row < height; ++row) {
                    upcoming[row] = row_at(scoring, ids, smaller(rows_at_once + row, count - 1));
                    fetch_start(row_at(scoring, ids, smaller(rows_ahead + row, count - 1)));
                }
                add_units<true>(scoring.depth, query, rows, upcoming, sums);
            } else
                add_units<false>(scoring.depth, query, rows, rows, sums);
            finish(scoring, query, rows, sums, values);
        }
        for (size_t row = 0; row < count; ++row)
            score_pair(scoring, query, row_at(scoring, ids, row), values + row * score_bytes);
        return true;
    }

    [[gnu::noinline]] static nk_status_t score_pair(const Scoring &scoring, const Byte *query, const Byte *row,
                                                    Byte *value) {
        const Byte *const rows[] = {row};
        Sums<Arithmetic, 1> sums;
        add_units<false>(scoring.depth, query, rows, rows, sums);
        finish(scoring, query, rows, sums, value);
        return NK_SUCCESS;
    }

  private:
    static constexpr size_t height = Sums<Arithmetic, 1>::most_rows;
    static constexpr size_t unit = Arithmetic::unit;
    static constexpr size_t query_unit_bytes = bytes_of(Arithmetic::query_type, unit);
    static constexpr size_t row_unit_bytes = bytes_of(Arithmetic::row_type, unit);

    // Rows are prefetched in two steps. The first two lines are asked for this many rows ahead, which starts the walk
    // of the page tables. On Zen 5, twice as far is up to a tenth slower. The rest are asked for while the four rows
    // before them are summed; without that, kernels with more arithmetic than f32's take half as long again.
    static constexpr size_t rows_ahead = 2 * rows_at_once;

    // An id is a row unless it is negative, or the last row's number minus it is.
    NK_INLINE static bool are_rows(const Byte *ids, size_t count, size_t rows) {
        U64 signs{};
        for_vectors<U64>(count, [&](auto place) { signs |= place.read(ids) | (rows - 1 - place.read(ids)); });
        return !any_sign(as<I8>(signs & uint64_t{1} << 63));
    }

    NK_INLINE static const Byte *row_at(const Scoring &scoring, const Byte *ids, size_t index) {
        return scoring.vectors + load<int64_t>(ids + index * sizeof(int64_t)) * scoring.stride;
    }

    NK_INLINE static void fetch_start(const Byte *row) {
        prefetch_near(reinterpret_cast<uintptr_t>(row));
        prefetch_near(reinterpret_cast<uintptr_t>(row) + line_bytes);
    }

    // Adds all the whole units of the rows. If it `fetches`, it prefetches the same units of the upcoming rows.
    template <bool fetches, size_t count>
    NK_INLINE static void add_units(size_t depth, const Byte *query, const Byte *const (&rows)[count],
                                    const Byte *const (&upcoming)[count], Sums<Arithmetic, count> &sums) {
        for (size_t at = 0; at < depth / unit * row_unit_bytes; at += row_unit_bytes) {
            const auto left = Arithmetic::read_query(query + at * (query_unit_bytes / row_unit_bytes));
            NK_UNROLL
            for (size_t row = 0; row < count; ++row) {
                if constexpr (fetches) {
                    const auto line = reinterpret_cast<uintptr_t>(opaque(upcoming[row] + at));
                    prefetch_near(line);
                    if constexpr (row_unit_bytes > line_bytes) prefetch_near(line + line_bytes);
                }
                sums.add(row, left, Arithmetic::read_row(rows[row] + at));
            }
        }
    }

    // Adds what follows the whole units, and writes the values.
    template <size_t count>
    NK_INLINE static void finish(const Scoring &scoring, const Byte *query, const Byte *const (&rows)[count],
                                 Sums<Arithmetic, count> &sums, Byte *values) {
        if (const size_t rest = scoring.depth % unit; __builtin_expect(rest != 0, 0)) {
            using QueryTail = Tail<Arithmetic::query_type, query_unit_bytes>;
            using RowTail = Tail<Arithmetic::row_type, row_unit_bytes>;
            const size_t units = scoring.depth / unit;
            const auto left = Arithmetic::read_query(QueryTail(query + units * query_unit_bytes, rest).data());
            NK_UNROLL
            for (size_t row = 0; row < count; ++row)
                sums.add(row, left, Arithmetic::read_row(RowTail(rows[row] + units * row_unit_bytes, rest).data()));
        }
        const Scores scores = sums.finish(scoring.metric);
        const U32 bits = scores.bits;
        __builtin_memcpy(values, &bits, count * score_bytes);
        if constexpr (std::is_same_v<typename Arithmetic::Total, float>) {
            if (__builtin_expect(scores.unsafe == 0, 1)) return;
            NK_UNROLL
            for (size_t row = 0; row < count; ++row)
                if (count == 1 || (scores.unsafe >> row & 1) != 0)
                    Arithmetic::score_in_f64(scoring.metric, scoring.depth, query, rows[row],
                                             values + row * score_bytes);
        }
    }
};

template <class Arithmetic, template <class, size_t> class Sums>
inline constexpr ScoreFunctions score_functions = {Scorer<Arithmetic, Sums>::score_rows,
                                                   Scorer<Arithmetic, Sums>::score_pair};

template <class Arithmetic>
constexpr ScorerKernel make_scorer() {
    return {.query = Arithmetic::query_type,
            .row = Arithmetic::row_type,
            .products = score_functions<Arithmetic, Products>,
            .differences = score_functions<Arithmetic, Differences>,
            .overlaps = score_functions<Arithmetic, Overlaps>};
}

} // namespace nk::NK_ISA
