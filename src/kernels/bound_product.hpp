// Upper bounds on dot products at the speed of the int8 engine, for search to screen with.
//
// In each block of depth, a row x is rounded to step X + e, where X is bytes. By the inequality of Cauchy and Schwarz,
//
//     a . b  <=  step_a step_b A . B  +  |step_a A| |e_b|  +  |e_a| |b|
//
// The errors are measured rather than assumed, so the bound holds for any finite rows and is as tight as they allow.
#pragma once

#include "kernels/lanes.hpp"
#include "kernels/product.hpp"

namespace nk::NK_ISA {

using BoundEngine = std::conditional_t<has.like_signs, LikeBytesEngine<I8>, Int8Engine<false>>;

// Rounds the values of each lane to multiples of one step. Lengths and errors count in steps.
struct Rounding {
    F32 inverse;
    F32 squares = {};
    F32 errors = splat<F32>(0x1p-60F); // more than what underflows, and enough for square_root

    // For magnitudes of up to `largest` to become at most `limit`. The product of two steps is never subnormal.
    NK_INLINE static F32 inverse_step(F32 largest, float limit) {
        return (limit - 0.01F) / maximum(largest, splat<F32>(0x1p-56F));
    }

    // Returns the rounded values plus `shift`, which must not be negative, in the low bits of a constant.
    template <int shift>
    NK_INLINE U32 add(F32 values) {
        const F32 lifted = fused_multiply_add(values, inverse, splat<F32>(lift + shift));
        const F32 rounded = lifted - (lift + shift);
        const F32 error = subtract_product(values, inverse, rounded);
        squares = fused_multiply_add(rounded, rounded, squares);
        errors = fused_multiply_add(error, error, errors);
        return as<U32>(lifted);
    }

    // The margin covers the roundings of two sums of 2^16 squares.
    NK_INLINE F32 error() const { return square_root(errors) * (1 + 0x1p-7F); }

    static constexpr float lift = 0x1.8p23F; // its last place is 1
};

// These follow the lines of a tile's rows, one for each.
struct RoundedRow {
    float step;
    float length;
    float error;
    int32_t correction; // takes the shift of the right bytes back out
};

// These follow the groups of a staged panel.
struct RoundedPanel {
    float steps[panel_lanes];
    float lengths[panel_lanes]; // before rounding
    float errors[panel_lanes];
};

template <int right_shift>
struct RoundedLeft {
    // A unit is a line of bytes, with room for a record in case it is the only one.
    static constexpr size_t unit = line_bytes;
    static constexpr size_t unit_bytes = line_bytes + sizeof(RoundedRow);

    // See ProductKernel::prepare.
    static void prepare(const Byte *source, ptrdiff_t stride, size_t rows, size_t height, size_t depth, Byte *lines) {
        constexpr float limit = has.int8_quads ? 127 : 64; // two products with 255 must fit an int16
        Byte *const records = lines + divide_up(depth, line_bytes) * height * line_bytes;
        for (size_t row = 0; row < rows; ++row) {
            const Byte *values = source + offset(row, stride);
            F32 largest{};
            for_vectors(depth, [&](auto place) { largest = maximum(largest, magnitude_of(place.read(values))); });
            Rounding rounding{Rounding::inverse_step(splat<F32>(largest_lane(largest)), limit)};
            U32 sums{};
            for_vectors(depth, [&](auto place) {
                const U32 integers = rounding.add<0>(place.read(values)) - as<uint32_t>(Rounding::lift);
                sums += integers;
                store_narrowed<uint8_t>(lines + (place.index / line_bytes * height + row) * line_bytes +
                                            place.index % line_bytes,
                                        integers);
            });
            rounding.errors = splat<F32>(sum_of_lanes(rounding.errors));
            store(records + row * sizeof(RoundedRow),
                  RoundedRow{1 / rounding.inverse[0], square_root(splat<F32>(sum_of_lanes(rounding.squares)))[0],
                             rounding.error()[0],
                             static_cast<int32_t>(sum_of_lanes(sums) * static_cast<uint32_t>(-right_shift))});
        }
    }
};

template <nk_type_t type>
struct RoundedRight {
    static constexpr size_t steps = lane_elements<type>;
    static constexpr size_t quad_groups = 4 / steps;
    static constexpr int to_unsigned = type == NK_TYPE_U8 ? 0 : 128;
    static constexpr int shift = has.like_signs ? to_unsigned - 128 : to_unsigned;

    // Calls visit(quad, values) for each four elements of the rows in one vector of lanes.
    template <class Visit>
    NK_INLINE static void for_quads(const Byte *first_lanes, size_t groups, const Visit &visit) {
        const auto read = [&](size_t quad, size_t present) __attribute__((always_inline)) {
            F32 values[4] = {};
            NK_UNROLL
            for (size_t index = 0; index < 4; ++index)
                if (index / steps < present)
                    values[index] = Codec<type>::value(
                        first_lanes + (quad * quad_groups + index / steps) * group_bytes(type), index % steps);
            visit(quad, values);
        };
        for (size_t quad = 0; quad < groups / quad_groups; ++quad) read(quad, quad_groups);
        if (groups % quad_groups != 0) read(groups / quad_groups, groups % quad_groups);
    }

