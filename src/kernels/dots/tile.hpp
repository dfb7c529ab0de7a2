// The main micro-kernel of the driver. An MR x NR block of sums stays in registers while one block of depth (KC) goes
// by. Here MR is `height` rows and NR is `width` vectors. Each step broadcasts one lane of every left row, and
// multiplies it by `width` vectors from the right panels:
//
//                                   panel 0    panel 1
//                                  [16 lanes] [16 lanes]   group 0     depth
//     prepared left rows           [16 lanes] [16 lanes]   group 1       |
//     depth ->                         ...        ...                    v
//     row 0  [line 0] [line 2]     [  sums  ] [  sums  ]
//     row 1  [line 1] [line 3]     [  sums  ] [  sums  ]
//
// The left lines are numbered in their order in memory. Interleaving them by row puts every operand at a constant
// offset from one pointer, and makes the rows a single stream. The Engine supplies the multiply-add, and the Reader
// turns a panel's lanes into its operands (kernels/engines/engines.hpp). A call with fewer rows than the tile's
// shape computes the whole shape anyway, and skips the stores of what is spare. So does one with fewer panels, unless
// the tile is wide enough to have narrower forms.
#pragma once

#include "contract/kernels.hpp"
#include "kernels/engines/engines.hpp"

namespace nk::NK_ISA {

// Cuts a tile's depth into stints, for kernels whose narrow sums would overflow over the whole of it. A stint covers
// `lines` lines of each left row and `groups` groups of each panel, and starts from the stored sums of the one before.
template <size_t height, size_t lines, size_t groups, size_t group_size, class Multiply>
NK_INLINE void in_stints(const Tile &tile, const Multiply &multiply) {
    Tile stint = tile;
    for (size_t remaining = tile.groups;; remaining -= groups) {
        stint.groups = smaller(remaining, groups);
        stint.offsets = remaining <= groups ? tile.offsets : nullptr;
        multiply(stint);
        if (remaining <= groups) return;
        stint.left += lines * height * line_bytes;
        stint.right += groups * group_size;
        stint.start = stint.sums;
        stint.start_stride = stint.sums_stride;
        stint.upcoming += stint.upcoming_step * groups / 16;
    }
}

// The micro-kernel for `height` rows by `width` vectors. It covers a wider strip in several passes.
template <class Engine, class Reader, size_t height, size_t width>
class TileLoop {
  public:
    static void multiply(const Tile &tile) { multiply_rest(tile, 0); }

    // Multiplies the strip from vector `first` on.
    [[gnu::noinline]] static void multiply_rest(const Tile &tile, size_t first) {
        assert(tile.rows != 0 && tile.rows <= height && tile.panels != 0 && tile.panels <= max_strip_panels);
        for (; first < tile.panels * panel_vectors; first += width) {
            if constexpr (has_wide_tiles<Engine, Reader> && height > 2 && width > panel_vectors)
                if (first + width > tile.panels * panel_vectors)
                    return TileLoop<Engine, Reader, height, width - panel_vectors>::multiply_rest(tile, first);
            if constexpr (Engine::stint_lines == 0)
                multiply_from(tile, first);
            else
                in_stints<height, Engine::stint_lines, Engine::stint_lines * line_steps / Reader::steps, group_size>(
                    tile, [&](const Tile &stint) { multiply_from(stint, first); });
        }
    }

  private:
    using Sum = typename Engine::Sum;

    static constexpr size_t panel_vectors = panel_lanes / Engine::results;
    static constexpr size_t panels = larger(1, width / panel_vectors);
    static constexpr size_t vector_size = Engine::results * Reader::lane_size;
    static constexpr size_t group_size = panel_lanes * Reader::lane_size;
    static constexpr size_t line_steps = line_bytes / Engine::step_bytes;
    // A round is one iteration of the inner loop, about four steps. That spaces branches and prefetches widely enough
    // for the CPU's front end. Eight steps overflow its micro-op cache when two threads share a core.
    static constexpr size_t round_groups = larger(1, 4 / Reader::steps);
    // A unit is the least depth that is both whole lines of a left row and whole groups of a panel.
    static constexpr size_t unit_groups = larger(1, line_steps / Reader::steps);
    static constexpr size_t unit_lines = unit_groups * Reader::steps / line_steps;

