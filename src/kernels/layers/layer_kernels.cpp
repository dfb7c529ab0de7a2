// The kernels of the layer operations. See contract/layers.hpp.
#include "contract/kernels.hpp"
#include "contract/layers.hpp"
#include "kernels/codecs/ieee.hpp"
#include "kernels/lanes/tail.hpp"
#include "kernels/layers/activations.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_activation_t activation>
void activate(const Byte *row, size_t count, Byte *target) {
    for_vectors(count, [=](auto place) { place.write(target, activated<activation>(place.read(row))); });
}

// A place's read and write, for a row of f32 or of bf16.
template <nk_type_t type, class Place>
NK_INLINE F32 read_as(const Place &place, const Byte *row) {
    if constexpr (type == NK_TYPE_F32)
        return place.read(row);
    else if constexpr (std::is_same_v<Place, WholeVector>)
        return Codec<type>::read(row, place.index);
    else
        return Codec<type>::read(Tail<type, vector_bytes>(row + bytes_of(type, place.index), place.count).data(), 0);
}

template <nk_type_t type, class Place>
NK_INLINE void write_as(const Place &place, Byte *row, F32 values) {
    if constexpr (type == NK_TYPE_F32) {
        place.write(row, values);
    } else if constexpr (std::is_same_v<Place, WholeVector>) {
        Codec<type>::write(row, place.index, values);
    } else {
        Byte written[bytes_of(type, lanes)];
        Codec<type>::write(written, 0, values);
        __builtin_memcpy(row + bytes_of(type, place.index), written, bytes_of(type, place.count));
    }
}

template <nk_type_t type>
void add(const Byte *first, const Byte *second, size_t count, Byte *target) {
    for_vectors(count,
                [=](auto place) { place.write(target, read_as<type>(place, first) + read_as<type>(place, second)); });
}

void multiply(const Byte *first, const Byte *second, size_t count, Byte *target) {
    for_vectors(count, [=](auto place) { place.write(target, place.read(first) * place.read(second)); });
}

void clamped_swiglu(const Byte *gates, const Byte *ups, size_t count, Swiglu swiglu, Byte *target) {
    for_vectors(count, [=](auto place) {
        const F32 gate = at_most(swiglu.limit, place.read(gates));
        const F32 up = at_least(-swiglu.limit, at_most(swiglu.limit, place.read(ups)));
        const F32 argument = gate * swiglu.alpha;
        // Where the sigmoid has vanished the gate counts as 0, since it may be -infinity.
        const F32 factor = argument < vanishing ? -F32{} : gate;
        place.write(target, times_sigmoid(factor, at_least(vanishing, argument)) * (up + swiglu.offset));
    });
}

struct OddLanes {
    static constexpr size_t source(size_t lane) { return 2 * lane + 1; }
};

void split_pairs(const Byte *pairs, size_t count, Byte *firsts, Byte *seconds) {
    size_t index = 0;
    for (; index + lanes <= count; index += lanes) {
        const auto low = load<F32>(pairs + 8 * index);
        const auto high = load<F32>(pairs + 8 * index + vector_bytes);
        store(firsts + 4 * index, shuffle<EvenLanes>(low, high));
        store(seconds + 4 * index, shuffle<OddLanes>(low, high));
    }
    for (; index < count; ++index) {
        store(firsts + 4 * index, load<float>(pairs + 8 * index));
        store(seconds + 4 * index, load<float>(pairs + 8 * index + 4));
    }
}

// A position on the grid of knots is computed in f64 and kept as the sum of two f32. The distance to a nearby knot is
// then as precise at the grid's far end as at its start.
void add_knots(const Byte *row, size_t count, const Knots &knots, Byte *sums) {
    using Wide = Vector<double, 2 * vector_bytes>;
    constexpr float reach = 70; // exp(-70) is below 2^-100; smaller terms would soon make slow subnormal products
    for_vectors(count, [&](auto place) {
        const Wide exact = (__builtin_convertvector(place.read(row), Wide) - knots.origin) * knots.inverse_step;
        const F32 position = __builtin_convertvector(exact, F32);
        const F32 lost = __builtin_convertvector(exact - __builtin_convertvector(position, Wide), F32);
        const F32 rest = magnitude_of(position) < infinity ? lost : F32{};
        F32 total = place.read(sums);
        F32 number{};
        for (size_t knot = 0; knot < knots.count; ++knot, number += 1.0F) {
            const F32 square = series_square((position - number) + rest);
            const F32 basis = square > reach ? F32{} : quick_exponential(-square);
            const F32 coefficients = load<F32>(knots.coefficients + 4 * (knot * spline_channels + place.index));
            total = fused_multiply_add(basis, coefficients, total);
        }
        place.write(sums, total);
    });
}

