// Finds the nearest centroid for each of a strip of queries. See contract/assign.hpp.
//
// The queries lie in the lanes, so all the steps are vertical, and a query needs no reduction and no branch. A tile of
// them is transposed, scored against every centroid, and then measured exactly against its winners.
#include "contract/assign.hpp"
#include "kernels/distances/metrics.hpp"
#include "kernels/engines/engines.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {
namespace {

// The two best scores of each lane so far, and the centroid that has the best.
struct Leaders {
    F32 best = splat<F32>(-infinity);
    F32 second = splat<F32>(-infinity);
    I32 centroid = {};

    NK_INLINE void add(F32 scores, I32 number) {
        second = maximum(second, minimum(best, scores));
        centroid = scores > best ? number : centroid;
        best = maximum(best, scores);
    }
};

// The vectors of queries in a tile. With its rows, they fill three quarters of the registers.
constexpr size_t query_vectors = vector_registers / 8;
constexpr size_t tile_queries = query_vectors * lanes;

// x86 multiplies pairs of int16 in one instruction, but Arm and plain C take as long for them as for floats.
constexpr bool are_shorts_faster = has.byte_pairs;

// Transposes rows into panels[element][query]. Lanes without a row repeat the last one.
[[gnu::noinline]] void transpose_queries(const Byte *rows, ptrdiff_t stride, size_t count, size_t depth,
                                         float *panels) {
    for (size_t first = 0; first < tile_queries; first += lanes)
        for_vectors(
            depth, [&](auto place) __attribute__((always_inline)) {
                F32 columns[lanes];
                transpose_words(
                    [&](size_t row) __attribute__((always_inline)) {
                        // The rows of the next tile follow these, in all but odd matrices.
                        const Byte *const start = rows + offset(smaller(first + row, count - 1), stride);
                        prefetch(reinterpret_cast<uintptr_t>(start) + place.byte_offset() +
                                 tile_queries * static_cast<uintptr_t>(stride));
                        return place.read(start);
                    },
                    columns);
                NK_UNROLL
                for (size_t column = 0; column < lanes; ++column)
                    store(panels + (place.index + column) * tile_queries + first, columns[column]);
            });
}

// What rounding a vector of queries to int16 gives besides their panel.
struct RoundedQueries {
    F32 scale; // of their integer sums
    F32 error; // the most by which that makes a score err
};

// Rounds one vector of a tile's queries into shorts[pair of elements][query]. Not every path does.
[[maybe_unused]] NK_INLINE RoundedQueries round_queries(const Centroids &centroids, const float *panel,
                                                        uint32_t *shorts) {
    const auto for_pairs = [&, origin = centroids.shorts.origin, depth = centroids.depth ](const auto &visit)
        __attribute__((always_inline)) {
        for (size_t index = 0; index < depth; index += 2)
            visit(index, load<F32>(panel + index * tile_queries) - origin[index],
                  load<F32>(panel + (index + 1) * tile_queries) - origin[index + 1]);
    };
    F32 squares[2] = {splat<F32>(least_safe_square<float>), {}};
    for_pairs([&](size_t, F32 even, F32 odd) __attribute__((always_inline)) {
        squares[0] = fused_multiply_add(even, even, squares[0]);
        squares[1] = fused_multiply_add(odd, odd, squares[1]);
    });
    const F32 length = square_root(squares[0] + squares[1]);
    const F32 inverse = short_query_length / length;
    F32 errors[2] = {splat<F32>(1), {}}; // in steps; the start keeps the root within its range
    const auto round = [&](F32 values, F32 & error_squares) __attribute__((always_inline)) {
        const F32 lifted = fused_multiply_add(values, inverse, splat<F32>(integer_rounder));
        const F32 error = subtract_product(values, inverse, lifted - integer_rounder);
        error_squares = fused_multiply_add(error, error, error_squares);
        return as<U32>(lifted);
    };
    for_pairs([&](size_t index, F32 even, F32 odd) __attribute__((always_inline)) {
        store(shorts + index / 2 * tile_queries, (round(even, errors[0]) & 0xFFFF) | round(odd, errors[1]) << 16);
    });
    // The error follows from the Cauchy-Schwarz inequality. Its last factor covers the roundings of the lengths.
    const F32 step = 1 / inverse;
    const F32 lost = square_root(errors[0] + errors[1]) * step;
    return {step * centroids.shorts.step,
            (length * centroids.shorts.worst_error + lost * centroids.shorts.longest) * 1.01F};
}

// Scores every centroid against a tile's queries, in f32 or in int16. `rounded` serves only the latter.
template <class Engine>
[[gnu::noinline]] void find_leaders(const Centroids &given, const void *all_directions, const void *panels,
                                    const RoundedQueries *rounded, Leaders *leaders) {
    using Operand = typename Engine::Operand;
    constexpr bool is_f32 = std::is_same_v<Operand, F32>;
    const Centroids centroids = given; // a copy that no store can change
    const size_t row_bytes = centroids.stride * sizeof(LaneOf<Operand>);
    const size_t end = divide_up(centroids.depth, Engine::depth) * Engine::step_bytes;
    if (end == 0) __builtin_unreachable(); // or the sums would need a second way out of the loop
    const auto repeated = [](const void *value) __attribute__((always_inline)) {
        return load_repeated<4>(static_cast<const Byte *>(value));
    };
    for (size_t first = 0; first < centroids.count; first += centroid_tile_rows) {
        typename Engine::Sum sums[centroid_tile_rows][query_vectors] = {};
        const Byte *directions[centroid_tile_rows];
        NK_UNROLL
        for (size_t row = 0; row < centroid_tile_rows; ++row) {
            directions[row] = opaque(static_cast<const Byte *>(all_directions) + (first + row) * row_bytes);
            if constexpr (is_f32) {
                NK_UNROLL
                for (F32 &sum : sums[row]) sum = as<F32>(repeated(centroids.biases + first + row));
            }
        }
        const auto *elements = static_cast<const Byte *>(panels);
#pragma GCC unroll 1
        for (size_t at = 0; at != end; at += Engine::step_bytes) {
            Operand queries[query_vectors];
            NK_UNROLL
            for (size_t vector = 0; vector < query_vectors; ++vector, elements += vector_bytes) {
                queries[vector] = load<Operand>(elements);
            }
            NK_UNROLL
            for (size_t row = 0; row < centroid_tile_rows; ++row)
                add_row<Engine>(sums[row], directions[row] + at, queries);
        }
        NK_UNROLL
        for (size_t vector = 0; vector < query_vectors; ++vector) {
            // Leaders stay in memory between tiles, which need all the registers.
            Leaders &stored = *opaque(leaders + vector);
            Leaders held = stored;
            NK_UNROLL
            for (size_t row = 0; row < centroid_tile_rows; ++row) {
                F32 scores = as<F32>(sums[row][vector]);
                if constexpr (!is_f32)
                    scores = fused_multiply_add(convert<F32>(as<I32>(scores)), rounded[vector].scale,
                                                as<F32>(repeated(centroids.biases + first + row)));
                held.add(scores, as<I32>(repeated(centroids.numbers + first + row)));
            }
            stored = held;
        }
    }
}

// The values of one vector of queries against their own winners, with the steps and so the bits of the matrix calls.
template <class Reals>
class ExactPairs {
  public:
    using Real = LaneOf<Reals>;
    static constexpr size_t halves = lanes / lanes_of<Reals>;