    // Both operands stream from the second-level cache. Each step prefetches its share of them into the first: the
    // right panels eight lines ahead, and the next line of each left row, which starts at `ahead`.
    NK_INLINE static void fetch_near(const Byte *(&right)[panels], const Byte *ahead, size_t step) {
        constexpr size_t distance = 8 * line_bytes;
        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector) {
            const size_t at = step / Reader::steps * group_size + vector % panel_vectors * vector_size;
            if (step % Reader::steps == 0 && at % line_bytes == 0)
                __builtin_prefetch(right[vector / panel_vectors] + at + distance);
        }
        if (vector_bytes == line_bytes && step * height % line_steps < height)
            __builtin_prefetch(ahead + step * height / line_steps * line_bytes);
    }

    template <size_t groups>
    NK_INLINE static void add_groups(Sum (&sums)[height][width], const Byte *&left, const Byte *(&right)[panels],
                                     const Byte *&ahead) {
        add_steps<Engine, groups * Reader::steps>(
            sums,
            [&](size_t step) __attribute__((always_inline)) {
                return left + step / line_steps * height * line_bytes + step % line_steps * Engine::step_bytes;
            },
            [&](size_t step, size_t vector) __attribute__((always_inline)) {
                return Reader::operand(right[vector / panel_vectors] + step / Reader::steps * group_size +
                                           vector % panel_vectors * vector_size,
                                       step % Reader::steps);
            },
            [&](size_t step) __attribute__((always_inline)) {
                if (groups == round_groups && height > 2) fetch_near(right, ahead, step);
            });
        left += groups * Reader::steps * Engine::step_bytes;
        ahead += groups * Reader::steps * Engine::step_bytes * height;
        NK_UNROLL
        for (const Byte *&panel : right) panel += groups * group_size;
    }

    // Prefetches some lines of each panel of the upcoming strip.
    NK_INLINE static void fetch(uintptr_t upcoming, size_t stride, size_t first_line, size_t end_line) {
        NK_UNROLL
        for (size_t line = first_line; line < end_line; ++line) {
            NK_UNROLL
            for (size_t panel = 0; panel < panels; ++panel) prefetch(upcoming + panel * stride + line * line_bytes);
        }
    }

    // Adds the tile's whole depth to the sums of the columns from vector `first` of the strip on.
    NK_INLINE static void add_depth(Sum (&sums)[height][width], const Tile &tile, size_t first) {
        const size_t first_panel = first / panel_vectors;
        const Byte *right[panels];
        NK_UNROLL
        for (size_t panel = 0; panel < panels; ++panel)
            right[panel] = tile.right + smaller(first_panel + panel, tile.panels - 1) * tile.panel_stride +
                           first % panel_vectors * vector_size;
        const size_t stride = tile.upcoming_stride;
        const size_t advance = divide_up(tile.upcoming_step * round_groups, 16);
        uintptr_t upcoming = reinterpret_cast<uintptr_t>(tile.upcoming) + first_panel * stride;

        // The running sums of the next tile follow this one's in memory, and have left the cache since the previous
        // block of depth, so each unit prefetches a line of them. Without running sums, any harmless address will do.
        uintptr_t next_sums = tile.start != nullptr ? reinterpret_cast<uintptr_t>(tile.start) +
                                                          height * static_cast<size_t>(tile.start_stride)
                                                    : reinterpret_cast<uintptr_t>(tile.left);

        const Byte *left = tile.left;
        const Byte *ahead = left + height * line_bytes;
        for (size_t units = tile.groups / unit_groups; units != 0; --units) {
            const Byte *const end = opaque(left + unit_lines * line_bytes);
            prefetch(next_sums);
            next_sums += line_bytes;
#pragma GCC unroll 1
            while (left != end) {
                fetch(upcoming, stride, 0, 1);
                if (advance > line_bytes) fetch(upcoming, stride, 1, round_groups * group_size / line_bytes);
                upcoming += advance;
                add_groups<round_groups>(sums, left, right, ahead);
            }
            left += unit_lines * (height - 1) * line_bytes;
        }
#pragma GCC unroll 1
        for (size_t groups = tile.groups % unit_groups; groups != 0; --groups) add_groups<1>(sums, left, right, ahead);
    }

