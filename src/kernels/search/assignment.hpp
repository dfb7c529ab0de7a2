// Finds the nearest centroid for each of a strip of queries, which lie in the lanes. See ops/search/assign.hpp.
//
// A centroid's score is bias + q . direction, of which more is better under every metric:
//
//     dot         0          +  q . c
//     angular     0          +  q . c / |c|
//     Euclidean   -|c|^2 / 2  +  q . c
//
// All the steps are vertical, so a lane needs no reduction and no branch.
#pragma once

#include "contract/search.hpp"
#include "kernels/distances/metrics.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/lanes/transpose.hpp"

namespace nk::NK_ISA {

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
inline constexpr size_t query_vectors = vector_registers / 8;
inline constexpr size_t tile_queries = query_vectors * lanes;

// Transposes rows into panels[element][query]. Lanes without a row repeat the last one.
[[gnu::noinline]] inline void transpose_queries(const Byte *rows, ptrdiff_t stride, size_t count, size_t depth,
                                                float *panels) {
    for (size_t first = 0; first < tile_queries; first += lanes)
        for_vectors(depth, [&](auto place) __attribute__((always_inline)) {
            F32 columns[lanes];
            transpose_words([&](size_t row) __attribute__((always_inline)) {
                    // The rows of the next tile follow these, in all but odd matrices.
                    const Byte *const start = rows + offset(smaller(first + row, count - 1), stride);
                    prefetch(reinterpret_cast<uintptr_t>(start) + place.byte_offset() + tile_queries * static_cast<uintptr_t>(stride));
                    return place.read(start); }, columns);
            NK_UNROLL
            for (size_t column = 0; column < lanes; ++column)
                store(panels + (place.index + column) * tile_queries + first, columns[column]);
        });
}

// Scores every centroid against a tile's queries.
[[gnu::noinline]] inline void find_leaders(const Centroids &given, const float *panels, Leaders *leaders) {
    const Centroids centroids = given; // a copy that no store can change
    const auto repeated = [](const float *value) __attribute__((always_inline)) {
        return as<F32>(load_repeated<4>(reinterpret_cast<const Byte *>(value)));
    };
    for (size_t first = 0; first < centroids.count; first += centroid_tile_rows) {
        F32 scores[centroid_tile_rows][query_vectors];
        const float *directions[centroid_tile_rows];
        NK_UNROLL
        for (size_t row = 0; row < centroid_tile_rows; ++row) {
            directions[row] = centroids.directions + (first + row) * centroids.stride;
            NK_UNROLL
            for (F32 &score : scores[row]) score = repeated(centroids.biases + first + row);
        }
        const float *elements = panels;
        size_t index = 0;
#pragma GCC unroll 1
        do {
            F32 queries[query_vectors];
            NK_UNROLL
            for (size_t vector = 0; vector < query_vectors; ++vector) {
                queries[vector] = load<F32>(elements + vector * lanes);
                if (vector_bytes == line_bytes) prefetch_near(reinterpret_cast<uintptr_t>(elements + vector * lanes) + 16 * line_bytes);
            }
            NK_UNROLL
            for (size_t row = 0; row < centroid_tile_rows; ++row) {
                const F32 factor = repeated(directions[row] + index);
                NK_UNROLL
                for (size_t vector = 0; vector < query_vectors; ++vector)
                    scores[row][vector] = multiply_add(factor, queries[vector], scores[row][vector]);
            }
            elements += tile_queries;
        } while (++index != centroids.depth);
        NK_UNROLL
        for (size_t vector = 0; vector < query_vectors; ++vector) {
            // Leaders stay in memory between tiles, which need all the registers.
            Leaders &stored = *opaque(leaders + vector);
            Leaders held = stored;
            NK_UNROLL
            for (size_t row = 0; row < centroid_tile_rows; ++row)
                held.add(scores[row][vector], as<I32>(repeated(reinterpret_cast<const float *>(centroids.numbers + first + row))));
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
    }

    // Stores the distances under `Metric`. Returns the lanes that are doubtful.
    template <class Metric>
    NK_INLINE uint32_t finish(Byte *values) const {
        double other_norms[lanes];
        for (size_t lane = 0; lane < lanes; ++lane) other_norms[lane] = centroids_.norms[winners_[lane]];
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
            const bool is_safe = squares[lane] >= least_safe_square<Real> && squares[lane] <= greatest_safe_square<Real>;
            if (!is_safe && farthest[lane] != 0) continue;
            store(values + static_cast<size_t>(lane) * sizeof(Real), distances[lane]);
            doubtful &= ~(1U << lane);
        }
        return doubtful;
    }

    double norms[lanes]; // of the queries, squared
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
            transpose_words([&](size_t lane) __attribute__((always_inline)) {
                    return load<F32>(centroids_.rows + static_cast<size_t>(winners_[lane]) * centroids_.stride + first);
                }, others);
            const size_t count = smaller(lanes, centroids_.depth - first);
#pragma GCC unroll 1
            for (size_t index = 0; index < count; ++index) visit(panel_ + (first + index) * tile_queries, others[index]);
        }
    }

    const Centroids &centroids_;
    const float *panel_;
    const int32_t *winners_;
};

// The lanes whose best score does not prove the winner. With e = (depth + 16) x 2^-24, a Euclidean score errs by at most
// e (|q|^2 / 2 + |c|^2), and the exact value that decides the order by e (|q|^2 + |c|^2) in the same unit. For the other
// metrics each errs by e |q| |direction|. So four times e covers both errors of both centroids. The least safe square
// covers what underflows. A query that is not safe has a margin of NaN.
NK_INLINE uint32_t unproven_lanes(const Centroids &centroids, const Leaders &leaders, const double *norms,
                                  bool is_euclidean) {
    const F32 least = splat<F32>(least_safe_square<float>);
    const F32 squares = maximum(least, load_safe_norms<F32, false>(norms));
    const F32 extent = is_euclidean ? squares + centroids.largest_square
                                    : square_root(squares) * __builtin_sqrtf(centroids.largest_square);
    const F32 margin = extent * (static_cast<float>(centroids.depth + 16) * 0x1p-22F) + least;
    return bits_unless_at_least(leaders.best - leaders.second, margin);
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
        transpose_queries(queries + offset(first, stride), stride, count - first, centroids.depth, panels);
        find_leaders(centroids, panels, leaders);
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
            undecided |= Columns{doubtful | unproven_lanes(centroids, leaders[vector], pairs.norms, is_euclidean)} << lane;
        }
    }
    return undecided & ~Columns{0} >> (max_strip_columns - count);
}

} // namespace nk::NK_ISA
