// Upper bounds on dot products at the speed of the int8 engine, for search to screen with.
//
// Each row x is written as step X + e, where X is bytes and e is the rounding error. The Cauchy-Schwarz inequality
// gives
//
//     a . b  <=  step_a step_b A . B  +  |step_a A| |e_b|  +  |e_a| |b|
//
// The errors are measured rather than assumed, so the bound is as tight as the rows allow. It holds for rows whose
// squared norms are safe in f32.
#pragma once

#include "kernels/dots/product.hpp"
#include "kernels/search/byte_rounding.hpp"

namespace nk::NK_ISA {

using BoundEngine = std::conditional_t<has.like_signs, LikeBytesEngine<I8>, Int8Engine<false>>;

// The micro-kernel for CPUs without a quad instruction, `height` rows by two vectors. It sums each line of depth in two
// int16 halves (see byte_rounding.hpp), and then widens them into totals in memory.
template <size_t height>
class HalvesTile {
  public:
    static void multiply(const Tile &given) {
        const Tile tile = given; // a copy that no store can change
        for (size_t first = 0; first < tile.panels * panel_vectors; first += 2) multiply_from(tile, first);
    }

  private:
    static constexpr size_t panel_vectors = panel_lanes / lanes;

    struct Engine : IntegerEngine<I8> {
        NK_INLINE static void step(U32 &sums, I8 left, I8 right) {
            sums = multiply_add_short_pairs(as<U8>(right), left, sums);
        }
    };

    NK_INLINE static void fetch(uintptr_t upcoming, size_t stride, size_t first_line, size_t end_line) {
        NK_UNROLL
        for (size_t line = first_line; line < end_line; ++line) {
            prefetch(upcoming + line * line_bytes);
            if (panel_vectors == 1) prefetch(upcoming + stride + line * line_bytes);
        }
    }

