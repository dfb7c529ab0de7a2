// The micro-kernels of attention's two products, QK (`score`) and PV (`add_values`). As in dots/tile.hpp, `height` rows
// by `width` vectors of sums stay in registers. The difference is that the panels lie in KV blocks of 16 tokens, which
// may be anywhere in memory:
//
//     QK        block 0    block 1          PV          channels ->
//               [16 keys]  [16 keys]                    [panel] [panel]   block 0
//                   | channels                          [panel] [panel]   block 1
//                   v                                       | tokens
//     queries   [scores ]  [scores ]        weights     [  results    ]
//
// QK takes one panel from each of a few blocks, and sums over the channels. PV takes a few panels from every block, and
// sums over the tokens. Both read their left operand in slots of 16 elements (contract/attention.hpp).
#pragma once

#include "contract/attention.hpp"
#include "kernels/engines/engines.hpp"

namespace nk::NK_ISA {

// Both micro-kernels for `height` rows by `width` vectors. A step's rows may take several `passes` over the same
// panels, each from its own `first_row`.
template <class Engine, class Reader, size_t height, size_t width, size_t passes = 1>
class AttentionTile {
  public:
    static constexpr size_t panel_vectors = panel_lanes / lanes;

    // QK: writes the scaled scores of `width` vectors of keys, from vector `first` of the tile on.
    NK_INLINE static void score(const AttentionStep &step, size_t first, size_t first_row = 0) {
        const Byte *keys[panels];
        NK_UNROLL
        for (size_t panel = 0; panel < panels; ++panel)
            keys[panel] = step.blocks[first / panel_vectors + panel] + first % panel_vectors * vector_size;
        F32 sums[height][width] = {};
        Fetcher fetcher(*step.fetch);
        const Byte *left = step.queries + first_row * line_bytes;
        size_t at = 0;
        const auto right = [&](size_t panel) { return keys[panel] + at; };
        for (size_t slots = step.key_groups / slot_groups; slots != 0; --slots, left += slot_stride)
            add_slot(sums, left, right, at, 8 * line_bytes, fetcher);
#pragma GCC unroll 1
        for (size_t groups = step.key_groups % slot_groups; groups != 0; --groups)
            add_groups<1>(sums, left, right, at, 0);
        fetcher.save();

        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector) {
            const auto factors = load<F32>(step.key_factors + (first + vector) * lanes);
            Byte *const slots = step.scores + first_row * line_bytes + (first + vector) / panel_vectors * slot_stride +
                                (first + vector) % panel_vectors * vector_bytes;
            NK_UNROLL
            for (size_t row = 0; row < height; ++row) store(slots + row * line_bytes, sums[row][vector] * factors);
        }
    }

