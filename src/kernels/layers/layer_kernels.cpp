// The kernels of the layer operations. See contract/layers.hpp.
#include "contract/kernels.hpp"
#include "contract/layers.hpp"
#include "kernels/codecs/ieee.hpp"
#include "kernels/layers/activations.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_activation_t activation>
void activate(const Byte *row, size_t count, Byte *target) {
    for_vectors(count, [=](auto place) { place.write(target, activated<activation>(place.read(row))); });
}

void multiply(const Byte *first, const Byte *second, size_t count, Byte *target) {
    for_vectors(count, [=](auto place) { place.write(target, place.read(first) * place.read(second)); });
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

// An extreme factor is applied as a power of two and an ordinary number.
void normalize(const Byte *row, size_t count, double factor, const Byte *weights, Byte *target) {
    const float power = factor > 0x1p100 ? enlarge : factor < 0x1p-100 ? shrink : 1;
    const auto rest = static_cast<float>(factor / power);
    for_vectors(count, [=](auto place) {
        const F32 values = place.read(row) * power * rest;
        place.write(target, weights != nullptr ? values * place.read(weights) : values);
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
        .multiply = multiply,
        .add_knots = add_knots,
        .sum_squares = sum_squares,
        .normalize = normalize,
        .make_keys = make_keys,
        .take_best = take_best,
    };
}

constexpr LayerKernels kernels = make_layers(std::make_index_sequence<activation_count>{});

} // namespace

extern constinit const KernelSet layer_kernels = {.needs = needed_features, .families = {.layers = &kernels}};

} // namespace nk::NK_ISA