    NK_INLINE static void multiply_from(const Tile &tile, size_t first) {
        const size_t rows = tile.rows;
        const size_t present = tile.panels * panel_vectors - first;
        const auto exists = [&](size_t row, size_t vector) {
            return (row == 0 || row < rows) &&
                   (vector < panel_vectors || vector / panel_vectors * panel_vectors < present);
        };
        const auto add_start = [&](Sum(&sums)[height][width]) __attribute__((always_inline)) {
            const Byte *source = tile.start + first * sizeof(Sum);
            NK_UNROLL
            for (size_t row = 0; row < height; ++row) {
                NK_UNROLL
                for (size_t vector = 0; vector < width; ++vector) {
                    const Sum start = load<Sum>(source + (exists(0, vector) ? vector : 0) * sizeof(Sum));
                    if constexpr (Engine::stint_lines == 0)
                        sums[row][vector] = start;
                    else
                        sums[row][vector] += start;
                }
                if (row + 1 < rows) source += tile.start_stride;
            }
        };
        Sum sums[height][width] = {};
        if (Engine::stint_lines == 0 && tile.start != nullptr) add_start(sums);
        // Prefetch the lines that the sums go to. Stores that miss every cache would stall the code after the tile.
        for (size_t row = 0; row < rows && tile.start != tile.sums; ++row) {
            NK_UNROLL
            for (size_t at = 0; at < width * sizeof(Sum); at += line_bytes)
                __builtin_prefetch(tile.sums + first * sizeof(Sum) + offset(row, tile.sums_stride) + at, 0, 2);
        }
        add_depth(sums, tile, first);
        if constexpr (Engine::stint_lines != 0) {
            NK_UNROLL
            for (size_t index = 0; index < height * width; ++index)
                sums[index / width][index % width] = Engine::widen(sums[index / width][index % width]);
            if (tile.start != nullptr) add_start(sums);
        }

        Byte *const target = tile.sums + first * sizeof(Sum);
        const ptrdiff_t stride = tile.sums_stride;
        [[maybe_unused]] Sum offsets[width] = {};
        if constexpr (std::is_same_v<Sum, U32>) {
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector)
                if (tile.offsets != nullptr && exists(0, vector))
                    offsets[vector] = load<Sum>(tile.offsets + (first + vector) * sizeof(Sum));
        }
        NK_UNROLL
        for (size_t row = 0; row < height; ++row) {
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector) {
                if constexpr (std::is_same_v<Sum, U32>) sums[row][vector] += offsets[vector];
                if (exists(row, vector)) store(target + offset(row, stride) + vector * sizeof(Sum), sums[row][vector]);
            }
        }
    }
};

// The vectors across a tile of `height` rows. Tiles of one or two rows are wider: eight independent sums hide the
// latency of the multiply-add, and reading more panels at once hides more of the latency of memory.
template <class Engine, class Reader>
consteval size_t tile_width(size_t height) {
    // A lookup engine's left operand is a whole line, so each load of one should serve as many panels as possible.
    if (Engine::step_bytes == line_bytes) return max_strip_panels;
    if (has_wide_tiles<Engine, Reader> && height > 2) return wide_tile_vectors;
    const size_t sums = vector_registers / 2 / (sizeof(typename Engine::Sum) / vector_bytes);
    // Decoding eight vectors at once would spill registers. With 16-byte vectors that happens for 8-bit elements. With
    // 32-byte vectors it happens for smaller elements, and for 8-bit ones that are decoded to floats.
    const bool is_narrow =
        Reader::steps >= 4 || (Reader::steps > 1 && Reader::steps * Engine::depth >= vector_bytes / 4);
    const bool is_crowded = is_narrow && vector_bytes < 64;
    const size_t widest = smaller(is_crowded ? 4 : 8, max_strip_columns / Engine::results);
    return height >= smaller(3, Engine::tallest) ? 2 : smaller(sums / height, widest);
}

// Compiles the micro-kernel for each height up to `tallest`.
template <class Engine, class Reader, size_t tallest, size_t height = 1>
constexpr TileSet make_tiles() {
    constexpr size_t taller = height < 4 ? 2 * height : height < 8 ? height + 2 : height + 4; // 1, 2, 4, 6, 8, 12
    TileSet set{.by_rows = {}, .rows = height, .columns = tile_width<Engine, Reader>(height) * Engine::results};
    if constexpr (height < tallest) set = make_tiles<Engine, Reader, tallest, taller>();
    for (size_t rows = 1; rows <= height; ++rows)
        set.by_rows[rows] = {TileLoop<Engine, Reader, height, tile_width<Engine, Reader>(height)>::multiply, height};
    return set;
}

// The micro-kernels for panels that are in the engine's own format.
template <class Engine>
constexpr TileSet make_decoded_tiles() {
    using Reader = Decoded<Engine>;
    return make_tiles<Engine, Reader, (has_wide_tiles<Engine, Reader> ? wide_tile_rows : Engine::tallest)>();
}

} // namespace nk::NK_ISA