    NK_INLINE static void multiply_from(const Tile &tile, size_t first) {
        const Byte *right[2];
        NK_UNROLL
        for (size_t vector = 0; vector < 2; ++vector)
            right[vector] = tile.right +
                            smaller((first + vector) / panel_vectors, tile.panels - 1) * tile.panel_stride +
                            (first + vector) % panel_vectors * vector_bytes;
        const auto total_at = [](Byte *totals, size_t index) {
            return totals + index / 2 * 4 * max_strip_columns + index % 2 * vector_bytes;
        };
        NK_UNROLL
        for (size_t index = 0; index < 2 * height; ++index)
            store(total_at(tile.sums + first * vector_bytes, index), U32{});
        const size_t advance = divide_up(tile.upcoming_step * round_quads, 16);
        uintptr_t upcoming = reinterpret_cast<uintptr_t>(tile.upcoming) + first / panel_vectors * tile.upcoming_stride;
        const Byte *corrections =
            tile.left + (divide_up(tile.groups, line_quads) * line_bytes + sizeof(RoundedRow)) * height;
        for (size_t quad = 0; quad < tile.groups; quad += line_quads, corrections += 4 * height) {
            U32 sums[height][2];
            NK_UNROLL
            for (size_t index = 0; index < 2 * height; ++index)
                sums[index / 2][index % 2] = load_repeated<4>(corrections + index / 2 * 4);
            const Byte *left = tile.left + 4 * quad * height;
            const Byte *ahead = left + height * line_bytes;
            const Byte *const end = opaque(left + 4 * smaller(line_quads, tile.groups - quad));
#pragma GCC unroll 1
            for (; left != end; left += 4 * round_quads, ahead += 4 * round_quads * height, upcoming += advance) {
                fetch(upcoming, tile.upcoming_stride, 0, 1);
                if (advance > line_bytes) fetch(upcoming, tile.upcoming_stride, 1, round_quads);
                add_steps<Engine, round_quads>(
                    sums, [&](size_t step) __attribute__((always_inline)) { return left + 4 * step; },
                    [&](size_t step, size_t vector)
                        __attribute__((always_inline)) { return load<I8>(right[vector] + step * line_bytes); },
                    [&](size_t step) __attribute__((always_inline)) {
                        if (step < height / round_quads) __builtin_prefetch(ahead + step * line_bytes);
                    });
                NK_UNROLL
                for (const Byte *&panel : right) panel += round_quads * line_bytes;
            }
            Byte *const totals = opaque(tile.sums + first * vector_bytes);
            NK_UNROLL
            for (size_t index = 0; index < 2 * height; ++index)
                store(total_at(totals, index),
                      load<U32>(total_at(totals, index)) + ShortEngine::widen(sums[index / 2][index % 2]));
        }
    }
};

// HalvesTile is compiled for only three heights, since bounds are used only when there are many left rows.
template <bool in_halves>
constexpr TileSet make_bound_tiles() {
    constexpr size_t tallest = BoundEngine::tallest;
    if constexpr (in_halves) {
        constexpr size_t third = tallest / 3;
        constexpr TileSet::Entry entries[] = {{HalvesTile<third>::multiply, third},
                                              {HalvesTile<2 * third>::multiply, 2 * third},
                                              {HalvesTile<tallest>::multiply, tallest}};
        TileSet set{.by_rows = {}, .rows = tallest, .columns = 2 * lanes};
        for (size_t rows = 1; rows <= tallest; ++rows) set.by_rows[rows] = entries[(rows - 1) / third];
        return set;
    } else
        return make_decoded_tiles<BoundEngine>();
}

// Multiplies the bytes, and then applies the inequality above to turn each integer sum into an f32 bound.
template <bool in_halves>
void multiply_bounds(const Tile &given) {
    static constexpr TileSet tiles = make_bound_tiles<in_halves>();
    const Tile tile = given; // a copy that no store can change
    alignas(line_bytes) Byte sums[BoundEngine::tallest][4 * max_strip_columns];
    Tile integers = tile;
    integers.start = nullptr;
    integers.sums = sums[0];
    integers.sums_stride = sizeof sums[0];
    tiles.entry(tile.rows).multiply(integers);

    const Byte *rows = tile.left + divide_up(tile.groups, line_quads) * tiles.entry(tile.rows).height * line_bytes;
    for (size_t at = 0; at < tile.panels * line_bytes; at += vector_bytes) {
        const Byte *record =
            tile.right + at / line_bytes * tile.panel_stride + tile.groups * line_bytes + at % line_bytes;
        const F32 steps = load<F32>(record + offsetof(RoundedPanel, steps));
        const F32 lengths = load<F32>(record + offsetof(RoundedPanel, lengths));
        const F32 errors = load<F32>(record + offsetof(RoundedPanel, errors));
        for (size_t row = 0; row < tile.rows; ++row) {
            const auto left = load<RoundedRow>(rows + row * sizeof(RoundedRow));
            F32 bound = convert<F32>(as<I32>(load<U32>(sums[row] + at) + (in_halves ? 0 : left.correction)));
            bound = fused_multiply_add(errors, splat<F32>(left.length), bound);
            bound = fused_multiply_add(lengths, splat<F32>(left.error), bound) * (steps * left.step);
            if (tile.start != nullptr) bound += load<F32>(tile.start + offset(row, tile.start_stride) + at);
            store(tile.sums + offset(row, tile.sums_stride) + at, bound);
        }
    }
}

template <nk_type_t right, bool in_halves = sums_in_halves>
constexpr ProductKernel make_bound_product() {
    using Right = RoundedRight<right>;
    ProductKernel kernel =
        describe_product<F32Engine, NK_TYPE_F32, right, RoundedLeft<Right::shift>>(NK_TYPE_F32, bounds_flag);
    kernel.engine = BoundEngine::name;
    kernel.staged = make_bound_tiles<in_halves>();
    for (TileSet::Entry &entry : kernel.staged.by_rows) entry.multiply = multiply_bounds<in_halves>;
    kernel.stage = Right::stage;
    kernel.staged_from = 0;
    kernel.stage_group_bytes = line_bytes / Right::quad_groups;
    kernel.stage_extra_bytes = (round_quads - 1) * line_bytes + sizeof(RoundedPanel);
    return kernel;
}

} // namespace nk::NK_ISA
