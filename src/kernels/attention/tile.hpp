// Attention's two products. They differ from tile.hpp's in that their panels lie in blocks which may be anywhere.
#pragma once

#include "contract/attention.hpp"
#include "kernels/engines/engines.hpp"

namespace nk::NK_ISA {

// `height` rows by `width` vectors.
template <class Engine, class Reader, size_t height, size_t width>
class AttentionTile {
  public:
    static constexpr size_t panel_vectors = panel_lanes / lanes;

    // The scaled scores of the keys from vector `first` of the tile on.
    NK_INLINE static void score(const AttentionStep &step, size_t first) {
        const Byte *keys[panels];
        NK_UNROLL
        for (size_t panel = 0; panel < panels; ++panel)
            keys[panel] = step.blocks[first / panel_vectors + panel] + first % panel_vectors * vector_size;
        F32 sums[height][width] = {};
        Fetcher fetcher(*step.fetch);
        const Byte *left = step.queries;
        size_t at = 0;
        const auto right = [&](size_t panel) { return keys[panel] + at; };
        for (size_t runs = step.key_groups / run_groups; runs != 0; --runs, left += run_bytes)
            add_run(sums, left, right, at, 8 * line_bytes, fetcher);
#pragma GCC unroll 1
        for (size_t groups = step.key_groups % run_groups; groups != 0; --groups)
            add_groups<1>(sums, left, right, at, 0);
        fetcher.save();

        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector) {
            const auto factors = load<F32>(step.key_factors + (first + vector) * lanes);
            Byte *const slots = step.scores + (first + vector) / panel_vectors * run_bytes +
                                (first + vector) % panel_vectors * vector_bytes;
            NK_UNROLL
            for (size_t row = 0; row < height; ++row) store(slots + row * line_bytes, sums[row][vector] * factors);
        }
    }