    // PV: for `width` vectors of channels from vector `first` on, rescales the results by the alphas and adds the
    // tile's weighted values.
    NK_INLINE static void add_values(const AttentionStep &step, size_t first, size_t first_row = 0) {
        constexpr size_t panel_size = slot_groups * group_size;
        const size_t stride = step.partial.stride;
        Byte *const results = step.partial.rows + first_row * stride + first * vector_bytes;
        F32 sums[height][width];
        NK_UNROLL
        for (size_t row = 0; row < height; ++row) {
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector)
                sums[row][vector] =
                    load<F32>(results + row * stride + vector * vector_bytes) * step.alphas[first_row + row];
        }
        Fetcher fetcher(*step.fetch);
        const size_t start =
            step.values_offset + first / panel_vectors * panel_size + first % panel_vectors * vector_size;
        for (size_t block = step.first_block; block < step.end_block; ++block) {
            const Byte *values = step.blocks[block] + start;
            // Prefetch these channels of the next block, or after the last block the next channels of the first.
            const uintptr_t ahead =
                block + 1 < step.end_block
                    ? address_of(step.blocks[block + 1]) - address_of(step.blocks[block])
                    : address_of(step.blocks[step.first_block]) - address_of(step.blocks[block]) + panels * panel_size;
            add_slot(
                sums, step.scores + block * slot_stride + first_row * line_bytes,
                [&](size_t panel) { return values + panel * panel_size; }, values, ahead, fetcher);
        }
        fetcher.save();
        Byte *target = opaque(results);
        NK_UNROLL
        for (size_t row = 0; row < height; ++row, target += stride) {
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector) store(target + vector * vector_bytes, sums[row][vector]);
        }
    }

  private:
    static constexpr size_t panels = larger(1, width / panel_vectors);
    static constexpr size_t vector_size = lanes * Reader::lane_size;
    static constexpr size_t group_size = panel_lanes * Reader::lane_size;
    static constexpr size_t slot_steps = slot_elements / Engine::depth;
    static constexpr size_t slot_groups = slot_steps / Reader::steps;
    static constexpr size_t round_steps = 4; // in one iteration of the inner loop; dots/tile.hpp says why

    NK_INLINE static uintptr_t address_of(const Byte *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

    // Works through a Fetch, with its position held in registers. Short tiles are bound by memory, which serves two
    // streams faster than one or four, so they prefetch both halves of each stretch at once.
    class Fetcher {
      public:
        NK_INLINE explicit Fetcher(Fetch &fetch)
            : fetch_(fetch), next_(fetch.next), length_(length_of(fetch.current)),
              advance_(divide_up(fetch.rate * round_steps * Engine::depth * width * lanes, 1024 * streams * passes)) {}

        // Prefetches one round's share, which may finish several short stretches.
        NK_INLINE void take_turn() {
            if (advance_ == 0) return;
            size_t due = advance_;
            for (Stretch &current = fetch_.current; next_ + due >= current.begin + length_; next_ = current.begin) {
                const uintptr_t end = current.begin + length_;
                due -= end - next_;
                fetch_lines(end);
                if (__builtin_expect(current.repeats != 0, 1)) {
                    --current.repeats;
                    current.begin += current.stride;
                    continue;
                }
                fetch_at(end - 1);
                current = *fetch_.others++;
                length_ = length_of(current);
                if (length_ != 0) continue;
                advance_ = fetch_.rate = 0;
                return;
            }
            fetch_lines(next_ + due);
            next_ += due;
        }
        NK_INLINE void save() const { fetch_.next = next_; }

      private:
        static constexpr size_t streams = height > 4 ? 1 : 2;

        NK_INLINE static size_t length_of(const Stretch &stretch) { return (stretch.bytes + streams - 1) / streams; }
        NK_INLINE void fetch_at(uintptr_t address) const {
            NK_UNROLL
            for (size_t stream = 0; stream < streams; ++stream) prefetch(address + stream * length_);
        }
        NK_INLINE void fetch_lines(uintptr_t end) const {
#pragma GCC unroll 1
            for (uintptr_t address = next_; address < end; address += line_bytes) fetch_at(address);
        }

        Fetch &fetch_;
        uintptr_t next_;
        size_t length_;
        size_t advance_;
    };

    // Adds `groups` groups of depth. right(panel) is the address of a panel's next group; it depends on `cursor`, which
    // this function advances. Tall tiles also prefetch `ahead` bytes beyond what they read.
    template <size_t groups, class Right, class Cursor>
    NK_INLINE static void add_groups(F32 (&sums)[height][width], const Byte *&left, const Right &right, Cursor &cursor,
                                     uintptr_t ahead) {
        add_steps<Engine, groups * Reader::steps>(
            sums, [&](size_t step) __attribute__((always_inline)) { return left + step * Engine::step_bytes; },
            [&](size_t step, size_t vector) __attribute__((always_inline)) {
                const size_t within = step / Reader::steps * group_size + vector % panel_vectors * vector_size;
                const Byte *const address = right(vector / panel_vectors) + within;
                const auto operand = Reader::operand(address, step % Reader::steps);
                if (height > 4 && groups > 1 && step % Reader::steps == 0 && within % line_bytes == 0)
                    prefetch_near(address_of(address) + ahead);
                return operand;
            },
            [](size_t) __attribute__((always_inline)){});
        left += groups * Reader::steps * Engine::step_bytes;
        cursor += groups * group_size;
    }

    // Adds the 16 elements of depth that one slot holds.
    template <class Right, class Cursor>
    NK_INLINE static void add_slot(F32 (&sums)[height][width], const Byte *left, const Right &right, Cursor &cursor,
                                   uintptr_t ahead, Fetcher &fetcher) {
        const Byte *const end = opaque(left + slot_steps * Engine::step_bytes);
#pragma GCC unroll 1
        do {
            fetcher.take_turn();
            add_groups<round_steps / Reader::steps>(sums, left, right, cursor, ahead);
        } while (left != end);
    }
};