    NK_INLINE ExactPairs(const Centroids &centroids, const float *panel, const int32_t *winners)
        : centroids_(centroids), panel_(panel), winners_(winners) {
        F64 squares[2] = {};
        Reals sums[halves] = {};
        for_elements([&](const float *queries, const F32 &others) __attribute__((always_inline)) {
            NK_UNROLL
            for (size_t half = 0; half < 2; ++half) {
                const F64 wide = piece<F64>(queries, half);
                squares[half] = multiply_add(wide, wide, squares[half]);
                if (half < halves)
                    sums[half] = multiply_add(piece<Reals>(queries, half), piece<Reals>(&others, half), sums[half]);
            }
        });
        __builtin_memcpy(norms, squares, sizeof squares);
        __builtin_memcpy(dots, sums, sizeof sums);
        for (size_t lane = 0; lane < lanes; ++lane) other_norms[lane] = centroids.norms[winners[lane]];
    }

    // Stores the distances under `Metric`. Returns the lanes that are doubtful.
    template <class Metric>
    NK_INLINE uint32_t finish(Byte *values) const {
        uint32_t any = 0;
        NK_UNROLL
        for (size_t half = 0; half < halves; ++half) {
            const size_t first = half * lanes_of<Reals>;
            uint32_t doubtful = 0;
            store(values + half * vector_bytes,
                  Metric::pair(dots[half], Metric::term(norms + first), Metric::term(other_norms + first),
                               splat<Reals>(static_cast<Real>(centroids_.cancellation)), doubtful));
            any |= doubtful << first;
        }
        return any;
    }