    // Shrinks the results from vector `first` of the channels on, and adds the tile's weighted values.
    NK_INLINE static void gather(const AttentionStep &step, size_t first) {
        constexpr size_t panel_size = run_groups * group_size;
        Byte *const results = step.partial.rows + first * vector_bytes;
        const size_t stride = step.partial.stride;
        F32 sums[height][width];
        NK_UNROLL
        for (size_t row = 0; row < height; ++row) {
            NK_UNROLL
            for (size_t vector = 0; vector < width; ++vector)
                sums[row][vector] = load<F32>(results + row * stride + vector * vector_bytes) * step.alphas[row];
        }
        Fetcher fetcher(*step.fetch);
        const size_t start =
            step.values_offset + first / panel_vectors * panel_size + first % panel_vectors * vector_size;
        for (size_t block = step.first_block; block < step.end_block; ++block) {
            const Byte *values = step.blocks[block] + start;
            const uintptr_t ahead =
                block + 1 < step.end_block
                    ? address_of(step.blocks[block + 1]) - address_of(step.blocks[block])
                    : address_of(step.blocks[step.first_block]) - address_of(step.blocks[block]) + panels * panel_size;
            add_run(
                sums, step.scores + block * run_bytes, [&](size_t panel) { return values + panel * panel_size; },
                values, ahead, fetcher);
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
    static constexpr size_t run_steps = slot_elements / Engine::depth;
    static constexpr size_t run_groups = run_steps / Reader::steps;
    static constexpr size_t round_steps = 4; // see tile.hpp

    NK_INLINE static uintptr_t address_of(const Byte *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

    // A Fetch in registers. Memory serves two streams faster than one (or four), so short tiles, which wait for it,
    // take each stretch in two lengths at once.
    class Fetcher {
      public:
        NK_INLINE explicit Fetcher(Fetch &fetch)
            : fetch_(fetch), next_(fetch.next), length_(length_of(fetch.current)),
              advance_(divide_up(fetch.rate * round_steps * Engine::depth * width * lanes, 1024 * streams)) {}

        NK_INLINE void take_turn() {
            if (advance_ == 0) return;
            size_t at = 0;
            do fetch_at(next_ + at);
            while ((at += line_bytes) < advance_);
            next_ += advance_;
            if (__builtin_expect(next_ < fetch_.current.begin + length_, 1)) return;
            fetch_at(fetch_.current.begin + length_ - 1);
            fetch_.current = *fetch_.others++;
            next_ = fetch_.current.begin;
            length_ = length_of(fetch_.current);
            if (length_ == 0) advance_ = fetch_.rate = 0;
        }
        NK_INLINE void save() const { fetch_.next = next_; }

      private:
        static constexpr size_t streams = height > 4 ? 1 : 2;

        NK_INLINE static size_t length_of(Stretch stretch) {
            return (stretch.end - stretch.begin + streams - 1) / streams;
        }
        NK_INLINE void fetch_at(uintptr_t address) const {
            NK_UNROLL
            for (size_t stream = 0; stream < streams; ++stream) prefetch(address + stream * length_);
        }

        Fetch &fetch_;
        uintptr_t next_;
        size_t length_;
        size_t advance_;
    };

    // right(panel) is the next group of a panel, and follows `cursor`. Tall tiles ask for the lines `ahead` of it.
    template <size_t groups, class Right, class Cursor>
    NK_INLINE static void add_groups(F32 (&sums)[height][width], const Byte *&left, const Right &right, Cursor &cursor,
                                     uintptr_t ahead) {
        add_steps<Engine, groups * Reader::steps, 3>(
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

    template <class Right, class Cursor>
    NK_INLINE static void add_run(F32 (&sums)[height][width], const Byte *left, const Right &right, Cursor &cursor,
                                  uintptr_t ahead, Fetcher &fetcher) {
        const Byte *const end = opaque(left + run_steps * Engine::step_bytes);
#pragma GCC unroll 1
        do {
            fetcher.take_turn();
            add_groups<round_steps / Reader::steps>(sums, left, right, cursor, ahead);
        } while (left != end);
    }
};

// Runs tiles of `width` over whole panels, and single panels over those that remain.
template <class Engine, class Reader, size_t height, size_t width>
struct AttentionProducts {
    using Wide = AttentionTile<Engine, Reader, height, width>;
    static constexpr size_t panel_vectors = Wide::panel_vectors;
    using Narrow = AttentionTile<Engine, Reader, height, panel_vectors>;

    static void score(const AttentionStep &step) {
        const size_t end = step.end_block * panel_vectors;
        size_t first = step.first_block * panel_vectors;
        for (; first + width <= end; first += width) Wide::score(step, first);
        if constexpr (width > panel_vectors)
            for (; first < end; first += panel_vectors) Narrow::score(step, first);
    }
    static void gather(const AttentionStep &step) {
        const size_t end = step.value_panels * panel_vectors;
        size_t first = 0;
        for (; first + width <= end; first += width) Wide::gather(step, first);
        if constexpr (width > panel_vectors)
            for (; first < end; first += panel_vectors) Narrow::gather(step, first);
    }
};

// Heights of 1, 2, 4 and then every third of the tallest, as groups of query heads tend to be. Short tiles are twice as
// wide, unless the codec needs those registers.
template <class Engine, class Reader, size_t tallest, size_t height = 1>
constexpr AttentionTiles make_attention_tiles() {
    constexpr size_t taller = height < 4 ? 2 * height : height + Engine::tallest / 3;
    constexpr size_t spare_registers = Reader::steps * Engine::depth > 2 ? vector_registers / 4 : vector_registers / 2;
    using Products = AttentionProducts<Engine, Reader, height, 4 * height <= spare_registers ? 4 : 2>;
    AttentionTiles tiles{{}, height};
    if constexpr (height < tallest) tiles = make_attention_tiles<Engine, Reader, tallest, taller>();
    for (size_t rows = 1; rows <= height; ++rows) tiles.by_rows[rows] = {Products::score, Products::gather, height};
    return tiles;
}

} // namespace nk::NK_ISA
