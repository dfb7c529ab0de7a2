// Finds the few values of a tile that matter to a search, so that scalar code never looks at the others.
#include "contract/kernels.hpp"
#include "contract/search.hpp"
#include "kernels/lanes/lanes.hpp"

namespace nk::NK_ISA {
namespace {

// Sets passed[row] from test(row, column, values), which gives a bit for each lane.
template <class Values, class Test>
NK_INLINE Columns test_tile(const TileValues &given, Columns *passed, const Test &test) {
    const TileValues tile = given; // a copy that no store can change
    __builtin_memset(passed, 0, max_tile_rows * sizeof(Columns));
    Columns any = 0;
    for (size_t column = 0; column < tile.columns; column += lanes_of<Values>)
        for (size_t row = 0; row < tile.rows; ++row) {
            const uint32_t bits =
                test(row, column, load<Values>(tile.data + offset(row, tile.stride) + column * sizeof(LaneOf<Values>)));
            if (__builtin_expect(bits == 0, 1)) continue;
            passed[row] |= Columns{bits} << column;
            any |= passed[row];
        }
    return any;
}

template <class Values, bool larger_wins>
Columns select(const TileValues &tile, const Byte *thresholds, Columns *passed) {
    // Flipping the top bit lets a signed comparison order unsigned values.
    const auto ordered = [](Values values) {
        if constexpr (std::is_same_v<Values, U32>)
            return as<I32>(values ^ 0x80000000);
        else
            return values;
    };
    return test_tile<Values>(tile, passed, [&](size_t row, size_t, Values values) {
        constexpr size_t size = sizeof(LaneOf<Values>);
        const auto threshold = ordered(as<Values>(load_repeated<size>(thresholds + row * size)));
        const uint32_t bits = larger_wins ? bits_unless_at_least(threshold, ordered(values))
                                          : bits_unless_at_least(ordered(values), threshold);
        if constexpr (std::is_floating_point_v<LaneOf<Values>>)
            if (__builtin_expect(bits != 0, 0)) return bits & ~bits_unless_at_least(values, values);
        return bits;
    });
}

Columns screen(const TileValues &dots, const Demand *demands, float curve, const Byte *lengths, Columns *passed) {
    const F32 bend = splat<F32>(-curve);
    return test_tile<F32>(dots, passed, [&](size_t row, size_t column, F32 values) {
        const auto repeated = [](const float &value) {
            return as<F32>(load_repeated<4>(reinterpret_cast<const Byte *>(&value)));
        };
        const F32 length = load<F32>(lengths + 4 * column);
        const F32 reach = multiply_add(multiply_add(length, bend, repeated(demands[row].slope)), length, values);
        return bits_unless_at_least(repeated(demands[row].least), reach);
    });
}

template <class Values>
void raise_maxima(const TileValues &tile, size_t begin, size_t end, double *best) {
    using Value = LaneOf<Values>;
    using Index = std::conditional_t<sizeof(Value) == 4, uint32_t, uint64_t>;
    for (size_t row = 0; row < tile.rows; ++row) {
        const Byte *values = tile.data + offset(row, tile.stride);
        const auto first = as<Values>(load_repeated<sizeof(Value)>(values + begin * sizeof(Value)));
        Values most = first;
        uint32_t nans = 0;
        for (size_t column = round_down(begin, lanes_of<Values>); column < end; column += lanes_of<Values>) {
            const auto position = lane_numbers<Vector<Index>>() + static_cast<Index>(column - begin);
            const Values inside =
                position < static_cast<Index>(end - begin) ? load<Values>(values + column * sizeof(Value)) : first;
            most = maximum(most, inside);
            if constexpr (std::is_floating_point_v<Value>) nans |= bits_unless_at_least(inside, inside);
        }
        const auto largest = static_cast<double>(largest_lane(most));
        if (nans != 0)
            best[row] = __builtin_nan("");
        else
            best[row] = largest > best[row] ? largest : best[row];
    }
}

template <class Values>
constexpr RankKernels rank_kernels = {
    .select_smaller = select<Values, false>,
    .select_larger = select<Values, true>,
    .raise_maxima = raise_maxima<Values>,
};

constexpr SearchKernels kernels = {
    .rank_f32 = rank_kernels<F32>,
    .rank_f64 = rank_kernels<F64>,
    .rank_i32 = rank_kernels<I32>,
    .rank_u32 = rank_kernels<U32>,
    .screen = screen,
};

} // namespace

extern constinit const KernelSet search_kernels = {.needs = needed_features, .families = {.search = &kernels}};

} // namespace nk::NK_ISA