    // Overwrites doubtful Euclidean distances with those from differences, as distances::Repair does, unless their
    // squares are unsafe. Returns the lanes that remain doubtful.
    [[gnu::noinline]] uint32_t mend(uint32_t doubtful, bool is_rooted, Byte *values) const {
        Reals sums[halves] = {};
        F32 farthest{};
        for_elements([&](const float *queries, const F32 &others) __attribute__((always_inline)) {
            farthest = maximum(farthest, magnitude_of(load<F32>(queries) - others));
            NK_UNROLL
            for (size_t half = 0; half < halves; ++half) {
                const Reals difference = piece<Reals>(queries, half) - piece<Reals>(&others, half);
                sums[half] = multiply_add(difference, difference, sums[half]);
            }
        });
        Real squares[lanes];
        Real distances[lanes];
        NK_UNROLL
        for (size_t half = 0; half < halves; ++half) {
            store(squares + half * lanes_of<Reals>, sums[half]);
            store(distances + half * lanes_of<Reals>, is_rooted ? square_root(sums[half]) : sums[half]);
        }
        for (uint32_t left = doubtful; left != 0; left &= left - 1) {
            const int lane = __builtin_ctz(left);
            const bool is_safe =
                squares[lane] >= least_safe_square<Real> && squares[lane] <= greatest_safe_square<Real>;
            if (!is_safe && farthest[lane] != 0) continue;
            store(values + static_cast<size_t>(lane) * sizeof(Real), distances[lane]);
            doubtful &= ~(1U << lane);
        }
        return doubtful;
    }

    double norms[lanes];       // of the queries, squared
    double other_norms[lanes]; // of their winners
    Reals dots[halves];

  private:
    template <class Target>
    NK_INLINE static Target piece(const void *floats, size_t half) {
        if constexpr (std::is_same_v<Target, F32>)
            return load<F32>(floats);
        else
            return load_f32_as_f64(static_cast<const Byte *>(floats) + half * sizeof(HalfF32));
    }

    // Calls visit(queries, others) for each element in turn, with that of each lane's winner in `others`.
    template <class Visit>
    NK_INLINE void for_elements(const Visit &visit) const {
        for (size_t first = 0; first < centroids_.depth; first += lanes) {
            F32 others[lanes];
            transpose_words(
                [&](size_t lane) __attribute__((always_inline)) {
                    return load<F32>(centroids_.rows + static_cast<size_t>(winners_[lane]) * centroids_.stride + first);
                },
                others);
            const size_t count = smaller(lanes, centroids_.depth - first);
#pragma GCC unroll 1
            for (size_t index = 0; index < count; ++index)
                visit(panel_ + (first + index) * tile_queries, others[index]);
        }
    }

