// Turns dot products into distances. A metric supplies two functions:
//
//     term(norms)                                      what it needs of each row, from the squared norm
//     pair(dot, row, column, cancellation, doubtful)   the distance, from the dot product and the two rows' terms
//
// `pair` sets a bit of `doubtful` for each lane that must be computed again (see contract/distances.hpp).
#pragma once

#include "contract/distances.hpp"
#include "kernels/codecs/ieee.hpp"

namespace nk::NK_ISA {

// Loads a vector of squared norms. Those above the safe range become NaN, and if `floored`, so do those below it.
template <class Reals, bool floored>
NK_INLINE Reals load_safe_norms(const double *norms) {
    using Real = LaneOf<Reals>;
    Reals values;
    if constexpr (sizeof(Real) == 4)
        values = Codec<NK_TYPE_F64>::read(reinterpret_cast<const Byte *>(norms), 0);
    else
        values = load<F64>(norms);
    const auto nan = splat<Reals>(__builtin_nanf(""));
    if constexpr (floored) values = values >= static_cast<Real>(least_safe_square<Real>) ? values : nan;
    return values <= static_cast<Real>(greatest_safe_square<Real>) ? values : nan;
}

template <class Reals>
struct Angular {
    using Values = Reals;

    NK_INLINE static Reals term(const double *norms) { return 1 / square_root(load_safe_norms<Reals, true>(norms)); }
    NK_INLINE static Reals pair(Reals dot, Reals row, Reals column, Reals, uint32_t &doubtful) {
        const Reals distance = subtract_product(dot, row * column, splat<Reals>(1));
        doubtful = bits_unless_at_least(distance, splat<Reals>(-1));
        return minimum(maximum(distance, Reals{}), splat<Reals>(2));
    }
};

template <class Reals, bool rooted>
struct Euclidean {
    using Values = Reals;

    NK_INLINE static Reals term(const double *norms) { return load_safe_norms<Reals, false>(norms); }
    NK_INLINE static Reals pair(Reals dot, Reals row, Reals column, Reals cancellation, uint32_t &doubtful) {
        constexpr auto least = static_cast<LaneOf<Reals>>(least_safe_square<LaneOf<Reals>>);
        const Reals norms = row + column;
        const Reals square = subtract_product(dot, splat<Reals>(2), norms);
        doubtful = bits_unless_at_least(square, subtract_product(norms, -cancellation, splat<Reals>(least)));
        if constexpr (rooted)
            return square_root(square);
        else
            return square;
    }
};

// Norms and distances wrap around like the dot products, and so are right where the distance fits.
struct Hamming {
    using Values = U32;

    NK_INLINE static U32 term(const double *norms) {
        const auto low_words = [&](size_t first) { return as<U32>(load<F64>(norms + first) + 0x1p52); };
        return shuffle<EvenLanes>(low_words(0), low_words(lanes / 2));
    }
    NK_INLINE static U32 pair(U32 dot, U32 row, U32 column, U32, uint32_t &) { return row + column - (dot + dot); }
};

template <bool rooted>
struct ExactEuclidean : Hamming {
    NK_INLINE static F32 pair(U32 dot, U32 row, U32 column, U32 unused, uint32_t &doubtful) {
        const F32 square = convert<F32>(Hamming::pair(dot, row, column, unused, doubtful));
        if constexpr (rooted)
            return square_root(square);
        else
            return square;
    }
};

struct Jaccard : Hamming {
    NK_INLINE static F32 pair(U32 both, U32 row, U32 column, U32, uint32_t &) {
        const U32 either = row + column - both;
        return convert<F32>(either - both) / maximum(convert<F32>(either), splat<F32>(1));
    }
};

// Not a distance, but the term that screening needs.
struct Length {
    using Values = F32;

    NK_INLINE static F32 term(const double *norms) { return square_root(load_safe_norms<F32, true>(norms)); }
};

template <class Metric>
void make_terms(const double *norms, size_t count, Byte *terms) {
    using Values = typename Metric::Values;
    for (size_t index = 0; index < count; index += lanes_of<Values>)
        store(terms + index * sizeof(LaneOf<Values>), Metric::term(norms + index));
}

template <class Metric>
Columns finish_tile(const Finish &given) {
    using Values = typename Metric::Values;
    constexpr size_t size = sizeof(LaneOf<Values>);
    const Finish finish = given; // a copy that no store can change
    const auto cancellation = splat<Values>(static_cast<LaneOf<Values>>(finish.cancellation));
    __builtin_memset(finish.doubtful, 0, max_tile_rows * sizeof(Columns));
    Columns any = 0;
    for (size_t column = 0; column < finish.dots.columns; column += lanes_of<Values>) {
        const auto column_term = load<Values>(finish.column_terms + column * size);
        Byte *values = finish.dots.data + column * size;
        for (size_t row = 0; row < finish.dots.rows; ++row, values += finish.dots.stride) {
            const auto row_term = as<Values>(load_repeated<size>(finish.row_terms + row * size));
            uint32_t doubtful = 0;
            store(values, Metric::pair(load<Values>(values), row_term, column_term, cancellation, doubtful));
            if (__builtin_expect(doubtful == 0, 1)) continue;
            finish.doubtful[row] |= Columns{doubtful} << column;
            any |= finish.doubtful[row];
        }
    }
    return any;
}

template <class Metric>
inline constexpr FinishKernel finish_kernel = {make_terms<Metric>, finish_tile<Metric>};

} // namespace nk::NK_ISA
