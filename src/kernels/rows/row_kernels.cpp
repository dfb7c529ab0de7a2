// The kernels on plain rows. See contract/rows.hpp.
#include "contract/kernels.hpp"
#include "contract/rows.hpp"
#include "kernels/codecs/elements.hpp"
#include "kernels/math/exponential.hpp"
#include "kernels/sort/keys.hpp"

namespace nk::NK_ISA {
namespace {

float largest(const Byte *row, size_t count) {
    F32 best = splat<F32>(-infinity);
    I32 has_nan{};
    for_vectors(count, [&](auto place) {
        const F32 values = place.read(row, -infinity);
        best = maximum(values, best);
        has_nan |= is_nan(values);
    });
    return any_sign(as<I8>(has_nan)) ? as<float>(f32_nan) : largest_lane(best);
}

// As integers, magnitudes keep their order and NaN is above them all.
float largest_magnitude(const Byte *row, size_t count) {
    I32 best{};
    for_vectors(count, [&](auto place) { best = maximum(as<I32>(magnitude_of(place.read(row))), best); });
    return as<float>(largest_lane(best));
}

float sum(const Byte *row, size_t count) {
    F32 sums{};
    for_vectors(count, [&](auto place) { sums += place.read(row); });
    return sum_of_lanes(sums);
}

void multiply(const Byte *row, size_t count, float factor, Byte *target) {
    for_vectors(count, [&](auto place) { place.write(target, place.read(row) * factor); });
}

void divide(const Byte *row, size_t count, float divisor, Byte *target) {
    for_vectors(count, [&](auto place) { place.write(target, place.read(row) / divisor); });
}

// Multiplies by the reciprocal, and refines that by one Newton step. Adding zero turns -0 into +0, since in attention
// the sign of a zero could depend on masked keys.
void divide_quickly(const Byte *row, size_t count, float divisor, Byte *target) {
    const F32 reciprocal = splat<F32>(1 / divisor);
    for_vectors(count, [&](auto place) {
        const F32 values = place.read(row);
        const F32 quotients = values * reciprocal;
        const F32 refined =
            fused_multiply_add(subtract_product(quotients, splat<F32>(divisor), values), reciprocal, quotients);
        place.write(target, (is_nan(refined) ? quotients : refined) + 0.0F);
    });
}

void add_multiple(const Byte *row, size_t count, float factor, Byte *target) {
    for_vectors(count, [&](auto place) {
        place.write(target, fused_multiply_add(place.read(row), splat<F32>(factor), place.read(target)));
    });
}

float exponentiate(const Byte *row, size_t count, float base, Byte *target) {
    F32 sums{};
    for_vectors(count, [&](auto place) {
        const F32 values = place.read(row, -infinity);
        const F32 powers = values == -infinity ? F32{} : quick_exponential(minimum(splat<F32>(89), values - base));
        place.write(target, powers);
        sums += powers;
    });
    return sum_of_lanes(sums);
}

void mask(Byte *row, size_t count, float scale, const Byte *entries, float hidden) {
    for_vectors(count, [&](auto place) {
        const F32 given = place.read(entries);
        const F32 scaled = place.read(row) * scale;
        place.write(row, given == hidden ? splat<F32>(-infinity) : hidden == 0 ? scaled : scaled + given);
    });
}

bool find_shown(const Byte *entries, size_t count, float hidden, uint16_t *shown) {
    I32 has_others{};
    for (size_t word = 0; word < count; ++word) {
        uint32_t bits = 0;
        NK_UNROLL
        for (size_t lane = 0; lane < 16; lane += lanes) {
            const auto values = load<F32>(entries + 4 * (16 * word + lane));
            bits |= bits_unless_at_least(values != hidden, I32{}) << lane;
            has_others |= (values != hidden) & (values != 0);
        }
        shown[word] = static_cast<uint16_t>(bits);
    }
    return any_sign(as<I8>(has_others));
}

void add_to_tile(const TileValues &given, const Byte *addends) {
    const TileValues tile = given; // a copy that the stores cannot alias
    for (size_t at = 0; at < tile.columns * sizeof(float); at += vector_bytes) {
        const auto addend = load<F32>(addends + at);
        Byte *values = tile.data + at;
        for (size_t row = 0; row < tile.rows; ++row, values += tile.stride) store(values, load<F32>(values) + addend);
    }
}

template <nk_type_t type>
void store_tile(const TileValues &given, const RowTargets &given_targets) {
    const TileValues tile = given;
    const RowTargets targets = given_targets;
    for (size_t row = 0; row < tile.rows; ++row) {
        Byte *const target =
            targets.data +
            offset(targets.rows != nullptr ? static_cast<size_t>(targets.rows[row]) : row, targets.stride);
        for (size_t index = 0; index < tile.columns; index += lanes) {
            F32 values = load<F32>(tile.data + offset(row, tile.stride) + index * sizeof(float));
            if (targets.accumulates) values += Codec<type>::read(target, index);
            if constexpr (type == NK_TYPE_F32)
                store(target + index * sizeof(float), values);
            else
                Codec<type>::write(target, index, values);
        }
    }
}

constexpr RowKernels make_kernels() {
    RowKernels made{
        .largest = largest,
        .largest_magnitude = largest_magnitude,
        .sum = sum,
        .multiply = multiply,
        .divide = divide,
        .divide_quickly = divide_quickly,
        .add_multiple = add_multiple,
        .exponentiate = exponentiate,
        .mask = mask,
        .find_shown = find_shown,
        .add_to_tile = add_to_tile,
        .store_tile = {},
        .sort = &sort_kernels,
    };
    made.store_tile[NK_TYPE_F32] = store_tile<NK_TYPE_F32>;
    made.store_tile[NK_TYPE_BF16] = store_tile<NK_TYPE_BF16>;
    made.store_tile[NK_TYPE_F16] = store_tile<NK_TYPE_F16>;
    return made;
}

constexpr RowKernels kernels = make_kernels();

} // namespace

extern constinit const KernelSet row_kernels = {.needs = needed_features, .families = {.rows = &kernels}};

} // namespace nk::NK_ISA