    NK_INLINE static F32 inverse_step(const Byte *first_lanes, size_t groups) {
        if (type == NK_TYPE_I8 || type == NK_TYPE_U8) return splat<F32>(1);
        F32 largest{};
        for_quads(
            first_lanes, groups, [&](size_t, const F32(&values)[4]) __attribute__((always_inline)) {
                const auto pair = [&](size_t at) {
                    return maximum(magnitude_of(values[at]), magnitude_of(values[at + 1]));
                };
                largest = maximum(largest, maximum(pair(0), pair(2)));
            });
        return Rounding::inverse_step(largest, 127);
    }

    // See ProductKernel::stage.
    static size_t stage(const Byte *panel, size_t groups, Byte *decoded) {
        const size_t quads = divide_up(groups, quad_groups);
        for (size_t lane = 0; lane < panel_lanes; lane += lanes) {
            const Byte *first_lanes = panel + lane * lane_bytes(type);
            Rounding rounding{inverse_step(first_lanes, groups)};
            for_quads(
                first_lanes, groups, [&](size_t quad, const F32(&values)[4]) __attribute__((always_inline)) {
                    U32 bytes = splat<U32>(0U - as<uint32_t>(Rounding::lift) * 0x01010101);
                    NK_UNROLL
                    for (int index = 0; index < 4; ++index)
                        bytes += rounding.add<to_unsigned>(values[index]) << 8 * index;
                    store(decoded + quad * line_bytes + 4 * lane, has.like_signs ? bytes ^ 0x80808080 : bytes);
                });
            Byte *const record = decoded + quads * line_bytes + 4 * lane;
            store(record + offsetof(RoundedPanel, steps), 1 / rounding.inverse);
            store(record + offsetof(RoundedPanel, lengths), square_root(rounding.squares) + rounding.error());
            store(record + offsetof(RoundedPanel, errors), rounding.error());
        }
        return quads;
    }
};

inline void multiply_bounds(const Tile &given) {
    static constexpr TileSet tiles = make_tiles<BoundEngine, Decoded<BoundEngine>, BoundEngine::tallest>();
    const Tile tile = given; // a copy that no store can change
    alignas(line_bytes) Byte sums[BoundEngine::tallest][4 * max_strip_columns];
    Tile integers = tile;
    integers.start = nullptr;
    integers.sums = sums[0];
    integers.sums_stride = sizeof sums[0];
    tiles.entry(tile.rows).multiply(integers);

    const Byte *rows = tile.left + divide_up(4 * tile.groups, line_bytes) * tiles.entry(tile.rows).height * line_bytes;
    for (size_t at = 0; at < tile.panels * line_bytes; at += vector_bytes) {
        const Byte *record =
            tile.right + at / line_bytes * tile.panel_stride + tile.groups * line_bytes + at % line_bytes;
        const F32 steps = load<F32>(record + offsetof(RoundedPanel, steps));
        const F32 lengths = load<F32>(record + offsetof(RoundedPanel, lengths));
        const F32 errors = load<F32>(record + offsetof(RoundedPanel, errors));
        for (size_t row = 0; row < tile.rows; ++row) {
            const auto left = load<RoundedRow>(rows + row * sizeof(RoundedRow));
            F32 bound = convert<F32>(as<I32>(load<U32>(sums[row] + at) + static_cast<uint32_t>(left.correction)));
            bound = fused_multiply_add(errors, splat<F32>(left.length), bound);
            bound = fused_multiply_add(lengths, splat<F32>(left.error), bound) * (steps * left.step);
            if (tile.start != nullptr) bound += load<F32>(tile.start + offset(row, tile.start_stride) + at);
            store(tile.sums + offset(row, tile.sums_stride) + at, bound);
        }
    }
}

template <nk_type_t right>
constexpr ProductKernel make_bound_product() {
    using Right = RoundedRight<right>;
    ProductKernel kernel =
        describe_product<F32Engine, NK_TYPE_F32, right, RoundedLeft<Right::shift>>(NK_TYPE_F32, bounds_flag);
    kernel.engine = BoundEngine::name;
    add_staging<BoundEngine>(kernel, Right::stage, 1, 0);
    for (TileSet::Entry &entry : kernel.staged.by_rows) entry.multiply = multiply_bounds;
    kernel.stage_group_bytes = line_bytes / Right::quad_groups;
    kernel.stage_extra_bytes = sizeof(RoundedPanel);
    return kernel;
}

} // namespace nk::NK_ISA