    const Centroids &centroids_;
    const float *panel_;
    const int32_t *winners_;
};

// The lanes whose best score is too near the second to prove the winner. The margin is twice the most by which one
// centroid's score can differ from its exact value, which decides the order.
//
// Rounding errors are counted in units of 2^-24 times the pair's extent. That is |q|^2 + |c|^2 under a Euclidean metric
// and otherwise |q| |direction|, so no partial sum exceeds it, and each rounding costs at most one unit.
//
//     a score that is summed in f32     depth + 16: one for each step, and the rest for its bias or its direction
//     a score that is summed in int16   32, besides `rounding`: six roundings, of terms of up to four extents
//     an exact value in f32             depth + 16: one for each step, and the rest for its norms and its root
//     an exact value in f64             nothing that these spare units do not cover
//
// The least safe square covers what underflows. A query that is not safe has a margin of NaN.
template <class Reals>
NK_INLINE uint32_t unproven_lanes(const Centroids &centroids, const Leaders &leaders, const ExactPairs<Reals> &pairs,
                                  F32 rounding, bool is_euclidean) {
    const bool in_shorts = centroids.shorts.rows != nullptr;
    const F32 least = splat<F32>(least_safe_square<float>);
    const F32 squares = maximum(least, load_safe_norms<F32, false>(pairs.norms));
    F32 rivals = splat<F32>(centroids.largest_square);
    // A centroid that is longer than 2 |q| + |winner| is farther away than the winner. So a short query need not allow
    // for the errors of long centroids, unless they have a part in its own scores through the mean. The square of that
    // length is below 9 |q|^2 + 3 |winner|^2.
    if (is_euclidean && !in_shorts)
        rivals = minimum(rivals, 9 * squares + 3 * load_safe_norms<F32, false>(pairs.other_norms));
    const F32 extent = is_euclidean ? squares + rivals : square_root(squares) * square_root(rivals);
    const size_t units =
        (in_shorts ? 32 : centroids.depth + 16) + (std::is_same_v<Reals, F32> ? centroids.depth + 16 : 0);
    const F32 margin = 2 * (extent * (static_cast<float>(units) * 0x1p-24F) + rounding) + least;
    return bits_unless_at_least(leaders.best - leaders.second, margin);
}

// Returns the leaders of a tile's queries through `leaders`, and how they were rounded through `rounded`.
[[gnu::noinline]] void score_tile(const Centroids &centroids, float *panels, RoundedQueries *rounded,
                                  Leaders *leaders) {
    if constexpr (are_shorts_faster)
        if (centroids.shorts.rows != nullptr) {
            auto *const shorts = reinterpret_cast<uint32_t *>(panels + centroids.stride * tile_queries);
            for (size_t vector = 0; vector < query_vectors; ++vector)
                rounded[vector] = round_queries(centroids, panels + vector * lanes, shorts + vector * lanes);
            find_leaders<Int16Engine>(centroids, centroids.shorts.rows, shorts, rounded, leaders);
            return;
        }
    find_leaders<F32Engine>(centroids, centroids.directions, panels, rounded, leaders);
}

template <class Reals, nk_metric_t metric>
Columns assign(const Centroids &centroids, const Byte *queries, ptrdiff_t stride, size_t count, Byte *scratch,
               Winners &winners) {
    constexpr bool is_euclidean = metric == NK_METRIC_EUCLIDEAN || metric == NK_METRIC_SQUARED_EUCLIDEAN;
    constexpr bool is_rooted = metric == NK_METRIC_EUCLIDEAN;
    auto *const panels = reinterpret_cast<float *>(scratch);
    Columns undecided = 0;
    for (size_t first = 0; first < count; first += tile_queries) {
        Leaders leaders[query_vectors];
        RoundedQueries rounded[query_vectors] = {};
        transpose_queries(queries + offset(first, stride), stride, count - first, centroids.depth, panels);
        score_tile(centroids, panels, rounded, leaders);
#pragma GCC unroll 1
        for (size_t vector = 0; vector < query_vectors; ++vector) {
            const size_t lane = first + vector * lanes;
            store(winners.rows + lane, leaders[vector].centroid);
            const ExactPairs<Reals> pairs(centroids, panels + vector * lanes, winners.rows + lane);
            Byte *const values = winners.values + lane * sizeof(LaneOf<Reals>);
            uint32_t doubtful = 0;
            if constexpr (metric == NK_METRIC_DOT)
                __builtin_memcpy(values, pairs.dots, sizeof pairs.dots);
            else if constexpr (metric == NK_METRIC_ANGULAR)
                doubtful = pairs.template finish<Angular<Reals>>(values);
            else if (doubtful = pairs.template finish<Euclidean<Reals, is_rooted>>(values); doubtful != 0)
                doubtful = pairs.mend(doubtful, is_rooted, values);
            undecided |= Columns{doubtful |
                                 unproven_lanes(centroids, leaders[vector], pairs, rounded[vector].error, is_euclidean)}
                         << lane;
        }
    }
    return undecided & ~Columns{0} >> (max_strip_columns - count);
}

constexpr AssignKernels kernels = {
    .are_shorts_faster = are_shorts_faster,
    .assign = {{assign<F32, NK_METRIC_DOT>, assign<F64, NK_METRIC_DOT>},
               {assign<F32, NK_METRIC_ANGULAR>, assign<F64, NK_METRIC_ANGULAR>},
               {assign<F32, NK_METRIC_EUCLIDEAN>, assign<F64, NK_METRIC_EUCLIDEAN>},
               {assign<F32, NK_METRIC_SQUARED_EUCLIDEAN>, assign<F64, NK_METRIC_SQUARED_EUCLIDEAN>}},
};

} // namespace

extern constinit const KernelSet assign_kernels = {.needs = needed_features, .families = {.assign = &kernels}};

} // namespace nk::NK_ISA