double sum_squares(const Byte *row, size_t count) {
    constexpr size_t chains = 4;
    constexpr size_t width = lanes_of<F64>;
    F64 sums[chains] = {};
    size_t index = 0;
    for (; index + chains * width <= count; index += chains * width) {
        NK_UNROLL
        for (size_t chain = 0; chain < chains; ++chain) {
            const F64 values = load_f32_as_f64(row + 4 * (index + width * chain));
            sums[chain] = multiply_add(values, values, sums[chain]);
        }
    }
    // In the remainder, each vector of f32 feeds two chains.
    NK_UNROLL
    for (size_t chain = 0; chain < chains; ++chain) {
        const size_t first = index + chain / 2 * lanes;
        if (first >= count) break;
        const F32 floats = FirstBytes(4 * smaller(lanes, count - first)).read<F32>(row + 4 * first);
        const F64 values = widen_half(floats, chain % 2);
        sums[chain] = multiply_add(values, values, sums[chain]);
    }
    return sum_of_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

Moments sum_moments(const Byte *row, size_t count, float origin) {
    constexpr size_t chains = 4;
    constexpr size_t width = lanes_of<F64>;
    F64 sums[chains] = {};
    F64 squares[chains] = {};
    const auto add_to_chain = [&](size_t chain, F64 values) {
        const F64 distances = values - static_cast<double>(origin);
        sums[chain] += distances;
        squares[chain] = multiply_add(distances, distances, squares[chain]);
    };
    size_t index = 0;
    for (; index + chains * width <= count; index += chains * width) {
        NK_UNROLL
        for (size_t chain = 0; chain < chains; ++chain)
            add_to_chain(chain, load_f32_as_f64(row + 4 * (index + width * chain)));
    }
    for_vectors(count - index, [&](auto place) {
        const F32 floats = place.read(row + 4 * index, origin);
        add_to_chain(0, widen_half(floats, 0));
        add_to_chain(1, widen_half(floats, 1));
    });
    return {sum_of_lanes((sums[0] + sums[1]) + (sums[2] + sums[3])),
            sum_of_lanes((squares[0] + squares[1]) + (squares[2] + squares[3]))};
}

// An extreme factor is applied as a power of two and an ordinary number. The power comes first, so that a distance from
// the mean neither overflows nor is subnormal. The mean is subtracted as two f32, of which the first cancels exactly.
template <bool centers, nk_type_t type>
void normalize(const Byte *row, size_t count, const Standardization &standard, const Byte *weights, const Byte *biases,
               Byte *target) {
    const double factor = standard.factor;
    const float power = factor > 0x1p100 ? enlarge : factor < 0x1p-100 ? shrink : 1;
    const auto rest = static_cast<float>(factor / power);
    const auto mean = static_cast<float>((standard.origin + standard.shift) * power);
    const auto mean_low = static_cast<float>((standard.origin * power - mean) + standard.shift * power);
    const auto standardized = [=](auto place) {
        const F32 values = place.read(row);
        return (centers ? times_plus(values, power, splat<F32>(-mean)) - mean_low : values * power) * rest;
    };
    const auto weighted = [=](auto place) { return standardized(place) * read_as<type>(place, weights); };
    // Each case has a loop of its own, since two tests for every vector would be a third of its instructions.
    const auto finish = [=](const auto &scaled) {
        if (biases == nullptr)
            for_vectors(count, [=](auto place) { write_as<type>(place, target, scaled(place)); });
        else
            for_vectors(count, [=](auto place) {
                write_as<type>(place, target, scaled(place) + read_as<type>(place, biases));
            });
    };
    if (weights == nullptr)
        finish(standardized);
    else
        finish(weighted);
}

// Each lane adds only a few powers in f32 before they move to f64, so the error does not grow with the row.
double sum_powers(const Byte *row, size_t count, float base, Byte *powers) {
    constexpr size_t summed_in_f32 = 8 * lanes;
    F64 totals{};
    for (size_t first = 0; first < count; first += summed_in_f32) {
        F32 sums{};
        for_vectors(smaller(summed_in_f32, count - first), [&](auto place) {
            const F32 values = quick_exponential(place.read(row + 4 * first, -infinity) - base);
            place.write(powers + 4 * first, values);
            sums += values;
        });
        totals += widen_half(sums, 0) + widen_half(sums, 1);
    }
    return sum_of_lanes(totals);
}

void divide_powers(Byte *powers, size_t count, double total) {
    const auto inverse = static_cast<float>(total == 0 ? 0 : 1 / total);
    const auto least = static_cast<float>(total * 0x1p-126);
    for_vectors(count, [=](auto place) {
        const F32 values = place.read(powers);
        place.write(powers, in_register(values < least ? F32{} : values) * inverse);
    });
}

// A key is a logit's sign and magnitude as one signed integer, so keys compare as logits do, with -0 equal to +0. These
// two special keys are below every number's.
constexpr int32_t taken_key = INT32_MIN;
constexpr int32_t nan_key = INT32_MIN + 1; // its magnitude is the bits of a NaN, so take_best returns NaN for it

bool make_keys(const Byte *row, size_t count, Byte *keys) {
    I32 has_nan{};
    for_vectors(count, [&](auto place) {
        const F32 logits = place.read(row);
        const I32 magnitudes = as<I32>(magnitude_of(logits));
        const I32 signed_keys = logits < 0 ? -magnitudes : magnitudes;
        const I32 made = is_nan(logits) ? splat<I32>(nan_key) : signed_keys;
        const auto left = static_cast<int32_t>(count - place.index);
        store(keys + 4 * place.index, lane_numbers<I32>() < left ? made : splat<I32>(taken_key));
        has_nan |= is_nan(logits);
    });
    return any_sign(as<I8>(has_nan));
}

Candidate take_best(Byte *keys, size_t count) {
    I32 best = splat<I32>(taken_key);
    for (size_t index = 0; index < count; index += lanes) best = maximum(load<I32>(keys + 4 * index), best);
    best = across_lanes(best, [](I32 a, I32 b) { return maximum(a, b); });
    I32 first = splat<I32>(INT32_MAX);
    I32 places = lane_numbers<I32>();
    for (size_t index = 0; index < count; index += lanes, places += static_cast<int32_t>(lanes))
        first = minimum(load<I32>(keys + 4 * index) == best ? places : first, first);
    const auto index = static_cast<size_t>(across_lanes(first, [](I32 a, I32 b) { return minimum(a, b); })[0]);
    store(keys + 4 * index, taken_key);
    const int32_t key = best[0];
    return {index, key < 0 ? -as<float>(-key) : as<float>(key)};
}

template <size_t... activation>
constexpr LayerKernels make_layers(std::index_sequence<activation...>) {
    return {
        .activate = {activate<activation>...},
        .add = add<NK_TYPE_F32>,
        .multiply = multiply,
        .clamped_swiglu = clamped_swiglu,
        .add_bf16 = add<NK_TYPE_BF16>,
        .split_pairs = split_pairs,
        .add_knots = add_knots,
        .sum_squares = sum_squares,
        .sum_moments = sum_moments,
        .normalize = {normalize<false, NK_TYPE_F32>, normalize<true, NK_TYPE_F32>},
        .normalize_to_bf16 = {normalize<false, NK_TYPE_BF16>, normalize<true, NK_TYPE_BF16>},
        .sum_powers = sum_powers,
        .divide_powers = divide_powers,
        .make_keys = make_keys,
        .take_best = take_best,
    };
}

constexpr LayerKernels kernels = make_layers(std::make_index_sequence<activation_count>{});

} // namespace

extern constinit const KernelSet layer_kernels = {.needs = needed_features, .families = {.layers = &kernels}};

} // namespace nk::NK_ISA