// Covers a whole step with tiles of `width` vectors, and then with tiles of one panel for what is left over. Where the
// engine has wide tiles, a full group of rows first goes through those, in two halves.
template <class Engine, class Reader, size_t height, size_t width>
struct AttentionProducts {
    using Wide = AttentionTile<Engine, Reader, height, width>;
    static constexpr size_t panel_vectors = Wide::panel_vectors;
    using Narrow = AttentionTile<Engine, Reader, height, panel_vectors>;
    using Half = AttentionTile<Engine, Reader, wide_tile_rows, wide_tile_vectors, 2>;
    static constexpr bool has_halves = has_wide_tiles<Engine, Reader> && height == 2 * wide_tile_rows;

    static void score(const AttentionStep &step) {
        const size_t end = step.end_block * panel_vectors;
        size_t first = step.first_block * panel_vectors;
        if constexpr (has_halves)
            for (; first + wide_tile_vectors <= end; first += wide_tile_vectors) {
#pragma GCC unroll 1
                for (size_t row = 0; row < height; row += wide_tile_rows) Half::score(step, first, row);
            }
        for (; first + width <= end; first += width) Wide::score(step, first);
        if constexpr (width > panel_vectors)
            for (; first < end; first += panel_vectors) Narrow::score(step, first);
    }
    static void add_values(const AttentionStep &step) {
        const size_t end = step.value_panels * panel_vectors;
        size_t first = 0;
        if constexpr (has_halves)
            for (; first + wide_tile_vectors <= end; first += wide_tile_vectors) {
#pragma GCC unroll 1
                for (size_t row = 0; row < height; row += wide_tile_rows) Half::add_values(step, first, row);
            }
        for (; first + width <= end; first += width) Wide::add_values(step, first);
        if constexpr (width > panel_vectors)
            for (; first < end; first += panel_vectors) Narrow::add_values(step, first);
    }
};

// Compiles heights of 1, 2 and 4, and then every multiple of a third of the engine's tallest, since those are the usual
// numbers of query heads for one KV head. Short tiles are twice as wide, unless the codec needs those registers.
template <class Engine, class Reader, size_t tallest, size_t height = 1>
constexpr AttentionTiles make_attention_tiles() {
    constexpr size_t taller = height < 4 ? 2 * height : height + Engine::tallest / 3;
    constexpr size_t spare_registers = Reader::steps * Engine::depth > 2 ? vector_registers / 4 : vector_registers / 2;
    using Products = AttentionProducts<Engine, Reader, height, 4 * height <= spare_registers ? 4 : 2>;
    AttentionTiles tiles{.by_rows = {}, .rows = height};
    if constexpr (height < tallest) tiles = make_attention_tiles<Engine, Reader, tallest, taller>();
    for (size_t rows = 1; rows <= height; ++rows)
        tiles.by_rows[rows] = {.score = Products::score, .add_values = Products::add_values, .height = height};
    return tiles;
}

} // namespace nk::NK_ISA
